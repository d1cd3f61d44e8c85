"""Arithmetic that keeps its limit where the plain formula overflows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import isnan

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Interval = tuple[float, float]

# Work on so many cells at a time stays in the processor's cache, and needs little memory.
_BLOCK_CELLS = 65_536

# PyTorch keeps this constant in single precision, which shows in the ninth digit.
TORCH_EPSILON = float(np.float32(1e-12))

# Infinities are ordinary values here, so NumPy's warnings about them are noise.
quietly = np.errstate(all="ignore")


_takes_limits = ContextVar("takes_limits", default=True)
takes_limits = _takes_limits.get


@contextmanager
def plain_arithmetic() -> Iterator[None]:
    """Compute as PyTorch does, overflow and all, to find out where we depart from it."""
    token = _takes_limits.set(False)
    try:
        yield
    finally:
        _takes_limits.reset(token)


def row_blocks(shape: Sequence[int], cells: int = _BLOCK_CELLS) -> list[slice]:
    """A table's rows, about so many cells at a time."""
    step = max(cells // max(shape[1], 1), 1)
    return [slice(start, min(start + step, shape[0])) for start in range(0, shape[0], step)]


def masked(a: Array | float, b: Array | float) -> Array:
    """a × b, where a factor of exactly 0 wins over an infinite or undefined one."""
    product = np.multiply(a, b)
    # A sum is NaN if any part is. For a few numbers, a dot product is the cheapest sum to ask for.
    if isnan(np.vdot(product, product) if product.size < 100 else product.sum()):
        return np.where((a == 0) | (b == 0), 0.0, product)
    return product


def limit_product(a: Array | float, b: Array | float) -> Array:
    """`masked`, in a place where PyTorch multiplies plainly."""
    return masked(a, b) if takes_limits() else np.multiply(a, b)


def scaled_sum(scales: Sequence[Array | float], slopes: Sequence[Array]) -> Array:
    """The chain rule through `finish`: each kind of term's slope times the weight of its sum."""
    first, *others = map(limit_product, scales, slopes)
    return sum(others, first)


def indicator(condition: Mask) -> Array:
    return np.asarray(condition, dtype=np.float64)


def row_sum(values: Array) -> Array:
    return values.sum(axis=-1, keepdims=True)


def row_mean(values: Array) -> Array:
    mean = values.mean(axis=-1, keepdims=True)
    if np.isinf(mean).any() and takes_limits():
        return row_sum(values / values.shape[-1])
    return mean


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def log_sigmoid(z: Array) -> Array:
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


def below_row_maximum(z: Array) -> Array:
    """z − max z, which softmax cannot tell from z and exp cannot overflow on."""
    top = z.max(axis=-1, keepdims=True)
    shifted = z - top
    if not np.isfinite(top).all() and takes_limits():
        # One infinite maximum takes all the probability. A tie between infinities has no limit.
        at_top = z == top
        shifted[at_top & (at_top.sum(axis=-1, keepdims=True) == 1)] = 0
    return shifted


def one_hot(classes: Array, count: int) -> Array:
    """A column of classes as rows of 0 and 1; a class that does not exist gives all 0."""
    return (classes == np.arange(count)).astype(np.float64)


def first_cell(mask: Mask) -> tuple[int, int]:
    return divmod(int(mask.argmax()), mask.shape[1])


def times_listed(lists: Array) -> Array:
    """Rows that list classes, each up to its first −1, as how often they list each class."""
    rows, places = np.nonzero(np.logical_and.accumulate(lists >= 0, axis=-1))
    cells = rows * lists.shape[1] + lists[rows, places].astype(np.intp)
    return np.bincount(cells, minlength=lists.size).reshape(lists.shape).astype(np.float64)


def listed_classes(lists: Array) -> Array:
    """The same lists as rows of 0 and 1."""
    return indicator(times_listed(lists) > 0)


def logit(p: Array) -> Array:
    """The inverse of `sigmoid`."""
    return np.log(p) - np.log1p(-p)
