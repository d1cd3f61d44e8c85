"""How to spread a costly picture over time: coarse at once, then in strips."""

from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

import numpy as np

from lossviz.losses.numerics import Array

T = TypeVar("T")

# About as many numbers as can be put through a loss in a few milliseconds.
BUDGET = 700_000
# Few enough numbers for every intermediate to stay in the processor's cache.
CHUNK = 24_000


def affordable(cost: Callable[[int], int], samples: int) -> int:
    """`samples`, halved until its cost is within the budget."""
    while samples > 4 and cost(samples) > BUDGET:
        samples //= 2
    return samples


def in_strips(
    measure: Callable[[Array], Array], points: Array, cost: int
) -> Generator[None, None, Array]:
    """`measure(points)`, along its last axis, pausing whenever the budget is spent."""
    strips: list[Array] = []
    for strip in np.array_split(points, min(-(-cost // BUDGET), len(points))):
        if strips:
            yield
        strips.append(measure(strip))
    return np.concatenate(strips, axis=-1)


def last(pictures: Iterator[T | None]) -> T:
    return [picture for picture in pictures if picture is not None][-1]
