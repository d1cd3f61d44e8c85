"""The training points as a table."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from lossviz.analysis.training.edits import with_point, without_points
from lossviz.analysis.training.points import TrainingSet, column_names
from lossviz.files.built_in.presets import training_presets
from lossviz.files.tables.sheet import Sheet
from lossviz.scene.pages import Training
from lossviz.scene.table import Table
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableEdit, TableFormat
from lossviz.ui.tables.notes import Note, RowNotes
from lossviz.ui.tables.view import TableView, row_removal_title
from lossviz.ui.train.importing import TrainingImporter
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, button, column, label, row


class PointsTable(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.3

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Data"))
        view = self._view = self.main_table = TableView("points", state, theme, self._edit)
        view.is_prominent = view.is_tight = True
        view.setAccessibleName(tr("Data"))
        view.menu_opening.connect(self._offer_removal)
        view.cells.renamed.connect(self._rename)
        view.moved.connect(self._moved)
        view.pasted.connect(self._paste)
        self._importer = TrainingImporter(view, state, theme)
        self._notes = RowNotes(view, theme, self._row_notes)
        self._notes.setToolTip(tr("Each point’s class. A ring marks a validation point."))
        add = button(tr("+ Row"), tr("Add a point."), self._add, "link", name="add_point")
        heading = row(label(tr("Points"), "title", "target"), STRETCH, add)
        self.setLayout(column(heading, row((view, 1), self._notes)))
        self._shown = LastSeen[tuple[Table, tuple[str, ...], TrainingSet | None]]()
        self._selected = LastSeen[int | None]()

    def restyle(self) -> None:
        self._shown.forget()

    def refresh(self) -> None:
        training, view, px = self.race.training, self._view, self.theme.px
        points, names = training.points, column_names(training)
        if self._shown.changes_to((points, names, self.race.data)):
            view.show_table(points, TableFormat(points.shape, Labels(len(names), False, names)))
            self._notes.update()
            if not self.document.gesture:
                view.fit_columns(self.state.fittings)
                notes = px(5 if training.class_names else 1.6)
                self._notes.setFixedWidth(notes)
                cells = view.content_size(1, len(names)).width() + px(0.7)
                self.setFixedWidth(min(max(cells + notes + px(1.5), px(12)), px(28)))
        row = self.race.selected_point
        if self._selected.changes_to(row) and row is not None:
            view.go_to((row, view.current[1]))

    def _row_notes(self, row: int) -> list[Note]:
        data, muted = self.race.data, self.theme.palette.muted
        if data is None or row >= len(data.targets):
            return []
        name = data.labels.given_name(int(data.targets[row])) if data.labels.names else ""
        return [(f"{'○' if data.is_held[row] else '●'} {name}", muted)]

    def _moved(self) -> None:
        if self._view.hasFocus():
            self.race.select_point(self._view.current[0])

    def _edit(self, label: str, change: TableEdit) -> None:
        self.document.adjust(label, training_edit(lambda t: replace(t, points=change(t.points))))

    def _rename(self, place: int, name: str) -> None:
        names = self._view.cells.format.labels.names_with(place, name)
        self.document.edit(tr("Rename"), training_edit(partial(replace, column_names=names)))

    def _paste(self, text: str, corner: Cell) -> None:
        """Cells go to the selection, but a whole block is not mixed into ready-made points."""

        def place(sheets: list[Sheet]) -> None:
            sheet, training = sheets[0], self.race.training
            is_block = min(sheet.values.shape) > 1 and _is_ready_made(training)
            is_too_wide = corner[1] + sheet.width > training.points.shape[1]
            if len(sheets) > 1 or sheet.axes or sheet.columns or is_block or is_too_wide:
                self._importer.take_whole(sheets)
            else:
                self._importer.paste_block(self._view, sheet, corner)

        self._importer.read_text(text, place)

    def _add(self) -> None:
        point = np.zeros(self.race.training.points.shape[1])
        self.document.edit(tr("Add a point"), training_edit(partial(with_point, point=point)))
        self.race.select_point(self.race.training.points.shape[0] - 1)

    def _offer_removal(self, menu: QMenu) -> None:
        rows = self._view.block()[0]
        title, edit = (
            row_removal_title(rows, self._view.cells.format.labels),
            training_edit(partial(without_points, rows=rows)),
        )
        menu.addAction(title, lambda: self.document.edit(title, edit))


def _is_ready_made(training: Training) -> bool:
    presets = training_presets().values()
    return bool(training.recipe) or any(p.training.points == training.points for p in presets)
