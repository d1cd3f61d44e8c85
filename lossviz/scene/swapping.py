"""Predictions and targets that were given the wrong way round."""

from dataclasses import replace

import numpy as np

from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array, quietly, row_sum
from lossviz.losses.presentation import Picture
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

_LEAST_CELLS, _SAMPLED_CELLS = 4, 20_000
# The losses whose targets are labels, and which a swap changes.
_ON_LABELS = (Picture.CLASSES, Picture.YES_OR_NO, Picture.MARGINS)


@quietly
def looks_swapped(scene: Scene) -> bool:
    """Whether the predictions look like labels, and the targets like a model's outputs."""
    if list(scene.roles) != [PREDICTIONS, TARGETS] or scene.loss_type.picture not in _ON_LABELS:
        return False
    first, second = scene.predictions, scene.tables[TARGETS]
    p, y = _sample(first), _sample(second)
    if y.size < _LEAST_CELLS or (y == y.round()).mean() > 0.5 or np.isnan(p).any():
        return False
    if first.shape != second.shape:
        is_one_a_row = min(first.shape) == 1 < second.shape[1] and p.size > 1
        fits = is_one_a_row and first.values.size == second.shape[0]
        return fits and bool(np.isin(p, [-100, *range(second.shape[1])]).all())
    if scene.loss_type.picks_a_class and _are_shares(p) and _are_shares(np.exp(y)):
        return True
    distinct = set(np.unique(p).tolist())
    return distinct in ({0, 1}, {-1, 1}) and len(np.unique(y)) >= _LEAST_CELLS


def swapped(scene: Scene) -> Scene:
    first, second = scene.predictions, scene.tables[TARGETS]
    labels = first if first.shape == second.shape else Table(first.values.reshape(-1, 1))
    names = scene.class_names if first.shape == second.shape else ()
    tables = {PREDICTIONS: second, TARGETS: labels}
    return replace(scene.with_tables(tables), class_names=names, axes=())


def _sample(table: Table) -> Array:
    return table.values[:: table.values.size // _SAMPLED_CELLS + 1]


def _are_shares(rows: Array) -> bool:
    return rows.shape[1] > 1 and bool(rows.min() >= 0 and np.allclose(row_sum(rows), 1, atol=0.02))
