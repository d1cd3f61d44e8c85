"""The loss as a function of one or two cells. A slice costs only what it moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.shifts import needed_shifts, unshifted_value
from lossviz.analysis.landscape.column_slices import ColumnSlice
from lossviz.analysis.landscape.moves import Move, axes_by_row, keeps_sum
from lossviz.analysis.landscape.sampling import CHUNK
from lossviz.losses.arithmetic import Fold
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, Mask, quietly, scaled_sum
from lossviz.text.labels import Cell


def _fold(row: Problem, columns: list[int]) -> Fold | None:
    """The loss folds the divided inputs, but a slice moves the undivided ones."""
    activation, loss = row.loss.stable_pair(row.activation)
    divided = row.inputs / row.temperature
    if row.temperature < 1 and (np.isinf(divided) != np.isinf(row.inputs)).any():
        return None
    fold = loss.fold(activation, [divided, *row.tables[1:]], columns)
    return fold and fold._replace(tables=[fold.tables[0] * row.temperature, *fold.tables[1:]])


class _Piece:
    """The terms of one cell or one row, as functions of the slice's `axes` that lie in it."""

    def __init__(
        self, problem: Problem, columns: list[int], axes: list[int], keep_sum: bool, place: int
    ) -> None:
        self.axes, self._place = axes, place
        self._fold: Fold | None = None
        # Folding costs a little, which only a wide row or a grid of two cells repays.
        if not place and problem.inputs.shape[1] > (2 if len(columns) == 2 else 8):
            self._fold = _fold(problem, columns)
        if fold := self._fold:
            problem = replace(
                problem, activation=fold.activation, loss=fold.loss, tables=fold.tables
            )
            columns = list(range(len(columns)))
        self.problem = problem
        self.move = Move(problem.tables[place][0], columns, keep_sum)

    def sums(self, coordinates: Sequence[Array]) -> Array:
        """(kinds of term, *grid), NaN outside the domain."""

        def measure(moved: Problem) -> Array:
            sums = np.array([term.sum(axis=(-2, -1)) for term in moved.terms()])
            if (outside := moved.outside_domain(self._place)) is not None:
                if self._fold:  # the merged column may exceed what one cell can
                    outside[..., -1] = moved.inputs[..., -1] < 0
                sums[:, outside.any(axis=(-2, -1))] = np.nan
            return sums

        if self._fold is None:
            return self._over(coordinates, measure)
        own = [coordinates[axis] / self.problem.temperature for axis in self.axes]
        shift, offset = self.problem.shift, self._fold.offset
        grid = None if shift else self._fold.over_grid(own[0], own[-1])
        sums = self._over(coordinates, measure) if grid is None else grid[None]
        return sums + np.ldexp(offset, shift) if offset else sums

    def slopes(self, coordinates: Sequence[Array]) -> Array:
        """(own axes, kinds of term, *grid)."""
        return self._over(
            coordinates,
            lambda moved: np.array(
                [self.move.slopes(s) for s in moved.slopes(self._place)]
            ).swapaxes(0, 1),
        )

    def _over(self, coordinates: Sequence[Array], measure: Callable[[Problem], Array]) -> Array:
        own = np.broadcast_arrays(*(coordinates[axis] for axis in self.axes))
        flat = [each.ravel() for each in own]
        step = max(CHUNK // len(self.move.row), 1)
        chunks = [
            measure(self.moved([each[start : start + step] for each in flat]))
            for start in range(0, own[0].size, step)
        ]
        joined = np.concatenate(chunks, axis=-1)
        return joined.reshape(joined.shape[:-1] + own[0].shape)

    def moved(self, values: Sequence[Array]) -> Problem:
        return self.problem.with_table(self._place, self.move.rows(values))


class Plane(ABC):
    """What a landscape is drawn from. Coordinates are arrays that broadcast together."""

    rescales = False

    @abstractmethod
    def values(self, *coordinates: Array) -> Array: ...

    @abstractmethod
    def slopes(self, *coordinates: Array) -> list[Array]: ...

    def cost(self, samples: int) -> int:
        """How many numbers are computed for a grid with this many samples an axis."""
        return samples**2

    def best_predictions(self, xs: Array, ys: Array) -> Array | None:
        """Points (x, y): for each target y, the x of least loss, or NaN if no single x is."""
        return None


class Slice(Plane):
    """With `as_dragged`, moving a class probability rescales the rest of its row."""

    @quietly
    def __init__(
        self,
        evaluation: Evaluation,
        cells: Sequence[Cell],
        as_dragged: bool = False,
        shift: int = 0,
        key: str = PREDICTIONS,
    ) -> None:
        self._evaluation, self._shift = evaluation, shift
        self._shifted = cache(partial(Slice, evaluation, cells, as_dragged, key=key))
        problem = replace(evaluation.problem, shift=shift)
        place, kind = evaluation.scene.place(key), evaluation.scene.kind(key)
        self._pieces: list[_Piece] = []
        self._columns = ColumnSlice(evaluation, cells, place) if problem.loss.by_column else None
        if self._columns:
            return
        rows = axes_by_row(cells)
        # Summed afresh: taking the moved rows away from the total fails on one huge row.
        self.rest = np.delete(evaluation.shifted_row_sums(shift), list(rows), axis=1).sum(axis=1)
        for row, axes in rows.items():
            in_row = problem.row(row)
            columns = [cells[axis][1] for axis in axes]
            keep_sum = as_dragged and keeps_sum(kind, in_row.tables[place][0])
            if problem.per_row or keep_sum:
                self._pieces.append(_Piece(in_row, columns, axes, keep_sum, place))
                continue
            self.rest += [np.delete(term, columns, axis=1).sum() for term in in_row.terms()]
            self._pieces += [
                _Piece(in_row.part(np.s_[:, column : column + 1]), [0], [axis], False, place)
                for axis, column in zip(axes, columns, strict=True)
            ]
        self.rescales = any(piece.move.rescales for piece in self._pieces)

    def cost(self, samples: int) -> int:
        if self._columns:
            return self._columns.cost(samples)
        return sum(
            samples ** len(piece.axes) * len(piece.move.row) * piece.problem.loss.effort
            for piece in self._pieces
        )

    @quietly
    def values(self, *coordinates: Array) -> Array:
        if self._columns:
            return self._columns.values(coordinates)
        sums = self._sums(coordinates)
        values = self._finish(sums)
        for shifted, is_lost in self._in_range(sums):
            values = np.where(is_lost, shifted.values(*coordinates), values)
        return values

    @quietly
    def slopes(self, *coordinates: Array) -> list[Array]:
        if self._columns:
            return self._columns.slopes(coordinates)
        sums = self._sums(coordinates)
        scales = self._evaluation.loss.finish_slopes(sums, self._evaluation.divisor.value)
        undefined = np.where(np.isnan(sums[0]), np.nan, 0.0)
        slopes = {
            axis: scaled_sum(scales, list(by_kind)) + undefined
            for piece in self._pieces
            for axis, by_kind in zip(piece.axes, piece.slopes(coordinates), strict=True)
        }
        by_axis = [slopes[axis] for axis in sorted(slopes)]
        for shifted, is_lost in self._in_range(sums):
            by_axis = list(np.where(is_lost, shifted.slopes(*coordinates), by_axis))
        return by_axis

    def creases(self, xs: Array) -> Array | None:
        """Along a slice of one cell: (len(xs), any), changing sign at each kink."""
        if self._columns:
            return None
        piece = self._pieces[0]
        creases = piece.moved([xs]).creases(piece.move.columns[0])
        return None if creases is None else creases.reshape(len(xs), -1)

    def _finish(self, sums: Sequence[Array]) -> Array:
        evaluation = self._evaluation
        return unshifted_value(evaluation.loss, sums, evaluation.divisor.value, self._shift)

    @quietly
    def rest_value(self, own: float = 0) -> float:
        """The loss if the moved terms, which are of one kind, summed to `own`."""
        sums = [self.rest[0] + np.ldexp(own, self._shift)]
        for shifted, _ in self._in_range(sums):
            return shifted.rest_value(own)
        return float(self._finish(sums))

    def _in_range(self, sums: Sequence[Array]) -> list[tuple["Slice", Mask]]:
        """Where `sums` are out of range, the same slice with the shift that brings them back."""
        needed = () if self._shift else needed_shifts(self._evaluation.loss, sums[0])
        return [(self._shifted(shift=shift), is_lost) for shift, is_lost in needed]

    def _sums(self, coordinates: Sequence[Array]) -> list[Array]:
        sums = list(self.rest)
        for piece in self._pieces:
            sums = [a + b for a, b in zip(sums, piece.sums(coordinates), strict=True)]
        return sums


class TargetPlane(Plane):
    """A table of one cell: its prediction against the number in the second table."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._problem = evaluation.problem
        self._divisor = evaluation.divisor.value

    @quietly
    def values(self, *coordinates: Array) -> Array:
        problem = self._at(*coordinates)
        values = problem.loss.finish(problem.terms(), self._divisor)
        outside = problem.loss.active_roles[1].kind.outside(problem.tables[1])
        if (inputs_outside := problem.outside_domain()) is not None:
            outside = outside | inputs_outside
        return np.where(outside, np.nan, values)[..., 0, 0]

    @quietly
    def slopes(self, *coordinates: Array) -> list[Array]:
        """Learning changes the prediction and never the target, so the second slope is 0."""
        problem = self._at(*coordinates)
        scales = problem.loss.finish_slopes(problem.terms(), self._divisor)
        undefined = np.where(np.isnan(self.values(*coordinates)), np.nan, 0.0)
        return [problem.gradient(scales)[..., 0, 0] + undefined, undefined]

    def best_predictions(self, xs: Array, ys: Array) -> Array:
        ys = ys[np.linspace(0, len(ys) - 1, 64).astype(int)]

        def least(candidates: Array) -> tuple[Array, np.ndarray]:
            values = np.nan_to_num(self.values(candidates, ys[:, None]), nan=np.inf)
            return values, values.argmin(axis=1)

        values, nearest = least(xs[None])
        ties = (values == values.min(axis=1, keepdims=True)).sum(axis=1)
        offsets = np.linspace(-1, 1, 33) * (xs[1] - xs[0])
        best = xs[nearest] + offsets[least(xs[nearest, None] + offsets)[1]]
        is_clear = (nearest > 0) & (nearest < len(xs) - 1) & (ties <= 2)
        return np.stack([np.where(is_clear, best, np.nan), ys], axis=1)

    def _at(self, x: Array, y: Array) -> Problem:
        x, y = (each[..., None, None] for each in np.broadcast_arrays(x, y))
        problem = self._problem
        if problem.loss.active_roles[1].kind_of(problem.tables[1]).holds_classes:
            y = problem.tables[1]  # one cell has one class, and nothing lies between classes
        return replace(problem, tables=[x, y, *problem.tables[2:]])
