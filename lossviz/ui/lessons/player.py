"""Plays lessons in a window, each step with a view state of its own."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.playback import Playback
from lossviz.ui.state.view_state import ViewState


class Player(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        lessons = map(lesson_named, lesson_names())
        self.playback = Playback(lessons, partial(ViewState, parent=self), self._follow)
        self._follow(True)

    def _follow(self, has_entered: bool) -> None:
        state, step = self.playback.state, self.playback.step
        if has_entered:
            with state.batch():
                state.hide_results(step.hidden)
                if step.cell:
                    state.select(step.cell)
        self.moved.emit()
