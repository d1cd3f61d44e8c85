"""Plays gradient descent on the predictions. A run is one gesture, and so one undo step."""

from PySide6.QtGui import QResizeEvent

from lossviz.analysis.landscape.descent import STEPS, Descent
from lossviz.text.message import tr
from lossviz.ui.state.document import Gesture
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import label, row, toggle
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.playback_controls import PlaybackControls, RateControl


class DescentBar(Panel):
    padding = 0, 0, 0.4

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._playback = PlaybackControls(
            theme, "descent", tr("Descend"), tr("Follow the gradient downhill, step by step.")
        )
        self._playback.moved.connect(self._go_to)
        self._rate = 0.3
        self._rate_control = RateControl(theme, "descent_rate")
        self._rate_control.chosen.connect(self._set_rate)
        tip = tr("Move every prediction, and not only ① and ②.")
        self._all = toggle(tr("All"), tip, self._restart, "descend_all")
        self._rate_title = label(tr("Learning rate"), "caption")
        rate = self._rate_title, (self._rate_control, 2)
        self.setLayout(row((self._playback, 5), *rate, self._all))
        self._descent: Descent | None = None
        self._gesture: Gesture | None = None

    def restyle(self) -> None:
        self._rate_control.setHidden(self.theme.presenting)
        self._all.setHidden(self.theme.presenting)
        self._rate_title.setIndent(self.theme.px(1))  # or the step count would read as its value
        self._show_rate_title()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_rate_title()

    def refresh(self) -> None:
        if self._descent and self.document.gesture is not self._gesture:  # another edit ended it
            self._descent = None
            self._playback.pause()
        if self._descent is None:
            self._playback.show_step(0, STEPS)
        self._playback.setEnabled(self.document.evaluation is not None)
        self._rate_control.show_rate(self._rate)

    def _show_rate_title(self) -> None:
        """In a narrow card the sliders need the room."""
        has_room = self.width() >= self.theme.px(34)
        self._rate_title.setVisible(has_room and not self._rate_control.isHidden())

    def _go_to(self, step: int) -> None:
        document, moves_all = self.document, self._all.isChecked()
        if self._descent is None:
            cells = () if moves_all else self.state.axes
            document.begin_gesture(tr("Descend"), cells, is_played=True)
            if document.evaluation is None:
                return
            self._descent = Descent(document.evaluation, self.state.axes)
            self._gesture = document.gesture
        descent = self._descent
        reached = descent.reach(min(step, descent.length), self._rate, moves_all)
        with self.state.batch():
            self.state.show_trail(descent.trail(reached))
            document.continue_gesture(lambda _: descent.scene(reached))
            if descent.stopped and reached < step:
                self.state.refuse(descent.stopped)
                self._playback.pause()
        self._playback.show_step(reached, descent.length)

    def _set_rate(self, rate: float) -> None:
        self._rate = rate
        self._rate_control.show_rate(rate)
        if self._descent:
            self._descent.forget_after(self._playback.step)

    def _restart(self, _: bool) -> None:
        self.document.end_gesture()
