"""Made-up points. Each keeps its random draws, so that a slider moves the points it has."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.scene.pages import Recipe


class Pattern(NamedTuple):
    # 0 where the target is a number.
    classes: int
    # From each point's class and two uniform numbers to x + iy.
    place: Callable[[np.ndarray, Array, Array], np.ndarray]
    points: int = 200


def _turned(turns: Array) -> np.ndarray:
    return np.exp(2j * np.pi * turns)


def _disc(u: Array, v: Array) -> np.ndarray:
    return np.sqrt(u) * _turned(v)


def _far_blobs(classes: np.ndarray, u: Array, v: Array) -> np.ndarray:
    """Some of the second class lie far out, on their own side."""
    is_far = (classes == 1) & (v * 1000 % 1 < 0.3)
    return np.where(is_far, 4 + 1.6j, (classes - 0.5) * 1.1) + 0.45 * _disc(u, v)


def _xor(classes: np.ndarray, u: Array, v: Array) -> np.ndarray:
    side = np.where(v * 1000 % 1 < 0.5, 1, -1)
    return side * (0.1 + 0.8 * u + 1j * (1 - 2 * classes) * (0.1 + 0.8 * v))


SHAPES = {
    "spirals": Pattern(3, lambda c, u, v: (0.12 + 0.88 * u) * _turned(c / 3 + 0.7 * u)),
    "blobs": Pattern(2, lambda c, u, v: (c - 0.5) * (0.8 + 0.5j) + 0.3 * _disc(u, v)),
    "far_blobs": Pattern(2, _far_blobs),
    "moons": Pattern(2, lambda c, u, v: (1 - 2 * c) * (0.7 * _turned(u / 2) - 0.35 - 0.17j)),
    "circles": Pattern(2, lambda c, u, v: (0.85 - 0.5 * c) * _turned(u)),
    "xor": Pattern(2, _xor),
    "wave": Pattern(0, lambda c, u, v: 6 * u - 3 + 1j * np.sin(1.6 * (6 * u - 3)), points=80),
}


def drawn(recipe: Recipe) -> Array:
    """(points, columns), with the target last."""
    shape, random = SHAPES[recipe.shape], np.random.RandomState(7)
    u, v, fate, other = random.random_sample((4, shape.points))
    jitter = 0.5 * recipe.noise * (random.normal(size=(shape.points, 2)) @ (1, 1j))
    is_wrong = fate < recipe.wrong_labels
    if not shape.classes:
        # Imbalance crowds the points to the left, and a wrong label is an outlier.
        at = shape.place(np.zeros(shape.points), u ** (1 + 3 * recipe.imbalance), v)
        targets = at.imag + 2 * jitter.imag + is_wrong * (2 + 2 * other)
        return np.stack([at.real, targets], axis=1).round(3)
    # The first class takes over that share of the others' points.
    classes = np.arange(shape.points) % shape.classes
    classes[random.random_sample(shape.points) < recipe.imbalance] = 0
    at = shape.place(classes, u, v) + jitter
    labels = (classes + is_wrong * (1 + np.floor(other * (shape.classes - 1)))) % shape.classes
    return np.stack([at.real, at.imag, labels], axis=1).round(3)
