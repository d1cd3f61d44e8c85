"""The one way that rows, classes and cells are named: rows from 1, classes from 0."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from lossviz.text.message import Message, tr

Cell = tuple[int, int]
# The landscape's horizontal and vertical axes.
AXIS_MARKS = "↔↕"
_MOST_LETTERS = 40


class Indexing(Protocol):
    """Where each row was in the caller's tensor."""

    def index(self, row: int) -> tuple[int, ...]: ...

    def item_name(self, row: int) -> str: ...


@dataclass(frozen=True)
class Labels:
    columns: int
    are_classes: bool
    names: tuple[str, ...] = ()
    row_names: tuple[str, ...] = ()
    indexing: Indexing | None = None

    def given_row_name(self, row: int) -> str:
        return self.row_names[row] if row < len(self.row_names) else ""

    def row(self, row: int) -> str:
        """`Monday`, or `row 1 [0]` without a name. With many axes: `Paris [2, 17]`."""
        return str(self.row_message(row))

    def row_message(self, row: int) -> Message | str:
        short = self.short_row(row)
        is_named = self.given_row_name(row) or (self.indexing and self.indexing.item_name(row))
        return short if is_named else Message("row {row}", row=short)

    def short_row(self, row: int) -> str:
        """For headers, where the word “row” goes without saying."""
        return " ".join(filter(None, self.row_parts(row)))

    def row_parts(self, row: int) -> tuple[str, str]:
        """The name or number, and the index. Either may be empty."""
        name, indexing = legible(self.given_row_name(row)), self.indexing
        index = list(indexing.index(row)) if indexing else []
        if indexing and len(index) > 1:
            return name or legible(indexing.item_name(row)), str(index)
        return (name, "") if name else (str(row + 1), str(index) if index else "")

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
            return legible(name)
        if self.are_classes:
            return tr("class {index}", index=column)
        return tr("column {index}", index=column)

    def bare(self, column: int) -> str:
        """Where “class” goes without saying: `cat`, or `0` without a name."""
        return legible(self.given_name(column)) or str(column)

    def indexed(self, column: int) -> str:
        """The form that always shows PyTorch's index: `cat (0)`."""
        if (name := self.given_name(column)) == str(column):
            return replace(self, names=()).column(column)
        return f"{legible(name)} ({column})" if name else self.column(column)

    def cell(self, cell: Cell) -> Message | str:
        row = self.row_message(cell[0])
        if self.columns == 1:
            return row
        return Message("{column}, {row}", column=self.column(cell[1]), row=row)

    def place(self, table: Message, cell: Cell, columns: int) -> Message:
        """Where a message points, in a table that has `columns` columns."""
        row = self.row_message(cell[0])
        if columns == 1:
            return Message("{table}, {row}", table=table, row=row)
        column = self.indexed(cell[1])
        return Message("{table}, {row}, {column}", table=table, row=row, column=column)


def legible(name: str) -> str:
    """Short and on one line. A token may be a line break, a text a whole page, and a path long."""
    if len(name) > _MOST_LETTERS / 2 and (path := re.fullmatch(r".*[/\\]([^/\\]+\.\w{1,5})", name)):
        name = path[1]
    name = name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"
    if name.isspace() or not name.isprintable():
        name = "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)
    return "␣" * len(name) if name.isspace() else name.strip()


def trimmed(names: Sequence[str]) -> tuple[str, ...]:
    """Without the empty names at the end, so that equal names make equal scenes."""
    count = next((place for place in range(len(names), 0, -1) if names[place - 1]), 0)
    return tuple(names[:count])


def derivative(of: str, by: str) -> str:
    """∂L/∂z, with brackets round a symbol such as ln p."""
    return "/".join(f"∂({symbol})" if " " in symbol else f"∂{symbol}" for symbol in (of, by))
