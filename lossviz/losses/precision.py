"""The float types that models compute in."""

import numpy as np

from lossviz.losses.numerics import Array, quietly

FLOAT64, FLOAT32, BFLOAT16, FLOAT16 = DTYPES = "float64", "float32", "bfloat16", "float16"


@quietly
def rounded(values: Array | float, dtype: str) -> Array:
    """The nearest numbers of that type, as float64."""
    if dtype == BFLOAT16:
        import ml_dtypes  # noqa: F401  (it gives NumPy a bfloat16)
    return np.asarray(values).astype(dtype).astype(np.float64)


def largest_number(dtype: str) -> float:
    from ml_dtypes import finfo

    return float(finfo(dtype).max)  # type: ignore[no-untyped-call]


def dtype_name(dtype: object) -> str:
    """Of NumPy's, PyTorch's or another library's. Any but a narrow float is float64."""
    return next(
        (name for name in DTYPES[1:] if name in str(getattr(dtype, "name", dtype))), FLOAT64
    )


def joint_dtype(first: str, *others: str) -> str:
    """The predictions' type, as PyTorch promotes it. Labels and plain lists have no say."""
    is_mixed = first != FLOAT64 and {*others} - {first, FLOAT64}
    return FLOAT32 if is_mixed else first
