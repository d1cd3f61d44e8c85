"""Each row's target, prediction and loss, from one pass over the tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lossviz.analysis.diagnosis.task import Task, cell_labels, cell_outputs, log_shares, task_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import Work, remembered
from lossviz.analysis.evaluation.validation import is_ignored
from lossviz.losses import kinds
from lossviz.losses.numerics import Array, Mask, masked
from lossviz.text.message import Message

BINS = 10
_NO_BIN = -1


class Rows(NamedTuple):
    """One entry for each row. A row of several labels or numbers is told by its worst cell."""

    # The true class, or that cell's column.
    column: np.ndarray
    # The probability of the true class, and the predicted class; or that cell's two numbers.
    target: Array
    prediction: Array
    # −Σ y ln p; NaN where there are no probabilities.
    surprise: Array
    # The row's own loss or, where it has none, what stands in for it.
    loss: Array


class Answers(NamedTuple):
    """Classes, or 0 and 1: one column for a row with one class, and else one for each cell."""

    true: np.ndarray
    predicted: np.ndarray
    # Each one's bin of confidence.
    bins: np.ndarray


@dataclass(frozen=True, eq=False)
class Readout:
    task: Task
    is_counted: Mask
    rows: Rows
    answers: Answers | None
    # For each bin: how many answers it has, their confidence, and how many came true; all summed.
    calibration: Array
    # The sum of each column's losses, where a row has several labels or numbers.
    column_losses: Array

    @cached_property
    def losses(self) -> Array:
        """Of the rows that count."""
        return self.rows.loss[self.is_counted]

    @cached_property
    def worst_loss(self) -> float:
        """The largest finite one, and never 0, so that others can be shares of it."""
        return float(self.losses.max(initial=1e-300, where=np.isfinite(self.losses)))

    @cached_property
    def costliest_half(self) -> tuple[int, float] | None:
        """The fewest rows that make half of the total, and their share of it."""
        if self.losses.min() < 0 or not 0 < self.losses.sum() < np.inf:
            return None
        shares = np.sort(self.losses)[::-1].cumsum() / self.losses.sum()
        count = int(np.searchsorted(shares, 0.5 - 1e-12)) + 1
        return count, float(shares[count - 1])

    @cached_property
    def accuracy(self) -> float | None:
        if self.answers is None or not self.is_counted.any():
            return None
        return float((self.answers.true == self.answers.predicted)[self.is_counted].mean())

    @cached_property
    def class_losses(self) -> tuple[np.ndarray, np.ndarray]:
        """How many rows each class, label or column has, and the sum of their losses."""
        if self.answers is None or self.answers.true.shape[1] > 1:
            return np.full(len(self.column_losses), len(self.losses)), self.column_losses
        true, classes = self.answers.true[self.is_counted, 0], max(len(self.column_losses), 2)
        return np.bincount(true, minlength=classes), np.bincount(true, self.losses, classes)


def measure(evaluation: Evaluation) -> Message:
    """What `Rows.loss` holds. RMSE and Dice are no sums of their rows' own losses."""
    if evaluation.loss.degree is None:
        return Message("absolute error")
    return Message("loss") if evaluation.loss.degree == 1 else Message("squared error")


@remembered
def readout_of(evaluation: Evaluation) -> Work[Readout]:
    task, problem = task_of(evaluation), evaluation.problem
    is_counted = ~is_ignored(evaluation.scene, np.s_[:])[:, 0]
    calibration, column_losses = np.zeros((3, BINS)), np.zeros(problem.inputs.shape[1])
    rows, answers = [], []
    for block, part in problem.blocks():
        own = evaluation.row_sums[0, block] if evaluation.loss.degree else None
        if task is Task.OTHER:
            blank = np.full(len(part.inputs), np.nan)
            rows.append(
                Rows(np.zeros(len(blank), int), blank, blank, blank, blank if own is None else own)
            )
            continue
        if task is Task.CLASSES:
            told, true, predicted, confidence = _classes(part, own)
            came_true = true == predicted
        else:
            outputs, labels, costs = cell_outputs(part), cell_labels(part), _costs(part)
            told = _worst_cells(outputs, labels, costs, own)
            column_losses += costs.sum(axis=0)
            true, predicted = (labels > 0.5).view(np.int8), (outputs > 0.5).view(np.int8)
            confidence, came_true = outputs, true
            if part.kind_at(1) is kinds.SIGN:  # a score is no probability
                told, confidence = (
                    told._replace(prediction=_at(part.activated()[0], told.column)),
                    None,
                )
        rows.append(told)
        if task is not Task.NUMBERS:
            bins = _binned(confidence, came_true, is_counted[block], calibration)
            answers.append(Answers(true, predicted, bins))
        yield
    joined = Answers(*map(np.concatenate, zip(*answers, strict=True))) if answers else None
    every = Rows(*map(np.concatenate, zip(*rows, strict=True)))
    return Readout(task, is_counted, every, joined, calibration, column_losses)


def _at(table: Array, columns: np.ndarray) -> Array:
    return table[np.arange(len(table)), columns]


def _classes(part: Problem, own: Array | None) -> tuple[Rows, np.ndarray, np.ndarray, Array | None]:
    """A tie goes to the first class, as `argmax` has it."""
    logs, predicted = log_shares(part), part.inputs.argmax(axis=1)
    if part.kind_at(1) is kinds.CLASS:
        true = part.tables[1][:, 0].clip(0, part.inputs.shape[1] - 1).astype(np.intp)
        surprise = None if logs is None else -_at(logs, true)
    else:
        shares = part.loss.cell_targets(part.tables)
        true, surprise = (
            shares.argmax(axis=1),
            None if logs is None else -masked(logs, shares).sum(axis=1),
        )
    blank = np.full(len(true), np.nan)
    share = blank if logs is None else np.exp(_at(logs, true))
    loss = _costs(part).sum(axis=1) if own is None else own
    told = Rows(true, share, predicted * 1.0, blank if surprise is None else surprise, loss)
    confidence = None if logs is None else np.exp(_at(logs, predicted))[:, None]
    return told, true[:, None].astype(np.int32), predicted[:, None].astype(np.int32), confidence


def _costs(part: Problem) -> Array:
    """Of each cell. Dice has none, so there the distance from the label stands in."""
    if part.loss.degree is None:
        return np.abs(cell_outputs(part) - cell_labels(part))
    if not part.loss.per_row:
        return part.terms()[0]
    # A row's mean over its labels: each cell is taken for a row of its own.
    cells = part.part(np.s_[:, :, None])
    return cells.terms()[0][..., 0] / part.inputs.shape[1]


def _worst_cells(outputs: Array, labels: Array, costs: Array, own: Array | None) -> Rows:
    worst, blank = costs.argmax(axis=1), np.full(len(costs), np.nan)
    loss = costs.sum(axis=1) if own is None else own
    return Rows(worst, _at(labels, worst), _at(outputs, worst), blank, loss)


def _binned(
    confidence: Array | None, came_true: np.ndarray, is_counted: Mask, sums: Array
) -> np.ndarray:
    """Adds to `sums`. A bin holds its upper edge, as in scikit-learn."""
    if confidence is None:
        return np.full(came_true.shape, _NO_BIN, np.int8)
    is_used = is_counted[:, None] & (confidence >= 0) & (confidence <= 1 + 1e-3)
    bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidence).astype(np.int8)
    for total, weights in zip(sums, (None, confidence[is_used], came_true[is_used]), strict=True):
        total += np.bincount(bins[is_used], weights, BINS)
    return np.where(is_used, bins, np.int8(_NO_BIN))
