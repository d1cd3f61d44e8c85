"""The scene's tables and the gradient, as Qt models."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt

from lossviz.analysis.evaluation.validation import cell_fault
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.entry import name_class, type_cells
from lossviz.text.errors import InputError
from lossviz.text.labels import AXIS_MARKS, Cell
from lossviz.text.message import tr
from lossviz.text.numbers import exact, fixed, with_signs
from lossviz.ui.state.document import Document
from lossviz.ui.style.palette import Palette
from lossviz.ui.widgets.controls import tip_text
from lossviz.ui.widgets.grid import NO_PARENT, CellLook, Index, Role

GRADIENT = "gradient"


class TableModel(QAbstractTableModel):
    """Views paint from `looks`; `data` serves editors, tooltips and screen readers."""

    marks_axes = True

    def __init__(self, document: Document, key: str) -> None:
        super().__init__()
        self.document = document
        self.key = key
        self.shape = (0, 0)
        self._headers: object = None

    def current_shape(self) -> tuple[int, int]:
        raise NotImplementedError

    def looks(self, rows: range, columns: range, palette: Palette) -> list[list[CellLook]]:
        raise NotImplementedError

    def content(self, cell: Cell) -> float | str:
        raise NotImplementedError

    def texts(self, rows: range, columns: range) -> list[list[str]]:
        """What to edit or copy, at full precision."""
        raise NotImplementedError

    def tip(self, cell: Cell) -> str:
        return self.texts(range(cell[0], cell[0] + 1), range(cell[1], cell[1] + 1))[0][0]

    @property
    def has_columns(self) -> bool:
        return self.document.scene.has_columns(self.key)

    @property
    def has_names(self) -> bool:
        """Whether its columns are the classes. In a list of classes they are only places."""
        scene = self.document.scene
        is_list = self.key in scene.roles and scene.kind(self.key).holds_classes
        return self.has_columns and not is_list

    def sync(self) -> None:
        if (shape := self.current_shape()) != self.shape:
            self.beginResetModel()
            self.shape = shape
            self.endResetModel()
        if (headers := self.document.scene.labels) != self._headers and shape[1]:
            self._headers = headers
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, shape[1] - 1)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.shape[0]

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.shape[1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = row, column = index.row(), index.column()
        if not index.isValid() or self.shape != self.current_shape():
            return None
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            content = self.content(cell)
            return content if isinstance(content, str) else fixed(content)
        if role == Role.EditRole:
            return self.texts(range(row, row + 1), range(column, column + 1))[0][0]
        return tip_text(self.tip(cell)) if role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Role.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            name = self.document.scene.labels.indexed(section)
            return tip_text(tr("{name}. Double-click to rename it.", name=name))
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        labels = self.document.scene.labels
        return (
            labels.column(section) if self.has_names and (self.shape[1] > 1 or labels.names) else ""
        )

    def setHeaderData(
        self, section: int, orientation: Qt.Orientation, value: Any, role: int = Role.EditRole
    ) -> bool:
        if orientation == Qt.Orientation.Horizontal:
            self.document.edit(tr("Rename"), lambda scene: name_class(scene, section, str(value)))
        return orientation == Qt.Orientation.Horizontal


class SceneModel(TableModel):
    """One of the scene's own tables. It takes any text, and marks what cannot be used."""

    def current_shape(self) -> tuple[int, int]:
        scene = self.document.scene
        return scene.full_shape(self.key) if self.key in scene.roles else (0, 0)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or not index.isValid():
            return False
        self.type_in(tr("Edit a cell"), {(index.row(), index.column()): str(value)})
        self.dataChanged.emit(index, index)
        return True

    def type_in(self, label: str, texts: dict[Cell, str]) -> None:
        if self.key in self.document.scene.roles:  # an editor can outlive its table
            self.document.edit(label, lambda scene: type_cells(scene, self.key, texts))

    def content(self, cell: Cell) -> float | str:
        scene = self.document.scene
        table = scene.tables[self.key]
        value = table.value(cell)
        if math.isnan(value):
            return table.text(cell)
        kind = scene.kind(self.key)
        if not kind.holds_classes:
            return value
        exists = value.is_integer() and 0 <= value < scene.predictions.shape[1]
        return scene.labels.indexed(int(value)) if exists else with_signs(exact(value))

    def texts(self, rows: range, columns: range) -> list[list[str]]:
        table = self.document.scene.tables[self.key]
        return [[table.text((row, column)) for column in columns] for row in rows]

    def tip(self, cell: Cell) -> str:
        return str(self._fault(cell) or "") or tr(
            "{value}. Type to change it, or select it and drag sideways.", value=super().tip(cell)
        )

    def looks(self, rows: range, columns: range, palette: Palette) -> list[list[CellLook]]:
        axes = self.document.axes if self.key == PREDICTIONS and self.marks_axes else ()
        marks = dict(zip(axes, AXIS_MARKS, strict=False))
        return [
            [
                CellLook(self.content(cell), None, marks.get(cell, ""), bool(self._fault(cell)))
                for cell in ((row, column) for column in columns)
            ]
            for row in rows
        ]

    def _fault(self, cell: Cell) -> InputError | None:
        if (error := self.document.error) is None:
            return None
        if (error.table, error.cell) == (self.key, cell):
            return error
        return cell_fault(self.document.scene, self.key, cell)


class GradientModel(TableModel):
    def __init__(self, document: Document) -> None:
        super().__init__(document, GRADIENT)

    def current_shape(self) -> tuple[int, int]:
        return self.document.scene.predictions.shape

    def _block(self, rows: range, columns: range) -> np.ndarray:
        evaluation = self.document.evaluation
        if evaluation is None:
            return np.full((len(rows), len(columns)), np.nan)
        return evaluation.gradient(np.s_[rows.start : rows.stop])[:, columns.start : columns.stop]

    def content(self, cell: Cell) -> float | str:
        row, column = cell
        return _or_dash(self._block(range(row, row + 1), range(column, column + 1)).item())

    def texts(self, rows: range, columns: range) -> list[list[str]]:
        return [[exact(value) for value in row] for row in self._block(rows, columns)]

    def looks(self, rows: range, columns: range, palette: Palette) -> list[list[CellLook]]:
        block = self._block(rows, columns)
        # Slopes that are all tiny stay pale, so that a stall does not look like a steep slope.
        evaluation = self.document.evaluation
        usual = 0.5 / max(evaluation.divisor.value, 1) if evaluation else 1
        largest = np.abs(block[np.isfinite(block)]).max(initial=usual)
        shares = np.nan_to_num(block / largest).clip(-1, 1)
        return [
            [
                CellLook(_or_dash(value), palette.signed_fill(share))
                for value, share in zip(*row, strict=True)
            ]
            for row in zip(block.tolist(), shares.tolist(), strict=True)
        ]


def _or_dash(value: float) -> float | str:
    return "—" if math.isnan(value) else value


class PlainModel(SceneModel):
    """A table that no landscape is drawn over."""

    marks_axes = False
