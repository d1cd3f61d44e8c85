"""The controls of each run of a race."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from lossviz.analysis.training.neuron import can_train
from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.analysis.training.race import with_loss
from lossviz.losses.activations import IDENTITY, SIGMOID
from lossviz.scene.pages import MOST_RUNS, Run, Training
from lossviz.text.message import tr
from lossviz.ui.state.document import Edit
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, training_edit
from lossviz.ui.train.standings import Standings
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    Selector,
    button,
    label,
    named,
)
from lossviz.ui.widgets.loss_selector import LossSelector
from lossviz.ui.widgets.playback_controls import RateControl


class _RunControls:
    def __init__(self, state: ViewState, theme: Theme, place: int) -> None:
        document = self._document = state.document
        self._place = place
        self.letter = label(LETTERS[place], "title")
        self._activation = Selector(
            f"run{place}_activation", tr("A function applied to w·x + b before the loss.")
        )
        self._activation.offer({each.name or "": each.title for each in (IDENTITY, SIGMOID)})
        self._loss = LossSelector(theme, f"run{place}_loss", can_train)
        self._optimiser = Selector(f"run{place}_optimizer", tr("How the gradient becomes a step."))
        self._optimiser.offer({name: each.title for name, each in OPTIMISERS.items()})
        self._rate = RateControl(theme, f"run{place}_rate")
        tip = tr("Remove this run.")
        self._remove = named(button("×", tip, self._drop, "flat"), f"run{place}_remove", tip)
        self.widgets: list[QWidget] = [
            self.letter,
            self._activation,
            self._loss,
            self._optimiser,
            self._rate,
            self._remove,
        ]
        self._activation.chosen.connect(lambda name: self._change(activation=name or None))
        self._loss.chosen.connect(self._choose_loss)
        self._optimiser.chosen.connect(lambda name: self._change(optimizer=name))
        self._rate.pressed.connect(partial(document.begin_gesture, tr("Change a run")))
        self._rate.chosen.connect(lambda rate: self._change(rate=rate))
        self._rate.released.connect(document.end_gesture)

    def show_run(self, runs: tuple[Run, ...]) -> None:
        for widget in self.widgets:
            widget.setVisible(self._place < len(runs))
        if self._place < len(runs):
            run = runs[self._place]
            self._activation.show_choice(run.activation or "")
            self._loss.show_choice(run.loss)
            self._optimiser.show_choice(run.optimizer)
            self._rate.show_rate(run.rate)
            self._remove.setEnabled(len(runs) > 1)

    def _edit(self, change: Callable[[Run], list[Run]]) -> Edit:
        def edit(training: Training) -> Training:
            runs = list(training.runs)
            runs[self._place : self._place + 1] = change(runs[self._place])
            return replace(training, runs=tuple(runs))

        return training_edit(edit)

    def _change(self, **fields: Any) -> None:
        self._document.adjust(tr("Change a run"), self._edit(lambda run: [replace(run, **fields)]))

    def _choose_loss(self, name: str) -> None:
        self._document.edit(tr("Change a run"), self._edit(lambda run: [with_loss(run, name)]))

    def _drop(self) -> None:
        self._document.edit(tr("Remove a run"), self._edit(lambda run: []))


class RunsCard(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.35, 0

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Standings"))
        self._grid = QGridLayout(self)
        self._runs = [_RunControls(state, theme, place) for place in range(MOST_RUNS)]
        titles = [tr("Activation"), tr("Loss"), tr("Optimiser"), tr("Learning rate")]
        for across, title in enumerate(titles, 1):
            self._grid.addWidget(label(title, "caption"), 0, across)
        for down, controls in enumerate(self._runs, 1):
            for across, widget in enumerate(controls.widgets):
                self._grid.addWidget(widget, down, across)
            for widget, title in zip(controls.widgets[1:], titles, strict=False):
                widget.setAccessibleName(title)
        self._standings = Standings(state, theme)
        self._grid.addWidget(self._standings, 0, 6, MOST_RUNS + 1, 1)
        self._grid.setColumnStretch(4, 1)
        self._grid.setColumnStretch(6, 3)
        self._shown = LastSeen[tuple[Run, ...]]()

    def restyle(self) -> None:
        self._grid.setHorizontalSpacing(self.theme.px(0.4))
        self._grid.setRowMinimumHeight(0, self.theme.px(1.4))
        self._standings.setMinimumWidth(self.theme.px(23))
        self._shown.forget()
        for colour, controls in zip(self.theme.palette.series, self._runs, strict=False):
            controls.letter.setStyleSheet(f"color: {colour.name()}")

    def refresh(self) -> None:
        if self._shown.changes_to(runs := self.race.training.runs):
            for place, controls in enumerate(self._runs):
                controls.show_run(runs)
                self._grid.setRowMinimumHeight(place + 1, self.theme.px(2.1) * (place < len(runs)))
