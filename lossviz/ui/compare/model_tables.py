"""The shared targets beside one model's predictions, row by row."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from lossviz.analysis.compare.models import SPARE_CLASS, EvaluatedModel
from lossviz.analysis.evaluation.verdicts import Outcome
from lossviz.analysis.landscape.framing import default_axes
from lossviz.files.built_in.presets import models_of
from lossviz.files.importing import whole_table, with_table
from lossviz.files.tables.sheet import Sheet
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.entry import name_class
from lossviz.scene.pages import Models
from lossviz.scene.scene import Scene, usual_indexing
from lossviz.scene.structure import COLUMNS
from lossviz.scene.table import Table
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.text.numbers import typeset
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
from lossviz.ui.widgets.controls import STRETCH, button, column, row

MOST_ROWS = 12


def edit_models(document: Document, label: str, change: Callable[[Models], Models]) -> None:
    def edit(scene: Scene) -> Scene:
        after = change(before := models_of(scene))
        return scene if after == before else scene.with_pages(models=after)

    document.adjust(label, edit)


class _PairedSection(Section[TableView]):
    """`ModelTables` says when it is drawn."""

    needs_curtain = False

    def refresh(self) -> None:
        pass

    def draw(self) -> None:
        self.catch_up()
        super().refresh()

    def edges(self) -> tuple[int, int]:
        """The heights of what its view has above its cells, and below."""
        view = self.view
        scrolls = view.horizontalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        above = 0 if view.names.isHidden() else view.names.sizeHint().height()
        return above, view.horizontalScrollBar().sizeHint().height() * scrolls

    def pad_to(self, above: int, below: int) -> None:
        """After `fit`: make its `edges` up to these."""
        own_above, own_below = self.edges()
        above, below = above - own_above, below - own_below
        self.heading.setContentsMargins(0, 0, 0, above)
        self.footing.setContentsMargins(0, below, 0, 0)
        self.setMaximumHeight(self.maximumHeight() + above + below)


class _Targets(_PairedSection):
    """They read as classes if either model has classes."""

    def __init__(self, state: ViewState, theme: Theme, side: int) -> None:
        view = TableView("model_targets", state, theme, self._edit)
        super().__init__(state, theme, view, "target")
        self._side = side
        view.menu_opening.connect(view.offer_renaming)
        view.cells.renamed.connect(self._rename)
        Importer(view, state, theme).take_pastes(view, self._replace)

    def titles(self) -> tuple[str, str]:
        return tr("Targets"), ""

    def show_cells(self) -> None:
        self.view.show_table(*self.subject())

    def subject(self) -> tuple[Table, TableFormat]:
        models = models_of(self.document.scene)
        widest = max((each.predictions.shape for each in models.sides), key=lambda shape: shape[1])
        rows = max(models.sides[self._side].predictions.shape[0], models.targets.shape[0])
        columns = max(widest[1], models.targets.shape[1])
        are_classes = widest[1] > 1 == models.targets.shape[1]
        names = models.class_names, models.row_names
        labels = Labels(widest[1], are_classes, *names, usual_indexing(rows))
        own = TableFormat((rows, columns), labels)
        if are_classes:
            own = TableFormat((rows, 1), own.labels, kinds.CLASS, False, SPARE_CLASS)
        return models.targets, own

    def _edit(self, label: str, change: TableEdit) -> None:
        edit_models(self.document, label, lambda m: replace(m, targets=change(m.targets)))

    def _replace(self, sheet: Sheet) -> None:
        own = self.view.cells.format
        is_row = own.shape == (1, sheet.values.size)
        self._edit(tr("Paste"), lambda _: whole_table(sheet, own.labels.names, is_row))

    def _rename(self, place: int, name: str) -> None:
        names = self.view.cells.format.labels.names_with(place, name)
        edit_models(self.document, tr("Rename"), partial(replace, class_names=names))


class _Predictions(_PairedSection):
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
        self.shows_losses = True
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
        kind = self.model.scene.predictions_noun
        return title, tr("{kind}, and each row’s loss", kind=kind)

    def show_cells(self) -> None:
        scene, error = self.model.scene, self.model.error
        self.view.show_table(scene.predictions, TableFormat.in_scene(scene, PREDICTIONS, error))

    def notes_width(self) -> int:
        return self.theme.px(6.2 if self.shows_losses else 2)

    def row_notes(self, row: int) -> list[Note]:
        model, palette = self.model, self.theme.palette
        if model.evaluation is None:
            return []
        if self.state.is_hidden:
            return [("?", palette.muted)]
        outcome = None if model.outcomes is None else Outcome(model.outcomes[row])
        notes = [verdict_note(outcome, "", palette)] if outcome else []
        if self.shows_losses and model.row_losses is not None and outcome is not Outcome.IGNORED:
            notes.append((typeset(model.row_losses[row]), palette.text))
        return notes


class ModelTables(Panel):
    needs_curtain = False
    refreshes_on_resize = True
    padding = 0, 0, 0.1

    def __init__(
        self,
        state: ViewState,
        theme: Theme,
        side: int,
        model: EvaluatedModel,
        edit: Callable[[str, Edit], None],
    ) -> None:
        super().__init__(state, theme)
        self._targets = _Targets(state, theme, side)
        self._predictions = _Predictions(state, theme, side, model, edit)
        self.view = self._predictions.view
        self.view.verticalHeader().hide()
        for one, other in ((self.view, self._targets.view), (self._targets.view, self.view)):
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            one.moved.connect(partial(_follow, one, other))
        self._buttons = [
            button(text, tip, partial(self._resize, change), "link")
            for text, tip, change in (
                (tr("+ Column"), tr("Add a column to the predictions."), 1),
                (tr("− Column"), tr("Remove the last column."), -1),
            )
        ]
        self._tables = row(self._targets, (self._predictions, 1))
        self._footing = row(*self._buttons, STRETCH)
        self.setLayout(column((self._tables, 1), self._footing))
        self._shown = LastSeen[
            tuple[tuple[tuple[EvaluatedModel, str], tuple[Table, TableFormat]], bool, int]
        ]()

    def show_model(self, model: EvaluatedModel) -> None:
        self._predictions.model = model
        self.mark_stale()

    def restyle(self) -> None:
        self._shown.forget()
        self._tables.setSpacing(self.theme.px(0.3))
        for each in self._buttons:
            each.setHidden(self.theme.presenting)

    def refresh(self) -> None:
        subjects = self._predictions.subject(), self._targets.subject()
        if self._shown.changes_to((subjects, self.state.is_hidden, self.width())):
            self._choose_widths()
            self._line_up()

    def _choose_widths(self) -> None:
        """Short of room, columns narrow, and on a projector the losses are left to the bars."""
        sections = self._targets, self._predictions
        for is_tight, shows_losses in ((False, True), (True, True), (True, False)):
            self._predictions.shows_losses = shows_losses or not self.theme.presenting
            needed = 0
            for each in sections:
                each.view.is_tight = is_tight
                each.draw()
                needed += each.wanted_size(1, each.view.cells.format.shape[1]).width()
            if needed <= self.width():
                return

    def _line_up(self) -> None:
        targets, predictions, gap = self._targets, self._predictions, self._tables.spacing()
        columns = targets.view.cells.format.shape[1]
        width = min(targets.view.content_size(1, columns).width(), self.width() // 2)
        # `fit` allows for a scroll bar, and the two share one.
        targets.fit(width + self.theme.em, MOST_ROWS, is_whole=False)
        targets.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        targets.setFixedWidth(width)
        predictions.fit(self.width() - width - gap, MOST_ROWS, is_whole=False)
        above, below = map(max, targets.edges(), predictions.edges())
        targets.pad_to(above, below)
        predictions.pad_to(above, below)
        self._footing.setContentsMargins(width + gap, 0, 0, 0)
        footing = 0 if self.theme.presenting else self._buttons[0].sizeHint().height() + gap
        self.setMaximumHeight(min(targets.maximumHeight(), predictions.maximumHeight()) + footing)
        _follow(self.view, targets.view)

    def _resize(self, change: int) -> None:
        label, edit = tr("Change the columns"), self.view.cells.edit
        if change > 0:
            edit(label, lambda table: table.extended(COLUMNS, 0))
        elif last := self._predictions.model.scene.predictions.shape[1] - 1:
            edit(label, lambda table: table.without(COLUMNS, [last]))


def _follow(leader: TableView, follower: TableView) -> None:
    if leader.current[0] < follower.cells.format.shape[0]:
        follower.go_to((leader.current[0], follower.current[1]))
