"""The numbers behind the landscape: heights, downhill directions and contours."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from lossviz.analysis.landscape.contours import contour_lines
from lossviz.analysis.landscape.minimum import Minimum, find_minimum
from lossviz.analysis.landscape.sampling import BUDGET, affordable, in_strips
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.numerics import Array, Interval

SAMPLES = 256
# While the map is still changing.
_FIRST_SAMPLES = 64
# Even, so that none stands in the middle, where an angle's slope has a pole.
ARROWS = 12
# A few seconds of work. Where a full map would take minutes, it stays coarser.
_MOST_STRIPS = 200


@dataclass(frozen=True, eq=False)
class Map:
    xs: Array
    ys: Array
    # (len(ys), len(xs)); NaN outside the domain.
    heights: Array
    # (n, 2) each: where the arrows stand, and the gradient there.
    arrow_points: Array
    arrow_slopes: Array
    # (n, 2): the best prediction for each target, where the second axis is the target.
    best: Array | None
    minimum: Minimum | None

    @property
    def spans(self) -> tuple[Interval, Interval]:
        return (self.xs[0], self.xs[-1]), (self.ys[0], self.ys[-1])

    def spread(self, most: int) -> np.ndarray:
        """The indices of at most so many samples along a side, from end to end."""
        return np.linspace(0, len(self.xs) - 1, min(len(self.xs), most)).round().astype(int)

    def contours(self, levels: Array) -> Array:
        """Every level as one line of (x, y), broken by NaN."""
        return contour_lines(self.xs, self.ys, self.heights, levels)[:, :2]


def survey(
    plane: Plane,
    x_span: Interval,
    y_span: Interval,
    full: int = SAMPLES,
    seeks_minimum: bool = False,
) -> Iterator[Map | None]:
    """A coarse map at once; then None for each bit of work, and finer maps."""
    full = affordable(lambda samples: plane.cost(samples) // _MOST_STRIPS, full)
    samples = affordable(plane.cost, min(full, _FIRST_SAMPLES))
    while True:
        xs, ys = np.linspace(*x_span, samples), np.linspace(*y_span, samples)
        heights = yield from _heights(plane, xs, ys)
        count = min(ARROWS, samples)
        centres = (np.arange(count) + 0.5) / count
        x, y = np.meshgrid(*(low + centres * (high - low) for low, high in (x_span, y_span)))
        points = np.stack([x.ravel(), y.ravel()], axis=1)
        slopes = yield from in_strips(
            lambda strip: np.array(plane.slopes(*strip.T)), points, plane.cost(count)
        )
        best, minimum = plane.best_predictions(xs, ys), None
        # With fewer samples, the search would cost more than the map.
        if seeks_minimum and best is None and samples >= _FIRST_SAMPLES // 2:
            minimum = yield from find_minimum(plane, xs, ys, heights, is_rough=samples < full)
        yield Map(xs, ys, heights, points, slopes.T, best, minimum)
        if samples == full:
            return
        samples = min(4 * samples, full)


def _heights(plane: Plane, xs: Array, ys: Array) -> Generator[None, None, Array]:
    cost = plane.cost(len(xs))
    if cost <= BUDGET:
        return plane.values(xs[None, :], ys[:, None])
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    heights = yield from in_strips(lambda strip: plane.values(*strip.T), points, cost)
    return heights.reshape(len(ys), len(xs))
