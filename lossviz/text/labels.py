"""The one way that rows, classes and cells are named: rows from 1, classes from 0."""

from collections.abc import Sequence
from dataclasses import dataclass

from lossviz.text.message import Message, tr

Cell = tuple[int, int]
# The landscape's horizontal and vertical axes.
AXIS_MARKS = "↔↕"


@dataclass(frozen=True)
class Labels:
    columns: int
    are_classes: bool
    names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()

    def given_row_name(self, row: int) -> str:
        return self.row_names[row] if row < len(self.row_names) else ""

    def row(self, row: int) -> str:
        """`Monday`, or `row 1` without a name."""
        return str(self._row(row))

    def row_names_with(self, row: int, name: str) -> tuple[str, ...]:
        """The rows' names once one is renamed."""
        before = self.row_names[:row] + ("",) * (row - len(self.row_names))
        return trimmed([*before, " ".join(name.split()), *self.row_names[row + 1 :]])

    def given_name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def names_with(self, column: int, name: str) -> tuple[str, ...]:
        """The names once one column is renamed."""
        name = " ".join(name.split())
        names = tuple(name if c == column else self.given_name(c) for c in range(self.columns))
        return names if any(names) else ()

    def column(self, column: int) -> str:
        """The short form, for headers and axes: `cat`, or `class 0` without a name."""
        if name := self.given_name(column):
            return name
        if self.are_classes:
            return tr("class {index}", index=column)
        return tr("column {index}", index=column)

    def indexed(self, column: int) -> str:
        """The form that always shows PyTorch's index: `cat (0)`."""
        name = self.given_name(column)
        return f"{name} ({column})" if name else self.column(column)

    def cell(self, cell: Cell) -> Message | str:
        row = self._row(cell[0])
        if self.columns == 1:
            return row
        return Message("{column}, {row}", column=self.column(cell[1]), row=row)

    def place(self, table: Message, cell: Cell, columns: int) -> Message:
        """Where a message points, in a table that has `columns` columns."""
        row = self._row(cell[0])
        if columns == 1:
            return Message("{table}, {row}", table=table, row=row)
        column = self.indexed(cell[1])
        return Message("{table}, {row}, {column}", table=table, row=row, column=column)

    def _row(self, row: int) -> Message | str:
        return self.given_row_name(row) or Message("row {row}", row=row + 1)


def trimmed(names: Sequence[str]) -> tuple[str, ...]:
    """Without the empty names at the end, so that equal names make equal scenes."""
    count = next((place for place in range(len(names), 0, -1) if names[place - 1]), 0)
    return tuple(names[:count])


def derivative(of: str, by: str) -> str:
    """∂L/∂z, with brackets round a symbol such as ln p."""
    return "/".join(f"∂({symbol})" if " " in symbol else f"∂{symbol}" for symbol in (of, by))
