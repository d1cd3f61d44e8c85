"""Tables of a chosen size to start from, on which the loss has a value."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation, try_evaluating
from lossviz.losses.catalogue import REDUCTION_KEYS
from lossviz.losses.kinds import Width
from lossviz.scene.arguments import example_scene
from lossviz.scene.scene import Scene
from lossviz.scene.structure import neutral_row
from lossviz.scene.table import Table, check_size


def new_scene(scene: Scene, rows: int, columns: int) -> Scene:
    """For the loss of `scene`. Raises `InputError` for a size that the loss cannot take."""
    check_size(rows * columns)
    for candidate in _candidates(scene, rows, columns):
        if try_evaluating(candidate)[0]:
            break
    else:
        Evaluation(candidate)  # to say why
    return replace(candidate, pages=scene.pages).as_origin()


def _candidates(scene: Scene, rows: int, columns: int) -> Iterator[Scene]:
    """With the options that suit any tables, and without, in case one of them is at fault."""
    reductions = {key: value for key, value in scene.options.items() if key in REDUCTION_KEYS}
    example = example_scene(scene.loss, scene.loss_type.example)
    for options in (scene.shared_options | reductions, {}):
        yield _neutral(Scene(scene.loss, scene.tables, scene.activation, options), rows, columns)
        tables = {key: _tiled(example, key, rows, columns) for key in example.roles}
        yield Scene(scene.loss, tables, example.activation, options)


def _neutral(scene: Scene, rows: int, columns: int) -> Scene:
    tables = {}
    for key, role in scene.roles.items():
        values = np.empty((rows, 1 if role.width in (Width.ONE, Width.EITHER) else columns))
        values[:] = neutral_row(role.kind_of(values), columns)
        tables[key] = Table(values)
    return replace(scene, tables=tables)


def _tiled(example: Scene, key: str, rows: int, columns: int) -> Table:
    values = example.tables[key].values.take(np.arange(rows), axis=0, mode="wrap")
    if example.has_columns(key):
        values = values.take(np.arange(columns), axis=1, mode="wrap")
    return Table(values.clip(max=columns - 1) if example.kind(key).holds_classes else values)
