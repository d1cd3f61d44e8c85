"""The runs of a race: what each is, and how it stands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from lossviz.analysis.training.neuron import can_train
from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.analysis.training.race import another_run, ranks, with_loss
from lossviz.losses.activations import IDENTITY, SIGMOID
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.pages import MOST_RUNS, MOST_STEPS, Run, Training
from lossviz.text.message import Message, tr
from lossviz.text.numbers import read_number
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, setting, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    Line,
    Selector,
    button,
    label,
    number_field,
    row,
    short_title,
)
from lossviz.ui.widgets.grid import LEFT, RIGHT, SMALL_TEXT, fitted
from lossviz.ui.widgets.loss_selector import LossSelector
from lossviz.ui.widgets.playback import PlaybackControls, RateControl


def run_title(run: Run, runs: tuple[Run, ...]) -> str:
    """What tells a run from the others."""
    parts = []
    if len({(each.loss, each.activation) for each in runs}) > 1 or len(runs) == 1:
        parts.append(short_title(LOSSES[run.loss].title))
    if len({each.optimizer for each in runs}) > 1:
        parts.append(str(OPTIMISERS[run.optimizer].title))
    if not parts or [(r.loss, r.optimizer) for r in runs].count((run.loss, run.optimizer)) > 1:
        parts.append(tr("rate {rate:g}", rate=run.rate))
    return ", ".join(parts)


class Standings(RacePanel, PaintedPanel):
    """One line for each run, at the step that is showing."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, names_runs: bool = False) -> None:
        super().__init__(state, theme, look="", title=tr("Standings"))
        self.setObjectName("standings")
        self.setToolTip(
            tr(
                "Different losses cannot be compared, so runs are ranked by accuracy, then by the "
                "error |output − y|."
            )
        )
        self._names_runs = names_runs
        self.columns: dict[str, list[float | str]] = {}

    def refresh(self) -> None:
        training_set, results, step = self.race.training_set, self.race.results, self.race.step
        self.columns = {}
        if training_set and results:
            self.columns[tr("rank")] = [str(rank) for rank in ranks(training_set, results, step)]
            if not self._names_runs:
                self.columns[tr("loss")] = [each.fit.losses[step] for each in results]
            self.columns[tr("error")] = [each.errors[step] for each in results]
            if training_set.has_labels and len(training_set.inputs) > 1:
                self.columns[tr("accuracy")] = [
                    f"{e.accuracies[step]:.0%}".replace("nan%", "—") for e in results
                ]
            elif training_set.has_labels:
                self.columns[tr("right from")] = [
                    tr("step {step}", step=e.first_all_right)
                    if e.first_all_right is not None
                    else "—"
                    for e in results
                ]
            if any(each.neuron.has_sigmoid for each in results):
                self.columns["σ′(z)"] = [each.sigmoid_slope(step) for each in results]
        if self._names_runs:
            self.setFixedHeight(self.theme.px(1.4) * (1 + len(self.race.training.runs)))
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme, palette, runs = self.theme, self.theme.palette, self.race.training.runs
        top = theme.px(1.4)
        pitch, left = (self.height() - top) / len(runs), theme.px(16) * self._names_runs
        for place, run in enumerate(runs if self._names_runs else ()):
            painter.setFont(theme.font(bold=True))
            painter.setPen(palette.series[place])
            text = fitted(f"{LETTERS[place]}  {run_title(run, runs)}", left, painter.fontMetrics())
            painter.drawText(QRect(0, round(top + place * pitch), left, round(pitch)), LEFT, text)
        # The rank needs half the room of a number.
        width = min(round((self.width() - left) / max(len(self.columns) - 0.45, 1)), theme.px(7))
        for across, (title, values) in enumerate(self.columns.items()):
            x = round(left + (across - 0.45) * width)
            painter.setFont(theme.font(SMALL_TEXT))
            painter.setPen(palette.muted)
            painter.drawText(QRect(x, 0, width, top), RIGHT, title)
            painter.setFont(theme.font(bold=not across))
            for place, value in enumerate(values):
                painter.setPen(palette.text if across else palette.series[place])
                text = fitted("—" if value != value else value, width - 4, painter.fontMetrics())
                painter.drawText(
                    QRect(x, round(top + place * pitch), width, round(pitch)), RIGHT, text
                )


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
        self._remove = button(
            "×", tr("Remove this run."), self._drop, "flat", name=f"run{place}_remove"
        )
        self._remove.setAccessibleName(tr("Remove this run."))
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


class RaceBar(RacePanel):
    """Playback, and the line that says what is wrong."""

    needs_curtain = False
    padding = 0.7, 0.3, 0.5

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._playback = PlaybackControls(
            theme, "race", tr("Play"), tr("Play the runs from the start.")
        )
        self._playback.moved.connect(self.race.go_to)
        self._steps = number_field("steps", tr("Number of steps"))
        self._steps.setToolTip(tr("How many steps each run takes."))
        self._steps.editingFinished.connect(self._set_steps)
        self._add = button(
            tr("+ Run"), tr("Race one more run, up to four."), self._add_run, name="add_run"
        )
        self._line = Line(name="race_status")
        self.setLayout(
            row(
                self._add,
                (self._playback, 2),
                label("/", tone="muted"),
                self._steps,
                (self._line, 3),
            )
        )

    def restyle(self) -> None:
        self._steps.setFixedWidth(self.theme.px(3.7))
        self._add.setHidden(self.theme.presenting)

    def refresh(self) -> None:
        race, training = self.race, self.race.training
        self._playback.show_step(race.step, training.steps)
        self._add.setEnabled(len(training.runs) < MOST_RUNS)
        if not self._steps.isModified():
            self._steps.setText(str(training.steps))
        troubles = [
            (letter, e.trouble)
            for letter, e in zip(LETTERS, race.results, strict=False)
            if e.trouble
        ]
        if self.state.notice:
            self._line.say(*self.state.notice)
        elif race.error:
            self._line.say(race.error, "error")
        elif troubles:
            self._line.say(
                tr("{place}: {cause}", place=troubles[0][0], cause=troubles[0][1]), "advice"
            )
        else:
            self._line.say(
                ""
                if self.theme.presenting
                else tr(
                    "One neuron: output = activation(w·x + b). Drag the start, the data or a rate."
                )
            )

    def _set_steps(self) -> None:
        if self._steps.isModified():
            self._steps.setModified(False)
            steps = read_number(self._steps.text())
            if steps is not None and steps in range(1, MOST_STEPS + 1):
                self.document.edit(tr("Change the steps"), setting(steps=int(steps)))
            else:
                self.state.refuse(Message("A run takes 1 to {limit:,} steps.", limit=MOST_STEPS))

    def _add_run(self) -> None:
        runs = self.race.training.runs
        self.document.edit(tr("Add a run"), setting(runs=(*runs, another_run(runs))))
