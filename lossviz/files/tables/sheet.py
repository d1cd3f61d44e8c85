"""A table as it was read, before anyone has said which columns are what."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array, first_cell
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.text.numbers import exact, read_number

# Told the share that is done; it may raise to cancel.
Progress = Callable[[float], None]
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
    # Two axes. NaN where a cell is empty or holds text.
    values: Array
    # Shaped like the values: the text of each cell that is no number, or else "".
    texts: np.ndarray | None = None
    columns: tuple[str, ...] = ()
    name: str = ""
    # For a printed or stored array, how many axes it had; None for a block of cells.
    axes: int | None = None
    # What was left out of the file or the text, to be shown with the table.
    remarks: tuple[Message, ...] = ()

    def text(self, row: int, column: int) -> str:
        text = "" if self.texts is None else self.texts[row, column]
        return text or exact(self.values[row, column])

    def is_text(self, column: int) -> bool:
        """Whether a column holds words, and not numbers with a few faults."""
        return self.texts is not None and (self.texts[:1000, column] != "").mean() > 0.5

    def refuse_text(self) -> None:
        if self.texts is not None and (unread := self.texts != "").any():
            row, column = first_cell(unread)
            raise InputError(
                Message(
                    "Row {row}, column {column}: “{text}” is not a number.",
                    row=row + 1,
                    column=f"“{self.columns[column]}”" if self.columns else column,
                    text=self.texts[row, column][:40],
                )
            )


def no_numbers() -> InputError:
    return InputError(Message("There are no numbers in this."), code="no_numbers")


def shortened() -> InputError:
    return InputError(
        Message(
            "This was shortened with “...”, so numbers are missing. Print it whole with "
            "print(x.tolist()), or df.to_csv() for pandas."
        )
    )


def too_deep() -> InputError:
    return InputError(Message("The brackets are nested too deeply."))


def array_left_out(name: str, shape: tuple[int, ...]) -> Message:
    return Message(
        "The array “{name}” has the shape {shape}, so it is left out.", name=name, shape=shape
    )


def ragged(row: int, count: int, usual: int) -> InputError:
    message = Message(
        "Row {row} has a different length: {count}, where the others have {usual}.",
        row=row,
        count=count,
        usual=usual,
    )
    return InputError(message)


def read_cell(text: str) -> float | None:
    if "/" in text and _DATE.search(text):
        return None
    return np.nan if text.strip().lower() in _MISSING else read_number(text)


def read_cells(
    cells: list[str], width: int, plain: list[str] | None = None
) -> tuple[Array, np.ndarray | None]:
    """Rows of `width` cells as values and texts. `plain` has them as Python writes numbers."""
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
    return values.reshape(-1, width), None if texts is None else texts.reshape(-1, width)


def _read_any(cell: str) -> float | None:
    try:
        return None if "_" in cell else float(cell)
    except ValueError:
        return read_cell(cell)


def joined(chunks: list[tuple[Array, np.ndarray | None]]) -> tuple[Array, np.ndarray | None]:
    values = np.concatenate([values for values, _ in chunks])
    if all(texts is None for _, texts in chunks):
        return values, None
    return values, np.concatenate(
        [np.full(v.shape, "", dtype=object) if t is None else t for v, t in chunks]
    )
