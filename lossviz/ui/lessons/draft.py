"""The teacher's own lesson in the player, kept in step with the draft that all windows share."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, Signal

from lossviz.files import SUFFIX
from lossviz.files.disk import Stamp
from lossviz.lessons.draft import (
    EMPTY,
    is_same,
    merged,
    with_new_ids,
    with_step,
    with_step_moved,
    without_step,
)
from lossviz.scene.lesson import MOST_LESSON_STEPS, Lesson, Step
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.ui.lessons.panel_registry import playable
from lossviz.ui.lessons.player import Player
from lossviz.ui.storage.copy_timer import CopyTimer
from lossviz.ui.storage.settings import data_folder

_LOCK_WAIT_MS = 10_000
_writer = ThreadPoolExecutor(1, "lossviz-draft")


class Draft(QObject):
    _stored = Signal()

    def __init__(self, player: Player) -> None:
        from lossviz.files.scenes.draft_file import DraftFile

        super().__init__(player)
        self._playback = player.playback
        # The files that the lesson was saved to, as they were then.
        self.saved_stamps: dict[Path, Stamp | None] = {}
        # What this window last had in common with the file.
        self._base = EMPTY
        # The lesson that is being stored, and the draft that will result.
        self._storing: tuple[Lesson, Future[Lesson]] | None = None
        self._timer = CopyTimer(self, self._start_storing)
        self._stored.connect(self._finish_storing, Qt.ConnectionType.QueuedConnection)
        # A draft that cannot be read is left as it is, and a new one starts beside it.
        for name in ("my-lesson", "my-next-lesson"):
            self._file = DraftFile(data_folder() / f"{name}{SUFFIX}")
            try:
                self._base = playable(self._file.read())
                break
            except InputError as error:
                self._playback.state.refuse(error.message)
        self._playback.set_draft(self._base)

    def add(self, step: Step) -> None:
        """Raises `InputError` if the lesson is full."""
        # A store that is under way may have read another window's steps already.
        if self._storing or self._file.was_changed_elsewhere:
            self.keep()
        if not self._playback.draft:
            self.saved_stamps.clear()
        lesson = with_step(self._committed(), step)
        self._playback.set_draft(lesson, len(lesson.steps) - 1)
        # The last free place must be taken before another window can take it too.
        if len(lesson.steps) == MOST_LESSON_STEPS:
            self.keep()
        self.keep_soon()

    def become(self, lesson: Lesson, place: int) -> None:
        self.saved_stamps.clear()  # another lesson must not be saved over those files unasked
        self._playback.set_draft(with_new_ids(lesson), place)
        self.keep_soon()

    def move(self, way: int) -> None:
        self._playback.set_draft(with_step_moved(self._committed(), self._playback.place, way))
        self.keep_soon()

    def remove(self, step_id: str) -> None:
        self._playback.set_draft(without_step(self._committed(), step_id))
        self.keep_soon()

    def restart_step(self, lesson: Lesson) -> None:
        """With another version of the step that is showing."""
        self._playback.set_draft(lesson, self._playback.place)
        self.keep_soon()

    def reword(self, lesson: Lesson) -> None:
        self._playback.reword_draft(lesson)
        self.keep_soon()

    def keep_soon(self) -> None:
        self._timer.note_edit()

    def keep(self) -> Exception | None:
        """Stores the lesson now. Returns what kept its changes from being stored, if anything."""
        self._finish_storing()
        self._start_storing()
        failure = self._finish_storing()
        return None if is_same(self._as_it_stands(), self._base) else failure

    def give_up_changes(self) -> None:
        self._playback.set_draft(self._base)

    def _as_it_stands(self) -> Lesson:
        return self._playback.draft.as_it_stands() if self._playback.draft else EMPTY

    def _committed(self) -> Lesson:
        self._playback.state.document.commit()
        return self._as_it_stands()

    def _start_storing(self) -> None:
        if self._storing:
            self.keep_soon()
            return
        self._timer.stop()
        lesson = self._as_it_stands()
        if not is_same(lesson, self._base) or self._file.was_changed_elsewhere:
            self._storing = lesson, _writer.submit(self._store, self._base, lesson)

    def _store(self, base: Lesson, lesson: Lesson) -> Lesson:
        """On the writer's thread."""
        try:
            with _locked(self._file.path):
                return self._file.merge(base, lesson)
        finally:
            self._stored.emit()

    def _finish_storing(self) -> Exception | None:
        if self._storing is None:
            return None
        (sent, future), self._storing = self._storing, None
        try:
            self._base = future.result()
        except (InputError, OSError) as error:
            self._playback.state.refuse(
                Message("No copy of your unsaved work could be kept. {cause}", cause=error)
            )
            return error
        if not is_same(self._base, sent):
            self._playback.set_draft(merged(sent, self._committed(), self._base))
        return None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = QLockFile(str(path.with_suffix(".lock")))
    if not lock.tryLock(_LOCK_WAIT_MS) and lock.error() == QLockFile.LockError.LockFailedError:
        raise InputError(Message("Another window is writing {name}.", name=path.name))
    try:
        yield
    finally:
        lock.unlock()
