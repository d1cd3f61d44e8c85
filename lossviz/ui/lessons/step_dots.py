"""Where one is in a lesson: a dot for each step, or a number for many steps or on paper."""

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import RIGHT
from lossviz.ui.widgets.guard import guarded

_MOST_DOTS = 12


class StepDots(QWidget):
    chosen = Signal(int)

    def __init__(self, theme: Theme, has_number: bool = False) -> None:
        super().__init__()
        self.setObjectName("lesson_step")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._theme, self._place, self._count = theme, 0, 1
        self._solved, self._has_number = frozenset[int](), has_number

    def text(self) -> str:
        return f"{self._place + 1} / {self._count}"

    def show_place(self, place: int, count: int, solved: frozenset[int]) -> None:
        self._place, self._count, self._solved = place, count, solved
        self.setAccessibleName(tr("Step {step} of {steps}", step=place + 1, steps=count))
        self.setToolTip(self.accessibleName())
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            self._theme.px(1.2 * self._count if self._has_dots else 6), self._theme.px(1.6)
        )

    @property
    def _has_dots(self) -> bool:
        return self._count <= _MOST_DOTS and not self._has_number

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._has_dots and event.button() == Qt.MouseButton.LeftButton:
            place = int(event.position().x() / self.width() * self._count)
            self.chosen.emit(min(max(place, 0), self._count - 1))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self._theme.palette
        with QPainter(self) as painter:
            if not self._has_dots:
                painter.setFont(self._theme.font())
                painter.setPen(palette.muted)
                painter.drawText(self.rect(), RIGHT, self.text())
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for place in range(self._count):
                is_here = place == self._place
                other = palette.target if place in self._solved else palette.border
                painter.setBrush(palette.prediction if is_here else other)
                centre = QPointF((place + 0.5) * self.width() / self._count, self.height() / 2)
                radius = self._theme.em * (0.42 if is_here else 0.3)
                painter.drawEllipse(centre, radius, radius)
