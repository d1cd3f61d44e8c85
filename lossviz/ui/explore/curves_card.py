"""The loss and its gradient along the selected cell."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.curves import CellSlice, Curves
from lossviz.analysis.landscape.framing import cell_spans, curve_span, next_curve_span, other_span
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.pictures.marks import colour_of
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief
from lossviz.ui.explore.plot_card import PlotCard, caveats, loss_title
from lossviz.ui.plots.curve_plot import CurvePlot, Trace
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import toggle
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class CurvesCard(PlotCard):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, tr("Curves"))
        self.title.say(tr("What if one number moves?"), tone="")
        self.note.setObjectName("curves_note")
        self.loss = CurvePlot("loss_curve", tr("Loss curve"), theme, is_gradient=False)
        self.gradient = CurvePlot("gradient_curve", tr("Gradient curve"), theme, is_gradient=True)
        self.loss.axes[0].hide()  # the two share the one below
        self._both = (self.loss, self.gradient)
        for plot in self._both:
            plot.grabbed.connect(self._grabbed)
            plot.dragged.connect(self._dragged)
            plot.navigated.connect(self._zoomed)
        tip = tr("Keep this value and these curves in pale lines, to compare with.")
        self._pin = toggle(tr("Keep to compare"), tip, self._set_pin, "pin")
        self.lay_out([self._pin], self._both, self._both)
        self._job = ProgressiveJob(self, self._show_curves)
        self._slice: CellSlice | None = None
        self._span = (0.0, 1.0)
        self._needs_heights = True
        self._pinned = ""

    def trimmings(self) -> Sequence[QWidget]:
        return *super().trimmings(), self._pin

    def refresh(self) -> None:
        evaluation, cell, key = (
            self.document.evaluation,
            self.state.selected,
            self.state.selected_key,
        )
        self._pin.setEnabled(evaluation is not None or self._pin.isChecked())
        if evaluation is None:
            self._job.stop()
            self._slice = None
            self.note.say(self._pinned)
            self.gradient.set_titles(self.cell_title(cell, key), self.gradient.axes[1].title)
            for plot in self._both:
                plot.show_trace(None)
            return
        self._slice = along = CellSlice(evaluation, cell, key)
        seen = [each.scene.tables[key].value(cell) for each in (evaluation, *self.state.trail)]
        is_inside = self._span[0] <= min(seen) and max(seen) <= self._span[1]
        if self.needs_refit([cell], [along.x], is_inside, key):
            axes = self.state.axes if cell in self.state.axes else (cell,)
            if key == PREDICTIONS:
                self._span = cell_spans(evaluation, axes, self.state.trail)[axes.index(cell)]
            else:
                self._span = other_span(evaluation, cell, key)
            self._needs_heights = True
        for plot in self._both:
            plot.point_colour = colour_of(key)
        self.loss.set_titles("", loss_title(evaluation))
        self.loss.floors, self.loss.slope = along.floors(), along.slope
        self._name_slope(evaluation, cell, along.rescales)
        self.note.say(" ".join([self._pinned, *caveats(evaluation, along)]).strip())
        if not self.document.is_dragging:  # or the curves would move under the mouse
            self.note.setVisible(bool(self.note.text()))
        self._job.start(along.trace(self._span))

    def _name_slope(self, evaluation: Evaluation, cell: Cell, rescales: bool) -> None:
        """Where the other classes make room for this one, the slope is not the table's gradient."""
        title, name, remark = tr("gradient"), Message("slope {value}"), ""
        if rescales:
            title, name = tr("slope"), Message("fixed-sum slope {value}")
            alone = evaluation.gradient(np.s_[cell[0] : cell[0] + 1], self.state.selected_key)[
                0, cell[1]
            ]
            if brief(alone) != brief(self.loss.slope or 0):
                remark = tr("gradient, this cell alone: {value}", value=brief(alone))
        self.gradient.set_titles(self.cell_title(cell, self.state.selected_key), title)
        self.loss.slope_name, self.gradient.remark = name, remark

    def _show_curves(self, curves: Curves) -> None:
        along, evaluation = self._slice, self.document.evaluation
        if along is None or evaluation is None:
            return
        xs, kinks = curves.xs, curves.kinks
        for plot, heights, height, breaks in (
            (self.loss, curves.values, evaluation.value, [(k.x, k.values) for k in kinks]),
            (self.gradient, curves.slopes, along.slope, [(k.x, k.slopes) for k in kinks]),
        ):
            point = np.array([along.x, height])
            plot.show_trace(Trace(np.stack([xs, heights], axis=1), breaks, point))
            if self._needs_heights or not self.document.is_dragging:
                self._fit_heights(plot, heights, *point)
        self._needs_heights = False

    def _fit_heights(self, plot: CurvePlot, heights: np.ndarray, x: float, height: float) -> None:
        marks = [floor.value for floor in plot.floors] if plot is self.loss else [0.0]
        is_beside = self._span[0] <= x <= self._span[1]
        curves = [heights, *([plot.ghost.points[:, 1]] if plot.ghost else [])]
        span = curve_span(curves, [*marks, height] if is_beside else marks)
        if self._needs_heights or (span := next_curve_span(plot.spans[1], span)) != plot.spans[1]:
            plot.set_spans(self._span, span)

    def _zoomed(self) -> None:
        spans = (plot.spans[0] for plot in self._both)
        self._span = next((span for span in spans if span != self._span), self._span)
        self._needs_heights = True
        self.refresh()

    def _set_pin(self, is_pinned: bool) -> None:
        evaluation = self.document.evaluation
        self._pinned = ""
        if is_pinned and evaluation:
            value, title = brief(evaluation.value), str(evaluation.loss.title)
            title = evaluation.problem.activation.before(title)
            self._pinned = tr("Kept in pale lines: {value}, {loss}.", value=value, loss=title)
        for plot in self._both:
            plot.ghost = plot.trace if self._pinned else None
        self.refresh()

    def _grabbed(self) -> None:
        if self.document.evaluation:
            moved = [self.state.selected] * (self.state.selected_key == PREDICTIONS)
            self.document.begin_gesture(tr("Drag the point"), moved)

    def _dragged(self, x: float, _: float) -> None:
        cell, key = self.state.selected, self.state.selected_key
        self.document.continue_gesture(lambda scene: drag(scene, [cell], [x], key))
