"""A window's recovery copies: one of the open scene, and one of each piece of displaced work."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from lossviz.files.scenes.saved_files import SavedFiles
from lossviz.files.unsaved import is_modified, loses_work, opens_something
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.copy_timer import CopyTimer
from lossviz.ui.storage.recovery import Recovery


class RecoveryCopies(QObject):
    _failed = Signal(str)

    def __init__(self, parent: QObject, state: ViewState, files: SavedFiles) -> None:
        super().__init__(parent)
        document = state.document
        self._state, self._document, self._files = state, document, files
        self._current = Recovery()
        # By the history's position after the step that displaced it.
        self._displaced: dict[int, Recovery] = {}
        # The positions after steps that opened something, which Redo may come to again.
        self._openings: set[int] = set()
        self._restorings: set[int] = set()
        self._incoming: Scene | None = None
        # The scene and the position after the last step; and the scene as last shown.
        self._scene, self._position = document.scene, document.history.position
        self._shown = document.scene
        self._timer = CopyTimer(self, self.keep)
        self._failed.connect(self._warn)
        document.loading.connect(self._expect)
        document.changed.connect(self._note_change)
        document.edited.connect(self._follow_step)

    @property
    def displaced(self) -> list[Recovery]:
        """The newest first."""
        return list(reversed(self._displaced.values()))

    def keep(self) -> None:
        self._timer.stop()
        scene = self._document.scene
        if is_modified(scene, self._files.saved(scene)):
            self._current.write(scene, self._failed.emit)
        else:
            self._current.discard()

    def restore(self, copy: Recovery) -> None:
        """Raises `InputError` if it cannot be read."""
        scene = replace(copy.read(), is_untouched_example=False).as_origin()
        self._document.load(tr("Restore"), scene)
        self._restorings.add(self._position)
        self._remove(copy)
        self._current.discard()
        self._current = copy

    def discard(self, copy: Recovery) -> None:
        self._remove(copy)
        copy.discard()

    def discard_all(self) -> None:
        self._timer.stop()
        for copy in (self._current, *self.displaced):
            self.discard(copy)
        self._current.release()

    def _remove(self, copy: Recovery) -> None:
        self._displaced = {at: each for at, each in self._displaced.items() if each is not copy}

    def _expect(self, scene: Scene) -> None:
        self._incoming = scene

    def _note_change(self) -> None:
        if self._document.scene is not self._shown:
            self._shown = self._document.scene
            self._timer.note_edit()

    def _follow_step(self) -> None:
        before, start = self._scene, self._position
        after, end = self._document.scene, self._document.history.position
        self._scene, self._position = after, end
        if end < start:
            self._follow_undo(start)
        elif end in self._openings or after is self._incoming or opens_something(before, after):
            self._openings.add(end)
            self._incoming = None
            if loses_work(before, after, self._files.saved(before), self._files.all_saved()):
                self._current.write(before, self._failed.emit)
                self._displaced[end], self._current = self._current, Recovery()
            self.keep()

    def _follow_undo(self, step: int) -> None:
        if step in self._restorings:
            # The copy is all there is of that work, so it goes back on the list.
            self._current.release()
            self._current = Recovery()
        if copy := self._displaced.pop(step, None):
            self._current.discard()
            self._current = copy

    def _warn(self, cause: str) -> None:
        self._state.refuse(
            Message("No copy of your unsaved work could be kept. {cause}", cause=cause)
        )
