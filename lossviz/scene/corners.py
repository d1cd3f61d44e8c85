"""Tables whose rows are boxes: what their columns are called, and how they stay boxes."""

import numpy as np

from lossviz.losses.kinds import CORNER_NAMES
from lossviz.losses.numerics import Array, quietly
from lossviz.text.labels import Labels

# One move leaves a side at least this share of its length.
_LEAST_SIDE = 0.01


class CornerLabels(Labels):
    def column(self, column: int) -> str:
        is_corner = column < len(CORNER_NAMES) and not self.given_name(column)
        return CORNER_NAMES[column] if is_corner else super().column(column)


@quietly
def uncrossed(before: Array, after: Array, labels: Labels) -> Array:
    """Rows that have moved. If they are boxes, each edge stops short of the opposite one."""
    if not isinstance(labels, CornerLabels) or before.shape[-1] != len(CORNER_NAMES):
        return after
    (old_low, old_high), (low, high) = (np.split(each, 2, axis=-1) for each in (before, after))
    least = _LEAST_SIDE * (old_high - old_low)
    # A box that was typed crossed is free, so that a drag can mend it.
    is_stopped = (least > 0) & (high - low < least)
    start = np.select(
        [low == old_low, high == old_high], [low, high - least], (low + high - least) / 2
    )
    end = np.where(high == old_high, high, start + least)
    stopped = np.where(np.tile(end > start, 2), np.concatenate([start, end], axis=-1), before)
    return np.where(np.tile(is_stopped, 2), stopped, after)
