"""The loss over every distribution of three classes, with the prediction and the target on it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.divergences import Ring, rings
from lossviz.analysis.landscape.maps import Map
from lossviz.analysis.landscape.simplex import (
    CORNERS,
    Triangle,
    move_prediction,
    move_target,
    point_of,
    split,
)
from lossviz.losses.numerics import Array, Interval
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.explore.plot_card import loss_title
from lossviz.ui.panels.sampled_map import SampledMap
from lossviz.ui.plots import painting
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen

_TOP = CORNERS[2, 1]


class TrianglePlot(SampledMap):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__("triangle", tr("Triangle"), theme, state.document)
        self._state = state
        self.pans = False
        self.samples = 192
        self.target: Array | None = None
        self.rings: list[Ring] = []
        self._ringed = LastSeen[tuple[Evaluation, int]]()
        self.box.setMouseEnabled(x=False, y=False)
        self.box.sigResized.connect(self._keep_shape)
        for axis in self.axes:
            axis.hide()
        self.grabbed.connect(self._grabbed)
        self.dragged.connect(self._dragged)

    def handles(self) -> Sequence[Array]:
        return [] if self.point is None or self.target is None else [self.point, self.target]

    def refresh(self, evaluation: Evaluation) -> None:
        parts = split(evaluation, row := self._state.selected[0])
        self.target, self.height_title = point_of(parts.true), loss_title(evaluation)
        if self._ringed.changes_to((evaluation, row)):
            self.rings = rings(evaluation, row)
        self.show_ground(evaluation, lambda: Triangle(evaluation, row), self._cells_of_row())
        self.show_point(point_of(parts.predicted))

    def sampled_spans(self) -> tuple[Interval, Interval]:
        return (0, 1), (0, _TOP)

    def visible_heights(self, shown: Map) -> Array:
        half_widths = (1 - shown.ys / _TOP)[:, None] / 2
        return np.where(np.abs(shown.xs - 0.5) <= half_widths, shown.heights, np.nan)

    def _cells_of_row(self) -> list[Cell]:
        return [(self._state.selected[0], column) for column in range(3)]

    def _keep_shape(self) -> None:
        width, height, em = max(self.frame.width(), 1), max(self.frame.height(), 1), self.theme.em
        side = max(min(width - 2 * em, (height - 4.4 * em) / _TOP), 1)
        across, up = width / side / 2, height / side / 2
        self.set_spans((0.5 - across, 0.5 + across), (_TOP / 2 - up, _TOP / 2 + up))

    def _draw_ground(self, painter: QPainter) -> None:
        super()._draw_ground(painter)
        outline = QPolygonF([QPointF(*corner) for corner in self.pixels(CORNERS[[0, 1, 2, 0]])])
        outside = QPainterPath()
        outside.addRect(self.frame.adjusted(-2, -2, 2, 2))
        outside.addPolygon(outline)
        painter.fillPath(outside, self.theme.palette.card)
        painter.setPen(self.theme.palette.muted)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolyline(outline)

    def draw_live(self, painter: QPainter) -> None:
        theme, palette = self.theme, self.theme.palette
        if self.point is None or self.target is None:
            self.draw_veil(painter, self.frame)
            return
        captions, labels = self.captions(painter), self.document.scene.labels
        for column, side in enumerate([(0.6, 1), (-0.6, 1), (0, -1)]):
            at = self.pixels(CORNERS[column]) + np.array([0, side[1] * 0.75 * theme.em])
            captions.write(labels.column(column), at, side, palette.text, bold=True)
        self._draw_rings(painter, captions)
        if trail := self._state.trail:
            points = [point_of(split(each, self._state.selected[0]).predicted) for each in trail]
            path = self.pixels(np.array(points))
            painting.trail(painter, theme, captions, path, palette.prediction, "")
        target, point = self.pixels(self.target), self.pixels(self.point)
        painting.rule(painter, point, target, palette.muted, theme.line / 2, Qt.PenStyle.DashLine)
        painting.dot(painter, target, 0.72 * theme.em, palette.target, palette.card)
        painting.dot(painter, target, 0.25 * theme.em, palette.card, palette.card)
        self.draw_point(painter)
        offset = np.array([0.7, -0.3]) * theme.em
        names = (tr("student"), tr("teacher")) if self.rings else (tr("prediction"), tr("target"))
        captions.write(names[0], point + offset, (1, -1), palette.prediction, bold=True)
        captions.write(names[1], target + offset, (1, -1), palette.target, bold=True)

    def _draw_rings(self, painter: QPainter, captions: painting.Captions) -> None:
        """The loss's own is solid and the other dashed. Their keys take the two empty corners."""
        theme, palette, em = self.theme, self.theme.palette, self.theme.em
        for ring, edge, way in zip(
            self.rings, (self.frame.left(), self.frame.right()), (1, -1), strict=False
        ):
            points = self.pixels(ring.points)
            ends = np.hstack([points, np.roll(points, 1, axis=0)])[:: 1 if ring.is_used else 2]
            # A rim keeps it visible on every colour of the map.
            painting.segments(painter, ends, palette.card, 1.6 * theme.line)
            painting.segments(painter, ends, palette.text, 0.8 * theme.line)
            start = np.array([edge + way * 0.3 * em, self.frame.top() + 0.9 * em])
            style = Qt.PenStyle.SolidLine if ring.is_used else Qt.PenStyle.DotLine
            end = start + np.array([way * 1.5 * em, 0])
            painting.rule(painter, start, end, palette.text, 0.8 * theme.line, style)
            captions.write(str(ring.title), end, (way, 0), palette.text, ring.is_used)
            value = f"{ring.formula} = {brief(round(ring.divergence, 12))}"
            captions.write(value, start + np.array([0, 1.3 * em]), (way, 0), palette.text)

    def _grabbed(self) -> None:
        if self.document.evaluation:
            cells = [] if self.held else self._cells_of_row()
            self.document.begin_gesture(tr("Drag the point"), cells)

    def _dragged(self, x: float, y: float) -> None:
        move, row = move_target if self.held else move_prediction, self._state.selected[0]
        self.document.continue_gesture(lambda scene: move(scene, row, x, y))
