"""Predictions that follow their targets, but in other units."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.chance import CONVINCING, correlation, correlation_evidence
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.advice.trial import tried
from lossviz.analysis.diagnosis.task import SAMPLED_CELLS, Task, cell_outputs, task_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.stepwise import Work, spread_rows
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array
from lossviz.text.message import Message
from lossviz.text.numbers import with_signs

_LEAST_CELLS, _MOST_COLUMNS_APART = 6, 20
# The share of the targets' variance that must be explained on any scale, and on a usual one.
_PLAINLY, _SOMEWHAT = 0.5, 0.25
# What must be left of the squared error.
_FAR_LESS = 0.55


class _Scale(NamedTuple):
    """`onto` takes predictions to the targets' scale, and `back` the targets to theirs."""

    text: str
    onto: Callable[[Array], Array]
    back: Callable[[Array], Array]


_EXP, _LOG = _Scale("exp(p)", np.exp, np.log), _Scale("ln p", np.log, np.exp)
_EXPM1 = _Scale("exp(p) − 1", np.expm1, np.log1p)


def scale_mismatch(evaluation: Evaluation) -> Work[Advice | None]:
    scene, problem = evaluation.scene, evaluation.problem
    rows, columns = problem.inputs.shape
    if rows * columns < _LEAST_CELLS or task_of(evaluation) is not Task.NUMBERS:
        return None
    part = problem.part(spread_rows((rows, columns), SAMPLED_CELLS))
    outputs, targets = cell_outputs(part), np.asarray(part.tables[1])
    are_apart = columns <= _MOST_COLUMNS_APART <= rows
    groups = [np.s_[c : c + 1] for c in range(columns)] if are_apart else [np.s_[:]]
    scales = [
        (g, found)
        for g in groups
        if (found := _scale(outputs[:, g].ravel(), targets[:, g].ravel()))
    ]
    if not scales or problem.output_kind.domain == (0, 1) or problem.loss.built_in:
        return None
    # Behind an activation the predictions cannot be rewritten, so the targets are.
    key = PREDICTIONS if problem.activation is IDENTITY else TARGETS
    are_logs = (
        problem.output_kind is not kinds.REAL and problem.output_kind.domain == kinds.EVERYWHERE
    )

    def rescaled(values: Array) -> Array:
        values = np.array(values)
        for group, scale in scales:
            if key == TARGETS:
                values[:, group] = scale.back(values[:, group])
            elif are_logs:  # of a rate
                values[:, group] = np.log(scale.onto(np.exp(values[:, group])).clip(1e-8))
            else:
                values[:, group] = scale.onto(values[:, group]).clip(*problem.output_kind.domain)
        return values

    group, scale = scales[0]
    message = Message("The predictions follow the targets, but on another scale: y ≈ {formula}.")
    if len(groups) > 1:
        message = Message(
            "The predictions follow the targets, but on another scale: in {column}, y ≈ {formula}.",
            column=scene.labels.column(group.start or 0),
        )
    label = (
        Message("Rescale the predictions") if key == PREDICTIONS else Message("Rescale the targets")
    )
    advice = Advice(
        "scale_mismatch", message.filled(formula=scale.text), fixes.rewrite(label, key, rescaled)
    )
    advice = yield from tried(scene, advice)
    return None if advice.outcome is not None and advice.outcome >= evaluation.value else advice


def _scale(p: Array, y: Array) -> _Scale | None:
    error, follows = _error(p, y), correlation(p, y)
    if not np.isfinite(p).all() or not error > 0:
        return None
    for scale in (_EXP, _EXPM1, _LOG):
        # With nothing fitted, it is enough to beat both a constant and any straight line.
        mapped, unexplained = scale.onto(p), min(0.85, 1.5 * (1 - follows**2))
        is_better = _error(mapped, y) < min(unexplained * y.var(), _FAR_LESS * error)
        if (
            is_better
            and error > y.var()
            and correlation_evidence(correlation(mapped, y), y) > CONVINCING
        ):
            # The − 1 is named only where it matters.
            return min(
                (_EXP, _EXPM1, _LOG),
                key=lambda s: _error(s.onto(p), y) * (1.1 if s is _EXPM1 else 1),
            )
    if correlation_evidence(follows, y) <= CONVINCING or follows**2 < _SOMEWHAT:
        return None
    factor = follows * y.std() / p.std()
    offset = y.mean() - factor * p.mean()
    # A cautious model shrinks towards the mean, and that is no other scale.
    by_chance = (0.15 + 2.5 / len(y) ** 0.5) * y.std()
    leeway = max(min(0.5 * y.std(), p.std()), by_chance)
    gap, is_level = abs(p.mean() - y.mean()), abs(p.mean()) > 10 * p.std()
    is_shrunken = 1 < factor < 30 and gap < leeway
    is_shrunken |= factor > 1 and is_level and gap < 0.7 * y.std() and gap < abs(y.mean()) / 2
    # On a few rows a fitted line gains much by chance: this is its likelihood ratio.
    most_left = min(_FAR_LESS, np.exp(-2 * CONVINCING / (len(y) - 2)))
    if is_shrunken or _error(factor * p + offset, y) > most_left * error:
        return None
    if follows**2 < _PLAINLY and not _is_usual(p, y, factor, offset):
        return None
    text = f"{factor:.4g} p {'+' if offset >= 0 else '−'} {abs(offset):.4g}"
    return _Scale(with_signs(text), lambda p: factor * p + offset, lambda y: (y - offset) / factor)


def _error(p: Array, y: Array) -> float:
    return float(np.nan_to_num(np.square(p - y).mean(), nan=np.inf, posinf=np.inf))


def _is_usual(p: Array, y: Array, factor: float, offset: float) -> bool:
    """An untrained network follows the targets a little too, but on none of these scales."""

    def is_near(ratio: float) -> bool:
        return 0.65 < ratio < 1.5

    is_multiple = abs(offset) < 0.35 * abs(y.mean()) or (
        abs(p.mean()) < p.std() and abs(y.mean()) < y.std() / 3
    )
    were_standardised = abs(p.mean()) < 0.3 and (is_near(factor / y.std()) or is_near(p.std()))
    were_in_unit = is_near(factor / np.ptp(y)) and abs(offset - y.min()) < 0.15 * np.ptp(y)
    are_scaled = (abs(y.mean()) < 0.3 and is_near(y.std())) or 0 <= y.min() <= y.max() <= 1
    is_far = p.std() > 3 * y.std()
    return (
        is_multiple
        or is_near(factor)
        or were_standardised
        or were_in_unit
        or (are_scaled and is_far)
    )
