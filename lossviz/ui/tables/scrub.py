"""Changing a number by dragging sideways on its cell."""

import math

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from lossviz.analysis.landscape.moves import drag
from lossviz.losses.kinds import PREDICTIONS, Kind
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.state.document import Document

_PIXELS_A_STEP = 30


class Scrub:
    def __init__(self, document: Document, key: str, cell: Cell, origin: QPoint) -> None:
        self._document = document
        self._key = key
        self._cell = cell
        self._origin = origin
        self._start = document.scene.tables[key].value(cell)
        self.has_begun = False

    def follow(self, event: QMouseEvent) -> bool:
        """False once the drag turns out to be vertical, which selects a block instead."""
        offset = event.position().toPoint() - self._origin
        if not self.has_begun:
            if offset.manhattanLength() < QApplication.startDragDistance():
                return True
            if abs(offset.y()) > abs(offset.x()):
                return False
            self.has_begun = True
            moved = [self._cell] if self._key == PREDICTIONS else []
            self._document.begin_gesture(tr("Drag a number"), moved)
        rate = _rate(self._document.scene.kind(self._key), self._start)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            rate /= 10
        value = round(self._start + offset.x() * rate, -math.floor(math.log10(rate)))
        self._document.continue_gesture(lambda scene: drag(scene, [self._cell], [value], self._key))
        return True

    def finish(self) -> None:
        if self.has_begun:
            self._document.end_gesture()


def _rate(kind: Kind, value: float) -> float:
    """The change for each pixel."""
    if kind.step:
        return kind.step / _PIXELS_A_STEP
    if math.isfinite(kind.limits[1]):
        return 0.005
    is_ordinary = value == 0 or (0.001 if kind.span is None else 0) < abs(value) < 10
    return 0.02 if is_ordinary else 10.0 ** max(math.floor(math.log10(abs(value))) - 2, -300)
