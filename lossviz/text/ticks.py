"""Round numbers along an axis, and their labels."""

import math

from lossviz.text.numbers import with_signs

Ticks = list[tuple[float, str]]


def round_step(at_least: float) -> float:
    """The next of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return power * next(each for each in (1, 2, 5, 10) if each * power >= at_least * 0.999)


def linear_ticks(low: float, high: float, most: float) -> Ticks:
    step = round_step((high - low) / max(most, 2))
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    size, decimals = max(abs(low), abs(high)), -math.floor(math.log10(step))
    if 1e-3 <= size < 1e6:
        form = f".{max(decimals, 0)}f"
    else:
        form = f".{max(math.floor(math.log10(size)) + decimals, 0)}e"
    return [
        (n * step, with_signs(format(n * step, form)) if n else "0") for n in range(first, last + 1)
    ]


def log_ticks(low: float, high: float, most: float) -> Ticks:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    if high < 10 * low:
        return linear_ticks(low, high, most * 0.7)
    stride = math.ceil((last - first) / max(most, 2))
    leads = (1, 2, 5) if 3 * (last - first) <= most + 3 else (1,)
    values = [lead * 10.0**power for power in range(first, last + 1, stride) for lead in leads]
    return [(value, with_signs(f"{value:g}")) for value in values if low <= value <= high]


def exponent_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that holds the logarithms of its numbers."""
    low, high = (10.0 ** min(max(end, -300), 300) for end in (low, high))
    ticks = log_ticks(low, high, most) if low < high else []
    return [(math.log10(value), text) for value, text in ticks]
