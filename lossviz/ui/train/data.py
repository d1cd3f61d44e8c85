"""The training points as a table."""

from dataclasses import replace

from PySide6.QtWidgets import QMenu

from lossviz.files.built_in.presets import training_presets
from lossviz.files.importing import whole_table
from lossviz.files.tables.sheet import Sheet
from lossviz.scene.structure import ROWS, shrunk
from lossviz.scene.table import Table
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.importer import Importer
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableEdit, TableFormat
from lossviz.ui.tables.view import TableView, row_removal_title
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Selector, button, column, label, row

_NAMES = "x", "y"


class DataCard(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.3

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Data"))
        tip = tr("Replace the data and the runs with a ready-made race.")
        self._presets = Selector("training_preset", tip, tr("Preset"))
        self._presets.setPlaceholderText(tr("Your own data"))
        self._presets.offer({name: title for name, (title, _) in training_presets().items()})
        self._presets.chosen.connect(self._load)
        view = self._view = self.main_table = TableView("points", state, theme, self._edit)
        view.is_prominent, view.cells.is_renamable = True, False
        view.setAccessibleName(tr("Data"))
        view.menu_opening.connect(self._offer_removal)
        Importer(view, state, theme).take_pastes(view, self._replace)
        add = button(tr("+ Row"), tr("Add a point."), self._add, "link", name="add_point")
        self.setLayout(
            column(row(label(tr("Data"), "title", "target"), None, add), self._presets, self._view)
        )
        self._points = LastSeen[Table]()

    def restyle(self) -> None:
        self.setFixedWidth(self.theme.px(15.8))
        self._points.forget()

    def refresh(self) -> None:
        if self._points.changes_to(points := self.race.training.points):
            self._view.show_table(
                points, TableFormat(points.shape, Labels(points.shape[1], False, _NAMES))
            )
            presets = training_presets().items()
            self._presets.show_choice(
                next((n for n, (_, each) in presets if each.points == points), None)
            )

    def _load(self, name: str) -> None:
        edit = training_edit(lambda _: training_presets()[name][1])
        self.document.edit(tr("Open an example"), edit, afresh=True)
        self.race.go_to(self.race.training.steps)

    def _edit(self, label: str, change: TableEdit) -> None:
        self.document.adjust(label, training_edit(lambda t: replace(t, points=change(t.points))))

    def _replace(self, sheet: Sheet) -> None:
        self._edit(tr("Paste"), lambda _: whole_table(sheet, _NAMES, vector_is_a_row=False))

    def _add(self) -> None:
        self._edit(tr("Add a point"), lambda points: points.extended(ROWS, 0))

    def _offer_removal(self, menu: QMenu) -> None:
        rows = self._view.block()[0]
        title = row_removal_title(rows)
        menu.addAction(title, lambda: self._edit(title, lambda points: shrunk(points, ROWS, rows)))
