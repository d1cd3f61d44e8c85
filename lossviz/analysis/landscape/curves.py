"""The loss and its slope along one cell, with kinks and jumps found exactly."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.row_notes import rounding
from lossviz.analysis.landscape.sampling import BUDGET, affordable, in_strips
from lossviz.analysis.landscape.slices import Slice
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, Interval, masked, quietly, row_sum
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

    def __init__(self, evaluation: Evaluation, cell: Cell, key: str = PREDICTIONS) -> None:
        super().__init__(evaluation, [cell], as_dragged=True, key=key)
        self._cell, self._key = cell, key
        self.x = evaluation.scene.tables[key].value(cell)
        self.slope = float(self.slopes(np.array([self.x]))[0][0])

    def floors(self) -> list[Floor]:
        """What the other terms contribute, and the least that this cell's own can add."""
        problem = self._evaluation.problem
        rows, columns = problem.inputs.shape
        by_row = problem.per_row or self.rescales or columns == 1
        if len(self._evaluation.sums) > 1:
            return []
        floors = []
        if rows > 1 or not by_row:
            label = Message("the other rows") if by_row else Message("the other cells")
            floors.append(Floor(self.rest_value(), label))
        least, is_entropy = self._least_term()
        if least > 1e-12:
            label = Message("the target’s entropy") if is_entropy else Message("the least possible")
            if floors and is_entropy:
                label = Message("with the target’s entropy")
            floors.append(Floor(self.rest_value(least), label))
        return floors

    @quietly
    def _least_term(self) -> tuple[float, bool]:
        """−Σ share × ln p is least where p is proportional to the shares."""
        row, column = self._cell
        part = self._evaluation.problem.row(row)
        shares = part.loss.entropy_shares(part.tables)
        if shares is None or self._key != PREDICTIONS:
            return 0.0, False
        shares = shares[0] if part.per_row else shares[0, column]
        total = row_sum(shares)
        least = -masked(shares, np.log(shares / total)).sum()
        return float(least), bool((np.abs(total - 1) <= rounding(shares.shape[-1])).all())

    def trace(self, span: Interval) -> Iterator[Curves | None]:
        """Curves at once, coarse if need be; then None for each bit of work, and the full ones."""
        for samples in sorted({affordable(self.cost, SAMPLES), SAMPLES}):
            xs = np.linspace(*span, samples)
            values, slopes = yield from in_strips(self._both, xs, self.cost(samples))
            if samples < SAMPLES and self.cost(2 * _MOST_KINKS) > BUDGET:
                yield Curves(xs, values, slopes, [])  # even the kinks have to wait
            else:
                yield (yield from self._broken_at_kinks(xs, values, slopes))

    def _both(self, xs: Array) -> Array:
        return np.array([self.values(xs), self.slopes(xs)[0]])

    def _broken_at_kinks(
        self, xs: Array, values: Array, slopes: Array
    ) -> Generator[None, None, Curves]:
        roots = self._crease_roots(xs[:: max(len(xs) // affordable(self.cost, SAMPLES), 1)])
        if not len(roots):
            return Curves(xs, values, slopes, [])
        nudge = 1e-7 * (xs[-1] - xs[0])
        sides = np.stack([roots - nudge, roots + nudge], axis=1)
        beside = yield from in_strips(self._both, sides.ravel(), self.cost(sides.size))
        side_values, side_slopes = beside.reshape(2, -1, 2)
        sharp = _differ(side_values, values) | _differ(side_slopes, slopes)
        roots, side_values, side_slopes = roots[sharp], side_values[sharp], side_slopes[sharp]
        kinks = list(map(Kink, roots, map(tuple, side_values), map(tuple, side_slopes)))
        clear = (np.abs(xs[:, None] - roots) > nudge).all(axis=1)
        gaps = np.full(sharp.sum(), np.nan)
        xs = np.concatenate([xs[clear], sides[sharp].ravel(), roots])
        order = xs.argsort()
        values = np.concatenate([values[clear], side_values.ravel(), gaps])
        slopes = np.concatenate([slopes[clear], side_slopes.ravel(), gaps])
        return Curves(xs[order], values[order], slopes[order], kinks)

    @quietly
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


@quietly
def _differ(sides: Array, curve: Array) -> np.ndarray:
    """Whether the limits from both sides differ visibly, on the scale of the curve."""
    scale = np.abs(curve[np.isfinite(curve)]).max(initial=0)
    return np.abs(sides[:, 1] - sides[:, 0]) > 1e-3 * scale
