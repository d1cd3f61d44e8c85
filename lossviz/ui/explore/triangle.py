"""The loss over every distribution of three classes, with the prediction and the target on it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.maps import Map, survey
from lossviz.analysis.landscape.simplex import (
    CORNERS,
    Triangle,
    move_prediction,
    move_target,
    point_of,
    split,
)
from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.explore.plot_card import loss_title
from lossviz.ui.plots import painting
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class TrianglePlot(MapPlot):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__("triangle", tr("Triangle"), theme)
        self._state, self._document = state, state.document
        self.pans = False
        self.wants_log = False
        self.target: Array | None = None
        self.box.setMouseEnabled(x=False, y=False)
        self.box.sigResized.connect(self._keep_shape)
        for axis in self.axes:
            axis.hide()
        self.grabbed.connect(self._grabbed)
        self.dragged.connect(self._dragged)
        self._job = ProgressiveJob(self, self._show_map)
        self._surveyed: object = None

    def handles(self) -> Sequence[Array]:
        return [] if self.point is None or self.target is None else [self.point, self.target]

    def refresh(self, evaluation: Evaluation) -> None:
        document, row = self._document, self._state.selected[0]
        parts = split(evaluation, row)
        self.point, self.target = point_of(parts.predicted), point_of(parts.true)
        self.veil = ""
        is_same_ground = document.gesture and document.gesture.cells == {(row, c) for c in range(3)}
        state = (evaluation, row, self.wants_log, document.gesture is None)
        if not is_same_ground and state != self._surveyed:
            self._surveyed = state
            self._job.start(survey(Triangle(evaluation, row), (0, 1), (0, CORNERS[2, 1]), 192))
        self.redraw()

    def _show_map(self, new: Map) -> None:
        if evaluation := self._document.evaluation:
            holds_still = self._document.is_dragging and self.map
            colours = (
                self.colours if holds_still else ColourScale.fitted(_inside(new), self.wants_log)
            )
            self.show_map(new, colours, loss_title(evaluation))

    def _keep_shape(self) -> None:
        width, height, em = max(self.frame.width(), 1), max(self.frame.height(), 1), self.theme.em
        side = max(min(width - 2 * em, (height - 4.4 * em) / CORNERS[2, 1]), 1)
        across, up = width / side / 2, height / side / 2
        self.set_spans(
            (0.5 - across, 0.5 + across), (CORNERS[2, 1] / 2 - up, CORNERS[2, 1] / 2 + up)
        )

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

    def _draw_marks(self, painter: QPainter) -> None:
        theme, palette = self.theme, self.theme.palette
        if self.veil or self.point is None or self.target is None:
            self.draw_veil(painter, self.veil)
            return
        captions, labels = self.captions(painter), self._document.scene.labels
        for column, side in enumerate([(0.6, 1), (-0.6, 1), (0, -1)]):
            at = self.pixels(CORNERS[column]) + np.array([0, side[1] * 0.75 * theme.em])
            captions.write(labels.column(column), at, side, palette.text, bold=True)
        if trail := self._state.trail:
            points = [point_of(split(each, self._state.selected[0]).predicted) for each in trail]
            painting.trail(
                painter, theme, captions, self.pixels(np.array(points)), palette.prediction, ""
            )
        target, point = self.pixels(self.target), self.pixels(self.point)
        painting.rule(painter, point, target, palette.muted, theme.line / 2, Qt.PenStyle.DashLine)
        painting.dot(painter, target, 0.72 * theme.em, palette.target, palette.card)
        painting.dot(painter, target, 0.25 * theme.em, palette.card, palette.card)
        self.draw_point(painter)
        offset = np.array([0.7, -0.3]) * theme.em
        captions.write(tr("prediction"), point + offset, (1, -1), palette.prediction, bold=True)
        captions.write(tr("target"), target + offset, (1, -1), palette.target, bold=True)

    def _grabbed(self) -> None:
        row = self._state.selected[0]
        if self._document.evaluation:
            cells = [] if self.held else [(row, column) for column in range(3)]
            self._document.begin_gesture(tr("Drag the point"), cells)

    def _dragged(self, x: float, y: float) -> None:
        move, row = move_target if self.held else move_prediction, self._state.selected[0]
        self._document.continue_gesture(lambda scene: move(scene, row, x, y))


def _inside(shown: Map) -> Array:
    half_widths = (1 - shown.ys / CORNERS[2, 1])[:, None] / 2
    return np.where(np.abs(shown.xs - 0.5) <= half_widths, shown.heights, np.nan)
