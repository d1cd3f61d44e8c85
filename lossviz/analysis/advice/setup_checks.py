"""Mistakes in how the activation, the loss and its options are put together."""

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.evidence import are_unlike_logits
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.row_block import RowBlock, are_distributions, are_probabilities
from lossviz.losses.activations import IDENTITY, LOG, SIGMOID, SOFTMAX
from lossviz.losses.binary import BinaryCrossEntropy, BinaryCrossEntropyWithLogits
from lossviz.losses.distributions import KL_REDUCTION, KullbackLeibler
from lossviz.losses.kinds import LOGIT, PREDICTIONS, TARGETS
from lossviz.losses.numerics import logit
from lossviz.losses.options import Number
from lossviz.scene.table import Table
from lossviz.text.message import Message
from lossviz.text.numbers import brief

_MOST_SAMPLED_CELLS = 500_000


def single_class(block: RowBlock) -> Advice | None:
    has_softmax = block.activation.per_row or block.loss.built_in is SOFTMAX
    if not has_softmax or block.problem.inputs.shape[1] > 1:
        return None
    message = Message(
        "Softmax over one column is always 1, so nothing can be learned. One output needs BCE."
    )
    fits = block.scene.second_key == TARGETS and are_probabilities(block.problem.tables[1])
    fix = fixes.use_loss(BinaryCrossEntropyWithLogits) if fits else None
    return Advice("single_class", message, fix)


def all_ignored(block: RowBlock) -> Advice | None:
    if block.evaluation.divisor.value:
        return None
    message = Message("Every row is ignored or has no weight, so the mean divides by 0.")
    return Advice("all_ignored", message)


def softmax_twice(block: RowBlock) -> Advice | None:
    applies_it = block.loss.built_in is SOFTMAX
    if applies_it and block.activation is SOFTMAX:
        message = Message(
            "This loss applies softmax itself. Twice flattens the rows, so the loss cannot reach 0."
        )
        return Advice("softmax_twice", message, fixes.use_activation(IDENTITY))
    is_next = block.activation.per_row or (applies_it and block.activation is IDENTITY)
    if not is_next or not are_distributions(block.problem.inputs):
        return None
    message = Message(
        "These rows are probabilities already. Another softmax flattens them, so the loss cannot "
        "reach 0."
    )
    fix = fixes.use_activation(IDENTITY if block.activation is SOFTMAX else LOG)
    return Advice("softmax_twice", message, fix)


def teacher_not_logits(block: RowBlock) -> Advice | None:
    key = block.scene.second_key
    if block.scene.kind(key) is not LOGIT or not are_distributions(block.problem.tables[1]):
        return None
    message = Message(
        "The teacher’s rows are probabilities already. Another softmax flattens them, so the "
        "student learns the wrong ones."
    )
    fix = fixes.rewrite(Message("Turn them into logits"), key, np.log)
    return Advice("softmax_twice", message, fix)


def sigmoid_twice(block: RowBlock) -> Advice | None:
    if block.loss.built_in is not SIGMOID:
        return None
    if block.activation in (SIGMOID, SOFTMAX):
        message = Message(
            "This loss applies sigmoid itself. After another squashing, p stays between 0.5 and "
            "0.73."
        )
        return Advice("sigmoid_twice", message, fixes.use_activation(IDENTITY))
    if block.activation is not IDENTITY or not are_probabilities(block.problem.inputs):
        return None
    whole = block.evaluation.problem
    whole = whole.part(np.s_[:: -(-whole.inputs.size // _MOST_SAMPLED_CELLS)])
    # Similarities lie between 0 and 1 too, and a low temperature makes logits of them.
    stay_small = are_probabilities(whole.inputs) and are_probabilities(whole.divided())
    if not stay_small or not are_unlike_logits(*whole.tables):
        return None
    message = Message(
        "These look like probabilities, but this loss applies sigmoid itself, which keeps p under "
        "0.73."
    )
    fix = fixes.rewrite(Message("Turn them into logits"), PREDICTIONS, logit)
    if isinstance(block.loss, BinaryCrossEntropyWithLogits) and block.loss.pos_weight is None:
        fix = fixes.use_loss(BinaryCrossEntropy)
    return Advice("sigmoid_twice", message, fix)


def sigmoid_before_softmax(block: RowBlock) -> Advice | None:
    if block.activation is not SIGMOID or block.loss.built_in is not SOFTMAX:
        return None
    message = Message(
        "Sigmoid squeezes the logits into 0 to 1, so softmax can never be confident. "
        "For multi-label, use BCE."
    )
    targets = block.problem.tables[1]
    fix = fixes.use_activation(IDENTITY)
    if (
        block.scene.second_key == TARGETS
        and targets.shape[1] > 1
        and not are_distributions(targets)
    ):
        fix = fixes.use_loss(BinaryCrossEntropy, SIGMOID)
    return Advice("sigmoid_before_softmax", message, fix)


def kl_mean(block: RowBlock) -> Advice | None:
    loss, columns = block.loss, block.problem.inputs.shape[1]
    if not isinstance(loss, KullbackLeibler) or loss.reduction != "mean" or columns == 1:
        return None
    cells = block.evaluation.problem.inputs.size
    message = Message(
        "This divides by the number of cells, so it is {count} times smaller than the divergence.",
        count=brief(cells / loss.batch_size) if loss.batch_size else columns,
    )
    fix = Fix(Message("Divide by the rows"), lambda scene: scene.without_option(KL_REDUCTION.key))
    return Advice("kl_mean", message, fix)


def doubtful_option(block: RowBlock) -> Advice | None:
    for described in block.evaluation.loss.options().values():
        value, fix = block.scene.options.get(described.key), fixes.use_default(described.key)
        if isinstance(value, Table) and value.values.min() < 0:
            message = Message("{option}: a negative weight rewards being wrong.")
            return Advice("negative_weight", message.filled(option=described.label), fix)
        if isinstance(described, Number) and isinstance(value, int | float):
            low, high = described.sensible
            if not low <= value <= high:
                cause = Message(
                    "{option}: {value} is outside the range in which it means anything."
                )
                message = cause.filled(option=described.label, value=brief(value))
                return Advice("option_out_of_range", message, fix)
    return None
