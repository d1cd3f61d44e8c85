"""An axis in the window's theme. Its title is plain text, since it may hold a class's name."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from lossviz.text.ticks import Ticks
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.grid import CENTRE, LEFT, RIGHT
from lossviz.ui.widgets.guard import guarded

TICK_TEXT = 0.88
_TITLE_TEXT = 0.95


class Axis(pg.AxisItem):
    """Paints itself: pyqtgraph's general layout of ticks would take a fifth of a frame."""

    def __init__(self, side: str, theme: Theme) -> None:
        self._theme = theme
        self._bounds = QRectF()
        super().__init__(side)
        self.ticks: Ticks = []
        self.title = ""
        self._shown = LastSeen[tuple[Ticks, str, int]]()

    def show_scale(self, ticks: Ticks, title: str) -> None:
        theme = self._theme
        if not self._shown.changes_to((ticks, title, theme.em)):
            return
        self.ticks, self.title = ticks, title
        if self.orientation == "bottom":
            self.setHeight(theme.px(2.7 if title else 1.5))
        else:
            # Ordinary labels share one width, so that plots line up and hold still.
            usual = "−0.05" if self.orientation == "left" else "0.05"
            labels = [usual, *(text for _, text in ticks)]
            widest = max(map(theme.metrics(TICK_TEXT).horizontalAdvance, labels))
            self.setWidth(widest + theme.px(1.8))
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    @guarded
    def resizeEvent(self, _: object = None) -> None:
        # The labels at either end overhang the axis.
        em = self._theme.em
        across, down = (2 * em, 0) if self.orientation == "bottom" else (0, em)
        self.prepareGeometryChange()
        self._bounds = self.rect().adjusted(-across, -down, across, down)

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        theme, em, colour = self._theme, self._theme.em, self._theme.palette.muted
        width, height = round(self.rect().width()), round(self.rect().height())
        low, high = self.range
        mark, gap = theme.px(0.25), theme.px(0.4)
        painter.setFont(theme.font(TICK_TEXT))
        painter.setPen(colour)
        for value, text in self.ticks:
            share = min(max((value - low) / (high - low), 0), 1)
            x, y = round(share * (width - 1)), round((1 - share) * (height - 1))
            if self.orientation == "bottom":
                painter.fillRect(x, 0, 1, mark, colour)
                painter.drawText(x - 5 * em, mark, 10 * em, theme.px(1.15), CENTRE, text)
            elif self.orientation == "left":
                painter.fillRect(width - mark, y, mark, 1, colour)
                painter.drawText(0, y - em, width - gap, 2 * em, RIGHT, text)
            else:
                painter.fillRect(0, y, mark, 1, colour)
                painter.drawText(gap, y - em, width, 2 * em, LEFT, text)

        line = theme.px(1.3)
        if self.orientation == "bottom":
            painter.fillRect(0, 0, width, 1, colour)
            length, top = width, height - line
        else:
            painter.fillRect(width - 1 if self.orientation == "left" else 0, 0, 1, height, colour)
            painter.translate(0, height)
            painter.rotate(-90)
            length, top = height, 0 if self.orientation == "left" else width - line
        painter.setFont(theme.font(_TITLE_TEXT))
        painter.setPen(theme.palette.text)
        metrics = painter.fontMetrics()
        title = metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, length + em)
        painter.drawText(-em, top, length + 2 * em, line, CENTRE, title)
