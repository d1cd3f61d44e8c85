"""The public functions."""

from functools import partial

import numpy as np

import lossviz
from tests.benchmarks import training
from tests.benchmarks.inputs import SHAPES, classifier, seconds

GRID = np.linspace(-4, 4, 256)


def repeated(function, shape, **options):
    tables = classifier(*shape)
    count = 50 if tables[0].size < 1000 else 5
    return [seconds(function, "cross_entropy", *tables, **options) for _ in range(count)]


def cases():
    found = {}
    for shape in [(3, 3), *SHAPES[1:4]]:
        size = f"{shape[0]:,} × {shape[1]:,}"
        found[f"api: evaluate, {size}"] = partial(repeated, lossviz.evaluate, shape)
        found[f"api: landscape, {size}"] = partial(
            repeated, lossviz.landscape, shape, cells=((0, 0), (0, 1)), x=GRID, y=GRID
        )
    return found | training.cases()
