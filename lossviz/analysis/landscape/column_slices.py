"""A slice of a loss that finishes each column's sums on their own."""

from collections.abc import Callable, Sequence

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.landscape.sampling import CHUNK
from lossviz.losses.numerics import Array
from lossviz.text.labels import Cell


class ColumnSlice:
    """Only the block of rows and columns that the cells reach is computed again."""

    def __init__(self, evaluation: Evaluation, cells: Sequence[Cell], place: int) -> None:
        problem, self._divisor = evaluation.problem, evaluation.divisor.value
        rows, columns = (sorted(set(each)) for each in zip(*cells, strict=True))
        if problem.per_row:
            columns = list(range(problem.inputs.shape[1]))
        self._block, self._place = problem.part(np.ix_(rows, columns)), place
        self._cells = [(rows.index(row), columns.index(column)) for row, column in cells]
        self._other_rows = np.delete(evaluation.row_sums[:, :, columns], rows, axis=1).sum(axis=1)
        other_sums = list(np.delete(evaluation.sums, columns, axis=1))
        self._other_columns = problem.loss.finish(other_sums, self._divisor).sum()

    def cost(self, samples: int) -> int:
        return int(samples ** len(self._cells)) * self._block.inputs.size

    def values(self, coordinates: Sequence[Array]) -> Array:
        def measure(moved: Problem, sums: list[Array]) -> Array:
            return moved.loss.finish(sums, self._divisor).sum(axis=(1, 2)) + self._other_columns

        return self._over(coordinates, measure)

    def slopes(self, coordinates: Sequence[Array]) -> list[Array]:
        def measure(moved: Problem, sums: list[Array]) -> Array:
            gradient = moved.gradient(moved.loss.finish_slopes(sums, self._divisor), self._place)
            return np.array([gradient[:, row, column] for row, column in self._cells])

        return list(self._over(coordinates, measure))

    def _over(
        self, coordinates: Sequence[Array], measure: Callable[[Problem, list[Array]], Array]
    ) -> Array:
        grid, table = np.broadcast_arrays(*coordinates), self._block.tables[self._place]
        points, step = np.reshape(grid, (len(grid), -1)), max(CHUNK // table.size, 1)
        chunks = []
        for start in range(0, grid[0].size, step):
            chunk = points[:, start : start + step]
            # The points come last in memory, so that sums over the block run along whole arrays.
            tables = np.repeat(table[:, :, None], chunk.shape[1], axis=2)
            tables[tuple(zip(*self._cells, strict=True))] = chunk
            moved = self._block.with_table(self._place, np.moveaxis(tables, 2, 0))
            pairs = zip(self._other_rows, moved.terms(), strict=True)
            sums = [rest + term.sum(axis=1, keepdims=True) for rest, term in pairs]
            chunks.append(measure(moved, sums))
        joined = np.concatenate(chunks, axis=-1)
        return joined.reshape(joined.shape[:-1] + grid[0].shape)
