"""Every intermediate of the loss, as the formula itself records them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation, by_row
from lossviz.analysis.evaluation.rounding import first_harm, rounded_steps
from lossviz.analysis.evaluation.stepwise import value_from
from lossviz.losses.notes import Recorder, WorkingStep
from lossviz.losses.numerics import Array, quietly
from lossviz.losses.precision import rounded
from lossviz.losses.presentation import bracketed
from lossviz.scene.pages import Precision
from lossviz.text.message import Message
from lossviz.text.numbers import brief, operand

_MOST_ADDENDS, _MOST_ROUNDED_CELLS = 5, 200_000


class Total(NamedTuple):
    """The last step, written out."""

    expression: str
    # Names the addend that stands for the terms which are not shown, if there are any.
    remark: Message | None


@dataclass(frozen=True)
class Working:
    evaluation: Evaluation
    rows: range
    # The inputs first, the terms last.
    steps: list[WorkingStep]
    terms: tuple[Array, ...]
    # Where the columns are classes, each one's share of the target.
    picked: Array | None
    # As an evaluation has them, in the working's own precision.
    row_sums: Array
    value: float
    # What a narrow float type did, if there is anything to say.
    harm: Message | None = None

    @quietly
    def total(self, columns: Sequence[int]) -> Total:
        """The terms that show in `columns`, and one addend for all the others."""
        evaluation = self.evaluation
        if evaluation.loss.by_column:
            return self._total_by_column(columns)
        lacks_columns = self.terms[0].shape[1] > len(columns)
        is_partial = lacks_columns or len(self.rows) < len(evaluation.problem.inputs)
        sums, rests = [], []
        for term, row_sums in zip(self.terms, self.row_sums, strict=True):
            own = columns if lacks_columns else range(term.shape[1])
            shown = term[:, own]
            is_short = len(self.terms) == 1 and shown.size <= _MOST_ADDENDS
            addends = shown.ravel().tolist() if is_short else [shown.sum()]
            if is_partial:
                rests.append(sum_outside(row_sums, self.rows) + sum_outside(term, own))
                addends.append(rests[-1])
            text = " + ".join([brief(addends[0]), *map(operand, addends[1:])])
            sums.append(bracketed(text) if len(self.terms) > 1 else text)
        remark = Message("{value} stands for the other rows")
        if lacks_columns:
            remark = Message("{value} stands for the other cells")
        return Total(
            evaluation.loss.finish_text(sums, evaluation.divisor.value),
            remark.filled(value=", ".join(map(brief, rests))) if rests else None,
        )

    def _total_by_column(self, columns: Sequence[int]) -> Total:
        """The first column's loss is written out, and the others' follow as numbers."""
        loss, sums = self.evaluation.loss, list(self.row_sums.sum(axis=1))
        losses = loss.finish(sums, 1)
        first = loss.finish_text([brief(each[columns[0]]) for each in sums], 1)
        addends = [bracketed(first), *map(operand, losses[[*columns[1:]]])]
        remark = Message("each column’s own loss, from its sums over all the rows")
        if len(columns) < len(losses):
            addends.append(operand(rest := sum_outside(losses, columns)))
            remark = Message("{value} stands for the other columns", value=brief(rest))
        return Total(f"({' + '.join(addends)}) / {len(losses)}", remark)


def working(evaluation: Evaluation, rows: range) -> Working:
    """The steps for some rows, in the precision that the scene asks for."""
    scene, part = evaluation.scene, evaluation.problem.part(np.s_[rows.start : rows.stop])
    picked = part.loss.cell_targets(part.tables) if part.loss.picks_a_class else None
    title = scene.predictions_noun
    if scene.pages.working == Precision():
        note = Recorder()
        note(title, part.inputs)
        terms = part.terms(note)
        return Working(
            evaluation, rows, note.steps, terms, picked, evaluation.row_sums, evaluation.value
        )
    steps, terms = rounded_steps(part, title, scene.pages.working)
    return Working(evaluation, rows, steps, terms, picked, *_rounded_total(evaluation, rows))


@quietly
def _rounded_total(evaluation: Evaluation, shown: range) -> tuple[Array, float, Message | None]:
    """Sums are kept wide and rounded once, as PyTorch does."""
    problem, precision = evaluation.problem, evaluation.scene.pages.working
    is_whole = problem.inputs.size <= _MOST_ROUNDED_CELLS
    rows = np.s_[:] if is_whole else np.s_[shown.start : shown.stop]
    steps, terms = rounded_steps(problem.part(rows), evaluation.scene.predictions_noun, precision)
    sums = evaluation.row_sums.copy()
    sums[:, rows] = by_row(problem, terms)
    wide = value_from(problem, sums)
    value, harm = float(rounded(wide, precision.dtype)), None
    if found := first_harm(steps):
        harm = Message("{dtype} loses precision at “{step}”")
        harm = Message("{dtype} overflows at “{step}”") if found[1] else harm
        harm = harm.filled(dtype=precision.dtype, step=found[0].title)
    if np.isinf(value) and np.isfinite(wide):
        harm = Message(
            "{dtype} overflows at “{step}”", dtype=precision.dtype, step=evaluation.divisor.title
        )
    if not is_whole and not harm:
        harm = Message("only the rows shown are in {dtype}", dtype=precision.dtype)
    return sums, value, harm


@quietly
def sum_outside(values: Array, shown: Sequence[int]) -> float:
    """Along the last axis. Taking what is shown away from the total fails on one huge term."""
    return float(np.delete(values, shown, axis=-1).sum())
