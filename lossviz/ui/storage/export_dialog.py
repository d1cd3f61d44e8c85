"""Choosing what to make a picture of, and where it goes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFormLayout, QWidget

from lossviz.files.disk import HeldWrites
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import choose_file, present, push_button, tell
from lossviz.ui.state.tasks import ProgressDialog
from lossviz.ui.storage.pictures import film, picture, playback_of, save_picture
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, Selector, row

# Long enough for a click that came while the frames were encoded to be heard.
_LAST_CALL_MS = 50


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self.setWindowTitle(tr("Export a picture"))
        self._window, self._theme = window, theme
        cards = [
            each
            for each in window.findChildren(QWidget)
            if each.property("look") == "card" and each.isVisible() and each.accessibleName()
        ]
        cards.sort(key=lambda card: ((at := card.mapTo(window, QPoint())).y(), at.x()))
        self._subjects = [window, *cards]
        self._subject = Selector("export_subject", tr("The whole window, or one panel."))
        titles = [tr("The whole window"), *(card.accessibleName() for card in cards)]
        self._subject.offer(dict(enumerate(titles)))
        self._size = Selector(
            "export_size", tr("For the clipboard and PNG. PDF and SVG are sharp at any size.")
        )
        self._size.offer({1920: "1920 × 1080", 3840: "4K", 0: tr("As on screen")})
        cancel = push_button(tr("Cancel"), self.reject)
        copy = push_button(tr("Copy"), self._copy, self.accept)
        save = push_button(tr("Save…"), self.accept, self._choose_file, is_default=True)
        form = QFormLayout(self)
        form.addRow(tr("Picture of"), self._subject)
        form.addRow(tr("Size"), self._size)
        form.addRow(row(STRETCH, cancel, copy, save))

    def _copy(self) -> None:
        subject = self._subjects[self._subject.currentData()]
        QApplication.clipboard().setImage(picture(subject, self._theme, self._size.currentData()))

    def _choose_file(self) -> None:
        subject = self._subjects[self._subject.currentData()]
        save = partial(export, subject, self._theme, width=self._size.currentData())
        filters = ["PNG (*.png)", "PDF (*.pdf)", "SVG (*.svg)"]
        if playback_of(self._window):
            filters.append(tr("GIF of the descent or training (*.gif)"))
        choose_file(self._window, tr("Export a picture"), filters, save, Path("lossviz.png"))


def export(subject: QWidget, theme: Theme, path: Path, width: int | None = None) -> None:
    window = subject.window()
    if path.suffix.lower() != ".gif":
        try:
            save_picture(subject, theme, path, width)
        except InputError as error:
            tell(window, error)
        return

    frames = film(subject, theme, path)
    dialog = ProgressDialog(window, tr("Saving {name}…", name=path.name))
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
