"""Every intermediate of the loss, as the formula itself records them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.notes import Recorder, WorkingStep
from lossviz.losses.numerics import Array, quietly
from lossviz.losses.presentation import bracketed
from lossviz.text.message import Message
from lossviz.text.numbers import brief, operand

_MOST_ADDENDS = 5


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

    @property
    def value(self) -> float:
        return self.evaluation.value

    @quietly
    def total(self, columns: Sequence[int]) -> Total:
        """The terms that show in `columns`, and one addend for all the others."""
        evaluation = self.evaluation
        if evaluation.loss.by_column:
            return self._total_by_column(columns)
        lacks_columns = self.terms[0].shape[1] > len(columns)
        is_partial = lacks_columns or len(self.rows) < len(evaluation.problem.inputs)
        sums, rests = [], []
        for term, by_row in zip(self.terms, evaluation.row_sums, strict=True):
            own = columns if lacks_columns else range(term.shape[1])
            shown = term[:, own]
            is_short = len(self.terms) == 1 and shown.size <= _MOST_ADDENDS
            addends = shown.ravel().tolist() if is_short else [shown.sum()]
            if is_partial:
                rests.append(sum_outside(by_row, self.rows) + sum_outside(term, own))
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
        loss, sums = self.evaluation.loss, self.evaluation.sums
        losses = loss.finish(sums, 1)
        first = loss.finish_text([brief(each[columns[0]]) for each in sums], 1)
        addends = [bracketed(first), *map(operand, losses[[*columns[1:]]])]
        remark = Message("each column’s own loss, from its sums over all the rows")
        if len(columns) < len(losses):
            addends.append(operand(rest := sum_outside(losses, columns)))
            remark = Message("{value} stands for the other columns", value=brief(rest))
        return Total(f"({' + '.join(addends)}) / {len(losses)}", remark)


def working(evaluation: Evaluation, rows: range) -> Working:
    """The steps for some rows."""
    part = evaluation.problem.part(np.s_[rows.start : rows.stop])
    note = Recorder()
    note(evaluation.scene.kind(PREDICTIONS).plural, part.inputs)
    terms = part.terms(note)
    picked = part.loss.cell_targets(part.tables) if part.loss.picks_a_class else None
    return Working(evaluation, rows, note.steps, terms, picked)


@quietly
def sum_outside(values: Array, shown: Sequence[int]) -> float:
    """Along the last axis. Taking what is shown away from the total fails on one huge term."""
    return float(np.delete(values, shown, axis=-1).sum())
