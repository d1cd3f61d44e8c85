"""The first rows of a sheet as it was read, with the use of each column."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from lossviz.files.tables.sheet import Sheet
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import NO_PARENT, Index, Role

USES = {PREDICTIONS: Message("Predictions"), TARGETS: Message("Targets"), "": Message("Not used")}
_MOST_ROWS = 200


class SheetModel(QAbstractTableModel):
    def __init__(
        self, sheet: Sheet, uses: Mapping[int, str] | None, theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._sheet = sheet
        self.uses = uses
        self._palette = theme.palette

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else min(len(self._sheet.values), _MOST_ROWS)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._sheet.width

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell, palette = (index.row(), index.column()), self._palette
        value, text = self._sheet.values[cell], self._sheet.text(*cell)
        use = None if self.uses is None else self.uses.get(cell[1], "")
        if role == Role.DisplayRole:
            return brief(value) if value == value else text or tr("(empty)")
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole:
            return palette.muted if use == "" else palette.text
        if role != Role.BackgroundRole or not use:
            return None
        if value != value and not (text and use == TARGETS):
            return palette.error_fill
        return palette.selection if use == PREDICTIONS else palette.picked

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        name = self._sheet.title(section)
        return name if self.uses is None else f"{USES[self.uses.get(section, '')]}\n{name}"


def sheet_view(theme: Theme) -> QTableView:
    view = QTableView()
    view.setProperty("look", "preview")
    view.setAccessibleName(tr("Preview"))
    view.setTabKeyNavigation(False)
    view.horizontalHeader().setDefaultSectionSize(theme.px(8))
    view.horizontalHeader().setHighlightSections(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(theme.px(1.6))
    return view
