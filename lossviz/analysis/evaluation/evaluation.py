"""The value and gradient of a scene."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.shifts import needed_shifts, unshifted_value
from lossviz.analysis.evaluation.validation import checked_problem, fault
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.notes import Divisor
from lossviz.losses.numerics import Array, first_cell, quietly
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_FEW_CELLS = 1000


class Evaluation:
    """Raises `InputError` for a scene that has no value.

    Given the `previous` evaluation, only the rows that an edit touched are computed again.
    """

    @quietly
    def __init__(self, scene: Scene, previous: "Evaluation | None" = None) -> None:
        self.scene = scene
        touched = touched_rows(previous.scene, scene) if previous else None
        self.problem = checked_problem(scene, touched)
        self.loss = scene.loss_or_default
        self.divisor: Divisor = self._divisor(None if touched is None else previous)
        # (kinds of term, rows), and a last axis of columns for a loss that sums `by_column`.
        self.row_sums: Array = self._row_sums(previous, touched)
        self.sums: list[Array] = list(self.row_sums.sum(axis=1))
        self.shift = next((shift for shift, _ in needed_shifts(self.loss, self.sums[0])), 0)
        sums = list(self.shifted_row_sums(self.shift).sum(axis=1)) if self.shift else self.sums
        finished = unshifted_value(self.loss, sums, self.divisor.value, self.shift)
        self.value = float(np.sum(finished)) + 0.0
        if np.isnan(self.row_sums).any() or (np.isnan(self.value) and self.divisor.value):
            raise self._undefined(finished)
        self._shifted_scales = self.loss.finish_slopes(sums, self.divisor.value)
        # ∂L/∂(each sum).
        power = round(self.shift * (1 - (self.loss.degree or 1)))
        self.scales = [np.ldexp(scale, power) for scale in self._shifted_scales]

    @property
    def row_losses(self) -> Array | None:
        """Each row's terms, summed; None for a loss that is no sum of its rows' own."""
        return self.row_sums[0] if self.loss.degree == 1 else None

    @quietly
    def gradient(self, rows: Any = None, key: str = PREDICTIONS) -> Array:
        """∂L/∂(a table of real numbers), for all the rows or only those asked for."""
        problem = self.problem if rows is None else self.problem.part(rows)
        place = self.scene.place(key)
        gradient = np.empty(problem.tables[place].shape)
        for block, part in replace(problem, shift=self.shift).blocks():
            np.add(part.gradient(self._shifted_scales, place), 0.0, out=gradient[block])
        return gradient

    @quietly
    def shifted_row_sums(self, shift: int) -> Array:
        """`row_sums` × 2**shift. Only the rows that were out of range are computed again."""
        if not shift:
            return self.row_sums
        sums = np.ldexp(self.row_sums, shift)
        if (rows := dict(needed_shifts(self.loss, self.row_sums[0])).get(shift)) is not None:
            part = replace(self.problem.part(rows), shift=shift)
            sums[:, rows] = summed(part)
        return sums

    def _divisor(self, previous: "Evaluation | None") -> Divisor:
        _, *others = self.scene.roles
        if previous and all(previous.scene.tables[k] is self.scene.tables[k] for k in others):
            return previous.divisor
        return self.loss.divisor(self.problem.tables)

    def _row_sums(self, previous: "Evaluation | None", rows: np.ndarray | None) -> Array:
        if previous is None or rows is None:
            return summed(self.problem)
        sums = previous.row_sums.copy()
        if len(rows):
            sums[:, rows] = summed(self.problem.part(rows))
        return sums

    def _undefined(self, finished: Array) -> InputError:
        is_undefined = np.isnan(self.row_sums).any(axis=0).reshape(len(self.row_sums[0]), -1)
        row = first_cell(is_undefined)[0]
        part = self.problem.row(row)
        suspects = np.abs(part.inputs) if part.per_row else np.isnan(part.terms()[0])
        suspects = np.isnan(finished) if self.loss.by_column else suspects
        cause = Message("the loss is undefined here, as ∞ − ∞, 0/0 and ln(−1) are.")
        cell, rows = (row, int(suspects.argmax())), np.flatnonzero(is_undefined.any(axis=1))
        return fault(self.scene, PREDICTIONS, cell, cause, "undefined", rows)


def summed(problem: Problem) -> Array:
    return np.concatenate([by_row(part, part.terms()) for _, part in problem.blocks()], axis=1)


def by_row(problem: Problem, terms: Iterable[Array]) -> Array:
    """Some rows' terms, shaped like `Evaluation.row_sums`."""
    return np.array([term if problem.loss.by_column else term.sum(axis=-1) for term in terms])


def touched_rows(before: Scene, after: Scene) -> np.ndarray | None:
    """The rows in which two scenes differ, or None if more than the numbers differ."""
    same_set_up = (before.loss, before.activation) == (after.loss, after.activation)
    if not same_set_up or (before.options, before.layout) != (after.options, after.layout):
        return None
    touched = [np.arange(0)]
    for key in after.roles:
        old, new = before.tables[key], after.tables[key]
        if old.shape != new.shape:
            return None
        if old is not new:
            touched.append(new.changed_cells(old) // new.shape[1])
        if 2 * len(touched[-1]) > new.values.size > _FEW_CELLS:  # all at once is less work
            return None
    return np.unique(np.concatenate(touched))


def try_evaluating(
    scene: Scene, previous: Evaluation | None = None
) -> tuple[Evaluation | None, InputError | None]:
    """The evaluation, or else why there is none."""
    try:
        return Evaluation(scene, previous), None
    except InputError as error:
        return None, error.with_traceback(None)
