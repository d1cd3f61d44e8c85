"""Sums that float64 cannot hold, although their mean or root fits.

They are taken again with every term multiplied by 2**shift, which loses no digits.
"""

from collections.abc import Iterator

import numpy as np

from lossviz.losses.arithmetic import Arithmetic, Tables
from lossviz.losses.numerics import Array, Mask

# Enough to bring the square of any float64 into range.
_SHIFT = 1200
# A smaller sum may have lost terms to underflow.
_TINY = 1e-280


def needed_shifts(loss: Arithmetic, sums: Array) -> Iterator[tuple[int, Mask]]:
    """Each shift that some of the `sums` need, and which of them do."""
    if loss.degree is None:
        return
    if (too_large := np.isinf(sums)).any():
        yield -_SHIFT, too_large
    # Only a root can make something of a sum that has underflowed.
    if loss.degree < 1 and (too_small := sums < _TINY).any():
        yield _SHIFT, too_small


def unshifted_value(loss: Arithmetic, sums: Tables, divisor: float, shift: int) -> Array:
    value = loss.finish(sums, divisor)
    return np.ldexp(value, round(-shift * loss.degree)) if shift and loss.degree else value
