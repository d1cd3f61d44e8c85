"""A frozen table of numbers that also keeps whatever text could not be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from lossviz.losses.numerics import Array, row_blocks
from lossviz.scene.large_array import LargeArray, as_large
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.text.numbers import exact

MAX_CELLS = 60_000_000
# For the clipboard, where each cell takes a Python string.
MOST_CELLS_AS_TEXT = 2_000_000
# A smaller table is simply copied by an edit, and so is one with more edited rows than this.
_LARGE_CELLS, _MOST_EDITED_ROWS = 500_000, 500


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(Message("A table holds at most {limit:,} cells.", limit=MAX_CELLS))


@dataclass(frozen=True, eq=False)
class Table:
    """`values` has two axes. An empty or unreadable cell is NaN, the latter with its `texts`.

    It may be given in any float type, and reads as float64. A large one may be a `LargeArray`,
    so code that runs on every edit takes only the rows that it needs.
    """

    values: Array
    texts: Mapping[Cell, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        values = self.values
        if isinstance(values, np.ndarray) and values.dtype != np.float64:
            is_large = values.size > _LARGE_CELLS
            wide = LargeArray(values) if is_large else values.astype(np.float64)
            object.__setattr__(self, "values", wide)
        if isinstance(self.values, np.ndarray):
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
        own, others, found = as_large(self.values), as_large(other.values), [np.arange(0)]
        if own.base is others.base:
            rows = own.edited.keys() | others.edited.keys()
            blocks = [
                slice(row, row + 1)
                for row in sorted(rows)
                if own.edited.get(row) is not others.edited.get(row)
            ]
        else:
            blocks = row_blocks(self.shape)
        for block in blocks:
            a, b = self.values[block], other.values[block]
            unequal = np.flatnonzero(a != b)
            is_empty = np.isnan(a.flat[unequal]) & np.isnan(b.flat[unequal])
            found.append(unequal[~is_empty] + block.start * self.shape[1])
        return np.concatenate(found)

    def with_cells(self, entries: Mapping[Cell, float | str]) -> "Table":
        """Set cells to numbers or unreadable text, growing the table to reach them."""
        rows, columns = np.array(list(entries)).T
        texts = {cell: text for cell, text in self.texts.items() if cell not in entries}
        texts |= {cell: text for cell, text in entries.items() if isinstance(text, str)}
        numbers = [np.nan if isinstance(each, str) else each for each in entries.values()]
        grown = self.grown(int(rows.max()) + 1, int(columns.max()) + 1)
        return Table(with_numbers(grown.values, rows, columns, np.array(numbers)), texts)

    def with_row(self, row: int, numbers: Array) -> "Table":
        columns = np.arange(self.shape[1])
        values = with_numbers(self.values, np.full_like(columns, row), columns, numbers)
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


def with_numbers(values: Array, rows: np.ndarray, columns: np.ndarray, numbers: Array) -> Array:
    """A table's values with these cells set. A large one shares its other rows."""
    if values.size > _LARGE_CELLS:
        large, (touched, places) = as_large(values), np.unique(rows, return_inverse=True)
        if len(touched) + len(large.edited) <= _MOST_EDITED_ROWS:
            block = large[touched]
            block[places, columns] = numbers
            edited = {int(row): each.copy() for row, each in zip(touched, block, strict=True)}
            return cast(Array, large.with_rows(edited))
    values = np.array(values)
    values[rows, columns] = numbers
    return values


def cell_after_removal(cell: Cell, axis: int, gone: set[int]) -> Cell | None:
    if cell[axis] in gone:
        return None
    index = cell[axis] - sum(each < cell[axis] for each in gone)
    return (index, cell[1]) if axis == 0 else (cell[0], index)
