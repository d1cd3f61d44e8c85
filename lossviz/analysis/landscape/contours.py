"""Lines of equal height."""

import contourpy
import numpy as np

from lossviz.losses.numerics import Array


def contour_lines(xs: Array, ys: Array, heights: Array, levels: Array) -> Array:
    """Every level as one line of (x, y, level), broken by NaN."""
    tracer = contourpy.contour_generator(xs, ys, heights, line_type="ChunkCombinedNan")
    parts = [gap := np.full((1, 3), np.nan)]
    for level, chunks in zip(levels, tracer.multi_lines(levels), strict=True):
        if (line := chunks[0][0]) is not None:
            parts += [np.column_stack([line, np.full(len(line), level)]), gap]
    return np.vstack(parts)
