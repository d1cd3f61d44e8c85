"""The loss over two cells, or over prediction and target where there is only one cell."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import cell_spans, target_span
from lossviz.analysis.landscape.maps import Map, survey
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.simplex import has_distribution
from lossviz.analysis.landscape.slices import Plane, Slice, TargetPlane
from lossviz.losses.numerics import Interval
from lossviz.scene.scene import Scene
from lossviz.text.labels import AXIS_MARKS
from lossviz.text.message import tr
from lossviz.text.numbers import brief, typeset
from lossviz.ui.explore.descent import DescentBar
from lossviz.ui.explore.plot_card import PlotCard, caveats, loss_title
from lossviz.ui.explore.triangle import TrianglePlot
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.plots.surface import MapOrSurface
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Segments, button, toggle
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class LandscapeCard(PlotCard):
    view_chosen = Signal(str)

    def __init__(self, state: ViewState, theme: Theme, view: str = "map") -> None:
        super().__init__(state, theme, tr("Landscape"))
        self.note.setObjectName("landscape_note")
        self.plot = MapPlot("landscape", tr("Landscape"), theme)
        self.plot.hint = tr("Drag the point")
        self.plot.grabbed.connect(self._grabbed)
        self.plot.dragged.connect(self._dragged)
        self.plot.hovered.connect(self._say)
        self.plot.navigated.connect(self._survey)
        self._pickers = [
            toggle(
                tr("Pick {mark}", mark=mark),
                tr("Click here, then click the cell to use as axis {mark}.", mark=mark),
                partial(self._pick, axis),
            )
            for axis, mark in enumerate(AXIS_MARKS)
        ]
        self._log = toggle(tr("Log"), tr("Colour by the logarithm of the loss."), self._recolour)
        fit = button(tr("Fit"), tr("Fit the axes and colours to the numbers."), self.state.refit)
        self._extras = [*self._pickers, self._log, fit]
        for control, name in zip(
            self._extras, ("pick_1", "pick_2", "log_scale", "fit"), strict=True
        ):
            control.setObjectName(name)
        self.view = view
        self._views = Segments(
            "landscape_view",
            tr("The landscape flat, in three dimensions, or over a row’s three probabilities."),
        )
        self._views.chosen.connect(self._choose_view)
        self._terrain = MapOrSurface(self.plot)
        self._triangle = TrianglePlot(state, theme)
        self._terrain.addWidget(self._triangle)
        self.lay_out([self._views, self._log, fit], [self.plot, self._triangle], [self._terrain])
        for picker in self._pickers:
            picker.setProperty("look", "link")
            self.subheading.addWidget(picker)
        self.stack.addWidget(DescentBar(state, theme))
        self._job = ProgressiveJob(self, self._show_map)
        self._plane: Plane | None = None
        self._surveyed: object = None
        self._needs_colours = True

    def refresh(self) -> None:
        document, scene = self.document, self.document.scene
        views = {"map": tr("Map"), "surface": tr("Surface")}
        if scene.predictions.shape[1] == 3 and has_distribution(scene):
            views["triangle"] = tr("Triangle")
        view = self.view if self.view in views else "map"
        self._views.offer(views, view)
        self._terrain.setCurrentIndex(list(views).index(view))
        # A projector has no room for what a teacher seldom needs.
        has_axes = scene.predictions.values.size > 1 and view != "triangle"
        for control in self._extras:
            control.setVisible(
                not self.theme.presenting and (has_axes or control not in self._pickers)
            )
        for axis, picker in enumerate(self._pickers):
            picker.setChecked(self.state.picking == axis)
        if document.evaluation is None:
            self._job.stop()
            self._plane = None
            self.plot.set_titles(*(self._titles(scene) if self.state.axes else ("", "")))
            for plot in (self.plot, self._triangle):
                plot.veil, plot.point = tr("Waiting for valid input"), None
                plot.redraw()
            self._say()
        elif view == "triangle":
            self._job.stop()
            self._plane = None
            self._triangle.wants_log = self._log.isChecked()
            self._triangle.refresh(document.evaluation)
            self.note.say(
                tr(
                    "Every distribution for row {row}. Drag either point.",
                    row=self.state.selected[0] + 1,
                )
            )
        else:
            self._show_cells(document.evaluation)

    def _choose_view(self, view: str) -> None:
        self.view = view
        self.refresh()
        self.view_chosen.emit(view)

    def _show_cells(self, evaluation: Evaluation) -> None:
        document, plot, axes = self.document, self.plot, self.state.axes
        position = self._position(evaluation)
        plot.veil, plot.point = "", np.array(position)
        plot.hint = "" if self.state.trail else plot.hint
        plot.set_titles(*self._titles(evaluation.scene))
        is_new = self.is_new_subject(axes)
        steps = np.array([self._position(each) for each in self.state.trail]).reshape(-1, 2)
        seen = np.vstack([steps, position])
        has_left = self.has_settled_anew(position) and not (
            plot.holds(seen.min(axis=0)) and plot.holds(seen.max(axis=0))
        )
        if has_left or is_new:
            plot.set_spans(*self._fitting_spans(evaluation))
            self._needs_colours = True
        # Moving the point changes where it stands, and not the ground under it.
        moved = document.gesture.cells if document.gesture else None
        same_ground = self._plane is not None and moved and moved <= set(axes)
        state = (evaluation, document.gesture is None)
        if (
            self._needs_colours
            or self._plane is None
            or (not same_ground and state != self._surveyed)
        ):
            self._surveyed = state
            self._plane = (
                Slice(evaluation, axes, as_dragged=True)
                if len(axes) == 2
                else TargetPlane(evaluation)
            )
            self._survey()
        # Where a drag rescales the other axis's cell, the curves follow no straight cut.
        is_cut = self.state.selected in axes and not (
            self._plane.rescales and axes[0][0] == axes[1][0]
        )
        plot.cut = axes.index(self.state.selected) if is_cut else None
        plot.slope = np.ravel(self._plane.slopes(*plot.point[:, None]))
        plot.arrow_name = tr("fixed-sum downhill") if self._plane.rescales else "−∇L"
        plot.trails = [Series(steps, self.theme.palette.prediction)]
        plot.redraw()
        self._say()

    def _position(self, evaluation: Evaluation) -> tuple[float, ...]:
        tables = evaluation.problem.tables
        if len(self.state.axes) == 2:
            return tuple(float(tables[0][cell]) for cell in self.state.axes)
        return tables[0].item(), tables[1].item()

    def _titles(self, scene: Scene) -> list[str]:
        titles = [self.cell_title(cell) for cell in self.state.axes]
        if len(titles) == 1:
            titles.append(str(scene.kind(_second_table(scene)).noun))
        return [f"{mark} {title}" for mark, title in zip(AXIS_MARKS, titles, strict=True)]

    def _fitting_spans(self, evaluation: Evaluation) -> list[Interval]:
        spans = cell_spans(evaluation, self.state.axes, self.state.trail)
        if len(spans) == 1:
            spans.append(target_span(evaluation, spans[0]))
        return spans

    def _survey(self) -> None:
        if self._plane is not None:
            self._job.start(survey(self._plane, *self.plot.spans))

    def _show_map(self, new: Map) -> None:
        evaluation, colours = self.document.evaluation, self.plot.colours
        if evaluation is None:
            return
        if self._needs_colours or not self.document.is_dragging:
            fitted = ColourScale.fitted(new.heights, self._log.isChecked())
            was_coarse = self.plot.map is not None and len(self.plot.map.xs) < len(new.xs)
            if self._needs_colours or was_coarse or not colours.suits(fitted):
                colours, self._needs_colours = fitted, False
        self.plot.show_map(new, colours, loss_title(evaluation))

    def _recolour(self, _: bool) -> None:
        self._needs_colours = True
        self.refresh()

    def _say(self, hover: tuple[float, float] | None = None) -> None:
        evaluation = self.document.evaluation
        if evaluation is None or self._plane is None:
            self.note.say("")
        elif hover:
            height = self._plane.values(*np.array(hover)[:, None]).item()
            loss = tr("outside the domain") if np.isnan(height) else f"L = {typeset(height)}"
            self.note.say(f"① {brief(hover[0])}    ② {brief(hover[1])}    {loss}", tone="")
        else:
            said = caveats(evaluation, self._plane)
            if self._log.isChecked() and not self.plot.colours.is_log:
                said.insert(0, tr("A log scale needs losses above 0."))
            is_surface = self.view == "surface"
            usual = (
                tr("Drag to rotate.")
                if is_surface
                else tr("Arrows point downhill. Scroll to zoom.")
            )
            self.note.say(" ".join(said) or usual)

    def _pick(self, axis: int, checked: bool) -> None:
        self.state.start_picking(axis if checked else None)

    def _grabbed(self) -> None:
        if self.document.evaluation:
            self.document.begin_gesture(tr("Drag the point"), self.state.axes)

    def _dragged(self, x: float, y: float) -> None:
        axes = self.state.axes

        def move(scene: Scene) -> Scene:
            if len(axes) == 2:
                return drag(scene, axes, (x, y))
            return drag(drag(scene, axes, [x]), axes, [y], _second_table(scene))

        self.plot.hint = ""
        self.document.continue_gesture(move)


def _second_table(scene: Scene) -> str:
    return list(scene.roles)[1]
