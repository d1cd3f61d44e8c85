"""One curve along a cell, with its point, kinks, floors and pinned ghost."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from lossviz.analysis.landscape.curves import Floor
from lossviz.losses.numerics import Array, Interval
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief
from lossviz.ui.plots import painting
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.palette import blend
from lossviz.ui.style.theme import Theme


class Trace(NamedTuple):
    # (n, 2), with a NaN at each break.
    points: Array
    # Each break's position and its limits from the left and the right.
    breaks: Sequence[tuple[float, Interval]]
    point: Array


class CurvePlot(Plot):
    def __init__(self, name: str, title: str, theme: Theme, is_gradient: bool) -> None:
        super().__init__(name, title, theme)
        self._is_gradient = is_gradient
        self.trace: Trace | None = None
        self.ghost: Trace | None = None
        self.floors: Sequence[Floor] = ()
        self.slope: float | None = None
        self.slope_name = Message("slope {value}")
        self.remark = ""
        self.add_still(partial(self.draw_grid, marks_zero=is_gradient))

    def show_trace(self, trace: Trace | None) -> None:
        """None veils the plot."""
        self.trace, self.point = trace or self.trace, trace.point if trace else None
        self.redraw_live()

    def live_area(self) -> QRect:
        """With room for a point at the edge."""
        reach = self.theme.px(0.7)
        return super().live_area().adjusted(-reach, -reach, reach, reach)

    def draw_live(self, painter: QPainter) -> None:
        painter.save()
        painter.setClipRect(self.frame)
        self._draw_curves(painter)
        painter.restore()
        self.draw_point(painter)

    def _draw_curves(self, painter: QPainter) -> None:
        theme, palette = self.theme, self.theme.palette
        if self.point is None or self.trace is None:
            painting.veil(painter, theme, self.frame)
            return
        colour = palette.gradient if self._is_gradient else palette.text
        captions, centre = self.captions(painter), self.pixels(self.point)
        size = np.array(self.frame.size().toTuple())
        if self.ghost:
            pale = blend(palette.card, colour, 0.4)
            self._draw_trace(painter, self.ghost, pale)
            if self.holds(self.ghost.point):
                at = self.pixels(self.ghost.point)
                painting.dot(painter, at, 0.35 * theme.em, pale, palette.card)
        floors = [(floor, self.pixels((0, floor.value))[1]) for floor in self.floors]
        floors = [(floor, y) for floor, y in floors if 0 <= y <= size[1]]
        for _, y in floors:
            painting.rule(painter, (0, y), (size[0], y), palette.muted, 1, Qt.PenStyle.DashLine)
        self._draw_trace(painter, self.trace, colour)
        if self.slope is not None and self.holds(self.point):
            self._draw_tangent(painter, centre, self.slope)
            # Above the curve, on its lower side.
            side = np.array([1.0 if self.slope <= 0 else -1.0, -1.0])
            at = centre + side * 0.55 * theme.em
            text = str(self.slope_name.filled(value=brief(self.slope)))
            captions.write(text, at, side, palette.gradient, bold=True)
        for place, (floor, y) in enumerate(floors):
            text = tr("{label}: {value}", label=floor.label, value=brief(floor.value))
            x = 0 if centre[0] > size[0] / 2 else size[0]
            captions.write(text, (x, y), (1, -1 if place else 1), palette.muted)
        if self.remark:
            # In the corner across from the point.
            is_far = centre < size / 2
            captions.write(self.remark, size * is_far, 1 - 2.0 * is_far, colour)
        if not self._is_gradient:
            for x, limits in self.trace.breaks[:3]:
                if self.holds(np.array([x, limits[0]])):
                    word = tr("jump") if self._is_jump(limits) else tr("kink")
                    at = self.pixels((x, limits[0])) + np.array([0, -0.4]) * theme.em
                    captions.write(word, at, (0, -1), palette.muted)

    def _draw_trace(self, painter: QPainter, trace: Trace, colour: QColor) -> None:
        theme = self.theme
        painting.curve(painter, self.pixels(trace.points), colour, theme.line, may_zigzag=False)
        for x, limits in trace.breaks:
            ends = self.pixels(np.array([(x, limit) for limit in limits]))
            if self._is_jump(limits):
                painting.rule(painter, ends[0], ends[1], colour, 1, Qt.PenStyle.DotLine)
                for end in ends:
                    painting.dot(painter, end, 0.2 * theme.em, theme.palette.card, colour)
            else:
                painting.dot(painter, ends[0], 0.2 * theme.em, colour, colour)

    def _is_jump(self, limits: Interval) -> bool:
        return bool(abs((limits[1] - limits[0]) * self.scale[1]) > 1)

    def _draw_tangent(self, painter: QPainter, centre: Array, slope: float) -> None:
        across, down = self.scale.tolist()
        angle = np.arctan2(slope * down, across)
        reach = np.array([np.cos(angle), np.sin(angle)]) * 3.6 * self.theme.em
        colour, width = self.theme.palette.gradient, 0.85 * self.theme.line
        painting.rule(painter, centre - reach, centre + reach, colour, width)
