"""Predictions that have been through a step too many, which shows in the form of their numbers."""

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.evidence import are_unlike_logits
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.advice.row_block import are_probabilities, sums_to_one
from lossviz.analysis.diagnosis.task import counted_sample
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG_SOFTMAX, SOFTMAX
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, logit
from lossviz.losses.presentation import Picture
from lossviz.scene.swapping import looks_swapped
from lossviz.text.message import Message

_MANY_ROWS, _MANY_CELLS, _SUMMED_COLUMNS = 10, 40, 8
_ON_PROBABILITIES = (Picture.CLASSES, Picture.YES_OR_NO, Picture.MASKS)


def swapped_arguments(evaluation: Evaluation) -> Advice | None:
    if not looks_swapped(evaluation.scene):
        return None
    message = Message(
        "The predictions look like labels, and the targets like a model’s outputs. PyTorch takes "
        "the outputs first."
    )
    return Advice("swapped_arguments", message, fixes.SWAP)


def hard_predictions(evaluation: Evaluation) -> Advice | None:
    problem = evaluation.problem
    if evaluation.loss.picture not in _ON_PROBABILITIES or len(problem.inputs) < _MANY_ROWS:
        return None
    inputs = counted_sample(evaluation).inputs
    inputs = (
        np.exp(inputs)
        if problem.kind is kinds.LOG_PROBABILITY and inputs.max(initial=0) <= 0
        else inputs
    )
    if (
        inputs.size < 2 * _MANY_ROWS
        or not ((inputs == 0) | (inputs == 1)).all()
        or not np.ptp(inputs)
    ):
        return None
    message = Message(
        "Every prediction is exactly 0 or 1, so an argmax or a threshold came first. Give the loss "
        "the scores from before it."
    )
    return Advice("hard_predictions", message)


def softmax_over_batch(evaluation: Evaluation) -> Advice | None:
    scene, problem = evaluation.scene, evaluation.problem
    rows, columns = problem.inputs.shape
    if evaluation.loss.picture not in _ON_PROBABILITIES or rows < (3 if columns > 1 else 5):
        return None
    first = problem.inputs[:_MANY_CELLS]
    are_logs = bool(first.max() <= 0)
    first = np.exp(first) if are_logs else first
    if not are_probabilities(first) or (columns > 1 and sums_to_one(first).mean() > 0.5):
        return None
    if not _sums_down(evaluation, are_logs):
        return None
    message = Message(
        "Each column sums to 1, and the rows do not: softmax ran over the batch, not over the "
        "classes. Check its dim."
    )

    def along_rows(values: Array) -> Array:
        logs = np.asarray(values) if are_logs else np.log(values)
        return (SOFTMAX if problem.kind is kinds.DISTRIBUTION else LOG_SOFTMAX).apply(logs)

    can_mend = (
        scene.labels.are_classes and columns > 1 and not (are_logs and problem.kind is kinds.LOGIT)
    )
    fix = fixes.rewrite(Message("Softmax each row"), PREDICTIONS, along_rows)
    return Advice("softmax_over_batch", message, fix if can_mend else None)


def squeezed_logits(evaluation: Evaluation) -> Advice | None:
    problem = evaluation.problem
    if problem.loss.built_in is not SOFTMAX or problem.activation is not IDENTITY:
        return None
    if len(problem.inputs) < _MANY_ROWS or problem.inputs.size < _MANY_CELLS:
        return None
    part = counted_sample(evaluation)
    # Similarities lie between 0 and 1 too, and a low temperature makes logits of them.
    if (
        not part.inputs.size
        or not are_probabilities(part.inputs)
        or evaluation.scene.temperature < 1
    ):
        return None
    if sums_to_one(part.inputs).all() or not np.ptp(part.inputs) or part.inputs.shape[1] == 1:
        return None
    if not are_unlike_logits(part.inputs, part.loss.cell_targets(part.tables)):
        return None
    message = Message(
        "Every logit lies between 0 and 1, as after a sigmoid. Softmax can then never "
        "be confident, so the loss stays high."
    )

    def undone(p: Array) -> Array:
        return logit(p.clip(1e-16, 1 - 1e-16))

    fix = fixes.rewrite(Message("Undo the sigmoid"), PREDICTIONS, undone)
    return Advice("sigmoid_before_softmax", message, fix)


def _sums_down(evaluation: Evaluation, are_logs: bool) -> bool:
    """Along the rows or, in a tensor, along any one of their axes."""
    scene, inputs = evaluation.scene, evaluation.problem.inputs
    shares = inputs[:, :_SUMMED_COLUMNS]
    shares = np.exp(shares) if are_logs else shares
    totals = [shares.sum(axis=0)]
    if scene.layout and scene.tensor_shape:
        grid = shares.reshape(*scene.layout.row_shape(len(shares)), -1)
        totals += [grid.sum(axis=axis) for axis in range(grid.ndim - 1) if grid.shape[axis] > 1]
    # One sum may be near 1 by chance.
    return any((np.abs(each - 1) < (0.01 if each.size > 1 else 3e-4)).all() for each in totals)
