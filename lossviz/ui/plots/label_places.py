"""Finds room for labels on a plot, off its curves and off each other."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from lossviz.losses.numerics import Array

# Covering one cell of a curve is worse than any detour, and covering a label is worse still.
_ON_A_CURVE, _ON_A_LABEL = 1e4, 1e9


class CurveCells:
    """The square cells of a frame that curves pass through. Each curve runs from left to right."""

    def __init__(self, curves: Sequence[Array], frame: QSizeF, cell: float) -> None:
        self.cell = cell
        rows, columns = (max(int(each / cell), 1) for each in (frame.height(), frame.width()))
        is_crossed, tops = np.zeros((rows, columns), bool), np.arange(rows)[:, None]
        for points in curves:
            low, high = _extents(points / cell, columns)
            # With a little air, for the thickness of the line.
            is_crossed |= (tops + 1.4 > low) & (tops - 0.4 < high)
        self._sums = np.pad(is_crossed.cumsum(0).cumsum(1), ((1, 0), (1, 0))).astype(float)

    def crossed(self, size: QSizeF) -> Array:
        """For a box at each cell where it fits, how many of the curves' cells it covers."""
        sums = self._sums
        down = min(math.ceil(size.height() / self.cell), sums.shape[0] - 1)
        across = min(math.ceil(size.width() / self.cell), sums.shape[1] - 1)
        bands = sums[down:] - sums[:-down]
        return bands[:, across:] - bands[:, :-across]


def _extents(points: Array, columns: int) -> tuple[Array, Array]:
    """The least and the greatest y of a curve in each column; NaN where it has none."""
    xs, ys = points[~np.isnan(points[:, 0])].T
    if not len(xs):
        return np.full(columns, np.nan), np.full(columns, np.nan)
    borders = np.interp(np.arange(columns + 1), xs, ys, left=np.nan, right=np.nan)
    low, high = np.fmin(borders[:-1], borders[1:]), np.fmax(borders[:-1], borders[1:])
    is_inside = (xs >= 0) & (xs < columns)
    places, ys = xs[is_inside].astype(np.intp), ys[is_inside]
    np.fmin.at(low, places, ys)
    np.fmax.at(high, places, ys)
    return low, high


def nearest_place(
    curves: CurveCells, size: QSizeF, x: float, y: float, taken: Sequence[QRectF]
) -> QRectF:
    """The free box nearest to a point, or else the one that covers the least."""
    costs = curves.crossed(size) * _ON_A_CURVE
    width, height = size.width(), size.height()
    tops, lefts = (np.arange(count) * curves.cell for count in costs.shape)
    across = np.maximum(np.abs(lefts + width / 2 - x) - width / 2, 0)
    costs += across + np.abs(tops + height / 2 - y)[:, None]
    for box in taken:
        top, bottom = tops.searchsorted((box.top() - height, box.bottom()))
        left, right = lefts.searchsorted((box.left() - width, box.right()))
        costs[top:bottom, left:right] += _ON_A_LABEL
    row, column = divmod(int(costs.argmin()), costs.shape[1])
    return QRectF(lefts[column], tops[row], width, height)
