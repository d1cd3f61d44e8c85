"""Where a table's rows were in the tensor that they came from."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

Shape = tuple[int, ...]


def without_axis(shape: Shape, axis: int) -> Shape:
    return shape[:axis] + shape[axis + 1 :]


def as_rows(tensor: np.ndarray, axis: int) -> np.ndarray:
    """A copy, with one row for each place along the other axes."""
    return np.array(np.moveaxis(tensor, axis, -1), order="C").reshape(-1, tensor.shape[axis])


@dataclass(frozen=True)
class Layout:
    """The columns are one axis of the tensor, and the rows run through the others in order.

    The first of those is the batch. It has no fixed length, so an added row starts a new item.
    """

    # The lengths of the rows' axes after the batch's.
    inner: Shape = ()
    axis: int = 1
    # The positions of rows that are gone, in order. So the others keep their indices.
    removed: tuple[int, ...] = ()
    # Names for the items of the batch, such as the files of its images.
    item_names: tuple[str, ...] = ()
    # Whether the last axis was taken only because PyTorch's did not fit.
    is_guessed: bool = False

    @classmethod
    def of(cls, shape: Shape, axis: int) -> "Layout":
        return cls(without_axis(shape, axis)[1:], axis)

    @property
    def is_plain(self) -> bool:
        """Whether the tensor is the table itself."""
        return not self.inner and self.axis == 1

    @property
    def item_size(self) -> int:
        return math.prod(self.inner)

    def position(self, row: int) -> int:
        """Among all the rows that there ever were."""
        gone = self.removed
        return row + bisect_right(range(len(gone)), row, key=lambda place: gone[place] - place)

    def rows_before(self, position: int) -> int:
        return position - bisect_left(self.removed, position)

    def positions(self, rows: range) -> np.ndarray:
        gone, wanted = np.array(self.removed, np.intp), np.arange(rows.start, rows.stop)
        return wanted + np.searchsorted(gone - np.arange(len(gone)), wanted, "right")

    def index(self, row: int) -> Shape:
        """As the tensor of labels is indexed: without the columns' axis."""
        position, places = self.position(row), []
        for length in reversed(self.inner):
            position, place = divmod(position, length)
            places.append(place)
        return position, *reversed(places)

    def item_name(self, row: int) -> str:
        item = self.position(row) // self.item_size
        return self.item_names[item] if item < len(self.item_names) else ""

    def without_rows(self, rows: Iterable[int], count: int) -> "Layout":
        """Of a table that has `count` rows."""
        gone = self.positions(range(count))[[row for row in rows if row < count]]
        return replace(self, removed=tuple(sorted([*self.removed, *gone.tolist()])))

    def is_whole(self, rows: int) -> bool:
        """Whether so many rows fill the tensor."""
        has_gaps = bool(self.removed) and self.removed[0] < self.position(rows - 1)
        return not has_gaps and rows % self.item_size == 0

    def row_shape(self, rows: int) -> Shape:
        return rows // self.item_size, *self.inner

    def shape(self, table: Shape) -> Shape:
        """Of the whole tensor that has a table of this shape."""
        rows = self.row_shape(table[0])
        return *rows[: self.axis], table[1], *rows[self.axis :]

    def shape_of_one_row(self, columns: int) -> Shape:
        """With every other axis at length 1."""
        return tuple(columns if axis == self.axis else 1 for axis in range(len(self.inner) + 2))

    def tensor(self, table: np.ndarray) -> np.ndarray:
        """The inverse of `as_rows`, for a table that `is_whole`."""
        return np.moveaxis(table.reshape(*self.row_shape(len(table)), -1), -1, self.axis)

    def batch_size(self, table: Shape) -> int:
        """The length of the tensor's first axis, not counting items that have no rows left."""
        if self.axis == 0:
            return table[1]
        size, last = self.item_size, self.position(table[0] - 1)
        gaps = Counter(position // size for position in self.removed if position < last)
        return last // size + 1 - [*gaps.values()].count(size)
