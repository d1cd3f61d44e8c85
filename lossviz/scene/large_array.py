"""The numbers of a large table, kept so that an edit costs a row and not a copy of them all."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from lossviz.losses.numerics import Array


class LargeArray(NDArrayOperatorsMixin):
    """A shared `base`, in the float type that it came in, and the rows that were `edited`.

    It stands in for a float64 array of two axes. Its shape and some of its rows come cheaply;
    any other use makes the whole array first, which is right but slow.
    """

    ndim = 2

    def __init__(self, base: np.ndarray, edited: Mapping[int, Array] = {}) -> None:
        self.base, self.edited = base, edited
        self.shape, self.size = base.shape, base.size
        for each in (base, *edited.values()):
            each.flags.writeable = False

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, index: Any) -> Any:
        rows, *columns = index if isinstance(index, tuple) else (index,)
        if isinstance(rows, slice):
            span = range(len(self))[rows]
            places = {span.index(row): row for row in self.edited if row in span}
            if columns and isinstance(columns[0], slice):  # without widening the other columns
                return self._block(self.base[rows, columns[0]], places, columns[0])[
                    :, :, *columns[1:]
                ]
            return self._block(self.base[rows], places)[:, *columns]
        if isinstance(rows, int | np.integer):
            row = range(len(self))[rows]
            return self.edited.get(row, self.base[row])[*columns, ...].astype(np.float64)[()]
        if np.asarray(rows).dtype.kind != "i":
            return self[:][index]
        wanted, inverse = np.unique(np.mod(rows, len(self)), return_inverse=True)
        hits = np.flatnonzero(np.isin(wanted, list(self.edited))).tolist()
        block = self._block(self.base[wanted], {place: int(wanted[place]) for place in hits})
        return block[inverse.reshape(np.shape(rows)), *columns]

    def _block(
        self, unedited: np.ndarray, places: Mapping[int, int], columns: slice = slice(None)
    ) -> Array:
        block = unedited.astype(np.float64, copy=bool(places))
        for place, row in places.items():
            block[place] = self.edited[row][columns]
        return block

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        whole = self[:]
        return np.array(whole, dtype, copy=(copy and not whole.flags.writeable) or None)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        whole = (each[:] if isinstance(each, LargeArray) else each for each in inputs)
        return getattr(ufunc, method)(*whole, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self[:], name)

    def with_rows(self, rows: Mapping[int, Array]) -> "LargeArray":
        """A row that is as it was at first takes no room."""
        edited = {**self.edited, **rows}
        for row, numbers in rows.items():
            if numbers.tobytes() == self.base[row].astype(np.float64).tobytes():
                del edited[row]
        return LargeArray(self.base, edited)


def as_large(values: Array | LargeArray) -> LargeArray:
    return values if isinstance(values, LargeArray) else LargeArray(values)
