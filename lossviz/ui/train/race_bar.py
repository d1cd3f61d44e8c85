"""Playing a race, and the line that says what is wrong."""

from lossviz.analysis.training.race import another_run
from lossviz.scene.pages import MOST_RUNS, MOST_STEPS
from lossviz.text.message import Message, tr
from lossviz.text.numbers import read_number
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, setting
from lossviz.ui.widgets.controls import (
    Line,
    button,
    label,
    number_field,
    row,
)
from lossviz.ui.widgets.playback_controls import PlaybackControls


class RaceBar(RacePanel):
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
                (self._playback, 3),
                label(tr("Steps"), tone="muted"),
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
