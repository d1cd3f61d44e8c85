"""A table as it was read, before anyone has said which columns are what."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.losses.precision import FLOAT64
from lossviz.scene.layout import Layout, Shape
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.text.numbers import exact, read_number

# Told the share that is done; it may raise to cancel.
Progress = Callable[[float], None]
_NO_TEXT = np.array("", dtype=object)
_MISSING = {"na", "n/a", "#n/a", "<na>", "null", "none", "nat", "--", "missing"}
# A season or a month is no fraction.
_DATE = re.compile(r"\b(19|20)\d\d/\d\d|\b0\d/|/0\d|/(19|20)(?!00)\d\d\b")


class Comma(Enum):
    SEPARATES = auto()
    DECIMAL = auto()
    THOUSANDS = auto()


class Reading(NamedTuple):
    """Answers to what a text leaves open."""

    comma: Comma | None = None
    has_header: bool | None = None
    # A lone 0 above a column of decimals is pandas' header in a file, and a number in a paste.
    is_file: bool = False
    # Whether the point in 1.250 separates thousands.
    point_groups: bool | None = None
    has_totals: bool | None = None
    encoding: str | None = None
    # The one sheet or array that is wanted, of a file that has several.
    sheet: str | None = None


class AmbiguousError(InputError):
    def __init__(self, message: Message, readings: Mapping[Message, Reading]) -> None:
        super().__init__(message)
        self.question = message
        self.readings = readings


@dataclass(frozen=True, eq=False)
class Sheet:
    # Two axes, and a stored array's own float type. NaN where a cell is empty or holds text.
    values: Array
    # Shaped like the values: the text of each cell that is no number, or else "".
    texts: np.ndarray | None = None
    columns: tuple[str, ...] = ()
    name: str = ""
    # For a printed or stored array, how many axes it had; None for a block of cells.
    axes: int | None = None
    # What was left out of the file or the text, to be shown with the table.
    remarks: tuple[Message, ...] = ()
    # Where its rows lie in a tensor of three or more axes.
    layout: Layout | None = None
    # A name for each row, as pandas' index is.
    index: Sequence[str] = ()
    # The float type that its numbers were stored or printed in.
    dtype: str = FLOAT64

    def as_array(self, shape: Shape, name: str) -> "Sheet":
        """These cells, in order, are an array of this shape."""
        last = shape[-1] if len(shape) > 1 else 1
        layout = Layout.of(shape, len(shape) - 1) if len(shape) > 2 else None
        table = self.rearranged(lambda cells: cells.reshape(-1, last))
        return replace(table, name=name, axes=len(shape), layout=layout)

    @property
    def shape(self) -> Shape:
        """Of the array that it was."""
        if self.layout:
            return self.layout.shape(self.values.shape)
        return self.values.shape[: 2 if self.axes is None else self.axes]

    def tensor(self, cells: np.ndarray) -> np.ndarray:
        """Its values or its texts, in its `shape`."""
        return self.layout.tensor(cells) if self.layout else cells.reshape(self.shape)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    @property
    def all_texts(self) -> np.ndarray:
        """`texts`, or empty ones that take no memory."""
        return np.broadcast_to(_NO_TEXT, self.values.shape) if self.texts is None else self.texts

    def title(self, column: int) -> str:
        return self.columns[column] if self.columns else tr("column {index}", index=column)

    def text(self, row: int, column: int) -> str:
        text = "" if self.texts is None else self.texts[row, column]
        return text or exact(self.values[row, column])

    def is_text(self, column: int) -> bool:
        """Whether a column holds words, and not numbers with a few faults."""
        return self.texts is not None and (self.texts[:1000, column] != "").mean() > 0.5

    def with_remarks(self, *remarks: Message) -> "Sheet":
        return replace(self, remarks=(*self.remarks, *remarks))

    def rearranged(self, move: Callable[[np.ndarray], np.ndarray]) -> "Sheet":
        """With the values and the texts moved alike."""
        texts = None if self.texts is None else move(self.texts)
        return replace(self, values=move(self.values), texts=texts)

    def with_only(self, columns: Sequence[int]) -> "Sheet":
        if len(columns) == self.width and list(columns) == list(range(self.width)):
            return self
        names = tuple(self.columns[c] for c in columns) if self.columns else ()
        return replace(self.rearranged(lambda cells: cells.take(columns, axis=1)), columns=names)

    def as_table(self) -> Table:
        if self.texts is None:
            return Table(self.values.copy())
        is_unread = self.texts != ""
        cells = zip(np.argwhere(is_unread).tolist(), self.texts[is_unread], strict=True)
        return Table(self.values.copy(), {(row, column): text for (row, column), text in cells})


def read_cell(text: str) -> float | None:
    if "/" in text and _DATE.search(text):
        return None
    return np.nan if text.strip().lower() in _MISSING else read_number(text)


def read_cells(cells: list[str], width: int, plain: list[str] | None = None) -> Sheet:
    """Rows of `width` cells. `plain` has them as Python writes numbers."""
    values, texts = np.empty(len(cells)), None
    # In parts, so that one column of words does not slow down all the numbers.
    parts = (
        [np.s_[column::width] for column in range(width)]
        if width <= 50
        else [np.s_[start : start + 500] for start in range(0, len(cells), 500)]
    )
    for part in parts:
        written = (plain or cells)[part]
        with suppress(ValueError):
            if "_" not in "".join(written):  # float() would read the name 2024_01 as a number
                values[part] = np.fromiter(map(float, written), np.float64, len(written))
                continue
        known = {cell: _read_any(cell) for cell in set(written)}
        numbers = list(map(known.get, written))
        values[part] = np.array(numbers, dtype=np.float64)
        if None in known.values():
            texts = np.full(len(cells), "", dtype=object) if texts is None else texts
            texts[part] = [
                c.strip() if n is None else "" for c, n in zip(cells[part], numbers, strict=True)
            ]
    return Sheet(values, texts).rearranged(lambda flat: flat.reshape(-1, width))


def _read_any(cell: str) -> float | None:
    try:
        return None if "_" in cell else float(cell)
    except ValueError:
        return read_cell(cell)


def joined(parts: list[Sheet], axis: int) -> Sheet:
    """The cells of the parts, one under another (axis 0) or side by side (axis 1)."""
    has_texts = any(part.texts is not None for part in parts)
    texts = np.concatenate([part.all_texts for part in parts], axis) if has_texts else None
    return Sheet(np.concatenate([part.values for part in parts], axis), texts)
