"""Plays lessons in a window, each step with a view state of its own, and remembers how far."""

from contextlib import suppress
from functools import partial

import msgspec
from PySide6.QtCore import QObject, Signal

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.playback import Playback
from lossviz.lessons.progress import Progress, progress_key
from lossviz.scene.lesson import Lesson
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.settings import settings


class Player(QObject):
    # With whether a step was entered.
    moved = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        lessons = map(lesson_named, lesson_names())
        self.playback = Playback(lessons, partial(ViewState, parent=self), self._follow)
        self.remembers, self._has_entered = True, False

    def progress(self, lesson: Lesson) -> Progress:
        with suppress(msgspec.DecodeError):
            saved = str(settings().value(f"progress/{progress_key(lesson)}", "", str))
            found = msgspec.json.decode(saved, type=Progress)
            return found._replace(place=min(max(found.place, 0), len(lesson.steps) - 1))
        return Progress()

    def take_entry(self) -> bool:
        """Whether a step was entered that no page has shown yet."""
        has_entered, self._has_entered = self._has_entered, False
        return has_entered

    def note_solved(self) -> None:
        progress = self.progress(self.playback.current.lesson)
        self._remember(progress._replace(solved=progress.solved | {self.playback.place}))

    def start_afresh(self) -> None:
        settings().remove("progress")
        self.playback.start_afresh()

    def _remember(self, progress: Progress) -> None:
        playback = self.playback
        if self.remembers and playback.current is not playback.draft:
            key = f"progress/{progress_key(playback.current.lesson)}"
            settings().setValue(key, msgspec.json.encode(progress).decode())

    def _follow(self, has_entered: bool) -> None:
        if has_entered:
            self._has_entered = True
            lesson = self.playback.current.lesson
            self._remember(self.progress(lesson).at(self.playback.place, lesson))
        self.moved.emit(has_entered)
