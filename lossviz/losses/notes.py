"""How a formula names its intermediates while it computes them."""

from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array, Mask
from lossviz.losses.precision import rounded
from lossviz.text.message import Message


class WorkingStep(NamedTuple):
    title: Message
    values: Array
    # In a narrow float type: the cells that overflowed here, and those that were rounded away.
    overflowed: Mask | None = None
    vanished: Mask | None = None


class Divisor(NamedTuple):
    value: float
    # What the last step of the working is called, such as "mean over 3 rows".
    title: Message


class Notes:
    """Keeps nothing, and is false so that a formula can skip work done only for show."""

    # Whether formulas may be rewritten to be safe, and whether softmax may be.
    is_exact = subtracts_largest = True

    def __call__(self, title: Message, values: Array) -> Array:
        return values

    def __bool__(self) -> bool:
        return False


class Recorder(Notes):
    def __init__(self) -> None:
        self.steps: list[WorkingStep] = []

    def __call__(self, title: Message, values: Array) -> Array:
        self.steps.append(WorkingStep(title, values))
        return values

    def __bool__(self) -> bool:
        return True


class RoundingRecorder(Recorder):
    """Rounds each step to a float type, and hands that on to the next."""

    is_exact = False

    def __init__(self, dtype: str, subtracts_largest: bool = True) -> None:
        super().__init__()
        self._dtype, self.subtracts_largest = dtype, subtracts_largest

    def __call__(self, title: Message, values: Array) -> Array:
        narrow = rounded(values, self._dtype)
        # What was ∞ or NaN a step before has not overflowed here.
        was_finite = (
            np.isfinite(self.steps[-1].values).all(axis=1, keepdims=True) if self.steps else False
        )
        overflowed = ~np.isfinite(narrow) & (np.isfinite(values) | was_finite)
        vanished = (narrow != values) & (
            (narrow == 0) | (narrow == 1) & (np.abs(values - 1) > 1e-15)
        )
        self.steps.append(WorkingStep(title, narrow, overflowed, vanished))
        return narrow


SILENT = Notes()
