"""Tables as Qt models. They know no scene: their owner says what to show."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from lossviz.analysis.evaluation.column_order import ColumnOrder
from lossviz.analysis.evaluation.validation import cell_fault
from lossviz.losses.kinds import CLASS, REAL, Kind
from lossviz.scene.entry import with_typed
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import tr
from lossviz.text.numbers import brief, exact, plain_punctuation, with_signs
from lossviz.ui.style.palette import Palette
from lossviz.ui.widgets.controls import tip_text
from lossviz.ui.widgets.grid import NO_PARENT, CellLook, Index, Role

TableEdit = Callable[[Table], Table]
# Applies a change, under a label for Undo.
TableEditor = Callable[[str, TableEdit], object]


class TableFormat(NamedTuple):
    # With the cells that the table lacks, so that they can be marked and filled.
    shape: tuple[int, int]
    labels: Labels
    kind: Kind = REAL
    # Whether it has the columns that the labels name, and not one number a row.
    has_columns: bool = True
    spare_class: int | None = None
    marks: Mapping[Cell, str] = {}
    # Whether its cells are known to be sound, and else a fault that only its scene shows.
    is_valid: bool = False
    error: InputError | None = None
    order: ColumnOrder = ColumnOrder()

    @classmethod
    def in_scene(cls, scene: Scene, key: str, error: InputError | None) -> "TableFormat":
        return cls(
            scene.full_shape(key),
            scene.labels,
            scene.kind(key),
            scene.has_columns(key),
            scene.loss_or_default.spare_class(),
            is_valid=error is None,
            error=error if error and error.table == key else None,
        )

    @property
    def has_names(self) -> bool:
        """Whether its columns are the classes. In a list of classes they are only places."""
        return self.has_columns and not self.kind.holds_classes


class CellModel(QAbstractTableModel):
    """Views paint from `looks`; `data` serves editors, tooltips and screen readers."""

    renamed = Signal(int, str)
    row_renamed = Signal(int, str)

    def __init__(self) -> None:
        super().__init__()
        self.format = TableFormat((0, 0), Labels(0, False))
        self.is_renamable, self.has_renamable_rows = True, False
        # A number's text depends on its column as it is on screen, which only the view knows.
        self.shown_number: Callable[[Cell], str] = lambda cell: brief(float(self.content(cell)))

    def looks(self, rows: range, columns: Sequence[int], palette: Palette) -> list[list[CellLook]]:
        raise NotImplementedError

    def content(self, cell: Cell) -> float | str:
        raise NotImplementedError

    def columns_of(self, rows: range, columns: Sequence[int]) -> list[list[float | str]]:
        """The contents of a block, column by column."""
        return [[self.content((row, column)) for row in rows] for column in columns]

    def texts(self, rows: range, columns: Sequence[int]) -> list[list[str]]:
        """What to edit or copy, at full precision."""
        raise NotImplementedError

    def tip(self, cell: Cell) -> str:
        return self.texts(range(cell[0], cell[0] + 1), range(cell[1], cell[1] + 1))[0][0]

    def set_format(self, new: TableFormat) -> None:
        old = self.format
        if new.shape != old.shape:
            self.beginResetModel()
        self.format = new
        if new.shape != old.shape:
            self.endResetModel()
        elif new.labels != old.labels:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, new.shape[1] - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, new.shape[0] - 1)

    def can_rename(self, orientation: Qt.Orientation) -> bool:
        is_row = orientation == Qt.Orientation.Vertical
        return self.has_renamable_rows if is_row else self.is_renamable

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.format.shape[0]

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.format.shape[1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = row, column = index.row(), index.column()
        if not index.isValid():
            return None
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            content = self.content(cell)
            if isinstance(content, str):
                return content
            # A program that reads the table must be able to parse its numbers.
            text = self.shown_number(cell)
            return plain_punctuation(text) if role == Role.DisplayRole else text
        if role == Role.EditRole:
            return self.texts(range(row, row + 1), range(column, column + 1))[0][0]
        return tip_text(self.tip(cell)) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        shape, labels = self.format.shape, self.format.labels
        is_row = orientation == Qt.Orientation.Vertical
        if role == Role.ToolTipRole and self.can_rename(orientation):
            name = labels.row(section) if is_row else labels.indexed(section)
            return tip_text(tr("{name}. Double-click to rename it.", name=name))
        if role != Role.DisplayRole:
            return None
        if is_row:
            return labels.short_row(section)
        is_named = self.format.has_names and (shape[1] > 1 or labels.names)
        return labels.column(section) if is_named else ""

    def setHeaderData(
        self, section: int, orientation: Qt.Orientation, value: Any, role: int = Role.EditRole
    ) -> bool:
        renamed = self.row_renamed if orientation == Qt.Orientation.Vertical else self.renamed
        renamed.emit(section, str(value))
        return self.can_rename(orientation)


class TableModel(CellModel):
    """It takes any text, and marks what cannot be used."""

    def __init__(self, edit: TableEditor) -> None:
        super().__init__()
        self.edit, self.table = edit, Table(np.empty((0, 0)))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or not index.isValid():
            return False
        self.type_in(tr("Edit a cell"), {(index.row(), index.column()): str(value)})
        self.dataChanged.emit(index, index)
        return True

    def type_in(self, label: str, texts: dict[Cell, str]) -> None:
        kind, labels = self.format.kind, self.format.labels
        self.edit(label, lambda table: with_typed(table, texts, kind, labels))

    def content(self, cell: Cell) -> float | str:
        value, labels = self.table.value(cell), self.format.labels
        if math.isnan(value):
            return self.table.text(cell)
        if not self.format.kind.holds_classes:
            return value
        exists = value.is_integer() and 0 <= value < labels.columns
        return labels.indexed(int(value)) if exists else with_signs(exact(value))

    def texts(self, rows: range, columns: Sequence[int]) -> list[list[str]]:
        return [[self.table.text((row, column)) for column in columns] for row in rows]

    def tip(self, cell: Cell) -> str:
        return str(self._fault(cell) or "") or tr(
            "{value}. Type to change it, or select it and drag sideways.", value=super().tip(cell)
        )

    def looks(self, rows: range, columns: Sequence[int], palette: Palette) -> list[list[CellLook]]:
        marks, has_arrow = self.format.marks, self.format.kind is CLASS
        return [
            [
                CellLook(
                    self.content(cell),
                    None,
                    marks.get(cell, ""),
                    bool(self._fault(cell)),
                    has_arrow,
                )
                for cell in ((row, column) for column in columns)
            ]
            for row in rows
        ]

    def _fault(self, cell: Cell) -> object:
        if (own := self.format).is_valid:
            return None
        if own.error and own.error.cell == cell:
            return own.error
        return cell_fault(self.table, cell, own.kind, own.labels, own.spare_class)
