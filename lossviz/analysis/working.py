"""Every intermediate of the loss, as the formula itself records them."""

from dataclasses import dataclass

import numpy as np

from lossviz.analysis.evaluation import Evaluation
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.notes import Recorder, Step
from lossviz.losses.numerics import Array
from lossviz.text.message import Message
from lossviz.text.numbers import brief, operand

_MOST_ADDENDS = 4


@dataclass(frozen=True)
class Working:
    rows: range
    # The inputs first, the terms last.
    steps: list[Step]
    # Where the columns are classes, each one's share of the target.
    picked: Array | None
    title: Message
    expression: str
    value: float


def working(evaluation: Evaluation, rows: range) -> Working:
    """The steps for some rows, and the last one for the whole table."""
    part = evaluation.problem.part(np.s_[rows.start : rows.stop])
    note = Recorder()
    note(evaluation.scene.kind(PREDICTIONS).plural, part.inputs)
    terms = part.terms(note)
    whole = len(rows) == len(evaluation.problem.inputs)
    sums = [
        _addition(term)
        if whole and len(terms) == 1 and term.size <= _MOST_ADDENDS
        else brief(total)
        for term, total in zip(terms, map(float, evaluation.sums), strict=True)
    ]
    return Working(
        rows,
        note.steps,
        part.loss.cell_targets(part.tables) if part.loss.picks_a_class else None,
        evaluation.divisor.title,
        evaluation.loss.finish_text(sums, evaluation.divisor.value),
        evaluation.value,
    )


def _addition(terms: Array) -> str:
    first, *others = terms.flat
    return " + ".join([brief(first), *map(operand, others)])
