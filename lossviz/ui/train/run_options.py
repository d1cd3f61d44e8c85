"""The options of the selected run's loss, and the buttons that add, choose and remove runs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.edits import with_another_run, with_run, without_run
from lossviz.analysis.training.learner import offered_options
from lossviz.analysis.training.race import LETTERS
from lossviz.losses.catalogue import loss_named
from lossviz.losses.options import Number, Text, Weights
from lossviz.scene.pages import MOST_RUNS, Run, Training
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.panels.option_controls import OptionControl, Options, OptionsOwner, option_control
from lossviz.ui.state.document import Edit
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Segments, button, label, row

# In ems.
_WIDTHS = {Number: 9, Weights: 6, Text: 22}


class _SelectedRun(OptionsOwner):
    def __init__(self, state: ViewState) -> None:
        super().__init__(state.document)
        self._race = state.race

    @property
    def error(self) -> InputError | None:
        return self._race.error

    @property
    def shape(self) -> tuple[int, int]:
        return 0, 0

    def changing(self, change: Callable[[Options], Options]) -> Edit:
        def edit(training: Training) -> Training:
            place = self._race.selected_run
            return with_run(training, place, options=change(training.runs[place].options))

        return training_edit(edit)


class RunOptions(RacePanel):
    needs_curtain = False
    padding = 0, 0, 0.5

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, look="")
        self._runs = Segments("runs", tr("The run that the controls above are for."))
        self._runs.chosen.connect(self.race.select_run)
        self._title = label(tr("Run"), tone="muted")
        tip = tr("Add another run from the same start, up to four.")
        self._add = button(tr("+ Add a run"), tip, self._add_run, name="add_run")
        tip = tr("Remove the selected run.")
        self._remove = button(tr("Remove"), tip, self._remove_run, "link", "remove_run")
        self._options = row()
        self.setLayout(
            row(self._options, STRETCH, self._title, self._runs, self._remove, self._add)
        )
        self._controls: dict[OptionControl, QWidget] = {}
        self._built_for = LastSeen[str]()
        self._shown = LastSeen[tuple[Run, int, int, InputError | None]]()

    def restyle(self) -> None:
        self._options.setSpacing(self.theme.px(0.5))
        self._built_for.forget()
        self._shown.forget()

    def refresh(self) -> None:
        runs, place = self.race.training.runs, self.race.selected_run
        if not self._shown.changes_to((runs[place], place, len(runs), self.race.error)):
            return
        if self._built_for.changes_to(runs[place].loss):
            self._rebuild(runs[place].loss)
        for control in self._controls:
            control.show_value(self.theme)
        self._runs.offer(dict(enumerate(LETTERS[: len(runs)])), place)
        self._add.setEnabled(len(runs) < MOST_RUNS)
        for widget in (self._title, self._runs, self._remove):
            widget.setVisible(len(runs) > 1)

    def _rebuild(self, loss: str) -> None:
        old, self._controls = self._controls, {}
        for widget in (*old, *old.values()):
            widget.hide()
            widget.deleteLater()
        for name, described in offered_options(loss).items():
            value_of = partial(self._value, described.key, getattr(loss_named(loss), name))
            owner = _SelectedRun(self.state)
            control = option_control(self.document, f"run_{name}", described, value_of, owner)
            if not isinstance(described, Number) or described.slider:
                control.setMaximumWidth(self.theme.px(_WIDTHS.get(type(described), 99)))
            control.setMinimumWidth(self.theme.px(18) * isinstance(described, Text))
            title = self._controls[control] = label(described.label)
            title.setToolTip(control.toolTip())
            self._options.addWidget(title)
            self._options.addWidget(control, 1)

    def _value(self, key: str, default: object, _: Scene) -> object:
        return self.race.training.runs[self.race.selected_run].options.get(key, default)

    def _add_run(self) -> None:
        self.document.edit(tr("Add a run"), training_edit(with_another_run))
        self.race.select_run(len(self.race.training.runs) - 1)

    def _remove_run(self) -> None:
        change = partial(without_run, place=self.race.selected_run)
        self.document.edit(tr("Remove a run"), training_edit(change))
