"""Opening, saving, the modified mark, and not losing what is unsaved."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from lossviz.files import SUFFIX
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.simple import ask, choose_file, tell
from lossviz.ui.document import Document
from lossviz.ui.recovery import Recovery
from lossviz.ui.settings import remember_file
from lossviz.ui.tasks import run_task

_REST_MS = 700


@dataclass
class _Work:
    """One thing that was opened. Undo can return to an earlier one, with its own file."""

    origin: Scene
    latest: Scene
    saved: Scene | None = None
    path: Path | None = None
    recovery: Recovery = field(default_factory=Recovery)

    @property
    def is_modified(self) -> bool:
        if self.saved is None:
            return not self.latest.is_untouched_example or self._has_own_set_up
        return self.latest != self.saved

    @property
    def _has_own_set_up(self) -> bool:
        """Choosing a loss or a reduction is only looking around; an option is typed work."""
        before, now = (
            {k: v for k, v in s.options.items() if "reduction" not in k}
            for s in (self.origin, self.latest)
        )
        return now != before or self.latest.pages != self.origin.pages

    @property
    def is_only_play(self) -> bool:
        """An example that was dragged about, and then left for another."""
        before, now = self.origin.predictions, self.latest.predictions
        is_example = self.path is None and self.origin.is_untouched_example
        is_example &= "formula" not in self.latest.options
        return is_example and before.shape == now.shape and len(now.changed_cells(before)) <= 3


class Keeper(QObject):
    lesson_opened = Signal(object)
    _copy_failed = Signal(str)

    def __init__(self, window: QMainWindow, document: Document) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._works: list[_Work] = []
        self._may_close = False
        self._timer = QTimer(self, singleShot=True, interval=_REST_MS)
        self._timer.timeout.connect(self.keep_copy)
        self._copy_failed.connect(self._warn)
        self._work = self._current()
        # Numbers that a caller passed in are still the caller's, so nothing is unsaved yet.
        if not document.scene.is_untouched_example:
            self._work.saved = document.scene
        document.edited.connect(self._follow)
        self._show_title()

    def open(self, path: Path) -> None:
        from lossviz.files.scene_file import open_file

        title = tr("Reading {name}…", name=path.name)
        run_task(
            self._window,
            title,
            lambda _: open_file(path),
            partial(self._opened, path),
            self._refuse,
        )

    def restore(self, scene: Scene, recovery: Recovery) -> None:
        self._works.append(_Work(scene.origin or scene, scene, recovery=recovery))
        self._document.load(tr("Restore"), scene)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._work.path:
            self.save_to(self._work.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = self._work.path or Path(f"scene{SUFFIX}")
        filters = [tr("lossviz scenes (*.lossviz)")]
        choose_file(
            self._window, tr("Save the scene"), filters, partial(self.save_to, then=then), name
        )

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        from lossviz.files.scene_file import save_file

        self._document.commit()
        work, scene = self._work, self._document.scene

        def saved(_: None) -> None:
            work.path, work.saved = path, scene
            remember_file(path)
            self._follow()
            self.keep_copy()
            if then:
                then()

        title = tr("Saving {name}…", name=path.name)
        run_task(
            self._window,
            title,
            lambda _: save_file(scene, path),
            saved,
            partial(tell, self._window),
        )

    def keep_copy(self) -> None:
        self._timer.stop()
        if self._work.is_modified:
            self._work.recovery.write(self._work.latest, self._copy_failed.emit)
        else:
            self._work.recovery.discard()

    def allows_closing(self) -> bool:
        """If not, it asks, and closes the window itself once the answer allows."""
        self._document.commit()
        if self._work.is_modified and not self._may_close:
            self.keep_copy()
            answers: dict[str, Callable[[], object]] = {
                tr("Save"): partial(self.save, self._close),
                tr("Don’t save"): self._close,
            }
            ask(self._window, tr("Save the changes to this scene?"), answers, tr("Cancel"))
            return False
        self._timer.stop()
        self._may_close = False
        self._work.recovery.discard()
        for work in self._works:
            work.recovery.release()
        return True

    def _close(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self._window, self._window.close)

    def _opened(self, path: Path, scene: Scene | Lesson) -> None:
        remember_file(path)
        if isinstance(scene, Lesson):
            self.lesson_opened.emit(scene)
            return
        self._works.append(_Work(scene.origin or scene, scene, scene, path))
        self._document.load(tr("Open"), scene)

    def _current(self) -> _Work:
        scene = self._document.scene
        origin = scene.origin or scene
        work = next((each for each in self._works if each.origin is origin), None)
        if work is None:
            self._works.append(work := _Work(origin, scene))
        return work

    def _follow(self) -> None:
        if (work := self._current()) is not self._work:
            self.keep_copy()
            if self._work.is_only_play:
                self._work.recovery.discard()
            self._work = work
        work.latest = self._document.scene
        self._show_title()
        self._timer.start()

    def _show_title(self) -> None:
        path = self._work.path
        name = f"{path.name.replace('[*]', '[*][*]')}[*] — " if path else ""
        self._window.setWindowTitle(f"{name}lossviz" if path else "lossviz[*]")
        self._window.setWindowModified(self._work.is_modified)

    def _refuse(self, error: InputError) -> None:
        self._document.refuse(error.message)

    def _warn(self, cause: str) -> None:
        self._document.refuse(
            Message("No copy of your unsaved work could be kept. {cause}", cause=cause)
        )
