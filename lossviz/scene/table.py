"""A frozen table of numbers that also keeps whatever text could not be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.text.numbers import exact

MAX_CELLS = 10_000_000


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(Message("A table holds at most {limit:,} cells.", limit=MAX_CELLS))


@dataclass(frozen=True, eq=False)
class Table:
    """`values` has two axes. An empty or unreadable cell is NaN, the latter with its `texts`."""

    values: Array
    texts: Mapping[Cell, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Table)
            and self.texts == other.texts
            and self.shape == other.shape
            and not len(self.changed_cells(other))
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    def has(self, cell: Cell) -> bool:
        return cell[0] < self.shape[0] and cell[1] < self.shape[1]

    def value(self, cell: Cell) -> float:
        return float(self.values[cell]) if self.has(cell) else np.nan

    def text(self, cell: Cell) -> str:
        """What to edit or copy: the number at full precision, or the text as it was typed."""
        return self.texts.get(cell) or exact(self.value(cell))

    def changed_cells(self, other: "Table") -> np.ndarray:
        """Flat indices where a table of the same shape differs."""
        unequal = np.flatnonzero(self.values != other.values)
        return unequal[
            ~(np.isnan(self.values.flat[unequal]) & np.isnan(other.values.flat[unequal]))
        ]

    def with_cells(self, entries: Mapping[Cell, float | str]) -> "Table":
        """Set cells to numbers or unreadable text, growing the table to reach them."""
        rows, columns = (max(cell[axis] for cell in entries) + 1 for axis in (0, 1))
        values = self.grown(rows, columns).values.copy()
        texts = {cell: text for cell, text in self.texts.items() if cell not in entries}
        for cell, entry in entries.items():
            if isinstance(entry, str):
                values[cell], texts[cell] = np.nan, entry
            else:
                values[cell] = entry
        return Table(values, texts)

    def with_row(self, row: int, numbers: Array) -> "Table":
        values = self.values.copy()
        values[row] = numbers
        return Table(values, {cell: text for cell, text in self.texts.items() if cell[0] != row})

    def grown(self, rows: int, columns: int) -> "Table":
        """At least this large, with empty cells."""
        below, right = max(rows - self.shape[0], 0), max(columns - self.shape[1], 0)
        if not below and not right:
            return self
        check_size((self.shape[0] + below) * (self.shape[1] + right))
        padded = np.pad(self.values, ((0, below), (0, right)), constant_values=np.nan)
        return Table(padded, self.texts)

    def extended(self, axis: int, fill: float | Array) -> "Table":
        """With one more row (axis 0) or column (axis 1) at the end."""
        check_size(self.values.size + self.shape[1 - axis])
        return Table(np.insert(self.values, self.shape[axis], fill, axis=axis), self.texts)

    def without(self, axis: int, indices: Iterable[int]) -> "Table":
        gone = {index for index in indices if index < self.shape[axis]}
        texts = {
            moved: text
            for cell, text in self.texts.items()
            if (moved := cell_after_removal(cell, axis, gone))
        }
        return Table(np.delete(self.values, list(gone), axis=axis), texts)


def cell_after_removal(cell: Cell, axis: int, gone: set[int]) -> Cell | None:
    if cell[axis] in gone:
        return None
    index = cell[axis] - sum(each < cell[axis] for each in gone)
    return (index, cell[1]) if axis == 0 else (cell[0], index)
