"""Several labelled lines on shared axes, each with a dot where the reader is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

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
        super().__init__(name, title, theme, pans=False)
        self.box.setMouseEnabled(x=False, y=False)
        self.lines: Sequence[Series] = ()
        self.probe: float | None = None
        self.shows_readings = False
        self.readings: Sequence[float] = ()
        self._lines = self.add_layer(self._draw_lines, cached=True)
        self._probe = self.add_layer(self._draw_probe)

    def handles(self) -> Sequence[Array]:
        return [] if self.probe is None else [np.array([self.probe, np.mean(self.spans[1])])]

    def show_lines(self, lines: Sequence[Series]) -> None:
        self.lines = lines
        self._lines.update()

    def show_probe(self, x: float | None, readings: Sequence[float]) -> None:
        self.probe, self.readings = x, readings
        self._probe.update()

    def _draw_lines(self, painter: QPainter) -> None:
        painter.fillRect(self.frame, self.theme.palette.card)
        self.draw_grid(painter, marks_zero=not self.is_log)
        for line in self.lines:
            painting.curve(painter, self.pixels(line.points), line.colour, self.theme.line)

    def _draw_probe(self, painter: QPainter) -> None:
        if self.probe is None:
            return
        theme, palette = self.theme, self.theme.palette
        x = self.pixels((self.probe, 0))[0]
        painting.rule(
            painter,
            (x, 0),
            (x, self.frame.height()),
            palette.prediction,
            theme.line / 2,
            Qt.PenStyle.DashLine,
        )
        captions = painting.Captions(painter, theme, self.frame)
        points = [np.array([self.probe, reading]) for reading in self.readings]
        shown = [
            (
                self.pixels(p),
                line._replace(label=f"{line.label} {typeset(p[1])}")
                if self.shows_readings
                else line,
            )
            for p, line in zip(points, self.lines, strict=False)
            if self.holds(p)
        ]
        for centre, line in shown:
            painting.dot(painter, centre, 0.35 * theme.em, line.colour, palette.card)
            captions.avoid(centre, 0.3 * theme.em)
        side = 1 if x < 0.6 * self.frame.width() else -1
        for centre, line in shown:
            captions.write(
                line.label,
                centre + np.array([side * 0.3 * theme.em, 0]),
                (side, -1),
                line.colour,
                bold=True,
            )
