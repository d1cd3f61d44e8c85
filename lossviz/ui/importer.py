"""Brings pasted text and table files into the document, asking where it must."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lossviz.files.importing import with_block, with_table
from lossviz.files.tables.columns import Use, guess_uses
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from lossviz.files.tables.sheet import AmbiguousError, Progress, Reading, Sheet
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.preview import PreviewDialog, ReadingDialog
from lossviz.ui.dialogs.simple import present
from lossviz.ui.document import Document
from lossviz.ui.settings import remember_file
from lossviz.ui.tasks import run_task
from lossviz.ui.theme import Theme

Reader = Callable[[Reading, Progress], list[Sheet]]
Taker = Callable[[list[Sheet]], object]


class Importer:
    def __init__(self, parent: QWidget, document: Document, theme: Theme) -> None:
        self._parent = parent
        self._document = document
        self._theme = theme

    def open(self, path: Path) -> None:
        read = partial(sheets_in_file, path, asks_freely=True)
        self._read(tr("Reading {name}…", name=path.name), read, partial(self._opened, path))

    def _opened(self, path: Path, sheets: list[Sheet]) -> None:
        remember_file(path)
        self._preview(path.name, sheets)

    def paste(self, text: str, key: str, corner: Cell, is_alone: bool) -> None:
        """A table that `is_alone` takes all that is pasted, whatever its columns are called."""
        if not re.search(r"[\t,; |\[(]", text):
            # In a column copied from a spreadsheet, a blank line is an empty cell.
            text = re.sub(r"(?m)^(?=\r?\n)", '""', text)
        read = partial(sheets_in_text, text, asks_freely=True)
        self._read(tr("Reading the clipboard…"), read, partial(self._place, key, corner, is_alone))

    def _place(self, key: str, corner: Cell, is_alone: bool, sheets: list[Sheet]) -> None:
        sheet = sheets[0]
        holds_both = sheet.columns and {Use.PREDICTIONS, Use.TARGETS} <= set(guess_uses(sheets)[0])
        if len(sheets) > 1 and is_alone:
            self._document.refuse(
                Message("This holds {count} arrays. Give one at a time.", count=len(sheets))
            )
        elif len(sheets) > 1 or (holds_both and not is_alone):
            self._preview(tr("Paste"), sheets)
        elif sheet.axes or sheet.columns:
            self._document.edit(tr("Paste"), partial(with_table, key=key, sheet=sheet), afresh=True)
        else:
            self._document.edit(
                tr("Paste"), partial(with_block, key=key, sheet=sheet, corner=corner)
            )

    def _preview(self, title: str, sheets: list[Sheet]) -> None:
        dialog = PreviewDialog(self._parent, self._theme, title, self._document.scene, sheets)
        dialog.accepted.connect(lambda: self._document.load(tr("Import"), dialog.result_scene))
        present(dialog)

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

        run_task(
            self._parent, title, work, done, lambda error: self._document.refuse(error.message)
        )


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
