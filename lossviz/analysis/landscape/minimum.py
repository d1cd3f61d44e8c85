"""Where a map is lowest, and whether that is a point, a valley, a plateau or no minimum at all."""

from collections.abc import Generator
from enum import Enum, auto
from math import isqrt
from typing import NamedTuple

import numpy as np

from lossviz.analysis.landscape.contours import contour_lines
from lossviz.analysis.landscape.sampling import in_strips
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.numerics import Array, quietly

# Each round of the search looks at these offsets, in steps, and then takes a quarter of the step.
_OFFSETS = np.stack(np.meshgrid(*[np.linspace(-2, 2, 17)] * 2), axis=-1).reshape(-1, 2)
# The ring that tells a point from a valley: its radius as a share of the frame, and its angles.
_RADIUS = 0.02
_ANGLES = np.linspace(-np.pi, np.pi, 129)


class Shape(Enum):
    POINT = auto()
    VALLEY = auto()
    PLATEAU = auto()
    # The loss is lower still outside the frame.
    FALLING = auto()


class Minimum(NamedTuple):
    shape: Shape
    # Within the frame: the lowest point, or one of them.
    point: Array
    # (n, 2), broken by NaN: the line around a valley or a plateau.
    outline: Array = np.empty((0, 2))
    # Along each axis −1, 0 or 1: the way in which a falling loss leaves the frame.
    way_out: Array = np.zeros(2)


def find_minimum(
    plane: Plane, xs: Array, ys: Array, heights: Array, is_rough: bool
) -> Generator[None, None, Minimum | None]:
    """None where it cannot be told. A rough search is brief, and leaves valleys untold."""
    least = np.fmin.reduce(heights, axis=None)
    if not np.isfinite(least):
        return None
    is_least = heights == least
    across = is_least[:, :-2] & is_least[:, 1:-1] & is_least[:, 2:]
    flats = np.argwhere(across[:-2] & across[1:-1] & across[2:]) + 1
    ties = flats if len(flats) else np.argwhere(is_least)
    row, column = ties[np.square(ties - ties.mean(axis=0)).sum(axis=1).argmin()]
    point = np.array([xs[column], ys[row]])
    if len(flats):
        if np.any(plane.slopes(*point[:, None])):  # it only rounds to flat
            return None
        return Minimum(Shape.PLATEAU, point, _outline(xs, ys, heights, least))

    low, high = np.array([xs[0], ys[0]]), np.array([xs[-1], ys[-1]])
    step = (high - low) / (len(xs) - 1)
    for _ in range(2 if is_rough else 10):
        nearby = point + step * _OFFSETS
        values = yield from _values(plane, nearby)
        point, least, step = nearby[values.argmin()], float(values.min()), step / 4
    rise = yield from _least_rise(plane, point, least, _RADIUS * (high - low), is_rough)

    doubt, inside = 0.04 if is_rough else 1e-6, point.clip(low, high)
    if not abs(rise) > doubt:
        if is_rough or np.isnan(rise):
            return None
        if np.isfinite(outline := _outline(xs, ys, heights, least)).any():
            return Minimum(Shape.VALLEY, inside, outline)
    if (way_out := np.sign(point - inside)).any():
        return Minimum(Shape.FALLING, inside, way_out=way_out)
    return Minimum(Shape.POINT, point) if rise > doubt else None


def _least_rise(
    plane: Plane, centre: Array, height: float, radii: Array, is_rough: bool
) -> Generator[None, None, float]:
    """The least rise from `centre` to a ring around it, as a share of the greatest change."""
    angles, rises = _ANGLES, []
    for narrowing in 64.0 ** np.arange(1, 2 if is_rough else 5):
        ring = centre + radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        values = yield from _values(plane, ring)
        rises += [value - height for value in values[np.isfinite(values)].tolist()]
        angles = angles[values.argmin()] + _ANGLES / narrowing
    return min(rises) / max(map(abs, rises)) if any(rises) else np.nan


def _values(plane: Plane, points: Array) -> Generator[None, None, Array]:
    """Infinite outside the domain."""
    cost = plane.cost(isqrt(len(points)))
    values = yield from in_strips(lambda strip: plane.values(*strip.T), points, cost)
    return np.where(np.isnan(values), np.inf, values)


@quietly
def _outline(xs: Array, ys: Array, heights: Array, least: float) -> Array:
    """Around the samples that are within about a step of the `least` height."""
    padded = np.pad(heights, 1, mode="edge")
    neighbours = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    excess = heights - least - (np.fmax.reduce(neighbours) - heights) / 2
    return contour_lines(xs, ys, excess, np.zeros(1))[:, :2]
