"""An axis in the window's theme. Its title is plain text, since it may hold a class's name."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from lossviz.text.ticks import Ticks
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.guard import guarded

TICK_TEXT = 0.88
_TITLE_TEXT = 0.95


class Axis(pg.AxisItem):
    def __init__(self, side: str, theme: Theme) -> None:
        self._theme = theme
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.ticks: Ticks = []
        self.title = ""
        self._scale = LastSeen[tuple[Ticks, str, float]]()
        self._layout = LastSeen[tuple[Ticks, bool]]()

    def restyle(self) -> None:
        theme = self._theme
        self.setPen(QPen(theme.palette.muted))
        self.setTextPen(theme.palette.muted)
        self.setTickFont(theme.font(TICK_TEXT))
        self.setStyle(tickLength=theme.px(0.25), tickTextOffset=theme.px(0.15))
        self.style["hideOverlappingLabels"] = 2 * theme.em  # how far the end labels may overhang
        self.label.setFont(theme.font(_TITLE_TEXT))
        self.label.setDefaultTextColor(theme.palette.text)
        self.label.show()
        self.resizeEvent()
        self._scale.forget()
        self._layout.forget()

    def show_scale(self, ticks: Ticks, title: str, length: float) -> None:
        if not self._scale.changes_to((ticks, title, length)):
            return
        if self._layout.changes_to((ticks, bool(title))):
            self._show_ticks(ticks, bool(title))
        theme, self.ticks, self.title = self._theme, ticks, title
        metrics, room = theme.metrics(_TITLE_TEXT), round(length) + theme.em
        text = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, room)
        if text != self.label.toPlainText():
            self.label.setPlainText(text)
            self.resizeEvent()  # centres it

    def _show_ticks(self, ticks: Ticks, has_title: bool) -> None:
        theme = self._theme
        self.setTicks([ticks])
        if self.orientation == "bottom":
            has_two_lines = any("\n" in text for _, text in ticks)
            self.setHeight(theme.px(1.7 + has_title + 1.15 * has_two_lines))
        else:
            # Ordinary labels share one width, so that plots line up and hold still.
            labels = ["−0.05" if self.orientation == "left" else "0.05", *(t for _, t in ticks)]
            widest = max(map(theme.metrics(TICK_TEXT).horizontalAdvance, labels))
            self.setWidth(widest + theme.px(1.8 if has_title else 0.6))

    def boundingRect(self) -> QRectF:
        """With its ticks, and the overhang of its end labels."""
        near, far = self._theme.px(0.3), 2 * self._theme.em
        across, down = (far, near) if self.orientation == "bottom" else (near, far)
        return self.rect().adjusted(-across, -down, across, down)

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        """Not through pyqtgraph's recording of it, which is misplaced in an SVG file."""
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
