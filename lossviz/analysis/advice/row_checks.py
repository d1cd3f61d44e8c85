"""Mistakes and hazards that show in the numbers of particular rows."""

from dataclasses import replace

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.row_block import (
    RowBlock,
    are_distributions,
    are_probabilities,
    sums_to_one,
)
from lossviz.analysis.evaluation.row_notes import rounding
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG, LOG_SOFTMAX, SIGMOID, SOFTMAX, activation_for
from lossviz.losses.binary import LOG_FLOOR, BinaryCrossEntropy, BinaryCrossEntropyWithLogits
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.likelihood import CrossEntropy
from lossviz.losses.numerics import TORCH_EPSILON, Array, plain_arithmetic, row_sum, scaled_sum
from lossviz.text.message import Message
from lossviz.text.numbers import brief

# A prediction this far from its target, whose term slopes less than that, is stuck.
_BADLY_WRONG, _FLAT = 0.45, 0.2
# Larger numbers can overflow on the way to a result that is finite and wrong.
_SAFE = 1e50


def not_log_probabilities(block: RowBlock) -> Advice | None:
    if block.problem.output_kind is not kinds.LOG_PROBABILITY or block.activation is LOG_SOFTMAX:
        return None
    totals = row_sum(np.exp(block.activated[0]))
    # Half-precision logarithms are off by up to a hundredth.
    wrong = ~(np.abs(totals - 1) <= max(rounding(block.problem.inputs.shape[1]), 0.015))
    wrong &= block.is_counted
    if not wrong.any():
        return None
    message = Message(
        "This loss needs log-probabilities, but exp of row {row} sums to {total}, not "
        "1, so it is not a likelihood.",
        row=block.row(wrong),
        total=brief(totals[wrong][0]),
    )
    given = kinds.DISTRIBUTION if are_distributions(block.problem.inputs) else kinds.LOGIT
    fix = fixes.use_activation(activation_for(kinds.LOG_PROBABILITY, given))
    fix = _normalise(PREDICTIONS) if block.activation is LOG else fix
    return Advice("not_log_probabilities", message, fix)


def not_probabilities(block: RowBlock) -> Advice | None:
    kind, p = block.problem.output_kind, block.activated[0]
    squash = fixes.use_activation(activation_for(kind))
    if kind is kinds.SOFT_PROBABILITY and not are_probabilities(p):
        place = block.place(PREDICTIONS, (p < 0) | (p > 1))
        message = Message("{place}: this loss means something only on probabilities.", place=place)
        return Advice("not_probabilities", message, squash)
    if kind is not kinds.DISTRIBUTION or (right := sums_to_one(p) | ~block.is_counted).all():
        return None
    message = Message(
        "The probabilities of row {row} sum to {total}, not 1, so the loss can fall "
        "without lowering any class.",
        row=block.row(~right),
        total=brief(row_sum(p)[~right][0]),
    )
    fix = _normalise(PREDICTIONS) if block.activation is IDENTITY else squash
    return Advice("not_probabilities", message, fix)


def target_out_of_range(block: RowBlock) -> Advice | None:
    if TARGETS not in block.scene.roles:
        return None
    kind, targets = block.scene.kind(TARGETS), block.scene.tables[TARGETS].values[block.rows]
    if kind.limits == kinds.EVERYWHERE or not (wrong := kind.senseless(targets)).any():
        return None
    message = Message(
        "{place}: {value} is outside this loss’s range ({kind}), so the model learns "
        "the wrong thing.",
        place=block.place(TARGETS, wrong),
        value=brief(targets[wrong][0]),
        kind=kind.plural,
    )
    return Advice("target_out_of_range", message, fixes.relabel(block.scene, TARGETS))


def target_not_distribution(block: RowBlock) -> Advice | None:
    kind = block.scene.kind(block.scene.second_key)
    if not kind.sums_to_one and kind is not kinds.LOG_SHARE:
        return None
    shares = block.problem.tables[1] if kind.sums_to_one else np.exp(block.problem.tables[1])
    if (right := sums_to_one(shares)).all():
        return None
    message = Message(
        "The targets of row {row} sum to {total}, not 1. Classes compete here; "
        "independent labels need BCE.",
        row=block.row(~right),
        total=brief(row_sum(shares)[~right][0]),
    )
    fix = _normalise(TARGETS) if kind.sums_to_one and (row_sum(shares) > 0).all() else None
    if np.isin(shares, (0, 1)).all() and kind.sums_to_one:
        are_logits = block.problem.kind is kinds.LOGIT
        fix = fixes.use_loss(BinaryCrossEntropyWithLogits if are_logits else BinaryCrossEntropy)
    return Advice("target_not_distribution", message, fix)


def clamped(block: RowBlock) -> Advice | None:
    if not isinstance(block.loss, BinaryCrossEntropy):
        return None
    p, y = block.activated
    floored = ((np.log(p) < LOG_FLOOR) & (y != 0)) | ((p == 1) & (y != 1))
    # A cap on a slope that is as good as 0 anyway is not worth a word.
    capped = (p * (1 - p) < TORCH_EPSILON) & (np.abs(p - y) > 1e-6)
    if not (floored | capped).any():
        return None
    message = Message(
        "{place}: p is so near 0 or 1 that BCE’s limits apply (ln at −100, the slope at 10¹²). "
        "Logits avoid them.",
        place=block.place(PREDICTIONS, floored | capped),
    )
    fix = fixes.use_loss(BinaryCrossEntropyWithLogits) if block.activation is SIGMOID else None
    return Advice("clamped", message, fix)


def saturated(block: RowBlock) -> Advice | None:
    compares_cells = block.loss.picks_a_class or not block.loss.per_row
    second = block.loss.active_roles[1]
    if block.activation not in (SIGMOID, SOFTMAX) or not compares_cells or second.key != TARGETS:
        return None
    goals = block.evaluation.loss.goals(block.activated)
    # A label of −1 or a large count asks only for the nearer end of what the output can reach.
    gaps = (goals if second.kind is kinds.REAL_TARGET else goals.clip(0, 1)) - block.activated[0]
    is_wrong = (gaps if block.activation is SOFTMAX else np.abs(gaps)) > _BADLY_WRONG
    if not is_wrong.any():
        return None
    unweighted = replace(block.problem, loss=block.loss.with_weights(lambda _: None))
    slopes = np.abs(unweighted.slopes()).max(axis=0) * unweighted.temperature
    pulls = unweighted.loss.slopes(block.activated)
    # The label is no goal unless the loss pulls towards it: for a distance, 1 means "near 0".
    is_wrong &= scaled_sum(block.evaluation.scales, pulls) * gaps < 0
    stuck = is_wrong & (slopes < _FLAT) & (slopes < np.abs(pulls).max(axis=0) / 10)
    if not stuck.any():
        return None
    message = Message(
        "{place} is badly wrong, but {activation} is saturated, so it gets almost no gradient.",
        place=block.place(PREDICTIONS, stuck),
        activation=block.activation.name,
    )
    better = BinaryCrossEntropyWithLogits if block.activation is SIGMOID else CrossEntropy
    targets = block.loss.cell_targets(block.activated)
    are_labels = second.kind is not kinds.COUNT and are_probabilities(targets)
    return Advice("saturated", message, fixes.use_loss(better) if are_labels else None)


def pytorch_differs(block: RowBlock) -> Advice | None:
    evaluation = block.evaluation
    if evaluation.shift:
        theirs = float(block.loss.finish(evaluation.sums, evaluation.divisor.value))
        if not np.isclose(theirs, evaluation.value, rtol=0.01, atol=0):
            message = Message(
                "PyTorch’s sum leaves the range of float64, so it returns {value}. This is the "
                "true value.",
                value=brief(theirs),
            )
            return Advice("pytorch_differs", message)

    safe = _SAFE * min(block.scene.temperature, 1)
    is_moderate = all(-safe < table.min() <= table.max() < safe for table in block.problem.tables)
    if is_moderate and block.loss.built_in is SOFTMAX and block.activation is IDENTITY:
        return None  # PyTorch's softmax is as safe as ours

    def outcome() -> Array:
        terms = np.concatenate(block.problem.terms(), axis=1)
        return np.hstack([terms, block.problem.gradient(evaluation.scales)])

    with plain_arithmetic():
        plain = outcome()
    if np.isfinite(plain).all() and is_moderate:
        return None
    ours = outcome()
    differs = ~np.isclose(plain, ours, rtol=0.01) & ~np.isnan(ours)
    if not differs.any() or not evaluation.divisor.value:
        return None
    message = Message(
        "In row {row} PyTorch’s value or gradient overflows or meets 0 × ∞. This is the true "
        "limit.",
        row=block.row(differs),
    )
    if np.isnan(block.problem.inputs[differs.any(axis=1)][0]).any():
        message = Message(
            "Row {row} is ignored, so its NaN does not reach the loss. In PyTorch it still reaches "
            "the gradient.",
            row=block.row(differs),
        )
    return Advice("pytorch_differs", message)


def _normalise(key: str) -> Fix:
    return fixes.rewrite(Message("Normalise each row"), key, lambda rows: rows / row_sum(rows))
