"""A canvas with points to drag, by mouse or by keyboard."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.ui.plots import painting
from lossviz.ui.plots.canvas import Canvas
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.guard import guarded

POINT_RADIUS = 0.55
ARROW_KEYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Plot(Canvas):
    """If it `pans`, a drag beside the point pans and a click places the point."""

    grabbed = Signal()
    dragged = Signal(float, float)
    released = Signal()
    # The position under the mouse, or None.
    hovered = Signal(object)
    # The user zoomed or panned.
    navigated = Signal()

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        super().__init__(name, title, theme)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.point: Array | None = None
        self.point_colour = "prediction"
        self.pans = False
        self.held: int | None = None
        self._press: QPointF | None = None
        self._grip: QPointF | None = None
        self._is_panning = False
        self.box.setMouseEnabled(x=True, y=False)
        self.box.sigRangeChangedManually.connect(self.navigated)
        self._navigated_to: Interval | None = None
        self.navigated.connect(self._note_spans)

    @property
    def is_zoomed(self) -> bool:
        """Whether its span across is the user's choice. A curve's heights fit themselves."""
        return self._navigated_to == self.spans[0]

    def _note_spans(self) -> None:
        self._navigated_to = self.spans[0]

    def captions(self, painter: QPainter) -> painting.Captions:
        """A place for text that keeps clear of the point."""
        captions = painting.Captions(painter, self.theme, self.frame)
        if self.point is not None and self.holds(self.point):
            captions.avoid(self.pixels(self.point), POINT_RADIUS * self.theme.em)
        return captions

    def draw_point(self, painter: QPainter) -> None:
        if self.point is not None and self.holds(self.point):
            palette, radius = self.theme.palette, POINT_RADIUS * self.theme.em
            rim = palette.text if self.hasFocus() else palette.card
            painting.dot(
                painter, self.pixels(self.point), radius, getattr(palette, self.point_colour), rim
            )

    def handles(self) -> Sequence[Array]:
        """The points that can be dragged. `held` says which one is."""
        return [] if self.point is None else [self.point]

    @quietly
    def handle_at(self, position: QPointF) -> int | None:
        if not (handles := self.handles()):
            return None
        offset = position - self.box.scenePos()
        distances = np.hypot(*(self.pixels(np.array(handles)) - (offset.x(), offset.y())).T)
        nearest = int(np.nan_to_num(distances, nan=np.inf).argmin())
        return nearest if distances[nearest] <= 2.2 * POINT_RADIUS * self.theme.em else None

    def rounded(self, point: Iterable[float]) -> tuple[float, float]:
        """Within the frame, and with no more digits than a pixel has."""
        x, y = (
            min(max(round(float(at), -math.floor(math.log10((high - low) / 200))), low), high)
            for at, (low, high) in zip(point, self.spans, strict=True)
        )
        return x, y

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        way, handles = ARROW_KEYS.get(event.key()), self.handles()
        if event.key() == Qt.Key.Key_Space and handles:
            self.held = ((self.held or 0) + 1) % len(handles)
        elif way and handles:
            self.held = min(self.held or 0, len(handles) - 1)
            is_fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            step = np.diff(self.spans)[:, 0] * way / (200 if is_fine else 40)
            to = self.rounded(np.nan_to_num(handles[self.held] + step))
            self.grabbed.emit()
            self.dragged.emit(*to)
            self.released.emit()
        else:
            event.ignore()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self.held = self.handle_at(position)
        if self.held is not None:
            self._grip = self.position_of(self.handles()[self.held]) - position
            self.grabbed.emit()
        elif self.box.sceneBoundingRect().contains(position) and self.pans:
            self._press, self._is_panning = position, False
        elif self.box.sceneBoundingRect().contains(position):
            self._place(position)

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._grip is not None:
            self.dragged.emit(*self._rounded(position + self._grip))
        elif self._press is not None:
            self._pan_to(position, position - self._press)
        else:
            shapes, is_on_handle = Qt.CursorShape, self.handle_at(position) is not None
            self.setCursor(shapes.OpenHandCursor if is_on_handle else shapes.CrossCursor)
            is_inside = self.box.sceneBoundingRect().contains(position)
            self.hovered.emit(self._rounded(position) if is_inside else None)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._press is not None and not self._is_panning:
            self._place(event.position())
        was_dragging = self._grip is not None
        self._press = self._grip = None
        if was_dragging:
            self.released.emit()

    @guarded
    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    @guarded
    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _place(self, position: QPointF) -> None:
        self._grip = QPointF()
        self.grabbed.emit()
        self.dragged.emit(*self._rounded(position))

    def _pan_to(self, position: QPointF, offset: QPointF) -> None:
        if self._is_panning or offset.manhattanLength() >= QApplication.startDragDistance():
            self._press, self._is_panning = position, True
            self.box.translateBy(tuple(-np.array([offset.x(), offset.y()]) / self.scale))
            self.navigated.emit()

    def _rounded(self, position: QPointF) -> tuple[float, float]:
        offset, frame = position - self.box.scenePos(), self.frame
        shares = offset.x() / max(frame.width(), 1), 1 - offset.y() / max(frame.height(), 1)
        return self.rounded(
            low + share * (high - low)
            for share, (low, high) in zip(shares, self.spans, strict=True)
        )
