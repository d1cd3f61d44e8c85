"""What a picture holds still from one edit to the next, and above all during a drag."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from lossviz.analysis.landscape.framing import LARGEST, distinct
from lossviz.losses.numerics import Array, Interval

T = TypeVar("T")


class Frames:
    def __init__(self) -> None:
        self.is_dragging = False
        self._held: dict[str, Any] = {}

    def kept(self, name: str, choose: Callable[[], T]) -> T:
        """Chosen afresh, except during a drag."""
        if not self.is_dragging or name not in self._held:
            self._held[name] = choose()
        return self._held[name]

    def holding(
        self, name: str, values: Sequence[float], choose: Callable[[], Interval]
    ) -> Interval:
        """The last range, for as long as the values are inside it."""
        held: Interval | None = self._held.get(name)
        if not (held and (self.is_dragging or held[0] <= min(values) <= max(values) <= held[1])):
            held = self._held[name] = choose()
        return held

    def span(
        self, name: str, values: Sequence[float] | Array, room: Interval = (0.15, 0.15)
    ) -> Interval:
        """A range around the values with `room` at each end. The last one stays if it can."""
        held: Interval | None = self._held.get(name)
        if held and self.is_dragging:
            return held
        finite = np.ravel(values)
        finite = finite[np.isfinite(finite)].clip(-LARGEST, LARGEST)
        least, most = (float(finite.min()), float(finite.max())) if finite.size else (0, 1)
        low, high = distinct(least, most)
        wanted = low - room[0] * (high - low), high + room[1] * (high - low)
        if held:
            width = held[1] - held[0]
            is_inside = held[0] + room[0] / 3 * width <= least <= most
            is_inside &= most <= held[1] - room[1] / 3 * width
            if is_inside and (most == least or wanted[1] - wanted[0] > 0.3 * width):
                return held
        self._held[name] = wanted
        return wanted

    def steep(self, largest: float) -> float:
        """The gradient that arrows are measured against. They shrink as the loss falls."""
        held = self._held.get("steep")
        if held is None or not (self.is_dragging or held / 30 < largest < 3 * held):
            held = self._held["steep"] = largest
        return held
