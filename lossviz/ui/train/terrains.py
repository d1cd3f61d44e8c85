"""The landscape over (w, b) for each loss in the race, with the start to drag."""

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from lossviz.analysis.landscape.maps import SAMPLES
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.race import Objective, objective, racing_spans
from lossviz.losses.catalogue import loss_named
from lossviz.text.message import tr
from lossviz.text.numbers import brief, with_signs
from lossviz.ui.panels.sampled_map import SampledMap
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.surface import map_or_surface
from lossviz.ui.state.framing import Framing
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, setting
from lossviz.ui.widgets.controls import Line, Segments, button, column, row, short_title
from lossviz.ui.widgets.guard import guarded


class _Tile(QWidget):
    def __init__(self, state: ViewState, theme: Theme, place: int) -> None:
        super().__init__()
        document = state.document
        self.title, self.factors = Line("title"), Line("caption", f"factors{place}")
        self.plot = SampledMap(f"terrain{place}", tr("Landscape"), theme, document)
        self.plot.set_titles(tr("weight w"), tr("bias b"))
        self.plot.restyle()
        self.plot.grabbed.connect(lambda: document.begin_gesture(tr("Move the start")))
        self.plot.dragged.connect(lambda w, b: document.continue_gesture(setting(start=(w, b))))
        self.plot.released.connect(document.end_gesture)
        self.terrain = map_or_surface(self.plot)
        layout = column(self.title, self.factors, (self.terrain, 1))
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


class TerrainsCard(RacePanel):
    padding = 0.7, 0.45, 0.3

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Landscapes of w and b"))
        self._view = Segments(
            "terrain_view", tr("Show the landscapes flat, or in three dimensions.")
        )
        self._view.offer({"map": tr("Map"), "surface": tr("Surface")}, "map")
        self._view.chosen.connect(self.mark_stale)
        self._start = Line("caption")
        tip = tr("Fit the axes and colours to the numbers.")
        fit = button(tr("Reset the view"), tip, self.state.refit, "link")
        self._heading = QWidget()
        heading = row(self._view, (self._start, 1), fit)
        self._heading.setLayout(heading)
        self._grid = QGridLayout()
        self.setLayout(column(self._heading, (self._grid, 1)))
        self._tiles: list[_Tile] = []
        self._count = 0
        self._framing = Framing[list[Objective], tuple[float, float]](state)

    def restyle(self) -> None:
        self._heading.setHidden(self.theme.presenting)
        for tile in self._tiles:
            tile.plot.restyle()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def refresh(self) -> None:
        training_set, start = self.race.training_set, self.race.training.start
        self._start.say(tr("start: w = {w}, b = {b}", w=brief(start[0]), b=brief(start[1])))
        if training_set is None:
            for tile in self._tiles:
                tile.factors.say("")
                tile.plot.clear_ground()
            return
        if len(neurons := training_set.neurons) != self._count:
            self._count = len(neurons)
            places = range(len(self._tiles), self._count)
            self._tiles += [_Tile(self.state, self.theme, place) for place in places]
            self._arrange()
        if self._framing.is_due(list(neurons), start, self._tiles[0].plot.holds(np.array(start))):
            spans = racing_spans(training_set, start, self.race.results)
            for tile in self._tiles:
                tile.plot.refit(spans)
        for tile, (key, neuron) in zip(self._tiles, neurons.items(), strict=False):
            self._show_neuron(tile, key, neuron)

    def _show_neuron(self, tile: _Tile, key: Objective, neuron: Neuron) -> None:
        training, step, series = self.race.training, self.race.step, self.theme.palette.series
        # Tiles that share the card are half as wide, so half the samples are as fine.
        tile.plot.samples = SAMPLES if self._count == 1 else SAMPLES // 2
        tile.plot.show_ground(neuron, lambda: neuron)
        tile.terrain.setCurrentIndex(self._view.choice == "surface")
        letters = [LETTERS[p] for p, run in enumerate(training.runs) if objective(run) == key]
        name = neuron.problem.activation.before(short_title(loss_named(key[0]).title))
        tile.title.say(f"{' '.join(letters)}  {name}", tone="")
        results = [(p, each) for p, each in enumerate(self.race.results) if each.neuron is neuron]
        trails = [
            Series(each.fit.path[: each.reached(step) + 1], series[p], LETTERS[p])
            for p, each in results
        ]
        tile.plot.show_point(np.array(training.start), trails)
        factors = results[0][1].factors(step) if results else None
        tile.factors.setVisible(factors is not None)
        if factors:
            outer, inner = factors
            text = f"{LETTERS[results[0][0]]}: ∂L/∂p × σ′(z) = {outer:.3g} × {inner:.3g}"
            tile.factors.say(with_signs(text), tone="gradient")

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
            tile.plot.bar.setVisible(count == 1)
