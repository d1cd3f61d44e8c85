"""Two yardsticks for a class loss: what guessing would give, and the perplexity."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation, touched_rows
from lossviz.losses.kinds import TARGETS
from lossviz.losses.likelihood import LABEL_SMOOTHING, Likelihood
from lossviz.losses.numerics import Array, quietly, row_blocks
from lossviz.losses.options import CLASS_WEIGHTS
from lossviz.scene.scene import Scene


class Yardsticks(NamedTuple):
    classes: int
    # The same loss, with its options and reduction, if every class were given 1 / classes.
    guessing: float
    # The counted rows' mean cross-entropy, with no weights or smoothing; NaN if it has none.
    ln_perplexity: float

    @property
    def is_ln_of_classes(self) -> bool:
        return math.isclose(self.guessing, math.log(self.classes))

    @property
    @quietly
    def perplexity(self) -> float:
        return float(np.exp(self.ln_perplexity))


def has_yardsticks(scene: Scene) -> bool:
    return issubclass(scene.loss_type, Likelihood) and scene.predictions.shape[1] > 1


class YardstickCache:
    """Measures one evaluation after another, and computes again only what an edit touched."""

    def __init__(self) -> None:
        self._tallied: object = None
        self._totals, self._counted = np.zeros((1, 0)), 0
        # The scene without weights and smoothing, and its rows' losses.
        self._plain: Scene | None = None
        self._plain_losses = np.zeros(0)

    @quietly
    def measure(self, evaluation: Evaluation) -> Yardsticks | None:
        """None for any other kind of loss, and where no row counts."""
        scene, loss = evaluation.scene, evaluation.problem.row(0).loss
        if not has_yardsticks(scene) or not isinstance(loss, Likelihood):
            return None
        classes = scene.predictions.shape[1]
        if (subject := (scene.tables[TARGETS], classes, loss.spare_class())) != self._tallied:
            self._totals, self._counted = _tally(evaluation)
            self._tallied = subject
        if not self._counted or not evaluation.divisor.value:
            return None
        # On uniform predictions the loss is linear in the targets, so their mean stands for all.
        shares = loss.entropy_shares([np.zeros((1, classes)), self._totals / self._counted])
        total = math.log(classes) * self._counted * shares.sum()
        guessing = float(loss.finish([np.array(total)], evaluation.divisor.value))
        is_plain = loss.weight is None and loss.label_smoothing <= 0
        plain = float(evaluation.sums[0]) if is_plain else self._plain_sum(evaluation)
        return Yardsticks(classes, guessing, plain / self._counted)

    def _plain_sum(self, evaluation: Evaluation) -> float:
        scene = evaluation.scene.without_option(CLASS_WEIGHTS.key)
        scene = scene.without_option(LABEL_SMOOTHING.key)
        problem = replace(evaluation.problem, loss=scene.loss_or_default)
        if self._plain is None or (rows := touched_rows(self._plain, scene)) is None:
            self._plain_losses = np.concatenate([part.terms()[0] for _, part in problem.blocks()])
        elif len(rows):
            self._plain_losses[rows] = problem.part(rows).terms()[0]
        self._plain = scene
        return float(self._plain_losses.sum())


def _tally(evaluation: Evaluation) -> tuple[Array, int]:
    """Each class's share of the targets, summed over the counted rows; and how many those are."""
    predictions, targets = evaluation.problem.tables
    if targets.shape[1] > 1:
        totals = (np.einsum("rc->c", targets[rows]) for rows in row_blocks(targets.shape))
        return sum(totals, np.zeros((1, targets.shape[1]))), len(targets)
    targets = np.asarray(targets)
    counted = targets[targets != evaluation.loss.spare_class()].astype(np.intp)
    return np.bincount(counted, minlength=predictions.shape[1])[None].astype(float), len(counted)
