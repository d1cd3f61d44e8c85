"""The few numbers beside a slide's picture, and the sliders that it needs."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.edits import with_run
from lossviz.files.built_in.presets import training_of
from lossviz.lessons.facts import Facts
from lossviz.lessons.templates import filled
from lossviz.losses.options import Number
from lossviz.scene.entry import option_text
from lossviz.scene.lesson import Step
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.lessons.prose import Prose
from lossviz.ui.panels.option_controls import OptionControl, option_control
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import training_edit
from lossviz.ui.widgets.controls import column
from lossviz.ui.widgets.playback_controls import LogarithmicControl

# These belong to the last run. Each has its slider's powers of ten.
_RUN_SETTINGS = {
    "rate": (Message("Learning rate"), (-3, 0)),
    "weight_decay": (Message("Weight decay"), (-5, -1)),
}


def sliders_for(scene: Scene, has_race: bool) -> dict[str, Message]:
    """The titles of those that a step can have, by their names."""
    if has_race:
        return {name: title for name, (title, _) in _RUN_SETTINGS.items()}
    options = scene.described_options().items()
    return {name: each.label for name, each in options if isinstance(each, Number) and each.slider}


def settings_of(step: Step, scene: Scene) -> list[str]:
    """Where each of the step's sliders stands."""
    titles = sliders_for(scene, False) | sliders_for(scene, True)
    names = (name for name in step.sliders if name in titles)
    return [f"{titles[name]} = {option_text(_setting(scene, name))}" for name in names]


def _setting(scene: Scene, name: str) -> Any:
    return (
        getattr(training_of(scene).runs[-1], name) if name in _RUN_SETTINGS else scene.option(name)
    )


class Readings(QWidget):
    def __init__(self, state: ViewState, theme: Theme, step: Step, is_live: bool) -> None:
        super().__init__()
        self._state, self._theme, self._step = state, theme, step
        self._stack, scene = column(), state.document.scene
        self._values = [
            self._add(label, f"reading{at}") for at, (label, _) in enumerate(step.readings)
        ]
        titles = sliders_for(scene, False) | sliders_for(scene, True)
        self._settings: dict[str, Prose | OptionControl | LogarithmicControl] = {}
        for name in (name for name in step.sliders if name in titles):
            control = self._control(name) if is_live else None
            self._settings[name] = control or self._add(str(titles[name]), name)
            if control:
                self._add_titled(str(titles[name]), control)
        self.setLayout(self._stack)

    def show_facts(self, facts: Facts) -> None:
        scene, is_hidden = self._state.document.scene, self._state.is_hidden
        self._stack.setSpacing(self._theme.px(0.6))
        for shown, (_, value) in zip(self._values, self._step.readings, strict=True):
            shown.say(filled(value, facts, is_hidden))
        for name, control in self._settings.items():
            control.setEnabled(name in _RUN_SETTINGS or name in scene.described_options())
            if not control.isEnabled():  # the loss was changed
                continue
            if isinstance(control, LogarithmicControl):
                control.show_value(_setting(scene, name))
            elif isinstance(control, OptionControl):
                control.show_value(self._theme)
            else:
                control.say(option_text(_setting(scene, name)))

    def _add(self, label: str, name: str) -> Prose:
        size = 1.9 if len(self._step.readings) < 4 and not self._step.exercise else 1.5
        self._add_titled(label, value := Prose(self._theme, name, size, 1, is_bold=True))
        return value

    def _add_titled(self, label: str, widget: QWidget) -> None:
        title = Prose(self._theme, "", 0.95, 2)
        title.say(label, "muted")
        pair = column(title, widget)
        pair.setSpacing(0)
        self._stack.addLayout(pair)

    def _control(self, name: str) -> OptionControl | LogarithmicControl:
        document = self._state.document
        if name not in _RUN_SETTINGS:
            described = document.scene.described_options()[name]
            return option_control(document, name, described, partial(Scene.option, name=name))
        title, powers = _RUN_SETTINGS[name]
        control = LogarithmicControl(self._theme, name, str(title), str(title), powers)
        control.starts_at_zero, label = name == "weight_decay", tr("Change the run")

        def choose(value: float) -> None:
            document.adjust(label, training_edit(lambda own: with_run(own, -1, **{name: value})))

        control.pressed.connect(lambda: document.begin_gesture(label))
        control.released.connect(document.end_gesture)
        control.chosen.connect(choose)
        return control
