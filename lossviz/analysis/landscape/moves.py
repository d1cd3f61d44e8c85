"""What happens to a row when one or two of its cells are moved."""

from collections.abc import Sequence

import numpy as np

from lossviz.analysis.evaluation.row_notes import rounding
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, Kind
from lossviz.losses.numerics import Array
from lossviz.scene.corners import uncrossed
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.labels import Cell, Labels


class Move:
    """Sets `columns` of a row. With `keep_sum`, the other columns are rescaled to make room."""

    def __init__(self, row: Array, columns: Sequence[int], keep_sum: bool) -> None:
        self.row = row
        self.columns = list(columns)
        self.total = float(row.sum()) if keep_sum else 0.0
        self.rescales = len(self.columns) < len(row) and self.total > 0
        if self.rescales:
            others = row.copy()
            others[self.columns] = 0
            if not others.any():
                others[np.setdiff1d(np.arange(len(row)), self.columns)] = 1
            # The part of what is left over that each column takes.
            self._shares = others / others.sum()

    def rows(self, values: Sequence[Array]) -> Array:
        """The moved row for each of n positions, as (n, 1, columns)."""
        # Column-major, so that sums over a short row run along whole arrays.
        rows = np.empty((len(self.row), len(values[0])))
        if self.rescales:
            np.multiply.outer(self._shares, self.total - sum(values), out=rows)
        else:
            rows[:] = self.row[:, None]
        for column, value in zip(self.columns, values, strict=True):
            rows[column] = value
        return rows.T[:, None, :]

    def slopes(self, gradient: Array) -> list[Array]:
        """The slope along each moved column, from gradients shaped like `rows`."""
        gradient = gradient[:, 0, :]
        if not self.rescales:
            return [gradient[:, column] for column in self.columns]
        taking = self._shares > 0
        given_up = gradient[:, taking] @ self._shares[taking]
        return [gradient[:, column] - given_up for column in self.columns]

    def confined(self, values: Sequence[float], kind: Kind) -> Array:
        """The row with the nearest position that stays in the domain."""
        position = np.array([kind.confine(value) for value in values])
        if self.rescales:
            most = self.total - min(kind.limits[0], self.total / 2)
            least = self.total - kind.limits[1] / self._shares.max()
            position *= np.clip(position.sum(), least, most) / (position.sum() or 1)
        row = self.rows(list(position[:, None]))[0, 0]
        return np.clip(row, *kind.domain) if self.rescales else row


def keeps_sum(kind: Kind, row: Array) -> bool:
    """Whether the other cells make room for a dragged one. Targets do if they sum to 1 now."""
    is_whole = kind is kinds.DISTRIBUTION or abs(row.sum() - 1) <= rounding(len(row))
    return kind.sums_to_one and is_whole and bool(((row >= 0) & (row <= 1)).all())


def axes_by_row(cells: Sequence[Cell]) -> dict[int, list[int]]:
    """For each row, the positions in `cells` that lie in it."""
    rows: dict[int, list[int]] = {}
    for axis, (row, _) in enumerate(cells):
        rows.setdefault(row, []).append(axis)
    return rows


def drag(
    scene: Scene, cells: Sequence[Cell], values: Sequence[float], key: str = PREDICTIONS
) -> Scene:
    table = dragged(scene.tables[key], cells, values, scene.kind(key), scene.labels)
    return scene.with_tables({key: table})


def dragged(
    table: Table, cells: Sequence[Cell], values: Sequence[float], kind: Kind, labels: Labels
) -> Table:
    """Move cells as the mouse does: never out of the domain, and keeping a distribution's sum."""
    if kind.holds_classes:
        values = [min(value, labels.columns - 1) for value in values]
    for row, axes in axes_by_row(cells).items():
        numbers = table.values[row]
        move = Move(numbers, [cells[axis][1] for axis in axes], keeps_sum(kind, numbers))
        moved = uncrossed(numbers, move.confined([values[axis] for axis in axes], kind), labels)
        if move.rescales:
            table = table.with_row(row, moved)
        else:
            table = table.with_cells({cells[axis]: moved[cells[axis][1]] for axis in axes})
    return table
