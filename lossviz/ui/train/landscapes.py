"""The loss over the parameters: over w and b for one neuron, and otherwise over a plane."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from lossviz.analysis.landscape.maps import SAMPLES
from lossviz.analysis.pictures.marks import grid_columns
from lossviz.analysis.training.learner import Learner, same_learner
from lossviz.analysis.training.neuron_frame import neuron_spans
from lossviz.analysis.training.planes import ParameterPlane, random_directions, spans_around
from lossviz.analysis.training.race import LETTERS, RunResult
from lossviz.losses.catalogue import loss_named
from lossviz.scene.pages import Run
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief, with_signs
from lossviz.ui.panels.sampled_map import SampledMap
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.surface import map_or_surface
from lossviz.ui.state.framing import Framing
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel, setting
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Legend, Line, Segments, button, column, row, short_title

# The card's looks, by its names in lessons: the view, and whether the plane is a random one.
TERRAINS = {
    "terrains": ("map", False),
    "terrain_surface": ("surface", False),
    "random_plane": ("map", True),
    "random_surface": ("surface", True),
}


class _Tile(QWidget):
    def __init__(self, state: ViewState, theme: Theme, place: int) -> None:
        super().__init__()
        self.title, self.factors = Line("title"), Line("caption", f"factors{place}")
        self.plot = SampledMap(f"terrain{place}", tr("Landscape"), theme, state.document)
        self.plot.restyle()
        self.terrain = map_or_surface(self.plot)
        layout = column(self.title, self.factors, (self.terrain, 1))
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


class LandscapesCard(RacePanel):
    padding = 0.7, 0.45, 0
    refreshes_on_resize = True

    def __init__(
        self, state: ViewState, theme: Theme, view: str = "map", is_random: bool = False
    ) -> None:
        super().__init__(state, theme, title=tr("Landscape"))
        self._title, self._note = Line("title"), Line("caption", "terrain_note")
        self._view = Segments(
            "terrain_view", tr("Show the landscapes as contours, or in three dimensions.")
        )
        self._view.offer({"map": tr("Contours"), "surface": tr("Surface")}, view)
        self._view.chosen.connect(self.mark_stale)
        tip = tr("Fit the axes and colours to the numbers.")
        self._refit = button(tr("Reset the view"), tip, self.state.refit, "link")
        tip = tr(
            "A random plane has each unit’s direction as long as its weights (Li et al., 2018)."
        )
        self._switch = button("", tip, self._switch_plane, "link", "terrain_plane")
        self._grid = QGridLayout()
        below = row((self._note, 1), self._refit, self._switch)
        self._legend, above = Legend("terrain_legend"), row((self._title, 1), self._view)
        self.setLayout(column(above, below, self._legend, (self._grid, 1)))
        self._tiles: list[_Tile] = []
        self._arranged_for = LastSeen[tuple[int, int, bool]]()
        self._framing = Framing[list[Run], tuple[float, float]](state)
        # Each random plane is another.
        self.draws, self._is_random = int(is_random), is_random
        self._planned = LastSeen[tuple[RunResult, int, int]]()
        self._plane: ParameterPlane | None = None
        self._shadow, self._share = np.empty((0, 2)), 1.0

    def trimmings(self) -> Sequence[QWidget]:
        return self._title, self._note, self._view, self._refit, self._switch

    @property
    def looks(self) -> tuple[str, bool]:
        return self._view.choice, self._is_random

    def take_looks(self, view: str, is_random: bool) -> None:
        self._view.offer(self._view.choices, view)
        self._is_random, self.draws = is_random, max(self.draws, is_random)
        self.mark_stale()

    def restyle(self) -> None:
        self._note.is_optional = self._title.is_optional = self.theme.presenting
        for tile in self._tiles:
            tile.plot.restyle()

    def refresh(self) -> None:
        race = self.race
        own = same_learner(race.training.runs[race.selected_run])
        is_neuron = any(each.run == own and each.is_neuron for each in race.learners)
        neurons = [each for each in race.learners if each.is_neuron] if is_neuron else []
        tiles = self._arrange(max(len(neurons), 1), is_neuron)
        self._legend.setVisible(self.is_plain and is_neuron and len(race.training.runs) > 1)
        if self.is_plain:
            self._legend.show_names(zip(self.run_names(), self.theme.palette.series, strict=False))
        self._refit.setVisible(is_neuron and not self.theme.presenting)
        self._switch.setVisible(not is_neuron)
        self._switch.setText(tr("Path’s plane") if self._is_random else tr("Random plane"))
        letter = LETTERS[race.selected_run]
        is_one = is_neuron or len(race.training.runs) == 1
        self._title.say(
            tr("Landscape") if is_one else tr("Landscape of {run}", run=letter), tone=""
        )
        for tile in tiles:
            tile.terrain.setCurrentIndex(self._view.choice == "surface")
        result = race.selected_result
        if neurons:
            self._show_neurons(tiles, neurons)
        elif result and not result.learner.is_neuron and (race.is_complete or not race.is_training):
            self._show_plane(tiles[0].plot, result)
        else:
            self._note.say("")
            self._planned.forget()
            tiles[0].plot.veil_text = None if race.error else Message("Waiting for the run to end")
            tiles[0].plot.clear_ground()
            tiles[0].plot.show_point(None)

    def _arrange(self, count: int, is_neuron: bool) -> list[_Tile]:
        for place in range(len(self._tiles), count):
            self._tiles.append(tile := _Tile(self.state, self.theme, place))
            tile.plot.grabbed.connect(self._grabbed)
            tile.plot.dragged.connect(self._dragged)
            tile.plot.released.connect(self.document.end_gesture)
        titles = tr("direction 1"), tr("direction 2")
        if is_neuron:
            titles = tr("weight w"), tr("bias b")
        across = grid_columns(count, 1.1, (self.width(), self.height()))
        if self._arranged_for.changes_to((count, across, is_neuron)):
            for place, tile in enumerate(self._tiles):
                self._grid.removeWidget(tile)
                self._grid.addWidget(tile, *divmod(min(place, count - 1), across))
            # Only now: showing one can resize the card, whose refresh comes here again.
            for place, tile in enumerate(self._tiles):
                tile.plot.bar.setVisible(count == 1)
                tile.plot.set_log(not is_neuron)
                tile.plot.set_titles(*titles)
                # Tiles that share the card are half as wide, so half the samples are as fine.
                tile.plot.samples = SAMPLES if count == 1 and is_neuron else SAMPLES // 2
                tile.title.setVisible(is_neuron and (count > 1 or not self.is_plain))
                tile.factors.hide()
                tile.setVisible(place < count)
        return self._tiles[:count]

    def _show_plane(self, plot: SampledMap, result: RunResult) -> None:
        if (
            self._planned.changes_to((result, self._is_random * self.draws, self.state.fittings))
            or not self._plane
        ):
            self._plane = plane = result.path_plane
            if self._is_random:
                directions = random_directions(result.learner.network, plane.origin, self.draws)
                self._plane = ParameterPlane(plane.objective, plane.origin, directions)
            self._shadow, self._share = self._plane.shadow(result.path)
            around = (
                np.vstack([self._shadow, [[-0.6] * 2, [0.6] * 2]])
                if self._is_random
                else self._shadow
            )
            plot.refit(spans_around(around))
            self._framing = Framing(self.state)
        plane, shadow, step = self._plane, self._shadow, result.reached(self.race.step)
        plot.show_ground(plane, lambda: plane)
        colour = self.theme.palette.text
        trails = [
            Series(shadow[step:], translucent(colour, 0.3)),
            Series(shadow[: step + 1], colour),
            Series(shadow[:1], colour, tr("start")),
        ]
        plot.show_point(shadow[step], trails)
        self._note.say(tr("This plane holds {share:.0%} of the path.", share=self._share))

    def _show_neurons(self, tiles: list[_Tile], neurons: list[Learner]) -> None:
        start, results = self.race.training.start, self.race.results
        self._plane = None
        self._note.say(tr("start: w = {w}, b = {b}", w=brief(start[0]), b=brief(start[1])))
        is_ready = self.race.is_complete and not self.race.is_stale
        is_inside = tiles[0].plot.holds(np.array(start))
        if (is_ready or not is_inside) and self._framing.is_due(
            [e.run for e in neurons], start, is_inside
        ):
            paths = [e.path for e in results if e.learner.is_neuron and not e.trouble]
            for tile in self._tiles:
                tile.plot.refit(neuron_spans(neurons[0], start, paths))
        for tile, neuron in zip(tiles, neurons, strict=True):
            self._show_neuron(tile, neuron)

    def _show_neuron(self, tile: _Tile, neuron: Learner) -> None:
        training, step, series = self.race.training, self.race.step, self.theme.palette.series
        tile.plot.show_ground(neuron.whole_plane, lambda: neuron.whole_plane)
        places = [p for p, run in enumerate(training.runs) if same_learner(run) == neuron.run]
        name = neuron.objective.problem.activation.before(
            short_title(loss_named(neuron.run.loss).title)
        )
        tile.title.say(f"{' '.join(LETTERS[p] for p in places)}  {name}", tone="")
        results = [
            (p, e) for p, e in enumerate(self.race.results) if p in places and e.learner.is_neuron
        ]
        names = self.run_names() if self.is_plain and len(training.runs) == 1 else LETTERS
        trails = [Series(each.path[: step + 1], series[p], names[p]) for p, each in results]
        tile.plot.show_point(np.array(training.start), trails)
        factors = results[0][1].factors(step) if results and not self.is_plain else None
        tile.factors.setVisible(factors is not None)
        if factors:
            outer, inner = factors
            text = f"{LETTERS[results[0][0]]}: ∂L/∂p × σ′(z) = {outer:.3g} × {inner:.3g}"
            tile.factors.say(with_signs(text), tone="gradient")

    def _switch_plane(self) -> None:
        self._is_random = not self._is_random
        self.draws += self._is_random
        self.mark_stale()

    def _grabbed(self) -> None:
        if self._plane is None:
            self.document.begin_gesture(tr("Move the start"))

    def _dragged(self, x: float, y: float) -> None:
        """On a plane, the point goes along the path."""
        if self._plane is None:
            self.document.continue_gesture(setting(start=(x, y)))
        else:
            self.race.go_to(int(np.square(self._shadow - (x, y)).sum(axis=1).argmin()))
