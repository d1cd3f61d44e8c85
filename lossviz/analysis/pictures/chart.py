"""A chart of the Diagnose page: a pane, and the rows that a click or a drag on it picks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz.analysis.landscape.framing import LARGEST
from lossviz.analysis.pictures.marks import Pane
from lossviz.losses.numerics import Array, Interval, Mask
from lossviz.text.message import Message


class Region(NamedTuple):
    """From low to high. A click's has no size."""

    x: Interval
    y: Interval

    @property
    def middle(self) -> tuple[float, float]:
        return self.x[0] / 2 + self.x[1] / 2, self.y[0] / 2 + self.y[1] / 2


class RowFilter(NamedTuple):
    description: Message | str
    rows: Mask
    # What lights up on the chart.
    box: Region


class Chart(NamedTuple):
    title: Message
    hint: Message
    pane: Pane
    pick: Callable[[Region], RowFilter | None]


def span_of(values: Array, margin: float = 0.05) -> Interval:
    """Around the finite ones, and never without a length."""
    finite = values[np.isfinite(values)].clip(-LARGEST, LARGEST)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
    if high - low <= max(1e-9 * abs(high), 1e-290):
        room = max(abs(high) / 10, 1e-290) if high else 1.0
        return (low - room, high + room) if high else (-margin, 1.0)
    return low - margin * (high - low), high + margin * (high - low)


def steps_within(span: Interval, start: float, step: float, count: int) -> range:
    """Which of so many equal steps a span reaches into: the span of some steps gives those."""
    places = (np.array(span) - start) / step + (1e-6, -1e-6)
    first, last = np.floor(places).clip(-1, count).astype(int).tolist()
    return range(max(first, 0), min(max(first, last) + 1, count))
