"""The difference between two scenes, small enough to keep thousands of for undo."""

import sys
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.scene.all_tables import Place, all_tables, map_tables
from lossviz.scene.large_array import as_large
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table, with_numbers

# Sizes in bytes by the `id` of their objects, so that what is shared counts once.
Memory = dict[int, int]

_PLACEHOLDER = Table(np.empty((0, 0)))
_PATCH_BYTES, _TEXT_BYTES = 1500, 200


class _Cells(NamedTuple):
    indices: np.ndarray
    values: Array

    def applied_to(self, source: Array) -> Array:
        return with_numbers(source, *np.divmod(self.indices, source.shape[1]), self.values)


class _Splice(NamedTuple):
    """`values` in place of the rows (axis 0) or columns (axis 1) from `start` to `stop`."""

    axis: int
    start: int
    stop: int
    values: Array

    def applied_to(self, source: Array) -> Array:
        head, _, tail = np.split(source, [self.start, self.stop], self.axis)
        return np.concatenate([head, self.values, tail], self.axis)


class Patch:
    """Turns `source` into `goal`. A table is held as its changed cells, rows or columns."""

    def __init__(self, source: Scene, goal: Scene) -> None:
        self._sparse: dict[Place, list[_Cells | _Splice]] = {}
        self._unchanged: set[Place] = set()
        sources = all_tables(source)

        def reduced(place: Place, table: Table) -> Table:
            if (old := sources.get(place)) is table:
                self._unchanged.add(place)
                return _PLACEHOLDER
            if old is None or (changes := _changes(old, table)) is None:
                return table
            self._sparse[place] = changes
            return Table(_PLACEHOLDER.values, table.texts)

        self._rest = map_tables(goal, reduced)

    def applied_to(self, source: Scene) -> Scene:
        sources = all_tables(source)

        def rebuilt(place: Place, table: Table) -> Table:
            if place in self._unchanged:
                return sources[place]
            if place not in self._sparse:
                return table
            values = sources[place].values
            for change in self._sparse[place]:
                values = change.applied_to(values)
            return Table(values, table.texts)

        return map_tables(self._rest, rebuilt)

    def memory(self) -> Memory:
        """All that this keeps alive."""
        parts = (part for changes in self._sparse.values() for change in changes for part in change)
        own = sum(part.nbytes for part in parts if isinstance(part, np.ndarray))
        return memory_of(self._rest) | {id(self): _PATCH_BYTES + own}


def memory_of(scene: Scene) -> Memory:
    memory = memory_of(scene.origin) if scene.origin else {}
    for names in (scene.class_names, scene.row_names):
        memory[id(names)] = sys.getsizeof(names)
    for table in all_tables(scene).values():
        large = as_large(table.values)
        for array in (large.base, *large.edited.values()):
            owner = array.base if isinstance(array.base, np.ndarray) else array
            memory[id(owner)] = owner.nbytes
        memory[id(table.texts)] = _TEXT_BYTES * len(table.texts)
    return memory


def _changes(source: Table, goal: Table) -> list[_Cells | _Splice] | None:
    """None where the whole table is about as small."""
    if source.shape == goal.shape:
        indices = goal.changed_cells(source)
        if 2 * len(indices) > goal.values.size:
            return None
        return [_Cells(indices, goal.values[np.divmod(indices, goal.shape[1])])]
    # First the goal's rows at the source's width, and then its columns.
    (rows, columns), (height, width) = goal.shape, source.shape
    takes_goal_rows = rows != height and columns >= width
    between = goal.values[:, :width] if takes_goal_rows else source.values[:rows]
    if len(between) != rows:
        return None
    stages = ((0, source.values, between), (1, between, goal.values))
    splices = [_splice(axis, old, new) for axis, old, new in stages if old.shape != new.shape]
    if 2 * sum(each.values.size for each in splices) > goal.values.size:
        return None
    return [each._replace(values=each.values.copy()) for each in splices]


def _splice(axis: int, source: Array, goal: Array) -> _Splice:
    old, new = source.swapaxes(0, axis), goal.swapaxes(0, axis)
    head = _equal_rows(old, new)
    tail = _equal_rows(old[head:][::-1], new[head:][::-1])
    return _Splice(axis, head, len(old) - tail, new[head : len(new) - tail].swapaxes(0, axis))


def _equal_rows(first: Array, second: Array) -> int:
    """How many rows the two start with alike. Compared as bits, empty cells are equal."""
    count = min(len(first), len(second))
    differs = first[:count].view(np.uint64) != second[:count].view(np.uint64)
    return int(differs.argmax()) // differs.shape[1] if differs.any() else count
