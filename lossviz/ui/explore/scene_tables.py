"""The scene's own tables: the predictions, and what they are compared with."""

import math
from functools import partial

from lossviz.analysis.evaluation.column_order import is_wide
from lossviz.analysis.evaluation.row_notes import has_sums, has_verdicts, row_total
from lossviz.analysis.evaluation.verdicts import Outcome, row_outcomes
from lossviz.analysis.pictures.marks import colour_of
from lossviz.files.importing import with_table
from lossviz.files.tables.sheet import Sheet
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, Width
from lossviz.scene.codings import recode_targets
from lossviz.text.labels import AXIS_MARKS
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.explore.linked_section import LinkedSection
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.importer import Importer
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableEdit, TableFormat
from lossviz.ui.tables.notes import Note, verdict_note
from lossviz.ui.tables.view import TableView
from lossviz.ui.widgets.controls import Segments


class SceneSection(LinkedSection[TableView]):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, key: str) -> None:
        view = TableView(key, state, theme, self._edit)
        super().__init__(state, theme, view, colour_of(key))
        self._key, view.is_plotted = key, key == PREDICTIONS
        Importer(view, state, theme).take_pastes(view, self._replace, may_guess=True)
        self._form = Segments(
            f"{key}_form", tr("Give each target as one class, or as a probability for every class.")
        )
        self._form.chosen.connect(self._convert)
        self.heading.addWidget(self._form)

    @property
    def key(self) -> str:
        return self._key

    def titles(self) -> tuple[str, str]:
        scene = self.document.scene
        role = scene.roles[self._key]
        kind = "" if role.width is Width.EITHER else str(scene.kind(self._key).plural)
        if self._key == PREDICTIONS:
            kind = str(scene.predictions_noun)
        if self._key == PREDICTIONS and is_wide(scene):
            kind = tr("{kind}; the row’s target and likeliest first", kind=kind)
        return str(role.title), kind

    def refresh(self) -> None:
        scene = self.document.scene
        if self._key not in scene.roles:
            return
        self._form.setVisible(scene.roles[self._key].width is Width.EITHER and not self.is_hosted)
        holds_classes = scene.kind(self._key) is kinds.CLASS
        self._form.offer({True: tr("Class"), False: tr("One-hot")}, holds_classes)
        super().refresh()

    def show_cells(self) -> None:
        scene = self.document.scene
        own = self.in_order(TableFormat.in_scene(scene, self._key, self.document.error))
        if self.view.is_plotted:
            own = own._replace(marks=dict(zip(self.state.axes, AXIS_MARKS, strict=False)))
        # Labels cannot be selected, so their cursor shows only where the keys will go.
        is_selected = self.state.selected_key == self._key if own.kind.is_real else None
        self.view.show_cursor(colour_of(self._key), is_selected)
        self.view.show_table(scene.tables[self._key], own, self.wanted_cursor())

    def notes_width(self) -> int:
        scene, key = self.document.scene, self._key
        verdict_width = 3.6 if scene.has_columns(key) else 8.5
        return self.theme.px(3.4 * has_sums(scene, key) + verdict_width * has_verdicts(scene, key))

    def row_notes(self, row: int) -> list[Note]:
        document, key, palette = self.document, self._key, self.theme.palette
        notes = []
        if has_sums(document.scene, key):
            total, is_one = row_total(document.scene, key, row)
            if not math.isnan(total):
                shown = brief(round(total, 4))
                notes.append(("Σ 1", palette.muted) if is_one else (f"Σ {shown}", palette.advice))
        evaluation = None if self.state.is_hidden else document.evaluation
        if not evaluation or not has_verdicts(document.scene, key):
            return notes
        if (outcomes := row_outcomes(evaluation, slice(row, row + 1))) is not None:
            name = document.scene.labels.column(int(evaluation.problem.inputs[row].argmax()))
            if not document.scene.has_columns(key):
                name = tr("predicts {name}", name=name)
            notes.append(verdict_note(Outcome(outcomes[0]), name, palette))
        return notes

    def _edit(self, label: str, change: TableEdit) -> None:
        if (key := self._key) in self.document.scene.roles:  # an editor can outlive its table
            self.document.adjust(label, lambda s: s.with_tables({key: change(s.tables[key])}))

    def _replace(self, sheet: Sheet) -> None:
        self.document.edit(
            tr("Paste"), partial(with_table, key=self._key, sheet=sheet), afresh=True
        )

    def _convert(self, to_classes: bool) -> None:
        now, wanted = (
            self.document.scene.kind(self._key),
            kinds.CLASS if to_classes else kinds.SHARE,
        )
        self.document.edit(tr("Convert the targets"), lambda s: recode_targets(s, now, wanted))
