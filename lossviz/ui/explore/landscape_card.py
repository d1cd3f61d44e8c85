"""The loss over two cells, or over prediction and target where there is only one cell."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import cell_spans, target_span
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.simplex import has_distribution
from lossviz.analysis.landscape.slices import Slice, TargetPlane
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.text.numbers import brief, typeset
from lossviz.ui.explore.descent_bar import DescentBar
from lossviz.ui.explore.plot_card import PlotCard, caveats, loss_title
from lossviz.ui.explore.triangle import TrianglePlot
from lossviz.ui.panels.sampled_map import SampledMap
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.surface import map_or_surface
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Segments, add_check, menu_button, named
from lossviz.ui.widgets.guard import guarded


class LandscapeCard(PlotCard):
    def __init__(self, state: ViewState, theme: Theme, view: str = "map") -> None:
        super().__init__(state, theme, tr("Landscape"))
        self.title.say(tr("Which way is downhill?"), tone="")
        self.note.setObjectName("landscape_note")
        self.plot = SampledMap("landscape", tr("Landscape"), theme, self.document)
        self.plot.keeps_colours = self.plot.seeks_minimum = True
        self.plot.hint = tr("Drag the point")
        self.plot.grabbed.connect(self._grabbed)
        self.plot.dragged.connect(self._dragged)
        self.plot.hovered.connect(self._say)
        tip = tr("The colours, the axes and the descent.")
        self._options = named(
            menu_button(tr("Options"), tip, self._list_options, "link"), "landscape_options"
        )
        self.view = view
        self._fittings = LastSeen[int]()
        self._views = Segments(
            "landscape_view",
            tr(
                "The landscape as contours, in three dimensions, or over a row’s three "
                "probabilities."
            ),
        )
        self._views.chosen.connect(self.choose_view)
        self._terrain = map_or_surface(self.plot)
        self._triangle = TrianglePlot(state, theme)
        self._terrain.addWidget(self._triangle)
        self.lay_out([self._options, self._views], [self.plot, self._triangle], [self._terrain])
        self._descent = DescentBar(state, theme)
        self.subheading.addWidget(self._descent)
        self.stack.addWidget(self._descent.sliders)

    def trimmings(self) -> Sequence[QWidget]:
        return *super().trimmings(), self._options, self._views

    def make_plain(self) -> None:
        super().make_plain()
        self.plot.hint = ""
        self.subheading.insertStretch(0, 1)

    def restyle(self) -> None:
        super().restyle()
        self.subheading.setContentsMargins(0, self.theme.px(0.15), 0, 0)
        # A projector has no room for what a teacher seldom needs.
        self._options.setHidden(self.theme.presenting)
        self._arrange()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def refresh(self) -> None:
        document, scene = self.document, self.document.scene
        views = {"map": tr("Contours"), "surface": tr("Surface")}
        if scene.predictions.shape[1] == 3 and has_distribution(scene):
            views["triangle"] = tr("Triangle")
        view = self.view if self.view in views else "map"
        self._views.offer(views, view)
        self._terrain.setCurrentIndex(list(views).index(view))
        is_new = self._fittings.changes_to(self.state.fittings)
        for plot in (self.plot, self._triangle):
            plot.is_foreign = document.evaluation is None and (is_new or plot.is_foreign)
        if document.evaluation is None:
            self.plot.set_titles(*(self._titles(scene) if self.state.axes else ("", "")))
            self.plot.clear_ground()
            self._triangle.clear_ground()
            self._say()
        elif view == "triangle":
            self.plot.clear_ground()
            self._triangle.refresh(document.evaluation)
            row = scene.labels.short_row(self.state.selected[0])
            self.note.say(tr("Every distribution for row {row}. Drag either point.", row=row))
        else:
            self._triangle.clear_ground()
            self._show_cells(document.evaluation)

    def _arrange(self) -> None:
        """In a narrow card the title and the sliders need their rows."""
        is_narrow = self.width() < self.theme.px(37)
        self._descent.stack_sliders(is_narrow)
        wanted = self.subheading if is_narrow else self.heading
        if wanted.indexOf(self._options) < 0 and not self.is_plain:
            wanted.insertWidget(1, self._options)

    def _list_options(self, menu: QMenu) -> None:
        add_check(menu, tr("Logarithmic colours"), self.plot.wants_log, self.recolour)
        menu.addAction(tr("Fit the axes to the numbers"), self.state.refit)
        menu.addSeparator()
        self._descent.add_options(menu)

    def choose_view(self, view: str) -> None:
        self.view = view
        self.refresh()

    def _show_cells(self, evaluation: Evaluation) -> None:
        plot, axes, trail = self.plot, self.state.axes, self.state.trail
        plot.hint = "" if trail else plot.hint
        plot.set_titles(*self._titles(evaluation.scene))
        plot.height_title = loss_title(evaluation)
        seen = np.array([self._position(each) for each in (*trail, evaluation)])
        if self.needs_refit(axes, seen[-1].tolist(), plot.holds_all(seen)):
            spans = cell_spans(evaluation, axes, trail)
            plot.refit(spans if len(axes) == 2 else [*spans, target_span(evaluation, spans[0])])
        sliced = partial(Slice, cells=axes, as_dragged=True) if len(axes) == 2 else TargetPlane
        plane = plot.show_ground(evaluation, lambda: sliced(evaluation), axes)
        is_on_axis = self.state.selected_key == PREDICTIONS and self.state.selected in axes
        # Where a drag rescales the other axis's cell, the curves follow no straight cut.
        is_cut = is_on_axis and not (plane.rescales and axes[0][0] == axes[1][0])
        plot.cut = axes.index(self.state.selected) if is_cut else None
        plot.slope = np.ravel(plane.slopes(*seen[-1, :, None]))
        usual = tr("downhill") if self.is_plain else "−∇L"
        plot.arrow_name = tr("fixed-sum downhill") if plane.rescales else usual
        plot.show_point(seen[-1], [Series(seen[:-1], self.theme.palette.prediction)])
        self._say()

    def _position(self, evaluation: Evaluation) -> tuple[float, ...]:
        tables = evaluation.problem.tables
        if len(self.state.axes) == 2:
            return tuple(float(tables[0][cell]) for cell in self.state.axes)
        return tables[0].item(), tables[1].item()

    def _titles(self, scene: Scene) -> list[str]:
        titles = [self.cell_title(cell) for cell in self.state.axes]
        if len(titles) == 1:
            titles.append(str(scene.kind(scene.second_key).noun))
        return titles

    def recolour(self, wants_log: bool) -> None:
        self.plot.set_log(wants_log)
        self._triangle.set_log(wants_log)
        self.refresh()

    def _say(self, hover: tuple[float, float] | None = None) -> None:
        evaluation, plane = self.document.evaluation, self.plot.plane
        if evaluation is None or plane is None:
            self.note.say("")
        elif hover:
            height = plane.values(*np.array(hover)[:, None]).item()
            loss = tr("outside the domain") if np.isnan(height) else f"L = {typeset(height)}"
            self.note.say(f"({brief(hover[0])}, {brief(hover[1])})    {loss}", tone="")
        else:
            said = caveats(evaluation, plane)
            if self.plot.wants_log and not self.plot.colours.is_log:
                said.insert(0, tr("A log scale needs losses above 0."))
            flat, solid = tr("Arrows point downhill. Scroll to zoom."), tr("Drag to rotate.")
            self.note.say(" ".join(said) or (solid if self.view == "surface" else flat))

    def _grabbed(self) -> None:
        if self.document.evaluation:
            self.document.begin_gesture(tr("Drag the point"), self.state.axes)

    def _dragged(self, x: float, y: float) -> None:
        axes = self.state.axes

        def move(scene: Scene) -> Scene:
            if len(axes) == 2:
                return drag(scene, axes, (x, y))
            return drag(drag(scene, axes, [x]), axes, [y], scene.second_key)

        self.plot.hint = ""
        self.document.continue_gesture(move)
