"""Masks to paint, and their overlap."""

from functools import partial

import numpy as np

from lossviz.analysis.pictures.marks import Figure, Pane, Scale, Tiles, colour_of
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, with_outputs
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array, masked
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr

_MOST_TILES = 12
# What the brush erases to, and paints. A prediction is never quite sure.
_PAINTS = {PREDICTIONS: (0.1, 0.9), TARGETS: (0.0, 1.0)}


def draw(subject: Subject) -> Figure:
    block = subject.block(_MOST_TILES, _MOST_TILES)
    predicted, true = map(block.shown, block.tables)
    corner = block.rows.start, block.columns.start
    masks = [
        Tiles(
            values,
            colour_of(key),
            key,
            corner,
            _possible(values, block.shown(block.pulls(key))),
            partial(_painted, block, key, values),
        )
        for key, values in ((PREDICTIONS, predicted), (TARGETS, true))
    ]
    masks.append(Tiles(masked(predicted, true), "text", "", corner))
    titles = Message("prediction: {sum}"), Message("target: {sum}"), Message("overlap: {sum}")
    rows, columns = predicted.shape
    x, y = Scale((-0.05, columns + 0.05), ticks=[]), Scale((-rows - 0.05, 0.05), ticks=[])
    panes = [
        Pane(x, y, [mask], str(title.filled(sum=rough(mask.values.sum()))), is_true_to_scale=True)
        for mask, title in zip(masks, titles, strict=True)
    ]
    note, evaluation = None, subject.evaluation
    if evaluation.loss.by_column:
        own = evaluation.loss.finish(evaluation.sums, 1)[block.columns.start : block.columns.stop]
        ticks = [(place + 0.5, rough(round(cost, 2))) for place, cost in enumerate(own)]
        panes[2] = panes[2]._replace(x=Scale(x.span, tr("each column’s loss"), ticks))
    else:
        working = evaluation.loss.finish_text([rough(float(each)) for each in evaluation.sums], 1)
        note = Message("It is the share that does not overlap: {value}.", value=working)
    hint = Message("Paint where an arrow points up, and erase where it points down.")
    return Figure(panes, block.rows, columns, None, note, hint, aspect=columns / rows)


def _possible(values: Array, pulls: Array) -> Array:
    """No arrow asks for less than nothing, or for more than a full tile."""
    return np.where(np.where(pulls > 0, values < 1, values > 0), pulls, 0)


def _painted(block: ShownRows, key: str, values: Array, scene: Scene, path: Array) -> Scene:
    """A stroke that starts on a full tile erases."""
    # A fast mouse skips tiles, and a slow one makes a long path within each.
    moves = np.flatnonzero(np.diff(np.floor(path), axis=0).any(axis=1))
    passed = np.vstack([path[:1], *np.linspace(path[moves], path[moves + 1], 2 * _MOST_TILES)])
    tiles = np.floor(passed[:, ::-1] * (-1, 1)).astype(int)
    tiles = tiles[((tiles >= 0) & (tiles < values.shape)).all(axis=1)]
    if not len(tiles):
        return scene
    paint = _PAINTS[key][bool(values[tuple(tiles[0])] < 0.5)]
    is_crossed = np.zeros(values.shape, bool)
    is_crossed[tuple(tiles.T)] = True
    cells = [(block.rows[row], block.columns[column]) for row, column in np.argwhere(is_crossed)]
    return with_outputs(scene, key, cells, [paint] * len(cells))
