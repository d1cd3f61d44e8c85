"""A row of classes as a distribution: its bars, and for three classes its triangle."""

from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.slices import Plane, Slice
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG, SOFTMAX, activation_for
from lossviz.losses.distillation import Distillation, divergence_terms
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Width
from lossviz.losses.numerics import Array, masked, quietly
from lossviz.scene.codings import recode_targets
from lossviz.scene.scene import Scene

# The three classes stand at the left, the right and the top.
CORNERS = np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])
_TO_SHARES = np.linalg.inv(np.hstack([CORNERS, np.ones((3, 1))]))
_EDGE = kinds.PROBABILITY.limits[0]


class Split(NamedTuple):
    predicted: Array
    true: Array
    entropy: float
    divergence: float
    # Then the entropy is the prediction's, and the divergence is KL(predicted ‖ true).
    is_reversed: bool = False


def has_distribution(scene: Scene) -> bool:
    """Whether each row of predictions stands for the probabilities of its classes."""
    activation, loss, kind = scene.activation_function, scene.loss_type, scene.kind(PREDICTIONS)
    if scene.predictions.shape[1] < 2 or not (scene.second_key == TARGETS or loss.picks_a_class):
        return False
    if scene.kind(scene.second_key) in (kinds.CLASS_LIST, kinds.SIGN, kinds.TARGET_BOX):
        return False
    is_softmax = activation.per_row or (activation is IDENTITY and loss.built_in is SOFTMAX)
    is_given = kind in (kinds.DISTRIBUTION, kinds.LOG_PROBABILITY)
    return is_softmax or (is_given and activation in (IDENTITY, LOG))


@quietly
def split(evaluation: Evaluation, row: int) -> Split:
    """The row's cross-entropy is `entropy` plus `divergence`."""
    part = evaluation.problem.row(row)
    if isinstance(loss := part.loss, Distillation):
        log_p, log_y = logs = [loss.log_shares(table[0]) for table in part.activated()]
        first, second = logs if loss.reverse else logs[::-1]
        parts = -masked(np.exp(first), first).sum(), divergence_terms(first, second).sum()
        return Split(np.exp(log_p), np.exp(log_y), parts[0] + 0.0, parts[1], loss.reverse)
    link = activation_for(kinds.LOG_PROBABILITY, given=part.kind)
    return split_of(link.apply(part.divided())[0], part.loss.cell_targets(part.tables)[0])


def split_of(log_p: Array, true: Array) -> Split:
    entropy, divergence = -masked(true, np.log(true)), masked(true, np.log(true) - log_p)
    return Split(np.exp(log_p), true, float(entropy.sum()) + 0.0, float(divergence.sum()))


def point_of(shares: Array) -> Array:
    return shares @ CORNERS / max(shares.sum(), 1e-300)


def shares_at(x: Array, y: Array, least: float = _EDGE) -> Array:
    """The distribution at a point, along a new last axis; outside, that of the nearby edge."""
    shares = (np.stack(np.broadcast_arrays(x, y, 1.0), axis=-1) @ _TO_SHARES).clip(least)
    return shares / shares.sum(axis=-1, keepdims=True)


class Triangle(Plane):
    def __init__(self, evaluation: Evaluation, row: int) -> None:
        self._slice = Slice(evaluation, [(row, column) for column in range(3)])
        self._scene, self._row = evaluation.scene, row

    def values(self, *coordinates: Array) -> Array:
        shares = shares_at(coordinates[0], coordinates[1], least=0.01)
        inputs = _inputs_for(self._scene, self._row, shares)
        return self._slice.values(*np.moveaxis(inputs, -1, 0))

    def slopes(self, *coordinates: Array) -> list[Array]:
        """No arrows: descent moves the table's numbers, which are not these coordinates."""
        return [np.zeros_like(each) for each in coordinates]


def move_prediction(scene: Scene, row: int, x: float, y: float, key: str = PREDICTIONS) -> Scene:
    inputs = _inputs_for(scene, row, _rounded(shares_at(np.array(x), np.array(y)), 3), key)
    return scene.with_tables({key: scene.tables[key].with_row(row, inputs)})


def move_target(scene: Scene, row: int, x: float, y: float) -> Scene:
    """A class becomes a soft target, unless the loss takes only classes."""
    if scene.second_key != TARGETS:  # a teacher predicts too
        return move_prediction(scene, row, x, y, scene.second_key)
    shares = _rounded(shares_at(np.array(x), np.array(y), least=0), 2)
    if scene.roles[TARGETS].width is Width.ONE:
        shares = np.array([float(shares.argmax())])
    elif scene.kind(TARGETS) is kinds.LOG_SHARE:
        shares = LOG.apply(shares.clip(1e-300))
    else:
        scene = recode_targets(scene, scene.kind(TARGETS), kinds.SHARE)
    return scene.with_tables({TARGETS: scene.tables[TARGETS].with_row(row, shares)})


def _rounded(shares: Array, digits: int) -> Array:
    rounded = shares.round(digits)
    rounded[shares.argmax()] += 1 - rounded.sum()
    return rounded.round(digits)


@quietly
def _inputs_for(scene: Scene, row: int, shares: Array, key: str = PREDICTIONS) -> Array:
    kind = scene.kind(key)
    if kind is kinds.DISTRIBUTION:
        return shares
    # Softmax cannot see a shift of the logits, so they keep the one they have.
    divided = scene.tables[key].values[row] / scene.temperature
    shift = np.logaddexp.reduce(divided) if kind is kinds.LOGIT else 0
    return scene.temperature * (np.log(shares) + (shift if np.isfinite(shift) else 0))
