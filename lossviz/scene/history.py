"""The difference between two scenes, small enough to keep thousands of for undo."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.labels import Cell


class _Cells(NamedTuple):
    indices: np.ndarray
    values: Array
    texts: Mapping[Cell, str]

    def applied_to(self, table: Table) -> Table:
        values = table.values.copy()
        values.flat[self.indices] = self.values
        return Table(values, self.texts)


class Patch:
    """Turns `source` into `goal`. A table that keeps its shape is held as its changed cells."""

    def __init__(self, source: Scene, goal: Scene) -> None:
        self._rest = replace(goal, tables={})
        self._tables = {key: _change(source.tables.get(key), t) for key, t in goal.tables.items()}

    def applied_to(self, source: Scene) -> Scene:
        tables = {}
        for key, change in self._tables.items():
            if isinstance(change, _Cells):
                tables[key] = change.applied_to(source.tables[key])
            else:
                tables[key] = change or source.tables[key]
        return replace(self._rest, tables=tables)


def _change(source: Table | None, goal: Table) -> Table | _Cells | None:
    if source is goal:
        return None
    if source is None or source.shape != goal.shape:
        return goal
    indices = goal.changed_cells(source)
    if 2 * len(indices) > goal.values.size:
        return goal
    return _Cells(indices, goal.values.flat[indices], goal.texts)
