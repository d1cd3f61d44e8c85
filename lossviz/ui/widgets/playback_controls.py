"""Controls for anything that runs step by step."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from lossviz.text.message import Message, tr
from lossviz.text.numbers import exact, read_number
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import button, label, named, number_field, row, set_tone
from lossviz.ui.widgets.guard import guarded

_FRAME_MS, _MOST_FRAMES = 33, 300
_STEPS_A_DECADE = 40


class PlaybackControls(QWidget):
    """Play, pause, step and scrub. It only asks, through `moved`; `show_step` answers."""

    moved = Signal(int)

    def __init__(self, theme: Theme, name: str, title: str, tip: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self._theme, self._title = theme, title
        self.step, self.length = 0, 1
        self.least_seconds = 0
        self.play = button(title, tip, self.toggle, name=f"{name}_play")
        self.one_step = button(
            tr("One step"), tr("Take one step."), self._advance_one, name=f"{name}_step"
        )
        self._slider = named(QSlider(Qt.Orientation.Horizontal), f"{name}_slider", tr("Step"))
        self._slider.setToolTip(tr("Drag to any step."))
        self._slider.valueChanged.connect(self._scrubbed)
        self._count = label(tone="muted", name=f"{name}_count")
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._counted = LastSeen[tuple[int, int, int]]()
        layout = row(self.play, self.one_step, self._count, self._slider)
        layout.setSpacing(4)
        self.setLayout(layout)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

    def show_step(self, step: int, length: int) -> None:
        self.step, self.length = step, length
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(length)
            self._slider.setValue(step)
        if step >= length:
            self.pause()
        if not self._counted.changes_to((step, length, self._theme.em)):
            return
        count = Message("Step {step} of {steps}")
        # As wide as it gets, so that the slider holds still.
        widest = str(count.filled(step="0" * len(str(length)), steps=length))
        width = self._theme.metrics().horizontalAdvance(widest)
        self._count.setFixedSize(width + self._theme.px(0.8), self._theme.px(1.5))
        self._count.setContentsMargins(0, 0, self._theme.px(0.3), 0)
        self._count.setText(str(count.filled(step=step, steps=length)))

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        if self.step >= self.length:
            self.moved.emit(0)
        self._timer.start(max(_FRAME_MS, 1000 * self.least_seconds // max(self.length, 10)))
        self.play.setMinimumWidth(self.play.width())
        self.play.setText(tr("Pause"))

    def pause(self) -> None:
        self._timer.stop()
        self.play.setMinimumWidth(0)
        self.play.setText(self._title)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _advance(self) -> None:
        self.moved.emit(min(self.step + math.ceil(self.length / _MOST_FRAMES), self.length))

    def _advance_one(self) -> None:
        self._scrubbed(self.step + 1 if self.step < self.length else 0)

    def _scrubbed(self, step: int) -> None:
        self.pause()
        self.moved.emit(step)


class LogarithmicControl(QWidget):
    """A slider between two powers of ten, and a field for any other value."""

    pressed = Signal()
    chosen = Signal(float)
    released = Signal()

    def __init__(
        self, theme: Theme, name: str, title: str, tip: str, powers: tuple[int, int]
    ) -> None:
        super().__init__()
        self._theme = theme
        # Whether the slider's left end stands for 0.
        self.starts_at_zero = False
        self.setToolTip(tip)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), f"{name}_slider", title)
        self._slider.setRange(*(power * _STEPS_A_DECADE for power in powers))
        self._slider.sliderPressed.connect(self.pressed)
        self._slider.sliderReleased.connect(self.released)
        self._slider.valueChanged.connect(self._slid)
        self._field = number_field(name, title)
        self._field.editingFinished.connect(self._typed)
        layout = row(self._slider, self._field)
        layout.setSpacing(4)
        self.setLayout(layout)

    def show_value(self, value: float) -> None:
        self._field.setFixedWidth(self._theme.px(3.9))
        self._slider.setMinimumWidth(self._theme.px(3.5))
        if not self._field.isModified() and self._field.text() != exact(value):
            self._field.setText(exact(value))
            set_tone(self._field, "")
        if not self._slider.isSliderDown():
            with QSignalBlocker(self._slider):
                self._slider.setValue(round(_STEPS_A_DECADE * math.log10(max(value, 1e-9))))

    def _slid(self, position: int) -> None:
        self._field.setModified(False)
        is_zero = self.starts_at_zero and position == self._slider.minimum()
        self.chosen.emit(0.0 if is_zero else float(f"{10 ** (position / _STEPS_A_DECADE):.2g}"))

    def _typed(self) -> None:
        rate = read_number(self._field.text())
        is_valid = rate is not None and 0 <= rate < math.inf
        set_tone(self._field, "" if is_valid else "error")
        if is_valid and self._field.isModified():
            self._field.setModified(False)
            self.chosen.emit(rate)


def rate_control(theme: Theme, name: str) -> LogarithmicControl:
    tip = tr("The learning rate: how far each step goes.")
    return LogarithmicControl(theme, name, tr("Learning rate"), tip, (-3, 1))
