"""The colours of classes, of the training points, and of what is predicted behind them."""

import numpy as np
from PySide6.QtGui import QColor

from lossviz.analysis.training.points import is_held_out, row_numbers
from lossviz.analysis.training.regions import Regions, plotted_columns
from lossviz.losses.numerics import Array
from lossviz.scene.pages import Training
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.style.palette import Palette, blend, rgb
from lossviz.ui.train.points_plot import Points

MOST_DRAWN = 3000
_SHADES = 16


def class_colours(palette: Palette) -> list[QColor]:
    return [
        *(palette.series[i] for i in (0, 1, 4, 3, 5, 6, 7, 2)),
        palette.prediction,
        palette.target,
    ]


def points_of(training: Training, classes: int, scale: ColourScale, palette: Palette) -> Points:
    values, columns = training.points.grown(1, 2).values, plotted_columns(training)
    rows = np.arange(0, len(values), -(-len(values) // MOST_DRAWN))
    # The last is drawn in any case, since it may just have been added.
    rows = np.union1d(rows[: MOST_DRAWN - 1], [len(values) - 1])
    rows = rows[np.isfinite(values[rows][:, [*columns, -1]]).all(axis=1)]
    targets, shapes = values[rows, -1], np.zeros(len(rows), int)
    kinds, colours = shapes, [palette.target]
    if classes and (classes > 2 or columns[1] < values.shape[1] - 1):
        kinds = shapes = targets.clip(0, classes - 1).astype(int)
        colours = class_colours(palette)[:classes]
    elif columns[1] < values.shape[1] - 1:
        kinds = (scale.shares(targets).clip(0, 1) * (_SHADES - 1)).round().astype(int)
        shares = np.linspace(0, 1, _SHADES)
        colours = [blend(palette.series[0], palette.series[1], share) for share in shares]
    is_hollow = is_held_out(row_numbers(training)[rows], training.held_out)
    return Points(rows, values[rows][:, columns], kinds, shapes, is_hollow, colours)


def region_colours(found: Regions, classes: int, palette: Palette) -> np.ndarray:
    """Each class's colour, the deeper the surer."""
    card, depths = rgb(palette.card), np.linspace(0.03, 0.36, 64)[:, None]
    table = [card + depths * (rgb(colour) - card) for colour in class_colours(palette)[:classes]]
    places = 64 * found.winners + (63 * found.leads).astype(np.intp)
    return np.vstack(table).astype(np.uint8).take(places, axis=0)


def field_colours(predictions: Array, scale: ColourScale, palette: Palette) -> np.ndarray:
    """Paler than the points, which have the same scale."""
    card, low, high = map(rgb, (palette.card, *palette.series[:2]))
    table = card + 0.42 * (low + np.linspace(0, 1, 64)[:, None] * (high - low) - card)
    places = 63 * np.nan_to_num(scale.shares(predictions)).clip(0, 1)
    return table.astype(np.uint8).take(places.astype(np.intp), axis=0)
