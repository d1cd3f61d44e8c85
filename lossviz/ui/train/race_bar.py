"""Playing a race, and the line that says how it stands."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.edits import without_incomplete_points
from lossviz.analysis.training.race import LETTERS
from lossviz.files.built_in.presets import training_presets
from lossviz.scene.pages import MOST_STEPS
from lossviz.text.message import Message, tr
from lossviz.text.numbers import fixed, read_number
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel, setting, training_edit
from lossviz.ui.widgets.controls import (
    Line,
    button,
    column,
    label,
    number_field,
    row,
    set_style,
)
from lossviz.ui.widgets.playback_controls import PlaybackControls

# A class needs this long to follow a race, however few its steps.
_SLIDE_SECONDS = 4
# A button's text, and what it does.
Remedy = tuple[str, Callable[[], object]]


class RaceBar(RacePanel):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, look: str = "card") -> None:
        super().__init__(state, theme, look)
        self.padding = (0.7, 0.3, 0) if look else (0, 0, 0)
        self._is_alone = bool(look)
        self.playback = PlaybackControls(theme, "race", tr("Play"), tr("Play the training."))
        self.playback.moved.connect(self.race.go_to)
        if not look:
            set_style(self.playback.play, "look", "primary")
        self._steps = number_field("steps", tr("Number of steps"))
        self._steps.setToolTip(tr("How many steps each run takes."))
        self._steps.editingFinished.connect(self._set_steps)
        self._line = Line(name="race_status")
        self._remedy: Remedy | None = None
        tip = tr("Apply the fix for the message beside it.")
        self._act = button("", tip, lambda: self._remedy and self._remedy[1](), "link", "race_act")
        self._steps_title = label(tr("Steps"), tone="muted")
        self._top = row((self.playback, 1), self._steps_title, self._steps)
        self.setLayout(column(self._top, row((self._line, 1), self._act)))

    def trimmings(self) -> Sequence[QWidget]:
        return self._steps, self._steps_title, self._line, self._act, self.playback.one_step

    def make_plain(self) -> None:
        super().make_plain()
        self.playback.least_seconds = _SLIDE_SECONDS
        set_style(self.playback.play, "look", "outlined")

    def restyle(self) -> None:
        self._top.setSpacing(self.theme.px(0.5))
        self._steps.setFixedWidth(self.theme.px(4))
        self._line.setFixedHeight(self.theme.px(1.6))
        self._act.setFixedHeight(self.theme.px(1.6))

    def refresh(self) -> None:
        race, training = self.race, self.race.training
        self.playback.show_step(race.step, training.steps)
        if not self._steps.isModified() and self._steps.text() != str(training.steps):
            self._steps.setText(str(training.steps))
        text, tone, self._remedy = self._news()
        text, tone = self.state.notice or (text, tone)
        self._line.say(text, tone)
        self._act.setText(self._remedy[0] if self._remedy else "")
        self._act.setVisible(self._remedy is not None)
        if not self.document.is_dragging:  # or the plots would move under the mouse
            self._line.setVisible(bool(text) or not self._is_alone)

    def _news(self) -> tuple[object, str, Remedy | None]:
        race, training = self.race, self.race.training
        if race.error:
            remedy = tr("Remove the incomplete rows"), self._remove_incomplete
            return race.error, "error", remedy if race.error.code == "empty" else None
        progress = {"step": race.reached, "steps": training.steps}
        if race.is_training and race.is_stale:
            return tr("Training…"), "advice", None
        if race.is_training:
            text = tr("Training: {step:,} of {steps:,} steps are done.", **progress)
            return text, "advice", (tr("Cancel"), race.cancel)
        if not race.is_complete:
            text = tr("Training was cancelled after {step:,} of {steps:,} steps.", **progress)
            return text, "advice", (tr("Continue"), race.resume)
        for letter, result in zip(LETTERS, race.results, strict=False):
            if trouble := result.trouble:
                named = tr("{place}: {cause}", place=letter, cause=trouble)
                return named if len(training.runs) > 1 else trouble, "advice", None
        if self._is_alone and len(race.results) == 1:
            loss = race.results[0].at(race.results[0].losses, race.step)
            return tr("loss {value}", value=fixed(loss)), "", None
        return "" if self._is_alone else self._remark(), "muted", None

    def _remark(self) -> object:
        race, result = self.race, self.race.selected_result
        if self.state.is_hidden:
            return ""
        is_at_end = result and len(race.results) == 1 and race.step == race.training.steps
        for preset in training_presets().values():
            is_same = (preset.training.points, preset.training.runs) == (
                race.training.points,
                race.training.runs,
            )
            if is_same and not (is_at_end and preset is next(iter(training_presets().values()))):
                return preset.note
        if result and result.learner.data.needs_standardising:
            return tr(
                "These numbers are far from 1 in size, which stalls training. Standardise them."
            )
        if result and is_at_end:
            if result.is_moving(race.step):
                return tr("The loss is still changing at the last step. Try more steps.")
            if result.against_guessing(race.step) >= 0:
                return tr("The loss is stuck, no better than guessing.")
            return tr("The loss has converged.")
        return tr("Drag a point or the learning rate, and the run follows.")

    def _remove_incomplete(self) -> None:
        self.document.edit(
            tr("Remove the incomplete rows"), training_edit(without_incomplete_points)
        )

    def _set_steps(self) -> None:
        if self._steps.isModified():
            self._steps.setModified(False)
            steps = read_number(self._steps.text())
            if steps is not None and steps in range(1, MOST_STEPS + 1):
                self.document.edit(tr("Change the steps"), setting(steps=int(steps)))
            else:
                self.state.refuse(Message("A run takes 1 to {limit:,} steps.", limit=MOST_STEPS))
