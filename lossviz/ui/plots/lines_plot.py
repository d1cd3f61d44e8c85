"""Several labelled lines on shared axes, each with a dot where the reader is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.plots import painting
from lossviz.ui.plots.label_places import CurveCells, nearest_place
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE, fitted

_LABEL_TEXT = 0.9


class Series(NamedTuple):
    points: Array
    colour: QColor
    label: str = ""


class LinesPlot(Plot):
    """`lines` are still, so that moving the `probe` costs little."""

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        super().__init__(name, title, theme)
        self.box.setMouseEnabled(x=False, y=False)
        self.lines: Sequence[Series] = ()
        self.probe: float | None = None
        self.shows_readings = False
        self.readings: Sequence[float] = ()
        self._cells: CurveCells | None = None
        self._items: list[pg.PlotCurveItem] = []
        self.add_still(self._draw_grid)

    def handles(self) -> Sequence[Array]:
        return [] if self.probe is None else [np.array([self.probe, np.mean(self.spans[1])])]

    def show_lines(self, lines: Sequence[Series]) -> None:
        self.lines, self._cells = lines, None
        while len(self._items) < len(lines):
            self._items.append(item := pg.PlotCurveItem(antialias=True, connect="finite"))
            item.setSegmentedLineMode("on")
            item.setParentItem(self.box)
        for item in self._items[len(lines) :]:
            item.setData([], [])
        for item, line in zip(self._items, lines, strict=False):
            points, width = self.pixels(line.points), self.theme.line
            pen = QPen(line.colour, 1 if painting.zigzag(points)[1] else width)
            item.setData(*painting.thinned(points).T, pen=pen)
        self.redraw_still()

    def show_probe(self, x: float | None, readings: Sequence[float]) -> None:
        self.probe, self.readings = x, readings
        self.redraw_live()

    def _reframe(self) -> None:
        super()._reframe()
        self.show_lines(self.lines)

    def _draw_grid(self, painter: QPainter) -> None:
        self.draw_grid(painter, marks_zero=not self.is_log)

    def draw_live(self, painter: QPainter) -> None:
        if self.probe is None:
            return
        self.draw_cut(painter, 1, (self.probe, 0))
        shown = [
            (self.pixels((self.probe, y)), y, line)
            for y, line in zip(self.readings, self.lines, strict=False)
            if self.holds(np.array([self.probe, y]))
        ]
        for centre, _, line in shown:
            painting.dot(
                painter, centre, 0.35 * self.theme.em, line.colour, self.theme.palette.card
            )
        self._draw_labels(painter, shown)

    def _draw_labels(self, painter: QPainter, shown: list[tuple[Array, float, Series]]) -> None:
        """Each is as near its dot as the curves allow, and tied to it by a thin line."""
        if not shown:
            return
        theme, em, frame = self.theme, self.theme.em, self.frame
        metrics = theme.metrics(_LABEL_TEXT, bold=True)
        if self._cells is None:
            curves = [self.pixels(line.points) for line in self.lines]
            self._cells = CurveCells(curves, frame.size(), em / 3)
        taken = [QRectF(shown[0][0][0] - 0.6 * em, 0, 1.2 * em, frame.height())]
        labels = []
        for (x, y), reading, line in shown:
            text = line.label
            if self.shows_readings:
                text = tr("{name}: {value}", name=text, value=brief(reading))
            text = fitted(text, int(frame.width() - 0.4 * em), metrics)
            size = QSizeF(metrics.horizontalAdvance(text) + 0.4 * em, metrics.height())
            taken.append(box := nearest_place(self._cells, size, x, y, taken))
            end = min(max(x, box.left()), box.right()), box.center().y()
            painting.rule(painter, (x, y), end, line.colour, style=Qt.PenStyle.DotLine)
            labels.append((box, text, line.colour))
        painter.setFont(theme.font(_LABEL_TEXT, bold=True))
        for box, text, colour in labels:
            painter.fillRect(box.toRect(), translucent(theme.palette.card, 0.85))
            painter.setPen(colour)
            painter.drawText(box, CENTRE, text)
