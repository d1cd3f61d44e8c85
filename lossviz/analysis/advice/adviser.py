"""Runs the checks, a little at a time so that a large table never holds up the window."""

from collections.abc import Callable, Iterator, Sequence

from lossviz.analysis.advice import (
    form_checks,
    pairing_checks,
    row_checks,
    scale_check,
    setup_checks,
    shape_checks,
    value_checks,
)
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.advice.row_block import RowBlock
from lossviz.analysis.advice.trial import tried
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.stepwise import Work, finished, remembered
from lossviz.losses.numerics import quietly, row_blocks

Check = Callable[[RowBlock], Advice | None]

_BLOCK_CELLS = 20_000
# The first block is evidence enough for these.
_SETUP_CHECKS: Sequence[Check] = (
    shape_checks.class_axis,
    shape_checks.broadcast,
    setup_checks.all_ignored,
    setup_checks.single_class,
    setup_checks.softmax_twice,
    setup_checks.teacher_not_logits,
    setup_checks.sigmoid_twice,
    setup_checks.sigmoid_before_softmax,
    setup_checks.kl_mean,
    setup_checks.doubtful_option,
)
_ROW_CHECKS: Sequence[Check] = (
    row_checks.target_out_of_range,
    row_checks.target_not_distribution,
    row_checks.not_log_probabilities,
    row_checks.not_probabilities,
    row_checks.clamped,
    row_checks.saturated,
    row_checks.pytorch_differs,
)
# The first of these that speaks explains the others away.
_FORM_CHECKS = (
    form_checks.swapped_arguments,
    form_checks.hard_predictions,
    form_checks.softmax_over_batch,
    form_checks.squeezed_logits,
)
# The most specific cause first, and its symptoms after it.
_ORDER = (
    *("broadcast", "all_ignored", "single_class", "swapped_arguments", "hard_predictions"),
    *("softmax_over_batch", "class_axis", "softmax_twice", "sigmoid_twice"),
    *("sigmoid_before_softmax", "target_out_of_range", "target_not_distribution"),
    *("not_log_probabilities", "not_probabilities", "targets_shifted", "classes_permuted"),
    *("scale_mismatch", "infinite_loss", "precision", "kl_mean", "negative_weight"),
    *("option_out_of_range", "clamped", "saturated", "pytorch_differs", "at_chance"),
)
# What predictions of the wrong form look like to the other checks.
_SYMPTOMS = {
    "clamped",
    "target_out_of_range",
    "target_not_distribution",
    "softmax_twice",
    "sigmoid_twice",
    "not_log_probabilities",
    "not_probabilities",
}


def advise(evaluation: Evaluation, is_dragging: bool = False) -> Iterator[list[Advice] | None]:
    """The advice so far, or None while it works. A drag gets only that on its first rows."""
    if is_dragging or evaluation.problem.inputs.size > _BLOCK_CELLS:
        yield _in_order(_in_block(evaluation, _blocks(evaluation)[0], {}))
        if not is_dragging:
            yield (yield from advice_on(evaluation))
    else:
        yield all_advice(evaluation)


def all_advice(evaluation: Evaluation) -> list[Advice]:
    return finished(advice_on(evaluation))


@remembered
def advice_on(evaluation: Evaluation) -> Work[list[Advice]]:
    by_check: dict[Check, Advice] = {}
    for rows in _blocks(evaluation):
        found = _in_block(evaluation, rows, by_check)
        yield
    form = next(filter(None, (check(evaluation) for check in _FORM_CHECKS)), None)
    if form:
        found = [form, *(each for each in found if each.code not in _SYMPTOMS)]
    yield
    fit = (yield from _better_fit(evaluation)) if evaluation.divisor.value else None
    found += filter(None, [fit, value_checks.infinite_loss(evaluation)])
    found += filter(None, [(yield from value_checks.precision(evaluation))])
    if not (fit or form):
        found += filter(None, [(yield from value_checks.at_chance(evaluation))])
    advice = []
    for each in _in_order(found):
        advice.append((yield from tried(evaluation.scene, each)))
    return advice


def _better_fit(evaluation: Evaluation) -> Work[Advice | None]:
    """Labels that run 0, 1, 2, … look shifted when they are relabelled, so the better fix wins."""
    shifted = yield from pairing_checks.targets_shifted(evaluation)
    permuted = yield from pairing_checks.classes_permuted(evaluation)
    if shifted and permuted:
        return permuted if (permuted.outcome or 0) < 0.9 * (shifted.outcome or 0) else shifted
    return shifted or permuted or (yield from scale_check.scale_mismatch(evaluation))


def _blocks(evaluation: Evaluation) -> list[slice]:
    return row_blocks(evaluation.problem.inputs.shape, _BLOCK_CELLS)


@quietly
def _in_block(evaluation: Evaluation, rows: slice, found: dict[Check, Advice]) -> list[Advice]:
    """Adds to what was `found` in the earlier ones."""
    block = RowBlock(evaluation, rows)
    for check in _ROW_CHECKS if rows.start else (*_SETUP_CHECKS, *_ROW_CHECKS):
        if check not in found and (advice := check(block)):
            found[check] = advice
    return list(found.values())


def _in_order(advice: list[Advice]) -> list[Advice]:
    return sorted(advice, key=lambda each: _ORDER.index(each.code) + len(_ORDER) * each.is_aside)
