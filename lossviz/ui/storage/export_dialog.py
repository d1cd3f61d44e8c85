"""Choosing what to make a picture of, and where it goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFormLayout, QWidget

from lossviz.files.disk import HeldWrites
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import choose_file, present, push_button, tell
from lossviz.ui.state.tasks import ProgressDialog
from lossviz.ui.storage.pictures import Exportable, film, picture, playback_of, save_picture
from lossviz.ui.widgets.controls import STRETCH, Selector, row

# Long enough for a click that came while the frames were encoded to be heard.
_LAST_CALL_MS = 50


class ExportSubject(NamedTuple):
    title: str
    make: Callable[[], Exportable]
    # Then it can only be a PDF.
    has_pages: bool = False


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, subjects: list[ExportSubject]) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Export a picture"))
        self._window, self._subjects = window, subjects
        self._subject = Selector("export_subject", tr("All that is on screen, or one panel."))
        self._subject.offer({place: each.title for place, each in enumerate(subjects)})
        self._size = Selector(
            "export_size", tr("For the clipboard and PNG. PDF and SVG are sharp at any size.")
        )
        self._size.offer({1920: "1920 × 1080", 3840: "4K", 1280: "1280 × 720"})
        cancel = push_button(tr("Cancel"), self.reject)
        self._copy_button = push_button(tr("Copy"), self._copy, self.accept)
        save = push_button(tr("Save…"), self.accept, self._choose_file, is_default=True)
        self._subject.chosen.connect(self._follow)
        form = QFormLayout(self)
        form.addRow(tr("Picture of"), self._subject)
        form.addRow(tr("Size"), self._size)
        form.addRow(row(STRETCH, cancel, self._copy_button, save))

    def _follow(self, place: int) -> None:
        for each in (self._size, self._copy_button):
            each.setEnabled(not self._subjects[place].has_pages)

    def _copy(self) -> None:
        sheet = self._subjects[self._subject.currentData()].make()
        QApplication.clipboard().setImage(picture(sheet, self._size.currentData()))
        sheet.deleteLater()

    def _choose_file(self) -> None:
        subject = self._subjects[self._subject.currentData()]
        save = partial(export, self._window, subject, width=self._size.currentData())
        filters, name = ["PNG (*.png)", "PDF (*.pdf)", "SVG (*.svg)"], "lossviz.png"
        if subject.has_pages:
            filters, name = filters[1:2], "lesson.pdf"
        elif playback_of(self._window):
            filters.append(tr("GIF of the descent or training (*.gif)"))
        choose_file(self._window, tr("Export a picture"), filters, save, Path(name))


def export(window: QWidget, subject: ExportSubject, path: Path, width: int | None = None) -> None:
    sheet = subject.make()
    if path.suffix.lower() != ".gif":
        try:
            save_picture(sheet, path, width)
        except InputError as error:
            tell(window, error)
        finally:
            sheet.deleteLater()
        return

    frames = film(sheet, window, path)
    dialog = ProgressDialog(window, tr("Saving {name}…", name=path.name))
    dialog.destroyed.connect(sheet.deleteLater)
    timer, writes = QTimer(dialog, singleShot=True), HeldWrites()
    is_encoded = False

    def advance() -> None:
        nonlocal is_encoded
        if writes.is_cancelled:
            return
        try:
            if is_encoded:
                writes.commit()
                dialog.accept()
            elif (share := writes.run(lambda: next(frames, None))) is None:
                is_encoded = True
                timer.start(_LAST_CALL_MS)
            else:
                dialog.setValue(round(99 * share))
                timer.start(0)
        except InputError as error:
            writes.clean_up()
            dialog.accept()
            tell(window, error)

    def cancel() -> None:
        writes.is_cancelled = True
        frames.close()
        writes.clean_up()
        dialog.deleteLater()

    timer.timeout.connect(advance)
    dialog.canceled.connect(cancel)
    present(dialog)
    timer.start(0)
