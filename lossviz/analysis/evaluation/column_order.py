"""The order in which a wide row's classes are shown: its target and its likeliest ones first."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.scene.scene import Scene

_MOST_IN_ORDER, _LEADING = 20, 10


@dataclass(frozen=True)
class ColumnOrder:
    """The `leading` columns, and then the others as they come."""

    leading: tuple[int, ...] = ()

    def column_at(self, place: int) -> int:
        if place < len(self.leading):
            return self.leading[place]
        column = place - len(self.leading)
        for moved in sorted(self.leading):
            column += moved <= column
        return column

    def columns_at(self, places: range) -> list[int]:
        return [*map(self.column_at, places)] if self.leading else [*places]

    def place_of(self, column: int) -> int:
        if column in self.leading:
            return self.leading.index(column)
        return column + len(self.leading) - bisect_left(sorted(self.leading), column)

    def keeping(self, column: int, place: int) -> "ColumnOrder":
        """With one column at a given place among the leading ones."""
        others = [each for each in self.leading if each != column][: len(self.leading) - 1]
        return ColumnOrder((*others[:place], column, *others[place:]))


def is_wide(scene: Scene) -> bool:
    return scene.labels.are_classes and scene.predictions.shape[1] > _MOST_IN_ORDER


def order_for_row(evaluation: Evaluation, row: int) -> ColumnOrder:
    if not is_wide(evaluation.scene):
        return ColumnOrder()
    part = evaluation.problem.row(row)
    scores, shares = part.inputs[0], part.loss.cell_targets(part.tables)[0]
    likeliest = np.argpartition(-scores, _LEADING)[:_LEADING]
    likeliest = likeliest[np.lexsort((likeliest, -scores[likeliest]))]
    target = [int(shares.argmax())] if shares.max() > shares.min() else []
    return ColumnOrder(tuple(dict.fromkeys([*target, *likeliest.tolist()]))[:_LEADING])
