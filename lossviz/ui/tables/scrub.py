"""Changing a number by dragging sideways on its cell."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from lossviz.analysis.landscape.moves import dragged
from lossviz.losses.kinds import Kind
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.tables.item_models import TableModel

_PIXELS_A_STEP = 30


class Scrub:
    def __init__(
        self, model: TableModel, cell: Cell, origin: QPoint, begin_gesture: Callable[[str], object]
    ) -> None:
        self._model, self._cell, self._origin, self._begin = model, cell, origin, begin_gesture
        self._start = model.table.value(cell)
        self.has_begun = False

    def follow(self, event: QMouseEvent) -> bool:
        """False once the drag turns out to be vertical, which selects a block instead."""
        label, kind, labels = (
            tr("Drag a number"),
            self._model.format.kind,
            self._model.format.labels,
        )
        offset = event.position().toPoint() - self._origin
        if not self.has_begun:
            if offset.manhattanLength() < QApplication.startDragDistance():
                return True
            if abs(offset.y()) > abs(offset.x()):
                return False
            self.has_begun = True
            self._begin(label)
        rate = _rate(kind, self._start)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            rate /= 10
        value = round(self._start + offset.x() * rate, -math.floor(math.log10(rate)))
        self._model.edit(label, lambda table: dragged(table, [self._cell], [value], kind, labels))
        return True


def _rate(kind: Kind, value: float) -> float:
    """The change for each pixel."""
    if kind.step:
        return kind.step / _PIXELS_A_STEP
    if math.isfinite(kind.limits[1]):
        return 0.005
    is_ordinary = value == 0 or (0.001 if kind.span is None else 0) < abs(value) < 10
    return 0.02 if is_ordinary else 10.0 ** max(math.floor(math.log10(abs(value))) - 2, -300)
