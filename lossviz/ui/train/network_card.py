"""The selected run's network, and the chain rule of the weight that was clicked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.backpropagation import Flow, Parameter
from lossviz.analysis.training.edits import with_run, with_units
from lossviz.analysis.training.network import MOST_LAYERS
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import LETTERS, RunResult
from lossviz.analysis.training.regions import InputGrid, plot_spans, plotted_columns
from lossviz.scene.pages import Training
from lossviz.text.message import Message, tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.chain_view import ChainView
from lossviz.ui.train.network_view import SIDE, NetworkView
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, Segments, button, column, row

_NEW_UNITS = 4
# The thickest line stands for no less than this share of the largest gradient at the start.
_FAINTEST = 0.1
# The parameter, the point, whether lines show gradients, and the plotted columns.
_Choices = tuple[Parameter | None, int | None, bool, tuple[int, int]]


class NetworkCard(RacePanel):
    padding = 0.7, 0.45, 0

    def __init__(self, state: ViewState, theme: Theme, shows_gradients: bool = True) -> None:
        super().__init__(state, theme, title=tr("Network"))
        self._title, self._note = Line("title"), Line("caption", "network_note")
        self._note.say(tr("Thicker means larger. Click a line for its chain rule."))
        self._lines = Segments("network_lines", tr("What the lines between the units show."))
        self._lines.offer({False: tr("Weights"), True: tr("Gradients")}, shows_gradients)
        self._lines.chosen.connect(self.mark_stale)
        self.view, self._chain = NetworkView(theme), ChainView(theme)
        self.view.chosen.connect(self._choose)
        self.view.resized_layer.connect(self._resize_layer)
        self._key = Line("caption", "network_key")
        tip = tr("Close the chain rule.")
        self._close = button(
            tr("Close"), tip, lambda: self.race.select_parameter(None), name="close_chain"
        )
        self._add, self._remove, self._restart = self._edits = [
            button(text, tip, act, "link", name)
            for text, tip, act, name in (
                (
                    tr("+ Layer"),
                    tr("Add a hidden layer."),
                    partial(self._change_layers, 1),
                    "add_layer",
                ),
                (
                    tr("− Layer"),
                    tr("Remove the last hidden layer."),
                    partial(self._change_layers, -1),
                    "remove_layer",
                ),
                (
                    tr("Reinitialise"),
                    tr("Draw other starting weights, for every run."),
                    self._reseed,
                    "new_start",
                ),
            )
        ]
        self._rows = (
            row((self._title, 1), self._lines, self._close),
            row(*self._edits, (self._key, 1)),
        )
        self.setLayout(
            column(self._rows[0], self._note, (self.view, 1), self._rows[1], self._chain)
        )
        self._gridded_for = LastSeen[tuple[TrainingSet, tuple[int, int]]]()
        self._grid: InputGrid | None = None
        self._drawn = LastSeen[tuple[RunResult | None, int, _Choices]]()
        self._scaled_for = LastSeen[RunResult]()

    def trimmings(self) -> Sequence[QWidget]:
        return self._title, self._note, self._lines, self._close, self._key, *self._edits

    def make_plain(self) -> None:
        super().make_plain()
        self.view.is_plain = True

    @property
    def shows_gradients(self) -> bool:
        return self._lines.choice

    def show_gradients(self, shows_gradients: bool) -> None:
        self._lines.offer(self._lines.choices, shows_gradients)
        self.mark_stale()

    def restyle(self) -> None:
        self._drawn.forget()
        self._note.setFixedHeight(self.theme.px(1.35))
        self._note.is_optional = self._key.is_optional = self._title.is_optional = True
        for layout in self._rows:
            layout.setSpacing(self.theme.px(0.5))

    def refresh(self) -> None:
        race, result = self.race, self.race.selected_result
        runs, columns = race.training.runs, plotted_columns(race.training)
        hidden, letter = runs[race.selected_run].hidden, LETTERS[race.selected_run]
        self._title.say(
            tr("Network of {run}", run=letter) if len(runs) > 1 else tr("Network"), tone=""
        )
        self._add.setEnabled(len(hidden) < MOST_LAYERS)
        for each in (self._remove, self._restart):
            each.setEnabled(bool(hidden))
        choices = race.selected_parameter, race.selected_point, self._lines.choice, columns
        if not self._drawn.changes_to((result, race.step, choices)):
            return
        self._chain.setVisible(race.selected_parameter is not None)
        self._close.setVisible(race.selected_parameter is not None)
        if result is None:
            self.view.clear()
            self._chain.show_chain("", [])
            return
        parameters, data = result.path[result.reached(race.step)], result.learner.data
        if self._gridded_for.changes_to((data, columns)) or self._grid is None:
            self._grid = InputGrid(data, columns, plot_spans(race.training), SIDE)
        flow = Flow(result, race.step)
        if self._scaled_for.changes_to(result):
            # Against the start, or the rounding errors of a settled run would look like a pull.
            first = Flow(result, 0).gradients
            self.view.least_gradient = _FAINTEST * max(np.abs(each).max() for each in first)
        chosen = race.selected_parameter
        chosen = chosen if chosen and flow.has(chosen) else None
        responses = self._grid.signals(result.learner, parameters)
        self.view.show_flow(flow, responses, self._grid.shape, self._lines.choice, chosen)
        dead = sum(len(flow.dead_units(layer)) for layer in range(len(flow.layers)))
        if dead:
            self._key.say(tr("✗ Dead ReLUs: {count}", count=dead), "error")
        else:
            self._key.say(tr("Orange is +, purple −."))
        if race.selected_parameter:
            self._show_chain(flow)

    def _show_chain(self, flow: Flow) -> None:
        chosen, row, data = (
            self.race.selected_parameter,
            self.race.selected_point,
            flow.learner.data,
        )
        row = flow.strongest_row if row is None or row >= len(data.targets) else row
        if chosen is None or not flow.has(chosen):
            self._chain.show_chain(tr("This network has no such weight. Click another line."), [])
        elif row in flow.rows:
            point = int(np.flatnonzero(flow.rows == row)[0])
            self._chain.show_chain(str(flow.summary(chosen, point)), flow.chain(chosen, point))
        else:
            cause = Message("Point {row} is not in this step’s batch. Click a highlighted one.")
            if data.is_held[row]:
                cause = Message("Point {row} is in the validation set, so it gives no gradient.")
            self._chain.show_chain(str(cause.filled(row=row + 1)), [])

    def _choose(self, parameter: Parameter | None) -> None:
        """With a point that has a chain rule, so that the plot marks it."""
        flow, row = self.view.flow, self.race.selected_point
        if parameter and flow and (row is None or row not in flow.rows):
            self.race.select_point(flow.strongest_row)
        self.race.select_parameter(parameter)

    def _resize_layer(self, layer: int, change: int) -> None:
        if layer < len(self.race.training.runs[self.race.selected_run].hidden):
            edit = partial(with_units, place=self.race.selected_run, layer=layer, change=change)
            self.document.edit(tr("Change the run"), training_edit(edit))

    def _change_layers(self, change: int) -> None:
        def edit(training: Training) -> Training:
            hidden = training.runs[place := self.race.selected_run].hidden
            hidden = hidden[:-1] if change < 0 else (*hidden, hidden[-1] if hidden else _NEW_UNITS)
            return with_run(training, place, hidden=hidden)

        self.document.edit(tr("Change the run"), training_edit(edit))

    def _reseed(self) -> None:
        self.document.edit(tr("Reinitialise"), training_edit(lambda t: replace(t, seed=t.seed + 1)))
