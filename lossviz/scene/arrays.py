"""The numbers in a caller's lists, arrays, tensors and data frames."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.losses.precision import FLOAT64, dtype_name
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_FLOATS = (np.float16, np.float32, np.float64)


def as_array(numbers: Any, title: Message) -> Array:
    """A float64 copy."""
    return given_array(numbers, title).astype(np.float64, order="C")


def given_array(numbers: Any, title: Message, takes_words: bool = False) -> np.ndarray:
    """Floats, which may be narrow and the caller's own; or with `takes_words`, perhaps strings."""
    with suppress(TypeError):
        check_size(math.prod(getattr(numbers, "shape", ())))
    try:
        array = np.asarray(_detached(numbers))
        if array.dtype.kind == "c":
            raise TypeError("complex")
        if not (takes_words and holds_words(array)):
            array = as_floats(array)
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise InputError(_not_numbers(numbers).filled(table=title)) from None
    check_size(array.size)
    if not array.size:
        raise InputError(Message("{table}: there are no numbers.", table=title))
    return array


def _not_numbers(given: Any) -> Message:
    if hasattr(given, "logits") and not hasattr(given, "columns"):
        return Message("{table}: this is a model’s whole output. Give its .logits.")
    for name, dtype in zip(
        getattr(given, "columns", ()), getattr(given, "dtypes", ()), strict=False
    ):
        if getattr(dtype, "kind", "f") not in "biuf":
            return Message(
                "{table}: the column “{name}” holds no numbers. Drop it, or make it the index to "
                "name the rows.",
                name=name,
            )
    return Message("{table}: this is not a table of numbers with rows of one length.")


def dtype_of(numbers: Any) -> str:
    """Of an array, a data frame or a list of arrays."""
    if isinstance(numbers, list | tuple):
        return dtype_of(numbers[0]) if numbers else FLOAT64
    names = {
        *map(dtype_name, getattr(numbers, "dtypes", ()) if hasattr(numbers, "columns") else ())
    }
    return names.pop() if len(names) == 1 else dtype_name(getattr(numbers, "dtype", ""))


def as_floats(array: np.ndarray) -> np.ndarray:
    """In the narrowest of NumPy's float types that loses nothing."""
    if array.dtype in _FLOATS:
        return array
    return array.astype(np.float32 if array.dtype.itemsize <= 2 else np.float64)


def holds_words(array: np.ndarray) -> bool:
    if array.dtype.kind == "O":
        return any(isinstance(each, str | bytes) for each in array.flat)
    return array.dtype.kind in "STU"


def _detached(numbers: Any) -> Any:
    if hasattr(numbers, "detach"):
        tensor, dtype = numbers.detach().cpu(), str(getattr(numbers, "dtype", ""))
        # NumPy has no such types.
        return (tensor.float() if "bfloat" in dtype or "float8" in dtype else tensor).numpy()
    if isinstance(numbers, np.ma.MaskedArray):  # it would otherwise show what it hides
        return np.ma.filled(numbers.astype(np.float64), np.nan)
    if isinstance(numbers, list | tuple) and numbers:
        return numbers if isinstance(numbers[0], int | float | str) else [*map(_detached, numbers)]
    return numbers
