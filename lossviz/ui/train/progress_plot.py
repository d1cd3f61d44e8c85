"""Curves against the step: dark as far as the race has been played, and pale beyond."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.label_places import CurveCells, nearest_place
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.palette import blend, translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE

_TEXT = 0.9


class StepCurve(NamedTuple):
    # One for each step.
    values: Array
    colour: QColor
    is_dashed: bool
    label: str


class ProgressPlot(Plot):
    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name, tr("Learning curve"), theme)
        self.box.setMouseEnabled(x=False, y=False)
        self.step_curves: Sequence[StepCurve] = ()
        self.level, self._level_name, self.step = np.nan, "", 0
        # Steps to point out once they are played: the curve's place, the step and its words.
        self.moments: Sequence[tuple[int, int, str]] = ()
        # On a slide it is bold, and gives nothing away.
        self.is_plain = False
        # For each curve, its segments in pixels from left to right, and their width.
        self._strokes: list[tuple[Array, float]] | None = None
        self._level_box: QRectF | None = None
        self.add_still(self._draw_ground)

    def show_curves(self, step_curves: Sequence[StepCurve], level: float, level_name: str) -> None:
        self.step_curves, self.level, self._level_name, self._strokes = (
            step_curves,
            level,
            level_name,
            None,
        )
        self.redraw_still()

    def show_step(self, step: int) -> None:
        if step != self.step:
            self.step = step
            self.redraw_live()

    def handles(self) -> Sequence[Array]:
        return [np.array([self.step, np.mean(self.spans[1])])]

    def draw_live(self, painter: QPainter) -> None:
        theme, x = self.theme, self.pixels((self.step, 0))[0]
        for curve, (ends, width) in zip(self.step_curves, self._all_strokes(), strict=True):
            played = ends[: np.searchsorted(ends[:, 0], x)].copy()
            if len(played) and played[-1, 2] > x:  # a long segment ends at the step
                played[-1, 2:] = x, np.interp(x, played[-1, ::2], played[-1, 1::2])
            painting.segments(painter, played, curve.colour, width)
        height = self.frame.height()
        painting.rule(painter, (x, 0), (x, height), theme.palette.prediction, theme.line / 2)
        if np.isfinite(self.level):
            self._name_level(painter)
        for curve in self.step_curves:
            if curve.is_dashed or self.step >= len(curve.values):
                continue
            if self.holds(point := np.array([self.step, curve.values[self.step]])):
                at = self.pixels(point)
                painting.dot(painter, at, 0.25 * theme.em, curve.colour, theme.palette.card)
        captions = self.captions(painter)
        for place, step, text in (each for each in self.moments if each[1] <= self.step):
            curve = self.step_curves[place]
            at = self.pixels((step, curve.values[step]))
            painting.dot(painter, at, 0.35 * theme.em, curve.colour, theme.palette.card)
            way, far = ((0, -1), 1.6) if curve.is_dashed else ((1, -1), 0.4)
            beside = at + far * theme.em * np.array(way)
            if curve.is_dashed:  # clear of the turn that it names
                painting.rule(painter, at, beside, curve.colour, theme.line / 3)
            captions.write(text, beside, way, curve.colour, bold=True)

    def _name_level(self, painter: QPainter) -> None:
        """As near its line as the curves allow."""
        theme, frame, y = self.theme, self.frame, self.pixels((0, self.level))[1]
        if self._level_box is None:
            curves = [ends.reshape(-1, 2) for ends, _ in self._all_strokes()]
            size = QSizeF(theme.metrics(_TEXT).size(0, f" {self._level_name} "))
            x = 0.55 * frame.width()
            cells, line = (
                CurveCells(curves, frame.size(), theme.em / 3),
                QRectF(0, y, frame.width(), 1),
            )
            letters = QRectF(frame.width() - theme.em, 0, theme.em, frame.height())
            self._level_box = nearest_place(cells, size, x, y, [line, letters])
        box = self._level_box
        if abs(box.center().y() - y) > box.height():  # or it would be read at its own height
            x = box.center().x()
            painting.rule(painter, (x, box.center().y()), (x, y), theme.palette.muted, 1)
        painter.fillRect(box.toRect(), translucent(theme.palette.card, 0.85))
        painter.setFont(theme.font(_TEXT))
        painter.setPen(theme.palette.muted)
        painter.drawText(box, CENTRE, self._level_name)

    def _reframe(self) -> None:
        self._strokes = None
        super()._reframe()

    def _all_strokes(self) -> list[tuple[Array, float]]:
        if self._strokes is None:
            self._strokes, self._level_box = list(map(self._stroke, self.step_curves)), None
        return self._strokes

    def _stroke(self, curve: StepCurve) -> tuple[Array, float]:
        points = self.pixels(_enveloped(curve.values, int(self.frame.width())))
        points = points[np.isfinite(points[:, 1])].clip(
            -self.theme.em, [np.inf, 2 * self.frame.height()]
        )
        width = self.theme.line * (0.4 if painting.zigzag(points)[1] else 0.75)
        width *= 1 + 0.4 * self.is_plain
        if curve.is_dashed:
            thickness = self.theme.line if self.is_plain else 0.8 * width
            return painting.dashes(points, 4 * width, 2.5 * width), thickness
        points = painting.thinned(points)
        return np.hstack([points[:-1], points[1:]]), width

    def _draw_ground(self, painter: QPainter) -> None:
        palette, y = self.theme.palette, self.pixels((0, self.level))[1]
        self.draw_grid(painter)
        painting.rule(
            painter, (0, y), (self.frame.width(), y), palette.muted, 1, Qt.PenStyle.DotLine
        )
        for curve, (ends, width) in zip(self.step_curves, self._all_strokes(), strict=True):
            if not self.is_plain:
                painting.segments(painter, ends, blend(palette.card, curve.colour, 0.22), width)
        self._name_curves(painter)

    def _name_curves(self, painter: QPainter) -> None:
        """In the right margin, each as near the end of its curve as the others allow."""
        em, frame = self.theme.em, self.frame
        named = [each for each in self.step_curves if each.label]
        ends = [np.nan_to_num(self.pixels((0, each.values[-1]))[1]) for each in named]
        painter.setFont(self.theme.font(_TEXT, bold=True))
        top = -1.0 * em
        for rank, place in enumerate(np.argsort(ends, kind="stable").tolist()):
            top = min(
                max(ends[place] - em / 2, top + em), frame.height() - (len(named) - rank) * em
            )
            painter.setPen(named[place].colour)
            box = QRectF(frame.width() - em, top - em / 2, em, 2 * em)
            painter.drawText(box, CENTRE, named[place].label)


def _enveloped(values: Array, columns: int) -> Array:
    """(step, value). Of the steps that share a column of pixels, only the extremes are kept."""
    steps, size = np.arange(len(values)), len(values) // max(columns, 1)
    if size > 2:
        starts = steps[: len(values) // size * size : size]
        blocks = values[: len(starts) * size].reshape(-1, size)
        extremes = starts + blocks.argmin(axis=1), starts + blocks.argmax(axis=1)
        steps = np.unique(np.concatenate([*extremes, steps[:1], steps[-size:]]))
    return np.stack([steps, values[steps]], axis=1)
