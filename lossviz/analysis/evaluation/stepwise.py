"""Long work as a generator that pauses after each block of rows, so that input never waits."""

from collections.abc import Callable, Generator
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation, summed
from lossviz.analysis.evaluation.problem import Problem
from lossviz.losses.numerics import Array

T = TypeVar("T")
Work = Generator[None, None, T]


def finished(work: Work[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def quiet(work: Work[T]) -> Work[T]:
    """`quietly` for a generator: NumPy's state must not stay changed while it pauses."""
    try:
        while True:
            with np.errstate(all="ignore"):
                next(work)
            yield
    except StopIteration as end:
        return end.value


def remembered(make: Callable[[Evaluation], Work[T]]) -> Callable[[Evaluation], Work[T]]:
    """Once for each evaluation, for as long as that lives. The result must not refer to it."""
    known = WeakKeyDictionary[Evaluation, T]()

    @wraps(make)
    def recall(evaluation: Evaluation) -> Work[T]:
        if evaluation not in known:
            known[evaluation] = yield from quiet(make(evaluation))
        return known[evaluation]

    return recall


def row_sums(problem: Problem) -> Work[Array]:
    """As `Evaluation.row_sums`, of numbers that nothing has checked."""
    sums = []
    for _, part in problem.blocks():
        sums.append(summed(part))
        yield
    return np.concatenate(sums, axis=1)


def value_from(problem: Problem, sums: Array) -> float:
    divisor = problem.loss.divisor(problem.tables).value
    return float(np.sum(problem.loss.finish(list(sums.sum(axis=1)), divisor)))


def value_of(problem: Problem) -> Work[float]:
    return value_from(problem, (yield from row_sums(problem)))


def spread_rows(shape: tuple[int, ...], most_cells: int) -> slice:
    """Evenly over a table, since rows are often sorted. An odd step misses no image's columns."""
    step = -(-shape[0] // max(most_cells // shape[1], 1))
    return np.s_[:: step | 1]
