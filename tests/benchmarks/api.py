"""The public functions."""

from functools import partial
from importlib.util import find_spec

import numpy as np

import lossviz
from tests.benchmarks import training
from tests.benchmarks.inputs import SHAPES, classifier, seconds

GRID = np.linspace(-4, 4, 256)


def repeated(function, shape, **options):
    tables = classifier(*shape)
    count = 50 if tables[0].size < 1000 else 15
    return [seconds(function, "cross_entropy", *tables, **options) for _ in range(count)]


def with_gradient(*arguments):
    return lossviz.evaluate(*arguments).gradient


def in_pytorch(shape):
    import torch

    logits, classes = map(torch.tensor, classifier(*shape))

    def both():
        torch.nn.functional.cross_entropy(logits.detach().requires_grad_(), classes).backward()

    return [seconds(both) for _ in range(15)]


def cases():
    found = {}
    for shape in [(3, 3), *SHAPES[1:3], (190, 50_257)]:
        name = f"value and gradient, {shape[0]:,} × {shape[1]:,}"
        found[f"api: {name}"] = partial(repeated, with_gradient, shape)
        if find_spec("torch"):
            found[f"PyTorch: {name}"] = partial(in_pytorch, shape)
    for shape in [(3, 3), *SHAPES[1:4]]:
        size = f"{shape[0]:,} × {shape[1]:,}"
        found[f"api: landscape, {size}"] = partial(
            repeated, lossviz.landscape, shape, cells=((0, 0), (0, 1)), x=GRID, y=GRID
        )
    return found | training.cases()
