"""Opening, saving, the modified mark, and asking before unsaved work is given up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMainWindow

from lossviz.files import SUFFIX
from lossviz.files.built_in.examples import examples
from lossviz.files.disk import Stamp, stamp_of
from lossviz.files.scenes.saved_files import SavedFiles
from lossviz.files.unsaved import is_modified
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, tr
from lossviz.ui.dialogs.simple import ask, choose_file, present, tell
from lossviz.ui.state.tasks import run_task
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.copies_dialog import CopiesDialog
from lossviz.ui.storage.recovery import Recovery, abandoned
from lossviz.ui.storage.recovery_copies import RecoveryCopies
from lossviz.ui.storage.saving import save_content
from lossviz.ui.storage.settings import remember_file


class FileController(QObject):
    restored = Signal()

    def __init__(
        self, window: QMainWindow, state: ViewState, play: Callable[[Lesson], object]
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._play = window, state, play
        document = self._document = state.document
        self._files = SavedFiles()
        self._copies = RecoveryCopies(self, state, self._files)
        self._may_close = False
        # Numbers that a caller passed in are still the caller's, so nothing is unsaved yet.
        if not document.scene.is_untouched_example:
            self._files.note(document.scene)
        document.edited.connect(self._show_title)
        self._show_title()

    def open(self, path: Path) -> None:
        from lossviz.files.scenes.scene_file import open_file

        title = tr("Reading {name}…", name=path.name)
        opened = partial(self._opened, path, stamp_of(path))
        run_task(self._window, title, lambda _: open_file(path), opened, self._refuse)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._path:
            self.save_to(self._path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        self._choose_name(partial(self.save_to, then=then), self._path)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        self._document.commit()
        scene = self._document.scene

        def saved(stamp: Stamp | None) -> None:
            self._files.note(scene, path, stamp)
            remember_file(path)
            self._show_title()
            self.keep_copy()
            if then:
                then()

        file = self._files.of(scene)
        known = file.stamp if file and file.path and file.path.resolve() == path.resolve() else None
        save_content(self._window, scene, path, known, saved, partial(self.save_as, then))

    def keep_copy(self) -> None:
        self._copies.keep()

    def offer_copies(self) -> bool:
        """Lists this window's displaced work and what earlier runs left, if there is any."""
        left = abandoned()
        if not (copies := [*self._copies.displaced, *left]):
            return False

        def restore(copy: Recovery) -> None:
            try:
                copy.claim()
                self._copies.restore(copy)
            except InputError as error:
                tell(self._window, error)
            else:
                self.restored.emit()

        def release() -> None:
            for copy in left:
                copy.release()

        text = Counted(
            "A scene was not saved. Restore it?",
            "{n} scenes were not saved. Choose one to restore; the others stay in this list.",
            len(copies),
        )
        dialog = CopiesDialog(self._window, str(text), copies, tr("Restore"), restore)
        dialog.add_button(tr("Discard"), partial(dialog.remove_chosen, self._copies.discard))
        dialog.add_button(tr("Later"), dialog.reject)
        dialog.finished.connect(release)
        present(dialog)
        return True

    def allows_closing(self) -> bool:
        """If not, it asks, and closes the window itself once the answers allow."""
        self._document.commit()
        if self._may_close or not (self._is_modified or self._copies.displaced):
            self._may_close = False
            self._copies.discard_all()
            return True
        if self._is_modified:
            self.keep_copy()
            answers: dict[str, Callable[[], object]] = {
                tr("Save"): partial(self.save, self._ask_about_displaced),
                tr("Don’t save"): self._ask_about_displaced,
            }
            ask(self._window, tr("Save the changes to this scene?"), answers, tr("Cancel"))
        else:
            self._ask_about_displaced()
        return False

    @property
    def _path(self) -> Path | None:
        return file.path if (file := self._files.of(self._document.scene)) else None

    @property
    def _is_modified(self) -> bool:
        return is_modified(self._document.scene, self._files.saved(self._document.scene))

    def _choose_name(self, chosen: Callable[[Path], object], name: Path | None = None) -> None:
        filters = [tr("lossviz scenes (*.lossviz)")]
        name = name or Path(f"scene{SUFFIX}")
        choose_file(self._window, tr("Save the scene"), filters, chosen, name)

    def _ask_about_displaced(self) -> None:
        if not (copies := self._copies.displaced):
            self._close()
            return
        text = Counted(
            "You opened something else over work that was not saved. Save it?",
            "You opened something else over {n} scenes that were not saved. Save any of them?",
            len(copies),
        )
        dialog = CopiesDialog(self._window, str(text), copies, tr("Save…"), self._save_displaced)
        dialog.add_button(tr("Don’t save"), self._close, dialog.accept)
        dialog.add_button(tr("Cancel"), dialog.reject)
        present(dialog)

    def _save_displaced(self, copy: Recovery) -> None:
        def save_to(path: Path) -> None:
            def saved(_: Stamp | None) -> None:
                remember_file(path)
                self._copies.discard(copy)
                self._ask_about_displaced()

            save_content(self._window, scene, path, None, saved, save_as)

        try:
            scene = copy.read()
        except InputError as error:
            tell(self._window, error)
            return
        save_as = partial(self._choose_name, save_to)
        save_as()

    def _close(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self._window, self._window.close)

    def _opened(self, path: Path, stamp: Stamp | None, scene: Scene | Lesson) -> None:
        remember_file(path)
        if isinstance(scene, Lesson):
            try:
                self._play(scene)
            except InputError as error:
                self._refuse(error)
            return
        self._files.note(scene, path, stamp)
        self._document.load(tr("Open"), scene)
        # It opens where its work is.
        if not scene.pages.training:
            self._state.panel_wanted.emit("explore", "")
        elif any(scene.tables == example.scene.tables for example in examples().values()):
            self._state.panel_wanted.emit("train", "")

    def _show_title(self) -> None:
        name = self._path.name.replace("[*]", "[*][*]") if self._path else ""
        self._window.setWindowTitle(f"{name}[*] — lossviz" if name else "lossviz[*]")
        self._window.setWindowModified(self._is_modified)

    def _refuse(self, error: InputError) -> None:
        self._state.refuse(error.message)
