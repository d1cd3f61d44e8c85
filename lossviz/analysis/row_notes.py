"""Remarks beside a table's rows: the predicted class, and the sum of probabilities."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.kinds import TARGETS
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.scene import Scene


def rounding(classes: int) -> float:
    """How far from 1 a row of probabilities may sum, in half precision or at four places."""
    return min(max(5.1e-5 * classes, 0.004), 0.05)


class Outcome(Enum):
    RIGHT = auto()
    WRONG = auto()
    IGNORED = auto()


class Verdict(NamedTuple):
    predicted: int
    outcome: Outcome


def has_verdicts(scene: Scene, key: str) -> bool:
    has_classes = scene.labels.are_classes and scene.predictions.shape[1] > 1
    return has_classes and key == TARGETS == list(scene.roles)[1]


def has_sums(scene: Scene, key: str) -> bool:
    return key in scene.roles and scene.kind(key).sums_to_one


def verdict(evaluation: Evaluation, row: int) -> Verdict:
    scene = evaluation.scene
    predicted = int(evaluation.problem.inputs[row].argmax())
    target = scene.tables[TARGETS].values[row]
    if scene.kind(TARGETS) is not kinds.CLASS:
        part = evaluation.problem.part(np.s_[row : row + 1])
        is_coded = scene.kind(TARGETS) in (kinds.CLASS_LIST, kinds.LOG_SHARE)
        target = part.loss.cell_targets(part.tables)[0] if is_coded else target
        right = target[predicted] == target.max() > 0
    elif target[0] == evaluation.loss.spare_class():
        return Verdict(predicted, Outcome.IGNORED)
    else:
        right = target[0] == predicted
    return Verdict(predicted, Outcome.RIGHT if right else Outcome.WRONG)


@quietly
def row_total(scene: Scene, key: str, row: int) -> tuple[float, bool]:
    """A row's sum, and whether that is 1 up to rounding."""
    values = scene.tables[key].values[row : row + 1]
    total = float(values.sum()) if values.size else np.nan
    return total, abs(total - 1) <= rounding(values.size)


def bar_rows(losses: Array, most: int, worst_first: bool) -> np.ndarray:
    """The rows that a chart of `most` bars shows: the worst of all, or of each stretch."""
    if worst_first:
        worst = (
            np.argpartition(losses, -most)[-most:] if len(losses) > most else np.arange(len(losses))
        )
        return worst[np.lexsort((worst, -losses[worst]))]
    stretch = -(-len(losses) // most)
    padded = np.pad(losses, (0, -len(losses) % stretch), constant_values=-np.inf)
    return padded.reshape(-1, stretch).argmax(axis=1) + np.arange(0, len(losses), stretch)
