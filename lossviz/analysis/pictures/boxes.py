"""Boxes to drag, and their overlap."""

import numpy as np

from lossviz.analysis.pictures.marks import (
    Area,
    Figure,
    Handle,
    Mark,
    Pane,
    Scale,
    Shape,
    Stroke,
    Tag,
    colour_of,
    rectangle,
)
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, with_outputs
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array
from lossviz.scene.scene import Scene
from lossviz.text.message import tr


def draw(subject: Subject) -> Figure:
    block = subject.block(subject.panes(22, 15, 2))
    return Figure([_pair(subject, block, row) for row in block.rows], block.rows, 4)


def _pair(subject: Subject, block: ShownRows, row: int) -> Pane:
    place = row - block.rows.start
    boxes = np.array([table[place] for table in block.tables])
    common = np.append(boxes[:, :2].max(axis=0), boxes[:, 2:].min(axis=0))
    hull = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
    overlap = _area(common)
    union = _area(boxes[0]) + _area(boxes[1]) - overlap
    x, y = (subject.frames.span(f"{axis} {place}", hull[axis::2], (0.2, 0.22)) for axis in (0, 1))

    marks: list[Mark] = []
    text = f"IoU = {rough(overlap)} / {rough(union)} = {rough(overlap / union)}"
    if subject.option:  # generalised
        empty = tr("{share} of the enclosing box is empty", share=f"{1 - union / _area(hull):.0%}")
        marks.append(Stroke(rectangle(*hull), "muted", 0.5, "dashed"))
        marks.append(Tag(empty, (hull[::2].mean(), hull[1]), (0, 1), "muted", distance=0.7))
    elif not overlap:
        text = tr("IoU = 0: no overlap, so no gradient")
    marks += [Area(rectangle(*common), "text", 0.25)] * bool(overlap)
    marks.append(Tag(text, (hull[::2].mean(), hull[3]), (0, -1), is_bold=True, distance=0.7))
    least = (y[1] - y[0]) / 50
    for key, box in zip(subject.scene.roles, boxes, strict=True):
        colour, is_first = colour_of(key), key == PREDICTIONS
        name, corner = (tr("prediction"), box[[0, 3]]) if is_first else (tr("target"), box[[2, 1]])
        marks += [
            Area(rectangle(*box), colour, 0.1),
            Stroke(rectangle(*box), colour),
            Tag(name, tuple(corner), (1, 1) if is_first else (-1, -1), colour, distance=0.1),
            *(_handle(block, key, row, box, corners, least) for corners in ([0], [1], [0, 1])),
        ]
    return Pane(Scale(x), Scale(y), marks, block.title(row), is_true_to_scale=True)


def _handle(
    block: ShownRows, key: str, row: int, box: Array, corners: list[int], least: float
) -> Handle:
    """One corner, or the middle, which moves both."""
    start = box.reshape(2, 2)[corners].mean(axis=0)
    columns = [2 * corner + axis for corner in corners for axis in (0, 1)]
    cells = [(row, column) for column in columns]

    def move(scene: Scene, x: float, y: float) -> Scene:
        moved = box.reshape(2, 2) + ((x, y) - start)
        if len(corners) == 1:  # it stops short of the other corner
            moved = np.array(
                [np.minimum(moved[0], box[2:] - least), np.maximum(moved[1], box[:2] + least)]
            )
        digits = 2 - int(np.floor(np.log10(10 * least)))
        return with_outputs(scene, key, cells, moved.ravel()[columns].round(digits).tolist())

    pull = block.pulls(key)[row - block.rows.start, columns].reshape(-1, 2).sum(axis=0)
    shape: Shape = "grip" if len(corners) == 2 else "dot" if key == PREDICTIONS else "ring"
    return Handle(
        tuple(start),
        move,
        colour_of(key),
        shape,
        key,
        cells,
        tuple(pull),
        is_learned=key == PREDICTIONS,
    )


def _area(box: Array) -> np.float64:
    return np.prod((box[2:] - box[:2]).clip(0))
