"""Planes through the space of a network's parameters, to draw its loss on."""

import numpy as np

from lossviz.analysis.landscape.slices import Plane
from lossviz.analysis.training.network import Network
from lossviz.analysis.training.objective import Objective
from lossviz.losses.numerics import Array, Interval, quietly

# Single precision is used if these many points, and the two extremes, agree with double this well.
_CHECKED, _TOLERANCE = 14, 1e-5
# Parameters are worked out for so many points at a time.
_STRIP = 1024


class ParameterPlane(Plane):
    """The loss at `origin` + x·directions[0] + y·directions[1]."""

    def __init__(self, objective: Objective, origin: Array, directions: Array) -> None:
        self.objective, self.origin, self.directions = objective, origin, directions

    @property
    def is_everything(self) -> bool:
        return len(self.origin) == 2

    def cost(self, samples: int) -> int:
        # A race shows up to four whole landscapes in the time that one plot may take.
        return samples**2 * self.objective.effort // (1 if self.is_everything else 2)

    @quietly
    def values(self, *coordinates: Array) -> Array:
        grid = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        points = grid.reshape(-1, 2)
        if len(points) > 4 * _CHECKED and len(self.objective.network.sizes) > 2:
            rough = self._values(points, np.float32)
            spread = np.linspace(0, len(points) - 1, _CHECKED).astype(int)
            checked = [*spread, rough.argmin(), rough.argmax()]
            exact = self._values(points[checked], np.float64)
            if (np.abs(rough[checked] - exact) <= _TOLERANCE * np.abs(exact).clip(0.01, 5)).all():
                return rough.reshape(grid.shape[:-1])
        return self._values(points, np.float64).reshape(grid.shape[:-1])

    def slopes(self, *coordinates: Array) -> list[Array]:
        """Zero on a plane among many, since the way down would leave it."""
        grid = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        if not self.is_everything:
            return [np.zeros(grid.shape[:-1])] * 2
        gradients = self.objective.gradients(self.origin + grid.reshape(-1, 2) @ self.directions)
        return list((self.directions @ gradients.T).reshape(2, *grid.shape[:-1]))

    @quietly
    def shadow(self, path: Array) -> tuple[Array, float]:
        """The nearest point of the plane to each step, and the share of the path that they hold."""
        offsets = path - self.origin
        points = offsets @ np.linalg.pinv(self.directions)
        whole = np.square(offsets).sum()
        return points, float(np.square(points @ self.directions).sum() / whole) if whole else 1.0

    def _values(self, points: Array, precision: type[np.floating]) -> Array:
        strips = (points[start : start + _STRIP] for start in range(0, len(points), _STRIP))
        networks = ((self.origin + strip @ self.directions).astype(precision) for strip in strips)
        return np.concatenate(list(map(self.objective.values, networks))).astype(np.float64)


def path_directions(path: Array) -> Array:
    """The two leading singular vectors of the path, seen from its end."""
    offsets = path - path[-1]
    offsets /= np.abs(offsets).max() or 1
    if len(offsets) > offsets.shape[1]:  # the smaller of the two problems
        leading = np.linalg.eigh(offsets.T @ offsets)[1].T[::-1][:2]
    else:
        padded = np.vstack([offsets, np.zeros_like(offsets[:1])])
        leading = np.linalg.svd(padded, full_matrices=False)[2][:2]
    # The run starts at the upper left.
    return leading * np.where(leading @ offsets[0] * (-1, 1) < 0, -1, 1)[:, None]


def random_directions(network: Network, parameters: Array, seed: int) -> Array:
    """Each unit's part is as long as its weights, and biases stay, as in Li et al. (2018)."""
    directions = np.random.RandomState(seed).normal(size=(2, len(parameters)))
    for drawn, own in zip(network.layers(directions), network.layers(parameters), strict=True):
        lengths = np.linalg.norm(own.weights, axis=-1, keepdims=True)
        drawn.weights[:] /= np.linalg.norm(drawn.weights, axis=-1, keepdims=True)
        drawn.weights[:] *= lengths if lengths.any() else 1
        drawn.biases[:] = 0
    return directions


def spans_around(points: Array) -> list[Interval]:
    """A frame for a path's shadow, with room to see what it went round."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = 0.3 * np.maximum(high - low, 0.6 * (high - low).max()) if (high > low).any() else 1
    return [(float(a), float(b)) for a, b in zip(low - room, high + room, strict=True)]
