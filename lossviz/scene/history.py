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


class _Step(NamedTuple):
    label: str
    back: Patch
    forth: Patch


class History:
    """The steps that can be undone and redone."""

    def __init__(self) -> None:
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def next_labels(self) -> tuple[str, str]:
        """What Undo and Redo would act on."""
        return (
            self._done[-1].label if self._done else "",
            self._undone[-1].label if self._undone else "",
        )

    def count(self) -> int:
        return len(self._done) + len(self._undone)

    def record(self, label: str, before: Scene, after: Scene) -> None:
        self._done.append(_Step(label, Patch(after, before), Patch(before, after)))
        self._undone.clear()

    def undo(self, scene: Scene) -> Scene:
        self._undone.append(self._done.pop())
        return self._undone[-1].back.applied_to(scene)

    def redo(self, scene: Scene) -> Scene:
        self._done.append(self._undone.pop())
        return self._done[-1].forth.applied_to(scene)
