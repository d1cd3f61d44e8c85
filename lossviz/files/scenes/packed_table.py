"""A table as raw floats, for where text would be too slow and too large."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.scene.large_array import LargeArray, as_large
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Texts = list[tuple[int, int, str]]


def packed(table: Table) -> tuple[np.ndarray, dict[int, Array], Texts]:
    """The numbers in their own float type, the rows that differ from them, and the texts."""
    large = as_large(table.values)
    texts = [(row, column, text) for (row, column), text in table.texts.items()]
    return large.base, dict(large.edited), texts


def unpacked(
    base: np.ndarray, edited: dict[int, Array], texts: Sequence[tuple[int, int, str]]
) -> Table:
    rows, columns = base.shape
    fit = (0 <= row < rows and each.shape == (columns,) for row, each in edited.items())
    if not all(fit) or not all(0 <= r < rows and 0 <= c < columns for r, c, _ in texts):
        raise InputError(Message("one of its tables has cells outside it."))
    values = cast(Array, LargeArray(base, edited)) if edited else base
    return Table(values, {(row, column): text for row, column, text in texts})
