"""The numbers behind the landscape: heights, downhill directions and contours."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import contourpy
import numpy as np

from lossviz.analysis.landscape.sampling import BUDGET, affordable, in_strips
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.numerics import Array, Interval

SAMPLES = 256
# While the map is still changing.
_FIRST_SAMPLES = 64
ARROWS = 13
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

    @property
    def spans(self) -> tuple[Interval, Interval]:
        return (self.xs[0], self.xs[-1]), (self.ys[0], self.ys[-1])

    def spread(self, most: int) -> np.ndarray:
        """The indices of at most so many samples along a side, from end to end."""
        return np.linspace(0, len(self.xs) - 1, min(len(self.xs), most)).round().astype(int)

    def contours(self, levels: Array) -> Array:
        """Every level as one line of (x, y), broken by NaN."""
        tracer = contourpy.contour_generator(
            self.xs, self.ys, self.heights, line_type="ChunkCombinedNan"
        )
        gap = np.full((1, 2), np.nan)
        lines = [chunks[0][0] for chunks in tracer.multi_lines(levels)]
        return np.vstack([gap, *(p for line in lines if line is not None for p in (line, gap))])


def survey(
    plane: Plane, x_span: Interval, y_span: Interval, full: int = SAMPLES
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
        yield Map(xs, ys, heights, points, slopes.T, plane.best_predictions(xs, ys))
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
