"""Brings a file or a paste in as the Train page's points."""

from functools import partial
from pathlib import Path

from lossviz.files.built_in.presets import training_of
from lossviz.files.tables.sheet import Sheet
from lossviz.files.training_data import one_sheet, possible_targets, with_sheet
from lossviz.scene.pages import MOST_STEPS
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.storage.importer import Importer
from lossviz.ui.widgets.controls import button_text

_MOST_ANSWERS = 5


class TrainingImporter(Importer):
    def open_whole(self, path: Path) -> None:
        self.read_file(path, self.take_whole)

    def paste_whole(self, text: str) -> None:
        if text.strip():
            self.read_text(text, self.take_whole)

    def take_whole(self, sheets: list[Sheet]) -> None:
        try:
            targets = possible_targets(sheet := one_sheet(sheets))[:_MOST_ANSWERS]
        except InputError as error:
            self._refuse(error)
            return
        answers = {button_text(sheet.title(c)): partial(self._learn, sheet, c) for c in targets}
        if len(targets) == 1:
            self._learn(sheet, targets[0])
        else:
            question = tr("Which column should the network predict?")
            ask(self._owner.window(), question, answers, tr("Cancel"))

    def _learn(self, sheet: Sheet, target: int) -> None:
        scene, race = self._document.scene, self._state.race
        try:
            training, said = with_sheet(training_of(scene), sheet, target)
        except InputError as error:
            self._refuse(error)
            return
        race.select_point(None)
        race.go_to(MOST_STEPS)
        self._document.load(tr("Import"), scene.with_pages(training=training))
        race.sync()
        if sheet.remarks:
            said = Message("{first} {second}", first=said, second=sheet.remarks[0])
        if race.error:
            said = Message("{first} {second}", first=race.error.message, second=said)
        self._state.tell(said, "error" if race.error else "advice")
