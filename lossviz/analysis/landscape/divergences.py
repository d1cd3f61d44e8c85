"""Forward and reverse KL side by side, on the triangle of a student and its teacher."""

from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.simplex import CORNERS
from lossviz.losses.distillation import Distillation, divergence_terms
from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import Message

_ALONG = np.linspace(0, 1, 32, endpoint=False)[:, None]
# Distributions all round the triangle's edge, in order.
_RIM = np.vstack(
    [np.roll(np.hstack([1 - _ALONG, _ALONG, 0 * _ALONG]), n, axis=1) for n in range(3)]
)
_HALVINGS = 9


class Ring(NamedTuple):
    """Around the teacher: the distributions that diverge from it as much as the student does."""

    title: Message
    # In the student p and the teacher y.
    formula: str
    divergence: float
    is_used: bool
    # (n, 2) points round the triangle, in order. NaN where the ring is outside it.
    points: Array


@quietly
def rings(evaluation: Evaluation, row: int) -> list[Ring]:
    """One for each direction; none for a loss that has only one."""
    if not isinstance(loss := evaluation.loss, Distillation):
        return []
    log_p, log_y = (loss.log_shares(table[0]) for table in evaluation.problem.row(row).activated())

    def divergences(log_shares: Array) -> Array:
        """(2, n) for (2, n, 3): forward for the first lot, and reverse for the second."""
        terms = divergence_terms(log_y, log_shares[0]), divergence_terms(log_shares[1], log_y)
        return np.array(terms) @ np.ones(3)

    student, teacher = np.exp(log_p), np.exp(log_y)
    levels, rays = divergences(np.array([[log_p]] * 2)), _RIM - teacher
    # Both grow along every ray from the teacher, so halving finds where they pass the level.
    reach = np.full((2, len(rays), 1), 0.5)
    for halving in range(2, _HALVINGS + 2):
        is_inside = divergences(np.log(teacher + reach * rays)) < levels
        reach += np.where(is_inside, 1, -1)[..., None] / 2**halving
    # The student lies on both, wherever it falls between two rays.
    shares = np.concatenate([teacher + reach * rays, [[student]] * 2], axis=1)
    across, up = (np.vstack([rays, student - teacher]) @ CORNERS).T
    order = np.argsort(np.arctan2(up, across))
    points = shares[:, order] @ CORNERS
    is_out = np.pad(reach[..., 0] > 1 - 0.5**_HALVINGS, ((0, 0), (0, 1)))[:, order]
    # The first point on the edge stays, so that the line reaches it.
    points[is_out & np.roll(is_out, 1, axis=1) & np.roll(is_out, -1, axis=1)] = np.nan
    names = (Message("same forward KL"), "KL(y ‖ p)"), (Message("same reverse KL"), "KL(p ‖ y)")
    return [
        Ring(title, formula, float(levels[side, 0]), loss.reverse == side, points[side])
        for side, (title, formula) in enumerate(names)
    ]
