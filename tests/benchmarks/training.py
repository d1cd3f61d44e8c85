"""`fit` and its landscape on 2-8-8-3, beside PyTorch where that is installed."""

from functools import partial
from importlib.util import find_spec

import numpy as np

import lossviz
from tests.benchmarks.inputs import seconds

AXIS = np.linspace(-3, 3, 64)


def blobs(points):
    classes = np.arange(points) % 3
    return np.random.default_rng().normal(size=(points, 2)) + classes[:, None], classes


def fitted(tables, steps=1000):
    options = {"hidden": (8, 8), "optimizer": "adam", "lr": 0.01, "steps": steps}
    return lossviz.fit("cross_entropy", *tables, **options)


def fits(points=200, steps=1000):
    return [seconds(fitted, blobs(points), steps) for _ in range(5)]


def landscapes(points=200):
    return [seconds(fitted(blobs(points), 100).landscape, AXIS, AXIS) for _ in range(5)]


def in_pytorch(work):
    """In float32, which is PyTorch's default and its fastest."""
    import torch
    from torch import nn

    inputs, classes = map(torch.tensor, blobs(200))
    layers = nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 3)
    return [seconds(work, torch, nn.Sequential(*layers), inputs.float(), classes) for _ in range(5)]


def pytorch_loop(torch, model, inputs, classes):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(1000):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(model(inputs), classes).backward()
        optimiser.step()


def pytorch_vmap(torch, model, inputs, classes):
    def loss(parameters):
        outputs = torch.func.functional_call(model, parameters, inputs)
        return torch.nn.functional.cross_entropy(outputs, classes)

    steps = torch.linspace(-3, 3, len(AXIS) ** 2)
    with torch.no_grad():
        named = model.named_parameters()
        torch.vmap(loss)({name: p + steps.view(-1, *[1] * p.ndim) for name, p in named})


def cases():
    found = {
        "api: fit, 1,000 Adam steps": fits,
        "api: fit, 10,000 Adam steps": partial(fits, steps=10_000),
        "api: fit, 1,000 Adam steps on 10,000 points": partial(fits, 10_000),
        "api: a fit's landscape, 64 × 64": landscapes,
        "api: a fit's landscape, 64 × 64, on 10,000 points": partial(landscapes, 10_000),
    }
    if find_spec("torch"):
        found["PyTorch: fit, 1,000 Adam steps"] = partial(in_pytorch, pytorch_loop)
        found["PyTorch: a fit's landscape by vmap, 64 × 64"] = partial(in_pytorch, pytorch_vmap)
    return found
