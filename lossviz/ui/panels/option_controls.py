"""The control for one option of a loss, which edits that option in the scene."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from lossviz.losses.options import Choice, Number, Option, Weights
from lossviz.scene.entry import option_text, with_typed_option
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.state.document import Document, Edit
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    STRETCH,
    Segments,
    named,
    number_field,
    row,
    set_tone,
    tip_text,
)

Options = Mapping[str, object]
ValueOf = Callable[[Scene], object]
_MOST_WEIGHTS_SHOWN = 500


class OptionsOwner:
    """Whose options the controls edit: the scene's, unless a subclass says otherwise."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def error(self) -> InputError | None:
        return self._document.error

    @property
    def shape(self) -> tuple[int, int]:
        """Of the predictions, for a list with a weight for each cell."""
        return self._document.scene.predictions.shape

    def changing(self, change: Callable[[Options], Options]) -> Edit:
        return lambda scene: replace(scene, options=change(scene.options))


class OptionControl(QWidget):
    def __init__(
        self,
        document: Document,
        name: str,
        described: Option,
        value_of: ValueOf,
        owner: OptionsOwner,
    ) -> None:
        super().__init__()
        self.document = document
        self.name = name
        self.described = described
        self._value_of, self._owner = value_of, owner
        self.setToolTip(tip_text(described.tip))

    @property
    def value(self) -> object:
        return self._value_of(self.document.scene)

    def show_value(self, theme: Theme) -> None:
        raise NotImplementedError

    def set_value(self, value: object) -> None:
        edit = self._owner.changing(lambda options: {**options, self.described.key: value})
        self.document.adjust(str(self.described.label), edit)


class ChoiceControl(OptionControl):
    def __init__(
        self,
        document: Document,
        name: str,
        described: Choice,
        value_of: ValueOf,
        owner: OptionsOwner,
    ) -> None:
        super().__init__(document, name, described, value_of, owner)
        self._choices = described.choices
        self._segments = Segments(name, described.tip)
        self._segments.chosen.connect(self.set_value)
        self.setLayout(row(STRETCH, self._segments))

    def show_value(self, theme: Theme) -> None:
        self._segments.offer(self._choices, self.value)


class TextControl(OptionControl):
    def __init__(
        self,
        document: Document,
        name: str,
        described: Option,
        value_of: ValueOf,
        owner: OptionsOwner,
    ) -> None:
        super().__init__(document, name, described, value_of, owner)
        self.field = number_field(name, described.label)
        self.field.editingFinished.connect(self._typed)
        document.committing.connect(self._typed)
        self.line = row(self.field)
        self.setLayout(self.line)

    def show_value(self, theme: Theme) -> None:
        value, error = self.value, self._owner.error
        if isinstance(value, Table) and value.values.size > _MOST_WEIGHTS_SHOWN:
            self.field.setPlaceholderText(tr("{count:,} weights", count=value.values.size))
            value = None
        elif isinstance(self.described, Weights):
            self.field.setPlaceholderText(tr("all 1"))
        elif value is None:
            value = "None"
        if not self.field.isModified() and self.field.text() != (text := option_text(value)):
            self.field.setText(text)
            self.field.setCursorPosition(0)
        set_tone(self.field, "error" if error and error.option == self.described.key else "")

    def _typed(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            text, owner = self.field.text(), self._owner
            change = partial(
                with_typed_option, described=self.described, text=text, shape=owner.shape
            )
            self.document.edit(str(self.described.label), owner.changing(change))
            error = owner.error
            if error and error.span and error.option == self.described.key:
                self.field.setSelection(error.span[0], error.span[1] - error.span[0])


class NumberControl(TextControl):
    def __init__(
        self,
        document: Document,
        name: str,
        described: Number,
        value_of: ValueOf,
        owner: OptionsOwner,
    ) -> None:
        super().__init__(document, name, described, value_of, owner)
        self._step = described.step
        self._slider: QSlider | None = None
        if described.slider is None:
            self.line.insertStretch(0)
            return
        self._slider = slider = named(
            QSlider(Qt.Orientation.Horizontal), f"{name}_slider", described.label
        )
        slider.setRange(*(round(end / self._step) for end in described.slider))
        slider.sliderPressed.connect(self._pressed)
        slider.sliderReleased.connect(document.end_gesture)
        slider.valueChanged.connect(self._slid)
        self.line.insertWidget(0, slider)

    def show_value(self, theme: Theme) -> None:
        super().show_value(theme)
        self.field.setFixedWidth(theme.px(4 if self._slider else 5.5))
        value = self.value
        if (slider := self._slider) and isinstance(value, int | float):
            with QSignalBlocker(slider):
                position = min(max(slider.minimum(), value / self._step), slider.maximum())
                slider.setValue(round(position))

    def _pressed(self) -> None:
        self.document.begin_gesture(str(self.described.label))

    def _slid(self, position: int) -> None:
        self.set_value(round(position * self._step, 10))


def option_control(
    document: Document,
    name: str,
    described: Option,
    value_of: ValueOf,
    owner: OptionsOwner | None = None,
) -> OptionControl:
    """`name` is the widget's, and `value_of(scene)` is what `show_value` shows."""
    owner = owner or OptionsOwner(document)
    if isinstance(described, Choice):
        return ChoiceControl(document, name, described, value_of, owner)
    if isinstance(described, Number):
        return NumberControl(document, name, described, value_of, owner)
    return TextControl(document, name, described, value_of, owner)
