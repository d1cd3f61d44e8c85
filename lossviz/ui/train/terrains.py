"""The landscape over (w, b) for each loss in the race, with the start to drag."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from lossviz.analysis.landscape.maps import SAMPLES, Map, survey
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.race import RunResult, racing_spans
from lossviz.losses.catalogue import loss_named
from lossviz.losses.numerics import Interval
from lossviz.text.message import tr
from lossviz.text.numbers import brief, with_signs
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.plots.surface import MapOrSurface
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, setting
from lossviz.ui.widgets.controls import Line, Segments, button, column, row, short_title
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class _Tile(QWidget):
    def __init__(self, state: ViewState, theme: Theme, place: int) -> None:
        super().__init__()
        document = self._document = state.document
        self.title, self.factors = Line("title"), Line("caption")
        self.factors.setObjectName(f"factors{place}")
        self.plot = MapPlot(f"terrain{place}", tr("Landscape"), theme)
        self.plot.set_titles(tr("weight w"), tr("bias b"))
        self.plot.restyle()
        self.plot.grabbed.connect(lambda: document.begin_gesture(tr("Move the start")))
        self.plot.dragged.connect(lambda w, b: document.continue_gesture(setting(start=(w, b))))
        self.plot.released.connect(document.end_gesture)
        self.plot.navigated.connect(self._survey)
        self.terrain = MapOrSurface(self.plot)
        layout = column(self.title, self.factors)
        layout.addWidget(self.terrain, 1)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.job = ProgressiveJob(self, self._show_map)
        self._neuron: Neuron | None = None
        self._samples = SAMPLES

    def show_ground(self, neuron: Neuron, spans: Sequence[Interval] | None, samples: int) -> None:
        if spans:
            self.plot.set_spans(*spans)
        if spans or (neuron, samples) != (self._neuron, self._samples):
            self._neuron, self._samples = neuron, samples
            self._survey()

    def _survey(self) -> None:
        if self._neuron:
            self.job.start(survey(self._neuron, *self.plot.spans, self._samples))

    def _show_map(self, new: Map) -> None:
        holds_still = self._document.gesture and self.plot.map
        self.plot.show_map(
            new,
            self.plot.colours if holds_still else ColourScale.fitted(new.heights, False),
            tr("loss"),
        )


class TerrainsCard(RacePanel):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self.setAccessibleName(tr("Landscapes of w and b"))
        self._view = Segments(
            "terrain_view", tr("Show the landscapes flat, or in three dimensions.")
        )
        self._view.offer({"map": tr("Map"), "surface": tr("Surface")}, "map")
        self._view.chosen.connect(self.mark_stale)
        self._start = Line("caption")
        fit = button(tr("Fit"), tr("Fit the axes and colours to the numbers."), self.state.refit)
        self._heading = QWidget()
        heading = row(self._view, self._start, fit)
        heading.setStretch(1, 1)
        self._heading.setLayout(heading)
        self._grid = QGridLayout()
        layout = column(self._heading)
        layout.addLayout(self._grid, 1)
        self.setLayout(layout)
        self._tiles: list[_Tile] = []
        self._count = 0
        self._fitted_to: object = None
        self._settled: object = None

    def restyle(self) -> None:
        self.pad(0.7, 0.45, 0.3)
        self._heading.setHidden(self.theme.presenting)
        for tile in self._tiles:
            tile.plot.restyle()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def refresh(self) -> None:
        training_set, training, results = (
            self.race.training_set,
            self.race.training,
            self.race.results,
        )
        self._start.say(
            tr("start: w = {w}, b = {b}", w=brief(training.start[0]), b=brief(training.start[1]))
        )
        if training_set is None:
            for tile in self._tiles:
                tile.job.stop()
                tile.factors.say("")
                tile.plot.veil, tile.plot.point = tr("Waiting for valid input"), None
                tile.plot.redraw()
            return
        if len(training_set.neurons) != self._count:
            self._count = len(training_set.neurons)
            self._tiles += [
                _Tile(self.state, self.theme, p) for p in range(len(self._tiles), self._count)
            ]
            self._arrange()
        subject, spans = (self.state.fittings, list(training_set.neurons)), None
        if not self.document.gesture:
            is_lost = training.start != self._settled and not self._tiles[0].plot.holds(
                np.array(training.start)
            )
            self._settled = training.start
            if subject != self._fitted_to or is_lost:
                self._fitted_to, spans = (
                    subject,
                    racing_spans(training_set, training.start, results),
                )
        for tile, (key, neuron) in zip(self._tiles, training_set.neurons.items(), strict=False):
            # Tiles that share the card are half as wide, so half the samples are as fine.
            tile.show_ground(neuron, spans, SAMPLES if self._count == 1 else SAMPLES // 2)
            tile.terrain.show_as(self._view.choice)
            letters = [
                LETTERS[p]
                for p, run in enumerate(training.runs)
                if (run.loss, run.activation) == key
            ]
            name = short_title(loss_named(key[0]).title)
            tile.title.say(
                f"{' '.join(letters)}  {neuron.problem.activation.title} → {name}"
                if key[1]
                else f"{' '.join(letters)}  {name}",
                tone="",
            )
            self._show_runs(
                tile, [(p, each) for p, each in enumerate(results) if each.neuron is neuron]
            )

    def _show_runs(self, tile: _Tile, results: list[tuple[int, RunResult]]) -> None:
        plot, step, series = tile.plot, self.race.step, self.theme.palette.series
        plot.veil, plot.point = "", np.array(self.race.training.start)
        plot.trails = [
            Series(each.fit.path[: each.reached(step) + 1], series[p], LETTERS[p])
            for p, each in results
        ]
        plot.redraw()
        factors = results[0][1].factors(step) if results else None
        tile.factors.setVisible(factors is not None)
        if factors:
            outer, inner = factors
            numbers = f"{outer:.3g} × {inner:.3g}"
            tile.factors.say(
                with_signs(f"{LETTERS[results[0][0]]}: ∂L/∂p × σ′(z) = {numbers}"), tone="gradient"
            )

    def _arrange(self) -> None:
        """In as many columns as make the tiles squarest."""
        count = max(self._count, 1)
        columns = max(
            range(1, count + 1),
            key=lambda c: min(self.width() / c, 1.1 * self.height() / -(-count // c)),
        )
        for place, tile in enumerate(self._tiles):
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(min(place, count - 1), columns))
            tile.setVisible(place < self._count)
            tile.plot.bar.set_visible(count == 1)
