"""Remarks beside a table's rows: which tables get them, and the sum of probabilities."""

import numpy as np

from lossviz.losses.kinds import TARGETS
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.scene import Scene


def rounding(classes: int) -> float:
    """How far from 1 a row of probabilities may sum, in half precision or at four places."""
    return min(max(5.1e-5 * classes, 0.004), 0.05)


def has_verdicts(scene: Scene, key: str) -> bool:
    has_classes = scene.labels.are_classes and scene.predictions.shape[1] > 1
    return has_classes and key == TARGETS == scene.second_key


def has_sums(scene: Scene, key: str) -> bool:
    return key in scene.roles and scene.kind(key).sums_to_one


@quietly
def row_total(scene: Scene, key: str, row: int) -> tuple[float, bool]:
    """A row's sum, and whether that is 1 up to rounding."""
    values = scene.tables[key].values[row : row + 1]
    total = float(values.sum()) if values.size else np.nan
    return total, abs(total - 1) <= rounding(values.size)


def bar_rows(losses: Array, most: int) -> np.ndarray:
    """The rows that a chart of `most` bars shows: the worst of each stretch."""
    stretch = -(-len(losses) // most)
    padded = np.pad(losses, (0, -len(losses) % stretch), constant_values=-np.inf)
    return padded.reshape(-1, stretch).argmax(axis=1) + np.arange(0, len(losses), stretch)


def window_around(index: int, count: int, size: int) -> range:
    """`size` of `count` places that include `index`, in pages so that they seldom shift."""
    start = max(min(index // size * size, count - size), 0)
    return range(start, min(start + size, count))
