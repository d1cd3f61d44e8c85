"""A diagnosis in a few figures, and a sentence or two on what stands out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lossviz.analysis.advice.findings import Fix
from lossviz.analysis.advice.value_checks import try_temperature
from lossviz.analysis.diagnosis.readout import measure
from lossviz.analysis.diagnosis.task import Task
from lossviz.analysis.evaluation.guessing import has_yardsticks
from lossviz.analysis.explain.diagnosing import Diagnosis
from lossviz.losses.numerics import quietly
from lossviz.text.message import Counted, Message, tr
from lossviz.text.numbers import brief, percent, typeset

_LEAST_ROWS, _FEW_ROWS = 10, 10
# A temperature is worth a word if it saves this share of the loss, and more than chance would.
_LEAST_GAIN, _LEAST_NATS = 0.03, 4
# With these options the loss is not least for calibrated probabilities.
_RESHAPING = "weight", "pos_weight", "label_smoothing", "gamma"


class Statistic(NamedTuple):
    name: str
    title: Message
    text: str
    meaning: Message


class Standout(NamedTuple):
    text: str
    fix: Fix | None = None


def statistics(diagnosis: Diagnosis) -> Iterator[Statistic]:
    """What stands beside the loss."""
    readout, guess = diagnosis.readout, diagnosis.guess
    layout, counted = diagnosis.evaluation.scene.layout, len(readout.losses)
    rows = len(readout.is_counted) + len(layout.removed if layout else ())
    if guess and counted > 1:
        title = Message("Guessing by class frequency")
        meaning = Message("The loss if every row got the same prediction, the best one there is.")
        if readout.task is Task.NUMBERS:
            title = Message("Guessing a constant")
        elif guess.is_uniform:
            title = Message("Guessing evenly")
            meaning = Message("The loss if every class got the same probability.")
        yield Statistic("baseline", title, typeset(guess.value), meaning)
    if (accuracy := readout.accuracy) is not None:
        meaning = Message("The share of the rows whose likeliest class is the target.")
        if readout.task is Task.YES_OR_NO:
            meaning = Message("The share of the labels that are correct, at a threshold of 0.5.")
        yield Statistic("accuracy", Message("Accuracy"), percent(accuracy, 1), meaning)
    if has_yardsticks(diagnosis.evaluation.scene) and counted:
        meaning = Message("The model is as unsure as a guess among this many classes.")
        yield Statistic("perplexity", Message("Perplexity"), _perplexity(diagnosis), meaning)
    text = f"{rows:,}" if counted == rows else tr("{count:,} of {rows:,}", count=counted, rows=rows)
    yield Statistic(
        "rows",
        Message("Rows"),
        text,
        Message("The rows that count. Those that are ignored or left out do not."),
    )


@quietly
def _perplexity(diagnosis: Diagnosis) -> str:
    readout = diagnosis.readout
    value = float(np.exp(readout.rows.surprise[readout.is_counted].mean()))
    return f"{value:,.{2 * (value < 1000)}f}" if 0.1 < value < 1e9 else brief(value)


@quietly
def standouts(diagnosis: Diagnosis) -> list[Standout]:
    """Two at most. A mistake in the set-up would make a temperature beside the point."""
    if len(diagnosis.readout.losses) < _LEAST_ROWS or not np.isfinite(diagnosis.evaluation.value):
        return []
    is_sound = all(each.is_aside or each.code == "saturated" for each in diagnosis.advice)
    second = is_sound and (_confidence(diagnosis) or _costliest(diagnosis))
    return [each for each in (_concentration(diagnosis), second) if each]


def all_clear(diagnosis: Diagnosis) -> Message:
    """For when there is no advice and no standout."""
    if len(diagnosis.readout.losses) < _LEAST_ROWS:
        return Message("No mistake was found, but so few rows show little about a model.")
    return Message("Nothing stands out.")


def _concentration(diagnosis: Diagnosis) -> Standout | None:
    if (half := diagnosis.readout.costliest_half) is None:
        return None
    (count, share), losses = half, diagnosis.readout.losses
    values = {"share": percent(share), "measure": measure(diagnosis.evaluation)}
    message = Message(
        "{rows} of the rows make {share} of the {measure}.",
        rows=percent(count / len(losses)),
        **values,
    )
    if count > 0.35 * len(losses):
        message = Message("The {measure} is spread evenly over the rows.", **values)
    elif count < _FEW_ROWS:
        message = Counted(
            "{n} row makes {share} of the {measure}.",
            "{n} rows make {share} of the {measure}.",
            count,
            **values,
        )
    return Standout(str(message))


def _confidence(diagnosis: Diagnosis) -> Standout | None:
    best, evaluation = diagnosis.tempering, diagnosis.evaluation
    gain = 1 - best.value / evaluation.value if best and evaluation.value > 0 else 0
    if not best or gain < _LEAST_GAIN or gain * diagnosis.readout.losses.sum() < _LEAST_NATS:
        return None
    message = Message("The model is over-confident: a temperature of {best:g} would give {value}.")
    if best.temperature < evaluation.problem.temperature:
        message = Message(
            "The model is under-confident: a temperature of {best:g} would give {value}."
        )
    if any(np.any(getattr(evaluation.loss, name, 0)) for name in _RESHAPING):
        message = Message("A temperature of {best:g} would give {value}.")
    text = str(message.filled(best=best.temperature, value=typeset(best.value)))
    return Standout(text, try_temperature(best.temperature))


def _costliest(diagnosis: Diagnosis) -> Standout | None:
    """A class or column whose part of the loss is far larger than its part of the table."""
    readout, labels = diagnosis.readout, diagnosis.evaluation.scene.labels
    counts, totals = readout.class_losses
    if not diagnosis.is_complete or len(counts) < 2:
        return None
    if totals.min() < 0 or not 0 < totals.sum() < np.inf:
        return None
    worst = int(totals.argmax())
    share, usual = totals[worst] / totals.sum(), counts[worst] / counts.sum()
    if counts[worst] < _LEAST_ROWS or share < max(min(2 * usual, (1 + usual) / 2), 0.15):
        return None
    name = labels.column(worst) if labels.columns > 1 else tr("label {index}", index=worst)
    message = Message("The costliest is {name}, with {share} of the {measure}.")
    return Standout(
        str(message.filled(name=name, share=percent(share), measure=measure(diagnosis.evaluation)))
    )
