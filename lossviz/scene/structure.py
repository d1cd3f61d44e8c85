"""Edits that change the shape of the tables. Weights, names, classes and axes move along."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.kinds import TARGETS, Kind
from lossviz.losses.likelihood import IGNORE_INDEX
from lossviz.losses.numerics import Array, one_hot
from lossviz.scene.codings import as_ones, from_ones
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table, cell_after_removal
from lossviz.text.errors import InputError
from lossviz.text.labels import trimmed
from lossviz.text.message import Message

ROWS, COLUMNS = 0, 1
_MOST_COPIED_CELLS = 5_000_000


def neutral_row(kind: Kind, columns: int) -> float | Array:
    """What a new row holds."""
    if kind is kinds.DISTRIBUTION:
        return 1 / columns
    if kind.sums_to_one:
        return one_hot(np.zeros(1), columns)
    if kind in (kinds.LOG_SHARE, kinds.LOG_PROBABILITY):
        return -math.log(columns)
    return kind.new_cell


def add_row(scene: Scene) -> Scene:
    def fill(key: str) -> float | Array:
        table = scene.tables[key]
        if key not in scene.roles or scene.loss_type.takes_boxes():
            return table.values[-1]
        return neutral_row(scene.kind(key), table.shape[1])

    return _extend(scene, ROWS, fill)


def add_column(scene: Scene) -> Scene:
    def fill(key: str) -> float | Array:
        return scene.kind(key).new_cell if key in scene.roles else scene.tables[key].values[:, -1]

    return _extend(scene, COLUMNS, fill)


def remove_rows(scene: Scene, rows: Iterable[int]) -> Scene:
    gone = set(rows)
    names = trimmed([name for row, name in enumerate(scene.row_names) if row not in gone])
    layout = scene.layout and scene.layout.without_rows(gone, scene.predictions.shape[0])
    return replace(_remove(scene, ROWS, gone), row_names=names, layout=layout)


def leave_out(scene: Scene, rows: Sequence[int]) -> Scene:
    """Where rows can be ignored, a tensor of many axes or a large table stays whole."""
    spare = scene.loss_or_default.spare_class()
    stays_whole = scene.tensor_shape or scene.predictions.values.size > _MOST_COPIED_CELLS
    if spare is None or scene.kind(scene.second_key) is not kinds.CLASS or not stays_whole:
        return remove_rows(scene, rows)
    targets = scene.tables[TARGETS].with_cells({(row, 0): spare for row in rows})
    return scene.with_tables({TARGETS: targets})


def remove_columns(scene: Scene, columns: Iterable[int]) -> Scene:
    gone = set(columns)
    renumbered = {
        key: _renumbered(scene, scene.tables[key], gone)
        for key in scene.roles
        if scene.kind(key) is kinds.CLASS
    }
    edited = _remove(scene.with_tables(renumbered), COLUMNS, gone)
    if TARGETS in scene.roles and scene.kind(TARGETS) is kinds.CLASS_LIST:
        kept = Table(as_ones(scene, kinds.CLASS_LIST)).without(COLUMNS, gone)
        edited = edited.with_tables({TARGETS: from_ones(kept.values, kinds.CLASS_LIST)})
    ignored = scene.options.get(IGNORE_INDEX.key)
    if isinstance(ignored, int | float) and ignored in gone:
        edited = edited.without_option(IGNORE_INDEX.key)
    elif isinstance(ignored, int | float) and 0 <= ignored < scene.predictions.shape[1]:
        edited = edited.with_option(IGNORE_INDEX.key, ignored - sum(c < ignored for c in gone))
    names = tuple(name for column, name in enumerate(scene.class_names) if column not in gone)
    return replace(edited, class_names=names)


def shrunk(table: Table, axis: int, gone: Iterable[int]) -> Table:
    if not (left := table.without(axis, gone)).values.size:
        raise InputError(Message("A table needs at least one row and one column."))
    return left


def _edited_along(
    scene: Scene, axis: int, edit: Callable[[str, Table], Table], reweigh: Callable[[Table], Table]
) -> Scene:
    """Edits the tables and weights that run along `axis`. A single weight is shared, and stays."""
    length = scene.predictions.shape[axis]
    tables = {
        key: edit(key, table)
        for key, table in scene.tables.items()
        if (axis == ROWS or scene.has_columns(key))
        and (key in scene.roles or table.shape[axis] == length)
    }
    weights = {
        key: reweigh(value)
        for key, value in scene.options.items()
        if isinstance(value, Table) and value.shape[axis] == length > 1
    }
    return replace(scene.with_tables(tables), options={**scene.options, **weights})


def _extend(scene: Scene, axis: int, fill: Callable[[str], float | Array]) -> Scene:
    return _edited_along(
        scene, axis, lambda key, t: t.extended(axis, fill(key)), lambda w: w.extended(axis, 1)
    )


def _remove(scene: Scene, axis: int, gone: set[int]) -> Scene:
    edited = _edited_along(
        scene, axis, lambda _, t: shrunk(t, axis, gone), lambda w: w.without(axis, gone)
    )
    axes = [cell_after_removal(cell, axis, gone) for cell in scene.axes]
    return replace(edited, axes=() if None in axes else tuple(filter(None, axes)))


def _renumbered(scene: Scene, classes: Table, gone: set[int]) -> Table:
    """Later classes move down; a row whose class is gone keeps its name, marked as unreadable."""
    old = classes.values
    exists = old < scene.predictions.shape[1]
    values = np.where(exists, old - np.searchsorted(sorted(gone), old), old)
    orphans = {
        (int(row), int(column)): scene.labels.given_name(int(old[row, column]))
        for row, column in np.argwhere(np.isin(old, list(gone)))
    }
    table = Table(values, classes.texts)
    entries = {cell: name or np.nan for cell, name in orphans.items()}
    return table.with_cells(entries) if entries else table
