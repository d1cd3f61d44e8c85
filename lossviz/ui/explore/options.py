"""Live controls for the options of whichever loss is chosen."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from lossviz.losses.options import Choice, Number, Option, Weights
from lossviz.scene.entry import option_text, type_option
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.message import tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    STRETCH,
    Segments,
    label,
    named,
    number_field,
    row,
    set_tone,
    tip_text,
)

_MOST_WEIGHTS_SHOWN = 500


class _Control(QWidget):
    def __init__(self, document: Document, name: str, described: Option) -> None:
        super().__init__()
        self.document = document
        self.name = name
        self.described = described
        self.setToolTip(tip_text(described.tip))

    def show_value(self, theme: Theme) -> None:
        raise NotImplementedError

    def set_value(self, value: object) -> None:
        self.document.adjust(str(self.described.label), partial(self.with_value, value=value))

    def with_value(self, scene: Scene, value: object) -> Scene:
        return scene.with_option(self.described.key, value)


class _ChoiceControl(_Control):
    def __init__(self, document: Document, name: str, described: Choice) -> None:
        super().__init__(document, name, described)
        self._choices = described.choices
        self._segments = Segments(name, described.tip)
        self._segments.chosen.connect(self.set_value)
        self.setLayout(row(STRETCH, self._segments))

    def show_value(self, theme: Theme) -> None:
        self._segments.offer(self._choices, self.document.scene.option(self.name))


class _TextControl(_Control):
    def __init__(self, document: Document, name: str, described: Option) -> None:
        super().__init__(document, name, described)
        self.field = number_field(name, described.label)
        self.field.editingFinished.connect(self._typed)
        document.committing.connect(self._typed)
        self.line = row(self.field)
        self.setLayout(self.line)

    def show_value(self, theme: Theme) -> None:
        scene, error = self.document.scene, self.document.error
        value = scene.option(self.name)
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
            change = partial(type_option, described=self.described, text=self.field.text())
            self.document.edit(str(self.described.label), change)
            error = self.document.error
            if error and error.span and error.option == self.described.key:
                self.field.setSelection(error.span[0], error.span[1] - error.span[0])


class _NumberControl(_TextControl):
    def __init__(self, document: Document, name: str, described: Number) -> None:
        super().__init__(document, name, described)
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
        value = self.document.scene.option(self.name)
        if (slider := self._slider) and isinstance(value, int | float):
            with QSignalBlocker(slider):
                position = min(max(slider.minimum(), value / self._step), slider.maximum())
                slider.setValue(round(position))

    def _pressed(self) -> None:
        self.document.begin_gesture(str(self.described.label))

    def _slid(self, position: int) -> None:
        self.set_value(round(position * self._step, 10))


class OptionsForm(Panel):
    """The reduction is left out: it has its place beside the loss."""

    needs_curtain = False
    padding = 0, 0, 0.15

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._grid = QGridLayout(self)
        self._grid.setColumnStretch(1, 1)
        self._loss = ""
        self._controls: list[_Control] = []

    def restyle(self) -> None:
        self._grid.setHorizontalSpacing(self.theme.px(0.6))

    def refresh(self) -> None:
        if self._loss != self.document.scene.loss:
            self._loss = self.document.scene.loss
            self._rebuild()
        for control in self._controls:
            control.show_value(self.theme)

    def _rebuild(self) -> None:
        for child in self.children():
            if isinstance(child, QWidget):
                child.hide()
                child.deleteLater()
        options = self.document.scene.loss_type.options()
        self._controls = [
            self._control(name, described)
            for name, described in options.items()
            if not described.is_reduction
        ]
        for place, control in enumerate(self._controls):
            title = label(control.described.label)
            title.setToolTip(control.toolTip())
            self._grid.addWidget(title, place, 0)
            self._grid.addWidget(control, place, 1)

    def _control(self, name: str, described: Option) -> _Control:
        if isinstance(described, Choice):
            return _ChoiceControl(self.document, name, described)
        if isinstance(described, Number):
            return _NumberControl(self.document, name, described)
        return _TextControl(self.document, name, described)
