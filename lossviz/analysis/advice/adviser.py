"""Runs the checks, a block of rows at a time so that a large table never holds up the window."""

from collections.abc import Callable, Iterator, Sequence

from lossviz.analysis.advice import row_checks as numbers
from lossviz.analysis.advice import setup_checks as set_up
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.advice.row_block import RowBlock
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses.numerics import quietly

Check = Callable[[RowBlock], Advice | None]

_BLOCK_CELLS = 20_000
# Causes come before their symptoms. The first block is evidence enough for those of the set-up.
_SET_UP: Sequence[Check] = (
    set_up.broadcast,
    set_up.all_ignored,
    set_up.single_class,
    set_up.softmax_twice,
    set_up.sigmoid_twice,
    set_up.sigmoid_before_softmax,
    set_up.kl_mean,
    set_up.doubtful_option,
)
_NUMBERS: Sequence[Check] = (
    numbers.target_out_of_range,
    numbers.target_not_distribution,
    numbers.not_log_probabilities,
    numbers.not_probabilities,
    numbers.clamped,
    numbers.saturated,
    numbers.pytorch_differs,
)


def advise(evaluation: Evaluation) -> Iterator[list[Advice]]:
    """After each block, all the advice so far."""
    rows, columns = evaluation.problem.inputs.shape
    step = max(_BLOCK_CELLS // columns, 1)
    found: dict[Check, Advice] = {}
    for start in range(0, rows, step):
        checks = _NUMBERS if start else (*_SET_UP, *_NUMBERS)
        _examine(RowBlock(evaluation, start, start + step), checks, found)
        yield list(found.values())


def all_advice(evaluation: Evaluation) -> list[Advice]:
    *_, advice = advise(evaluation)
    return advice


@quietly
def _examine(block: RowBlock, checks: Sequence[Check], found: dict[Check, Advice]) -> None:
    for check in checks:
        if check not in found and (advice := check(block)):
            found[check] = advice
