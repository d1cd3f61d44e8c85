"""Plays gradient descent on the predictions. A run is one gesture, and so one undo step."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from lossviz.analysis.landscape.descent import Descent, can_move_all, default_rate, descent_length
from lossviz.text.message import Message, tr
from lossviz.ui.state.document import Gesture
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import add_check, button, label, row
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.playback_controls import PlaybackControls, rate_control

_DESCEND = Message("Descend")


class DescentBar(Panel):
    """The buttons. Its owner places the `sliders`, which are folded away until they are used."""

    padding = 0, 0, 0.3

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._playback = PlaybackControls(
            theme, "descent", str(_DESCEND), tr("Follow the gradient downhill, step by step.")
        )
        self._playback.moved.connect(self._go_to)
        self._put_back = button(
            tr("Put the numbers back"),
            tr("Return to the numbers from before the descent."),
            self.document.undo,
            name="descent_back",
        )
        self.setLayout(row(self._put_back, self._playback.play))
        self._rate_title = label(tr("Learning rate"), tone="muted")
        self._rate_control = rate_control(theme, "descent_rate")
        self._rate_control.chosen.connect(self._set_rate)
        self.sliders = QWidget()
        self._box = row((self._playback, 3), (row(self._rate_title, self._rate_control), 2))
        self.sliders.setLayout(self._box)
        self.sliders.hide()
        self._chosen_rate: float | None = None
        self._is_confined = False
        self._descent: Descent | None = None
        self._gesture: Gesture | None = None

    def add_options(self, menu: QMenu) -> None:
        is_unfolded, unfold = not self.sliders.isHidden(), self.sliders.setVisible
        add_check(menu, tr("Show the step and the learning rate"), is_unfolded, unfold)
        if self.document.scene.predictions.values.size > 2 and can_move_all(self.document.scene):
            add_check(menu, tr("Move only these two numbers"), self._is_confined, self._confine)

    def stack_sliders(self, is_stacked: bool) -> None:
        ways = QBoxLayout.Direction
        self._box.setDirection(ways.TopToBottom if is_stacked else ways.LeftToRight)

    def restyle(self) -> None:
        for widget in (self._rate_title, self._rate_control):
            widget.setHidden(self.theme.presenting)
        self._rate_title.setIndent(self.theme.px(0.5))
        self.sliders.setContentsMargins(0, self.theme.px(0.2), 0, 0)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._playback.pause()  # folded away, it would not notice

    def refresh(self) -> None:
        if self._descent and self.document.gesture is not self._gesture:  # another edit ended it
            self._descent = None
            self._playback.pause()
        if self._descent is None:
            self._playback.show_step(0, descent_length(self.document.scene))
        for widget in (self._playback, self._playback.play):
            widget.setEnabled(self.document.evaluation is not None)
        self._put_back.setVisible(self._has_descended())
        self._rate_control.show_value(self._rate())

    def _has_descended(self) -> bool:
        """Whether Undo would take back a descent."""
        document = self.document
        if document.is_dragging:
            return False
        if document.gesture and document.scene != document.gesture.start:
            return True
        return document.history.next_labels()[0] is _DESCEND

    @property
    def _moves_all(self) -> bool:
        return not self._is_confined and can_move_all(self.document.scene)

    def _rate(self) -> float:
        return default_rate(self.document.scene) if self._chosen_rate is None else self._chosen_rate

    def _go_to(self, step: int) -> None:
        document, axes = self.document, self.state.axes
        if self._descent is None:
            moves_others = self._moves_all and document.scene.predictions.values.size > len(axes)
            document.begin_gesture(_DESCEND, () if moves_others else axes, is_played=True)
            if document.evaluation is None:
                return
            self._descent = Descent(document.evaluation, axes)
            self._gesture = document.gesture
            self.sliders.show()
        descent = self._descent
        reached = descent.reach(min(step, descent.length), self._rate(), self._moves_all)
        with self.state.batch():
            self.state.show_trail(descent.trail(reached))
            document.continue_gesture(lambda _: descent.scene(reached))
            if descent.stopped and reached < step:
                self.state.refuse(descent.stopped)
                self._playback.pause()
        self._playback.show_step(reached, descent.length)

    def _set_rate(self, rate: float) -> None:
        self._chosen_rate = rate
        self._rate_control.show_value(rate)
        if self._descent:
            self._descent.forget_after(self._playback.step)

    def _confine(self, moves_only_axes: bool) -> None:
        self._is_confined = moves_only_axes
        self.document.end_gesture()
