"""Brings pasted text and table files into the document, asking where it must."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from lossviz.analysis.explain.diagnosing import opens_on_diagnosis
from lossviz.files.guess.choosing import Guess, guess
from lossviz.files.guess.reshaping import prepared
from lossviz.files.importing import is_one_table, kindred_loss, with_block, with_table
from lossviz.files.report import Request
from lossviz.files.tables.reading import sheets_in_file, sheets_in_text
from lossviz.files.tables.refusals import several_arrays
from lossviz.files.tables.sheet import AmbiguousError, Progress, Reading, Sheet
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.preview import PreviewDialog
from lossviz.ui.dialogs.readings import ReadingDialog
from lossviz.ui.dialogs.simple import present
from lossviz.ui.state.tasks import run_task
from lossviz.ui.state.view_state import Offer, ViewState
from lossviz.ui.storage.settings import remember_file
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.view import TableView

Reader = Callable[[Reading, Progress], list[Sheet]]
Taker = Callable[[list[Sheet]], object]


class Importer(QObject):
    def __init__(self, parent: QWidget, state: ViewState, theme: Theme) -> None:
        super().__init__(parent)
        self._owner, self._state, self._document, self._theme = parent, state, state.document, theme

    def open(self, request: Request, skips_preview: bool = False) -> None:
        """With `skips_preview`, a file that leaves nothing to ask opens at once."""
        take = partial(self._offer, request, skips_preview)
        self.read_file(request.path, lambda sheets: self._guess(sheets, request.guess, take))

    def read_file(self, path: Path, take: Taker) -> None:
        def opened(sheets: list[Sheet]) -> None:
            remember_file(path)
            take(sheets)

        read = partial(sheets_in_file, path, asks_freely=True)
        self._read(tr("Reading {name}…", name=path.name), read, opened)

    def take_pastes(
        self, view: TableView, replace_table: Callable[[Sheet], object], may_guess: bool = False
    ) -> None:
        """With `may_guess`, columns that are more than one table are offered as a new scene."""

        def place(corner: Cell, sheets: list[Sheet]) -> None:
            sheet = sheets[0]
            if may_guess and (len(sheets) > 1 or not is_one_table(sheet)):
                self._guess(sheets, guess, self._preview_paste)
                return
            if len(sheets) > 1:
                self._refuse(several_arrays(len(sheets)))
                return
            if sheet.axes or sheet.columns:
                replace_table(sheet)
            else:
                self.paste_block(view, sheet, corner)
            if sheet.remarks:
                self._state.tell(sheet.remarks[0], "advice")

        view.pasted.connect(lambda text, corner: self.read_text(text, partial(place, corner)))

    def paste_block(self, view: TableView, sheet: Sheet, corner: Cell) -> None:
        own, place = view.cells.format, (corner[0], view.columns_from(corner[1], sheet.width))
        view.cells.edit(tr("Paste"), lambda t: with_block(t, sheet, *place, own.kind, own.labels))

    def read_text(self, text: str, take: Taker) -> None:
        if not re.search(r"[\t,; |\[(]", text):
            # In a column copied from a spreadsheet, a blank line is an empty cell.
            text = re.sub(r"(?m)^(?=\r?\n)", '""', text)
        read = partial(sheets_in_text, text, asks_freely=True)
        self._read(tr("Reading the clipboard…"), read, take)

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
        run_task(self._owner.window(), title, work, lambda outcome: take(*outcome), self._refuse)

    def _offer(
        self, request: Request, skips_preview: bool, sheets: list[Sheet], found: Guess
    ) -> None:
        preview = partial(self._preview, request, sheets, found)
        has_remarks = any(s.remarks for s in sheets) or any(p.remarks for p in found.pairings)
        if not skips_preview or found.question or len(found.pairings) > 1 or has_remarks:
            preview()
            return
        (pairing,) = found.pairings
        self._open(request.with_options(pairing.scene(request.loss)))
        names = {"predictions": pairing.predictions.title, "targets": pairing.targets.title}
        self._state.set_offer(
            Offer(Message("Read {predictions} against {targets}. Change…", **names), preview)
        )

    def _preview_paste(self, sheets: list[Sheet], found: Guess) -> None:
        loss = kindred_loss(self._document.scene, found)
        self._preview(Request(Path(tr("Paste")), loss=loss), sheets, found)

    def _preview(self, request: Request, sheets: list[Sheet], found: Guess) -> None:
        dialog = PreviewDialog(self._owner.window(), self._theme, request, sheets, found)
        dialog.opened.connect(self._open)
        dialog.compared.connect(self._load)
        dialog.compared.connect(lambda: self._state.panel_wanted.emit("compare", "models"))
        dialog.replaced.connect(self._replace_table)
        present(dialog)

    def _open(self, scene: Scene) -> None:
        with self._state.batch():  # so that Explore draws nothing only to be hidden
            self._load(scene)
            if opens_on_diagnosis(self._document.scene, self._document.error):
                self._state.panel_wanted.emit("diagnose", "")

    def _load(self, scene: Scene) -> None:
        """The other pages stay as they are, but for models that the file brings."""
        pages = self._document.scene.pages
        pages = replace(pages, models=scene.pages.models or pages.models)
        self._document.load(tr("Import"), replace(scene, pages=pages).as_origin())

    def _replace_table(self, key: str, sheet: Sheet) -> None:
        scene = self._document.scene
        key = key if key in scene.roles else scene.second_key
        try:
            self._document.load(tr("Import"), with_table(scene, key, sheet))
        except InputError as error:
            self._refuse(error)

    def _read(self, title: str, read: Reader, take: Taker) -> None:
        def ask(question: str, readings: dict[str, list[Sheet]]) -> None:
            present(ReadingDialog(self._owner.window(), self._theme, question, readings, take))

        def work(progress: Progress) -> Callable[[], object]:
            try:
                return partial(take, read(Reading(), progress))
            except AmbiguousError as doubt:
                return partial(ask, str(doubt.question), _every_reading(read, doubt, progress))

        run_task(self._owner.window(), title, work, lambda then: then(), self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._state.refuse(error.message)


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
