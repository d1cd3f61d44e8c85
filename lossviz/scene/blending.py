"""Scenes on the way from one to another, so that a picture can move between them."""

from dataclasses import replace

import numpy as np

from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

_MOST_CELLS = 400


def can_blend(start: Scene, end: Scene) -> bool:
    """Whether they are the same things with other numbers."""

    def form(scene: Scene) -> tuple[object, ...]:
        shapes = {key: scene.tables[key].shape for key in scene.roles}
        return scene.loss, scene.activation, scene.labels, shapes

    is_small = end.predictions.values.size <= _MOST_CELLS
    return is_small and form(start) == form(end) and blended(start, end, 0.5) != end


def blended(start: Scene, end: Scene, share: float) -> Scene:
    """Classes, and whatever else cannot be partly changed, are the end's from the first."""
    tables, options = dict(end.tables), dict(end.options)
    for key in end.roles:
        old, new = start.tables[key].values, end.tables[key].values
        if end.kind(key).is_real and np.isfinite([old, new]).all() and (old != new).any():
            tables[key] = Table(old + share * (new - old))
    for name, described in end.described_options().items():
        first, last = start.option(name), end.option(name)
        if isinstance(first, float) and isinstance(last, float) and first != last:
            options[described.key] = round(first + share * (last - first), 2)
    return replace(end, tables=tables, options=options)
