"""One of two models: its loss, its table of predictions, and how it does on each row."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent

from lossviz.analysis.compare.models import EvaluatedModel, edit_side
from lossviz.analysis.evaluation.verdicts import Outcome, Tally, tally
from lossviz.analysis.landscape.framing import default_axes
from lossviz.files.built_in.presets import models_of
from lossviz.files.importing import with_table
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array
from lossviz.scene.entry import name_class
from lossviz.scene.pages import Models
from lossviz.scene.scene import Scene
from lossviz.scene.structure import COLUMNS
from lossviz.text.message import Message, tr
from lossviz.text.numbers import typeset
from lossviz.ui.panels.loss_value import LossValue
from lossviz.ui.panels.row_bars import RowBars
from lossviz.ui.panels.selectors import Selectors
from lossviz.ui.panels.status_line import StatusLine
from lossviz.ui.state.document import Document, Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.importer import Importer
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableEdit, TableFormat
from lossviz.ui.tables.notes import Note, verdict_note
from lossviz.ui.tables.section import Section
from lossviz.ui.tables.view import TableView
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Line, button, column, row
from lossviz.ui.widgets.guard import guarded

Subject = TypeVar("Subject")


def edit_models(document: Document, label: str, change: Callable[[Models], Models]) -> None:
    def edit(scene: Scene) -> Scene:
        after = change(before := models_of(scene))
        return scene if after == before else scene.with_pages(models=after)

    document.adjust(label, edit)


class FittedSection(Section[TableView], Generic[Subject]):
    """A table that takes no more room than its cells need, and redraws only for a new subject."""

    needs_curtain = False
    refreshes_on_resize = True

    @cached_property
    def _shown(self) -> LastSeen[tuple[Subject, bool, QSize]]:
        return LastSeen()

    def restyle(self) -> None:
        super().restyle()
        self._shown.forget()

    def refresh(self) -> None:
        if self._shown.changes_to((self.subject(), self.state.is_hidden, self.size())):
            super().refresh()
            self.fit(self.width(), 12, is_whole=False)

    def subject(self) -> Subject:
        raise NotImplementedError


class _Predictions(FittedSection[tuple[EvaluatedModel, str]]):
    def __init__(
        self,
        state: ViewState,
        theme: Theme,
        side: int,
        model: EvaluatedModel,
        edit: Callable[[str, Edit], None],
    ) -> None:
        def edit_table(label: str, change: TableEdit) -> None:
            edit(label, lambda scene: scene.with_tables({PREDICTIONS: change(scene.predictions)}))

        view = TableView(f"model{side}", state, theme, edit_table)
        super().__init__(state, theme, view, "prediction")
        self.model, self._side = model, side
        view.is_prominent = True
        view.menu_opening.connect(view.offer_renaming)
        view.cells.renamed.connect(
            lambda place, name: edit(tr("Rename"), partial(name_class, column=place, name=name))
        )
        Importer(view, state, theme).take_pastes(
            view, lambda sheet: edit(tr("Paste"), partial(with_table, key=PREDICTIONS, sheet=sheet))
        )
        self.show_cells()
        if model.evaluation:
            view.go_to(default_axes(model.evaluation)[0])

    def subject(self) -> tuple[EvaluatedModel, str]:
        return self.model, models_of(self.document.scene).sides[self._side].name

    def titles(self) -> tuple[str, str]:
        letter, name = "AB"[self._side], self.subject()[1]
        name = self.theme.metrics().elidedText(name, Qt.TextElideMode.ElideRight, self.theme.px(20))
        title = f"{letter}: {name}" if name else tr("Model {letter}", letter=letter)
        if self.theme.presenting or (self.model.evaluation and self.model.row_losses is None):
            return title, ""
        kind = self.model.scene.kind(PREDICTIONS).plural
        return title, tr("{kind}, and each row’s loss", kind=kind)

    def show_cells(self) -> None:
        scene, error = self.model.scene, self.model.error
        self.view.show_table(scene.predictions, TableFormat.in_scene(scene, PREDICTIONS, error))

    def notes_width(self) -> int:
        return self.theme.px(6.2)

    def row_notes(self, row: int) -> list[Note]:
        model, palette = self.model, self.theme.palette
        if model.evaluation is None:
            return []
        if self.state.is_hidden:
            return [("?", palette.muted)]
        outcome = None if model.outcomes is None else Outcome(model.outcomes[row])
        notes = [verdict_note(outcome, "", palette)] if outcome else []
        if model.row_losses is not None and outcome is not Outcome.IGNORED:
            notes.append((typeset(model.row_losses[row]), palette.text))
        return notes


class ModelCard(Panel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.4

    def __init__(self, state: ViewState, theme: Theme, side: int, model: EvaluatedModel) -> None:
        super().__init__(state, theme, "card", title=tr("Model {letter}", letter="AB"[side]))
        self._side = side
        self._selectors = Selectors(
            state, theme, self._edit, f"model{side}_", lambda loss: len(loss.roles) == 2
        )
        table = self._table = _Predictions(state, theme, side, model, self._edit)
        self.main_table = table.view
        self._buttons = [
            button(text, tip, partial(self._resize, change), "link")
            for text, tip, change in (
                (tr("+ Column"), tr("Add a column to the predictions."), 1),
                (tr("− Column"), tr("Remove the last column."), -1),
            )
        ]
        for each in reversed(self._buttons):
            table.footing.insertWidget(0, each)
        self._errors = Line("title", name=f"model{side}_errors")
        self._status = StatusLine(state, theme, self._edit)
        self._name, self._value = Line(), LossValue(state, theme, f"model{side}_loss_value")
        self._bars = RowBars(state, theme)
        self._bars.worst_first, self._bars.shows_title = False, True
        self._other_losses: Array | None = None
        self._bars.chosen.connect(lambda row: table.view.go_to((row, table.view.current[1])))
        table.view.moved.connect(self._show_bars)
        layout = column(
            row(self._selectors, STRETCH),
            self._name,
            self._status,
            (table, 100),
            row(self._value, STRETCH),
            self._errors,
            STRETCH,
            self._bars,
        )
        self.setLayout(layout)

    def restyle(self) -> None:
        for widget in (self._selectors, self._status, *self._buttons):
            widget.setHidden(self.theme.presenting)
        self._name.setVisible(self.theme.presenting)

    def show_model(self, model: EvaluatedModel, other: EvaluatedModel) -> None:
        scene, self._other_losses = model.scene, other.row_losses
        self._table.model = model
        self._table.mark_stale()
        self._selectors.show_scene(scene)
        self._value.show_value(model.evaluation)
        if not self.theme.presenting:
            self._status.show_scene(scene, model.evaluation, model.error)
        self._name.say(scene.activation_function.before(scene.loss_type.title))
        counts = None if self.state.is_hidden or model.outcomes is None else tally(model.outcomes)
        self._errors.say(_error_rate(counts) if counts and counts.judged else "", tone="")
        self._show_bars()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        # The same on both sides, or equal losses would get unequal bars.
        self._bars.setFixedHeight(round(self.height() * (0.2 if self.theme.presenting else 0.28)))
        # Where it is short the table needs the room, and it lists the same losses.
        is_tall = self.window().height() >= self.theme.px(44) and self.height() >= self.theme.px(31)
        self._bars.setVisible(self.theme.presenting or is_tall)

    def _show_bars(self) -> None:
        table = self._table
        self._bars.show_losses(table.model.row_losses, table.view.current[0], self._other_losses)

    def _edit(self, label: str, change: Edit) -> None:
        edit_models(self.document, label, lambda models: edit_side(models, self._side, change))

    def _resize(self, change: int) -> None:
        label, edit = tr("Change the columns"), self._table.view.cells.edit
        if change > 0:
            edit(label, lambda table: table.extended(COLUMNS, 0))
        elif last := self._table.model.scene.predictions.shape[1] - 1:
            edit(label, lambda table: table.without(COLUMNS, [last]))


def _error_rate(counts: Tally) -> Message:
    message = (
        Message("Wrong or tied: {wrong} of {rows}, {rate:.0%}")
        if counts.tied
        else Message("Wrong: {wrong} of {rows}, {rate:.0%}")
    )
    return message.filled(
        wrong=counts.not_right, rows=counts.judged, rate=counts.not_right / counts.judged
    )
