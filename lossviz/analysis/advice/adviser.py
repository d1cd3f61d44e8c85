"""Runs the checks, a block of rows at a time so that a large table never holds up the window."""

from collections.abc import Callable, Iterator, Sequence

from lossviz.analysis.advice import row_checks, setup_checks, shape_checks
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.advice.row_block import RowBlock
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses.numerics import quietly, row_blocks

Check = Callable[[RowBlock], Advice | None]

_BLOCK_CELLS = 20_000
# Causes come before their symptoms. The first block is evidence enough for those of the set-up.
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


def advise(evaluation: Evaluation) -> Iterator[list[Advice]]:
    """After each block, all the advice so far."""
    found: dict[Check, Advice] = {}
    for rows in row_blocks(evaluation.problem.inputs.shape, _BLOCK_CELLS):
        block = RowBlock(evaluation, rows)
        for check in _ROW_CHECKS if rows.start else (*_SETUP_CHECKS, *_ROW_CHECKS):
            if check not in found and (advice := _run(check, block)):
                found[check] = advice
        yield list(found.values())


def all_advice(evaluation: Evaluation) -> list[Advice]:
    *_, advice = advise(evaluation)
    return advice


@quietly
def _run(check: Check, block: RowBlock) -> Advice | None:
    return check(block)
