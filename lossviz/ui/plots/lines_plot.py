"""Several labelled lines on shared axes, each with a dot where the reader is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPainter, QPen

from lossviz.losses.numerics import Array
from lossviz.text.numbers import typeset
from lossviz.ui.plots import painting
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.theme import Theme


class Series(NamedTuple):
    points: Array
    colour: QColor
    label: str = ""


class LinesPlot(Plot):
    """`lines` are cached, so that moving the `probe` costs little."""

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        super().__init__(name, title, theme)
        self.box.setMouseEnabled(x=False, y=False)
        self.lines: Sequence[Series] = ()
        self.probe: float | None = None
        self.shows_readings = False
        self.readings: Sequence[float] = ()
        self._items: list[pg.PlotCurveItem] = []
        self.add_layer(self._draw_grid, cached=True)
        self._probe = self.add_layer(self._draw_probe)
        self._probe.setZValue(1)

    def handles(self) -> Sequence[Array]:
        return [] if self.probe is None else [np.array([self.probe, np.mean(self.spans[1])])]

    def show_lines(self, lines: Sequence[Series]) -> None:
        self.lines = lines
        while len(self._items) < len(lines):
            self._items.append(item := pg.PlotCurveItem(antialias=True, connect="finite"))
            item.setSegmentedLineMode("on")
            item.setParentItem(self.box)
            self.cache(item)
        for item in self._items[len(lines) :]:
            item.setData([], [])
        for item, line in zip(self._items, lines, strict=False):
            points, width = self.pixels(line.points), self.theme.line
            pen = QPen(line.colour, 1 if painting.zigzag(points)[1] else width)
            item.setData(*painting.thinned(points).T, pen=pen)

    def show_probe(self, x: float | None, readings: Sequence[float]) -> None:
        self.probe, self.readings = x, readings
        self._probe.update()

    def _reframe(self) -> None:
        super()._reframe()
        self.show_lines(self.lines)

    def _draw_grid(self, painter: QPainter) -> None:
        painter.fillRect(self.frame, self.theme.palette.card)
        self.draw_grid(painter, marks_zero=not self.is_log)

    def _draw_probe(self, painter: QPainter) -> None:
        if self.probe is None:
            return
        em, captions = self.theme.em, self.captions(painter)
        self.draw_cut(painter, 1, (self.probe, 0))
        shown = [
            (self.pixels((self.probe, y)), y, line)
            for y, line in zip(self.readings, self.lines, strict=False)
            if self.holds(np.array([self.probe, y]))
        ]
        for centre, _, line in shown:
            painting.dot(painter, centre, 0.35 * em, line.colour, self.theme.palette.card)
            captions.avoid(centre, 0.3 * em)
        for (x, y), reading, line in shown:
            side = 1 if x < 0.6 * self.frame.width() else -1
            text = f"{line.label} {typeset(reading)}" if self.shows_readings else line.label
            captions.write(text, (x + side * 0.3 * em, y), (side, -1), line.colour, bold=True)
