"""The rows that the adviser looks at in one go."""

from functools import cached_property

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.row_notes import rounding
from lossviz.analysis.evaluation.validation import is_ignored
from lossviz.losses.arithmetic import Tables
from lossviz.losses.numerics import Array, Mask, first_cell, row_sum
from lossviz.text.message import Message


class RowBlock:
    def __init__(self, evaluation: Evaluation, rows: slice) -> None:
        self.evaluation, self.scene, self.rows = evaluation, evaluation.scene, rows
        self.problem = evaluation.problem.part(rows)
        self.loss, self.activation = self.problem.loss, self.problem.activation

    @cached_property
    def activated(self) -> Tables:
        return self.problem.activated()

    @cached_property
    def is_counted(self) -> Mask:
        return ~is_ignored(self.scene, self.rows)

    def row(self, mask: Mask) -> str:
        """The name or number of the first marked row."""
        return self.scene.labels.short_row(self.rows.start + first_cell(mask)[0])

    def place(self, key: str, mask: Mask) -> Message:
        row, column = first_cell(mask)
        cell = self.rows.start + row, column
        return self.scene.labels.place(self.scene.roles[key].title, cell, mask.shape[1])


def sums_to_one(rows: Array) -> Mask:
    return np.abs(row_sum(rows) - 1) <= rounding(rows.shape[-1])


def are_probabilities(values: Array) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def are_distributions(rows: Array) -> bool:
    return rows.shape[-1] > 1 and are_probabilities(rows) and bool(sums_to_one(rows).all())
