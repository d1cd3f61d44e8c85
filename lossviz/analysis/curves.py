"""The loss and its slope along one cell, with kinks and jumps found exactly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation import Evaluation
from lossviz.analysis.sampling import affordable, in_strips
from lossviz.analysis.slices import Slice
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.labels import Cell
from lossviz.text.message import Message

SAMPLES = 400
_MOST_KINKS = 24


class Kink(NamedTuple):
    x: float
    # Each is the pair of limits from the left and from the right.
    values: Interval
    slopes: Interval


class Floor(NamedTuple):
    value: float
    label: Message


@dataclass(frozen=True)
class Curves:
    """`values` and `slopes` have a NaN at each kink, so that a line through them breaks there."""

    xs: Array
    values: Array
    slopes: Array
    kinks: list[Kink]


class CellSlice(Slice):
    """The loss as one cell is dragged."""

    def __init__(self, evaluation: Evaluation, cell: Cell) -> None:
        super().__init__(evaluation, [cell], as_dragged=True)
        self.x = float(evaluation.problem.inputs[cell])
        self.slope = float(self.slopes(np.array([self.x]))[0][0])

    def floors(self) -> list[Floor]:
        """What the terms that this cell cannot change contribute."""
        problem = self._evaluation.problem
        rows, columns = problem.inputs.shape
        by_row = problem.per_row or columns == 1
        if len(self.rest) > 1 or (rows == 1 and by_row):
            return []
        label = Message("the other rows") if by_row else Message("the other cells")
        return [Floor(float(self.finish(list(self.rest))), label)]

    def trace(self, span: Interval) -> Iterator[Curves | None]:
        """Curves at once, coarse if need be; then None for each bit of work, and the full ones."""
        for samples in sorted({affordable(self.cost, SAMPLES), SAMPLES}):
            xs = np.linspace(*span, samples)
            values, slopes = yield from in_strips(self._both, xs, self.cost(samples))
            yield self._broken_at_kinks(xs, values, slopes)

    def _both(self, xs: Array) -> Array:
        return np.array([self.values(xs), self.slopes(xs)[0]])

    @quietly
    def _broken_at_kinks(self, xs: Array, values: Array, slopes: Array) -> Curves:
        roots = self._crease_roots(xs[:: max(len(xs) // affordable(self.cost, SAMPLES), 1)])
        if not len(roots):
            return Curves(xs, values, slopes, [])
        nudge = 1e-7 * (xs[-1] - xs[0])
        sides = np.stack([roots - nudge, roots + nudge], axis=1)
        side_values, side_slopes = self._both(sides.ravel()).reshape(2, -1, 2)
        sharp = _differ(side_values, values) | _differ(side_slopes, slopes)
        kinks = [
            Kink(x, tuple(value), tuple(slope))
            for x, value, slope in zip(
                roots[sharp], side_values[sharp], side_slopes[sharp], strict=True
            )
        ]
        clear = (np.abs(xs[:, None] - roots[sharp]) > nudge).all(axis=1)
        gaps = np.full(sharp.sum(), np.nan)
        xs = np.concatenate([xs[clear], sides[sharp].ravel(), roots[sharp]])
        order = xs.argsort()
        values = np.concatenate([values[clear], side_values[sharp].ravel(), gaps])
        slopes = np.concatenate([slopes[clear], side_slopes[sharp].ravel(), gaps])
        return Curves(xs[order], values[order], slopes[order], kinks)

    def _crease_roots(self, xs: Array) -> Array:
        creases = self.creases(xs)
        if creases is None:
            return xs[:0]
        crossing = ((creases[:-1] > 0) != (creases[1:] > 0)) & np.isfinite(np.diff(creases, axis=0))
        at, which = (index[:_MOST_KINKS] for index in np.nonzero(crossing))
        if not len(at):
            return xs[:0]
        # False position: exact at once where the crease is linear, as most are.
        low, high, at_low, at_high = xs[at], xs[at + 1], creases[at, which], creases[at + 1, which]
        for _ in range(6):
            roots = low - at_low * (high - low) / (at_high - at_low)
            there = np.asarray(self.creases(roots))[np.arange(len(roots)), which]
            if (np.abs(there) <= 1e-9 * np.abs(at_high - at_low)).all():
                break
            left = (there > 0) == (at_low > 0)
            low, at_low = np.where(left, roots, low), np.where(left, there, at_low)
            high, at_high = np.where(left, high, roots), np.where(left, at_high, there)
        roots = np.sort(roots)
        return roots[np.diff(roots, prepend=-np.inf) > 1e-6 * (xs[-1] - xs[0])]


def _differ(sides: Array, curve: Array) -> np.ndarray:
    """Whether the limits from both sides differ visibly, on the scale of the curve."""
    scale = np.abs(curve[np.isfinite(curve)]).max(initial=0)
    return np.abs(sides[:, 1] - sides[:, 0]) > 1e-3 * scale
