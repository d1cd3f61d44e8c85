"""Brings pasted text and table files into the document, asking where it must."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from lossviz.files.guess.choosing import Guess, guess
from lossviz.files.guess.reshaping import prepared
from lossviz.files.importing import is_one_table, kindred_loss, with_block, with_table
from lossviz.files.report import Request
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from lossviz.files.tables.sheet import AmbiguousError, Progress, Reading, Sheet
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.preview import PreviewDialog
from lossviz.ui.dialogs.readings import ReadingDialog
from lossviz.ui.dialogs.simple import present
from lossviz.ui.state.document import Document
from lossviz.ui.state.tasks import run_task
from lossviz.ui.storage.settings import remember_file
from lossviz.ui.style.theme import Theme

Reader = Callable[[Reading, Progress], list[Sheet]]
Taker = Callable[[list[Sheet]], object]


class Importer(QObject):
    # Two models are now on the Compare page.
    compared = Signal()
    # A file opened with no preview: what was read, and the way to that preview.
    guessed = Signal(str, object)

    def __init__(self, parent: QWidget, document: Document, theme: Theme) -> None:
        super().__init__(parent)
        self._parent = parent
        self._document = document
        self._theme = theme

    def open(self, request: Request, skips_preview: bool = False) -> None:
        """With `skips_preview`, a file that leaves nothing to ask opens at once."""
        read = partial(sheets_in_file, request.path, asks_freely=True)
        title = tr("Reading {name}…", name=request.path.name)
        self._read(title, read, partial(self._opened, request, skips_preview))

    def paste(self, text: str, key: str, corner: Cell, is_alone: bool) -> None:
        """A table that `is_alone` takes all that is pasted, whatever its columns are called."""
        if not re.search(r"[\t,; |\[(]", text):
            # In a column copied from a spreadsheet, a blank line is an empty cell.
            text = re.sub(r"(?m)^(?=\r?\n)", '""', text)
        read = partial(sheets_in_text, text, asks_freely=True)
        self._read(tr("Reading the clipboard…"), read, partial(self._place, key, corner, is_alone))

    def _opened(self, request: Request, skips_preview: bool, sheets: list[Sheet]) -> None:
        remember_file(request.path)
        self._guess(sheets, request.guess, partial(self._offer, request, skips_preview))

    def _guess(
        self,
        sheets: list[Sheet],
        make: Callable[[list[Sheet]], Guess],
        take: Callable[[list[Sheet], Guess], object],
    ) -> None:
        """An option that names no column becomes the preview's question."""

        def work(_: Progress) -> tuple[list[Sheet], Guess]:
            ordered = prepared(sheets)
            try:
                return ordered, make(ordered)
            except InputError as error:
                return ordered, Guess([], error.message)

        title = tr("Looking at the columns…")
        run_task(self._parent, title, work, lambda outcome: take(*outcome), self._refuse)

    def _offer(
        self, request: Request, skips_preview: bool, sheets: list[Sheet], found: Guess
    ) -> None:
        preview = partial(self._preview, request.path.name, sheets, found, request.loss)
        has_remarks = any(s.remarks for s in sheets) or any(p.remarks for p in found.pairings)
        if not skips_preview or found.question or len(found.pairings) > 1 or has_remarks:
            preview()
            return
        (pairing,) = found.pairings
        self._load(pairing.scene(request.loss))
        names = {"predictions": pairing.predictions.title, "targets": pairing.targets.title}
        self.guessed.emit(tr("Read {predictions} against {targets}. Change…", **names), preview)

    def _place(self, key: str, corner: Cell, is_alone: bool, sheets: list[Sheet]) -> None:
        sheet = sheets[0]
        if len(sheets) > 1 and is_alone:
            self._document.refuse(
                Message("This holds {count} arrays. Give one at a time.", count=len(sheets))
            )
        elif len(sheets) > 1 or not (is_alone or is_one_table(sheet)):
            self._guess(sheets, guess, self._preview_paste)
        else:
            if sheet.axes or sheet.columns:
                self._document.edit(
                    tr("Paste"), partial(with_table, key=key, sheet=sheet), afresh=True
                )
            else:
                block = partial(with_block, key=key, sheet=sheet, corner=corner)
                self._document.edit(tr("Paste"), block)
            if sheet.remarks:
                self._document.tell(sheet.remarks[0], "advice")

    def _preview_paste(self, sheets: list[Sheet], found: Guess) -> None:
        self._preview(tr("Paste"), sheets, found, kindred_loss(self._document.scene, found))

    def _preview(self, title: str, sheets: list[Sheet], found: Guess, loss: str | None) -> None:
        dialog = PreviewDialog(self._parent, self._theme, title, sheets, found, loss)
        dialog.opened.connect(self._load)
        dialog.compared.connect(self._load)
        dialog.compared.connect(self.compared)
        dialog.replaced.connect(self._replace_table)
        present(dialog)

    def _load(self, scene: Scene) -> None:
        """The other pages stay as they are, but for models that the file brings."""
        pages = self._document.scene.pages
        pages = replace(pages, models=scene.pages.models or pages.models)
        self._document.load(tr("Import"), replace(scene, pages=pages).as_origin())

    def _replace_table(self, key: str, sheet: Sheet) -> None:
        roles = self._document.scene.roles
        key = key if key in roles else list(roles)[1]
        self._document.load(tr("Import"), with_table(self._document.scene, key, sheet))

    def _read(self, title: str, read: Reader, take: Taker) -> None:
        def work(progress: Progress) -> tuple[str, dict[str, list[Sheet]]]:
            try:
                return "", {"": read(Reading(), progress)}
            except AmbiguousError as doubt:
                return str(doubt.question), _every_reading(read, doubt, progress)

        def done(outcome: tuple[str, dict[str, list[Sheet]]]) -> None:
            question, readings = outcome
            if not question:
                take(readings[""])
                return
            choices = {
                name: (sheets[0], partial(take, sheets)) for name, sheets in readings.items()
            }
            present(ReadingDialog(self._parent, self._theme, question, choices))

        run_task(self._parent, title, work, done, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._document.refuse(error.message)


def _every_reading(
    read: Reader, doubt: AmbiguousError, progress: Progress
) -> dict[str, list[Sheet]]:
    readings = {}
    for name, reading in doubt.readings.items():
        try:
            readings[str(name)] = read(reading, progress)
        except AmbiguousError as further:
            deeper = _every_reading(read, further, progress)
            readings |= {f"{name}; {other}": sheets for other, sheets in deeper.items()}
        except InputError:
            continue
    if not readings:
        raise doubt
    return readings
