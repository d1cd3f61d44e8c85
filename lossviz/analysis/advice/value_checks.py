"""Losses that are infinite, that another float type would change, or that guessing would match."""

from dataclasses import replace
from functools import partial

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.chance import (
    CONVINCING,
    chance_of_a_hit,
    correlation,
    correlation_evidence,
    hit_evidence,
)
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.diagnosis.baseline import Baseline, guessing
from lossviz.analysis.diagnosis.readout import Readout, readout_of
from lossviz.analysis.diagnosis.task import (
    SAMPLED_CELLS,
    Task,
    cell_labels,
    cell_outputs,
    counted_sample,
    log_shares,
    task_of,
)
from lossviz.analysis.diagnosis.temperature import best_temperature, with_temperature
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.rounding import as_pytorch_rounds, first_harm, rounded_steps
from lossviz.analysis.evaluation.stepwise import Work, spread_rows
from lossviz.losses import kinds
from lossviz.losses.activations import SIGMOID
from lossviz.losses.binary import BinaryCrossEntropy, BinaryCrossEntropyWithLogits
from lossviz.losses.likelihood import LABEL_SMOOTHING, Likelihood
from lossviz.losses.precision import FLOAT16, FLOAT32, FLOAT64
from lossviz.losses.presentation import Picture
from lossviz.scene.pages import Precision
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import typeset

_MANY_ROWS, _LEAST_ALIKE_ROWS, _MOST_ROWS_READ = 30, 5, 20
# How far predictions may differ and be nearly the same: in probability, or as a share of the
# targets' spread.
_ALIKE = 0.01


def infinite_loss(evaluation: Evaluation) -> Advice | None:
    scene, sums = evaluation.scene, evaluation.row_sums
    if np.isfinite(evaluation.value) or sums.ndim > 2:
        return None
    if not len(rows := np.flatnonzero(np.isinf(sums).any(axis=0))):
        return None
    part = evaluation.problem.part(rows[:_MOST_ROWS_READ])
    fix, logs = fixes.leave_rows_out(scene, rows.tolist()), None
    cause = Message("its term overflows float64")
    if any(np.isinf(table).any() for table in part.tables):
        cause = Message("one of its numbers is infinite")
    if task_of(evaluation) is Task.CLASSES and (logs := log_shares(part)) is not None:
        is_smoothed = isinstance(part.loss, Likelihood) and part.loss.label_smoothing > 0
        plain = scene.without_option(LABEL_SMOOTHING.key).loss_or_default
        is_lost = ((logs == -np.inf) & (plain.cell_targets(part.tables) > 0)).any(axis=1)
        if is_lost[0]:
            cause = Message("its true class has the probability 0")
            if part.kind is not kinds.DISTRIBUTION:
                cause = Message("its true class is masked with −∞")
        elif is_smoothed and (logs[0] == -np.inf).any():
            cause = Message("label smoothing gives a share to a class that is masked with −∞")
            fix = fixes.use_default(LABEL_SMOOTHING.key)._replace(label=Message("Stop smoothing"))
    message = Counted(
        "{n:,} row has an infinite loss. It is {row}, and {cause}.",
        "{n:,} rows have an infinite loss. The first is {row}, and {cause}.",
        len(rows),
        row=scene.labels.row_message(int(rows[0])),
        cause=cause,
    )
    return Advice("infinite_loss", message, fix)


def precision(evaluation: Evaluation) -> Work[Advice | None]:
    scene, exact = evaluation.scene, evaluation.value
    if scene.dtype == FLOAT64 or not np.isfinite(exact):
        return None
    value, sums = yield from as_pytorch_rounds(evaluation.problem, scene.dtype)
    # Terms that cancel leave a little noise in any type, but a square that underflows is lost.
    is_noise = abs(value - exact) < 1e-6 and (
        value or evaluation.loss.picture is not Picture.NUMBERS
    )
    if abs(value - exact) <= 0.05 * abs(exact) or is_noise:
        return None
    gaps = np.nan_to_num(np.abs(sums - evaluation.row_sums), nan=np.inf)
    row = int(gaps.sum(axis=0).reshape(len(sums[0]), -1).sum(axis=1).argmax())
    first_title = scene.predictions_noun
    steps = rounded_steps(evaluation.problem.row(row), first_title, Precision(scene.dtype))[0]
    harm, is_lost = first_harm(steps), not np.isfinite(value)
    step = harm[0].title if harm and harm[1] == is_lost else steps[-1].title
    if is_lost and np.isfinite(sums).all():
        step = evaluation.divisor.title
    message = Message(
        "In {dtype} this loss is {value}: the step “{step}” loses too much precision."
    )
    if is_lost:
        message = Message("In {dtype} this loss is {value}: it overflows at the step “{step}”.")
    shown = "NaN" if np.isnan(value) else "inf" if value == np.inf else typeset(value)
    wider = FLOAT32 if scene.dtype == FLOAT16 and is_lost else FLOAT64
    fix = Fix(Message("Use {name}", name=wider), partial(replace, dtype=wider), is_light=True)
    if evaluation.problem.activation is SIGMOID and isinstance(evaluation.loss, BinaryCrossEntropy):
        fix = fixes.use_loss(BinaryCrossEntropyWithLogits)
    return Advice("precision", message.filled(dtype=scene.dtype, value=shown, step=step), fix)


def at_chance(evaluation: Evaluation) -> Work[Advice | None]:
    if len(evaluation.problem.inputs) < _LEAST_ALIKE_ROWS or not np.isfinite(evaluation.value):
        return None
    are_alike = _are_alike(evaluation)
    if not are_alike and len(evaluation.problem.inputs) < _MANY_ROWS:
        return None
    readout, guess = (yield from readout_of(evaluation)), (yield from guessing(evaluation))
    is_no_better = guess is not None and _is_no_better(evaluation, guess)
    if are_alike:
        message = Message("Every row predicts nearly the same, so the model ignores its input.")
        if guess and is_no_better:
            message = Message(
                "Every row predicts nearly the same, so the model ignores its input. Guessing "
                "would give {value}.",
                value=typeset(guess.value),
            )
        return Advice("at_chance", message)
    if not guess or not is_no_better or readout.is_counted.sum() < _MANY_ROWS:
        return None
    value, best = typeset(guess.value), (yield from best_temperature(evaluation))
    if best and best.value < 0.9 * guess.value:
        message = Message(
            "The loss is no better than guessing ({value}), though the model separates the "
            "classes: it is badly calibrated.",
            value=value,
        )
        return Advice("at_chance", message, try_temperature(best.temperature), best.value)
    message = Message(
        "The loss is no better than guessing, which gives {value}. The model has learned nothing, "
        "or the rows are mixed up."
    )
    if (way := _agreement(evaluation, readout)) > 0:
        message = Message(
            "The loss is no better than guessing ({value}), though the predictions do "
            "follow the targets: they are biased, or over-confident."
        )
    elif way < 0:
        message = Message(
            "The loss is no better than guessing ({value}), and the predictions run against the "
            "targets. Is a sign flipped?"
        )
    return Advice("at_chance", message.filled(value=value))


def _agreement(evaluation: Evaluation, readout: Readout) -> int:
    """1 if the predictions follow the targets more than chance would have it, −1 if against."""
    rows = spread_rows(evaluation.problem.inputs.shape, 5 * SAMPLED_CELLS)
    part = evaluation.problem.part(rows)
    for way in (1, -1):
        if readout.task is Task.CLASSES:
            is_counted = readout.is_counted[rows]
            true = readout.rows.column[rows][is_counted]
            chosen = (way * part.inputs).argmax(axis=1)[is_counted]
            usual = chance_of_a_hit(true, chosen) if len(true) else 1
            evidence = hit_evidence(int((true == chosen).sum()), len(true), usual)
        else:
            labels = cell_labels(part)
            evidence = correlation_evidence(way * correlation(cell_outputs(part), labels), labels)
        if evidence > CONVINCING:
            return way
    return 0


def try_temperature(temperature: float) -> Fix:
    label = Message("Try T = {value:g}", value=temperature)
    return Fix(label, partial(with_temperature, temperature=temperature))


def _is_no_better(evaluation: Evaluation, guess: Baseline) -> bool:
    """Within 1%, it is better only if the rows agree that it is."""
    if not np.ptp(guess.row_losses) and not guess.value:  # the targets are all the same
        return False
    gains = guess.row_losses - evaluation.row_sums[0]
    is_close = guess.value - evaluation.value <= 0.01 * abs(guess.value)
    return bool(is_close and gains.sum() <= 3 * gains.std() * len(gains) ** 0.5)


def _are_alike(evaluation: Evaluation) -> bool:
    """Where the targets are not. Rare classes have small probabilities, so ratios count too."""
    task, part = task_of(evaluation), counted_sample(evaluation, 5 * SAMPLED_CELLS)
    if len(part.inputs) < _LEAST_ALIKE_ROWS or (part.tables[1] == part.tables[1][0]).all():
        return False
    if task is Task.NUMBERS:
        return bool(
            (cell_outputs(part).std(axis=0) <= _ALIKE * cell_labels(part).std(axis=0)).all()
        )
    shares = cell_outputs(part) if task is Task.YES_OR_NO else None
    if task is Task.CLASSES and (logs := log_shares(part)) is not None:
        shares = np.exp(logs)
    if shares is None:
        return not np.ptp(part.inputs, axis=0).any()
    mean = shares.mean(axis=0)
    return bool((shares.std(axis=0) <= 2 * _ALIKE * np.minimum(mean, 1 - mean) + 1e-9).all())
