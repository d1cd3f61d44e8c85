"""The loss of the best constant prediction: one row of outputs, given for every row."""

from typing import NamedTuple

import numpy as np

from lossviz.analysis.diagnosis.task import Task, task_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import Work, remembered, row_sums, spread_rows, value_from
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG_SOFTMAX
from lossviz.losses.distillation import Distillation
from lossviz.losses.numerics import Array

_MOST_SEARCHED_CELLS, _MOST_STEPS = 1_000_000, 120
# A logit or a logarithm beyond this changes no loss.
_FAR = 36.0
# With fewer rows a class than this, the classes' shares would only memorise the targets.
_LEAST_ROWS_A_CLASS, _FEW_CLASSES = 3, 20


class Baseline(NamedTuple):
    value: float
    # Each row's part in it, on the scale of `Evaluation.row_sums`.
    row_losses: Array
    is_uniform: bool = False


@remembered
def best_constant(evaluation: Evaluation) -> Work[Baseline | None]:
    """None for a loss of pairs, boxes or margins between classes, and for Dice."""
    problem = Problem(IDENTITY, evaluation.problem.loss, evaluation.problem.tables)
    kind, loss = problem.output_kind, problem.loss
    if task_of(evaluation) is Task.OTHER or loss.degree is None or not evaluation.divisor.value:
        return None
    if not loss.picks_a_class:
        return (yield from _with_constant(problem, (yield from _best_columns(problem))))
    if kind is kinds.SCORE:
        return None
    return (yield from _with_constant(problem, _as_outputs(problem, (yield from _shares(problem)))))


@remembered
def guessing(evaluation: Evaluation) -> Work[Baseline | None]:
    """What a model has to beat: the best constant, or among very many classes, equal shares."""
    loss, tables = evaluation.problem.loss, evaluation.problem.tables
    rows, columns = tables[0].shape
    is_sparse = columns > _FEW_CLASSES and rows < _LEAST_ROWS_A_CLASS * columns
    if not (is_sparse and loss.picks_a_class) or evaluation.problem.output_kind is kinds.SCORE:
        return (yield from best_constant(evaluation))
    problem = Problem(IDENTITY, loss, tables)
    found = yield from _with_constant(problem, _as_outputs(problem, np.full(columns, 1 / columns)))
    return found and found._replace(is_uniform=True)


def _with_constant(problem: Problem, outputs: Array) -> Work[Baseline | None]:
    problem = problem.with_inputs(np.broadcast_to(outputs, problem.inputs.shape))
    sums = yield from row_sums(problem)
    return None if np.isnan(value := value_from(problem, sums)) else Baseline(value + 0.0, sums[0])


def _shares(problem: Problem) -> Work[Array]:
    """The targets' mean, with weights and smoothing; in reverse KL, their geometric mean."""
    loss, totals = problem.loss, np.zeros(problem.inputs.shape[1])
    is_reversed = isinstance(loss, Distillation) and loss.reverse
    for _, part in problem.blocks():
        shares = part.loss.entropy_shares(part.tables)
        shares = part.loss.cell_targets(part.tables) if shares is None else shares[:, 0]
        totals += (np.log(shares) if is_reversed else shares).sum(axis=0)
        yield
    return (
        np.exp(LOG_SOFTMAX.apply(totals / len(problem.inputs)))
        if is_reversed
        else totals / totals.sum()
    )


def _as_outputs(problem: Problem, shares: Array) -> Array:
    if problem.output_kind is kinds.DISTRIBUTION:
        return shares
    return np.log(shares) * getattr(problem.loss, "temperature", 1.0)


def _best_columns(problem: Problem) -> Work[Array]:
    """Where each column's slopes sum to 0, by false position between its ends."""
    part = problem.part(spread_rows(problem.inputs.shape, _MOST_SEARCHED_CELLS))
    targets, kind = np.asarray(part.tables[1]), problem.output_kind
    high: Array = np.full(targets.shape[1], _FAR)
    low: Array = -high
    if kind is kinds.REAL or kind.domain != kinds.EVERYWHERE:
        low, high = (end.clip(*kind.domain) for end in (targets.min(axis=0), targets.max(axis=0)))

    def slopes(outputs: Array) -> Work[Array]:
        total = np.zeros(len(outputs))
        for _, block in part.with_inputs(np.broadcast_to(outputs, part.inputs.shape)).blocks():
            total += block.slopes()[0].sum(axis=0)
            yield
        return total

    at_low, at_high = (yield from slopes(low)), (yield from slopes(high))
    best: Array = np.where(at_low >= 0, low, high)
    is_open = (at_low < 0) & (at_high > 0)
    size = np.minimum(-at_low, at_high) * (high - low)
    for step in range(_MOST_STEPS):
        if not is_open.any():
            break
        # Every other step halves the range, for slopes that jump or that flatten out.
        share = 0.5 if step % 2 else np.nan_to_num(at_low / (at_low - at_high), nan=0.5)
        best = np.where(is_open, low + share * (high - low), best)
        there = yield from slopes(best)
        # The loss is convex, so it lies no further above its least than this.
        is_flat = ~(np.abs(there) * (high - low) > 1e-13 * size)
        low, at_low = np.where(there < 0, best, low), np.where(there < 0, there, at_low)
        high, at_high = np.where(there < 0, high, best), np.where(there < 0, at_high, there)
        is_open &= ~is_flat
    return best
