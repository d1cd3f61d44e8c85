"""Whether a row is classified rightly: the one rule for the tables, Compare, Train and captions."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.numerics import Array, Mask, quietly


class Outcome(IntEnum):
    RIGHT = auto()
    WRONG = auto()
    # Right or wrong, depending on how the tie is broken. It does not count as right.
    TIE = auto()
    IGNORED = auto()


class Tally(NamedTuple):
    """Ignored rows are in no count."""

    judged: int
    not_right: int
    tied: int


@quietly
def row_outcomes(evaluation: Evaluation, rows: slice = slice(None)) -> np.ndarray | None:
    """An `Outcome` for each of `rows`; None where the targets are neither classes nor labels."""
    whole, part = evaluation.problem, evaluation.problem.part(rows)
    loss, targets, columns = part.loss, part.tables[1], part.inputs.shape[1]
    kind = loss.active_roles[1].kind_of(targets)
    if loss.takes_boxes():
        return None
    if kind is kinds.CLASS:
        outcomes = class_outcomes(part.inputs, targets == np.arange(columns))
        return np.where(targets[:, 0] == loss.spare_class(), Outcome.IGNORED, outcomes)
    shares = loss.cell_targets(part.tables)
    if not evaluation.scene.labels.are_classes or columns == 1:
        # The whole table says what its targets are, so that no row is judged by another rule.
        labels, are_signs = whole.loss.cell_targets(whole.tables), kind is kinds.SIGN
        is_distance = are_signs and part.output_kind is not kinds.SCORE
        if is_distance or not np.isin(labels, (-1 if are_signs else 0, 1)).all():
            return None
        if columns == 1 or ((labels == 1).sum(axis=1) != 1).any():
            outputs = loss.meaning(part.activated()[0])
            return label_outcomes(outputs, shares == 1, 0 if are_signs else 0.5)
    return class_outcomes(part.inputs, (shares == shares.max(axis=1)[:, None]) & (shares > 0))


def label_outcomes(outputs: Array, is_yes: Mask, threshold: float) -> np.ndarray:
    """For independent labels along the last axis, all of which must be right."""
    leads = ((outputs - threshold) * np.where(is_yes, 1, -1)).min(axis=-1)
    return _outcomes(leads > 0, leads >= 0)


def tally(outcomes: np.ndarray) -> Tally:
    judged = int((outcomes != Outcome.IGNORED).sum())
    right, tied = (int((outcomes == each).sum()) for each in (Outcome.RIGHT, Outcome.TIE))
    return Tally(judged, judged - right, tied)


def class_outcomes(scores: Array, is_true: Mask) -> np.ndarray:
    """For classes along the last axis."""
    is_top = scores == scores.max(axis=-1, keepdims=True)
    is_hit = (is_true & is_top).any(axis=-1)
    return _outcomes(is_hit & (is_true | ~is_top).all(axis=-1), is_hit)


def _outcomes(is_surely_right: Mask, may_be_right: Mask) -> np.ndarray:
    by_count = np.array([Outcome.WRONG, Outcome.TIE, Outcome.RIGHT], dtype=np.int8)
    return by_count.take(np.add(is_surely_right, may_be_right, dtype=np.int8))
