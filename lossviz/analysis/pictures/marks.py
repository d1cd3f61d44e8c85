"""What a picture is made of. Positions are in a pane's own units, and colours are roles."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, Interval
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.text.ticks import Ticks

Point = tuple[float, float]
Colour = Literal["prediction", "target", "gradient", "error", "advice", "text", "muted", "disabled"]
Style = Literal["solid", "dashed", "dotted"]
Shape = Literal["dot", "ring", "cross", "grip", "switch"]
# The scene with a handle at a position, from the scene at the start of the drag.
Mover = Callable[[Scene, float, float], Scene]


class Stroke(NamedTuple):
    points: Array
    colour: Colour = "text"
    # As a share of a curve's width.
    weight: float = 1
    style: Style = "solid"


class Area(NamedTuple):
    points: Array
    colour: Colour
    opacity: float = 0.15


class Square(NamedTuple):
    """Square on screen, whatever the scales are. Its left side runs between two heights."""

    x: float
    heights: Interval
    text: str


class Tag(NamedTuple):
    text: str
    at: Point
    # The preferred direction on screen, such as (1, −1) for up and right.
    side: Point = (1, -1)
    colour: Colour = "text"
    is_bold: bool = False
    # How far it keeps from its point, in ems.
    distance: float = 0.5


class Dots(NamedTuple):
    points: Array
    colour: Colour


class Inscription(NamedTuple):
    """Text in the middle of a unit square. It shrinks to fit."""

    text: str
    at: Point
    colour: Colour


class Handle(NamedTuple):
    at: Point
    move: Mover
    colour: Colour
    shape: Shape = "dot"
    # The cells that it moves. Taking hold of it selects the first.
    key: str = PREDICTIONS
    cells: Sequence[Cell] = ()
    # The way that lowers the loss, with the length of the gradient.
    pull: Point = (0, 0)
    # Where its arrow stands if not on its rim, in ems on screen.
    aside: Point = (0, 0)
    # A switch shows this, and moves as soon as it is pressed.
    text: str = ""
    # Learning moves outputs and not what they are measured against, so that arrow is paler.
    is_learned: bool = True


class Tiles(NamedTuple):
    """Values from 0 to 1 as unit squares, from the origin rightward and down."""

    values: Array
    colour: Colour
    key: str
    corner: Cell
    pulls: Array | None = None
    # The scene after a brush has passed through (n, 2) points.
    paint: Callable[[Scene, Array], Scene] | None = None


Mark = Stroke | Area | Square | Tag | Dots | Inscription | Handle | Tiles


class Scale(NamedTuple):
    span: Interval
    title: str = ""
    # None for round numbers. Without any, the axis is left out.
    ticks: Ticks | None = None


class Pane(NamedTuple):
    x: Scale
    y: Scale
    marks: Sequence[Mark]
    title: str = ""
    # Drawn first, and kept as pixels while it stays the same.
    backdrop: Sequence[Mark] = ()
    # Whether a unit is as long across as it is up. The spans are widened to make it so.
    is_true_to_scale: bool = False
    # What its colours stand for, beside the title.
    legend: Sequence[tuple[str, Colour]] = ()


class Figure(NamedTuple):
    panes: Sequence[Pane]
    # The rows that it shows, and how many of the columns.
    rows: range
    columns: int
    # What else a reader must know to read it rightly.
    remark: Message | None = None
    # In place of the loss's own `picture_note`.
    note: Message | None = None
    # In place of the usual words on how to lower the loss.
    hint: Message | None = None
    # The best shape for a pane: its width over its height.
    aspect: float = 1


def colour_of(key: str) -> Colour:
    """A table has this colour in every view."""
    return "prediction" if key == PREDICTIONS else "target"


def grid_columns(panes: int, aspect: float, room: Point) -> int:
    """How many panes stand side by side, for each to be as large as it can."""
    return max(
        range(1, panes + 1),
        key=lambda across: min(room[0] / across / aspect, room[1] / -(-panes // across)),
    )


def points(*each: Point) -> Array:
    return np.array(each, dtype=np.float64)


def graph(xs: Array, ys: Array) -> Array:
    return np.stack([xs, ys], axis=-1)


def rectangle(left: float, bottom: float, right: float, top: float) -> Array:
    return points((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


def looks_the_same(a: object, b: object) -> bool:
    """For any part of a figure. What a handle does is not part of how it looks."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return a.tobytes() == b.tobytes() and a.shape == b.shape
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return type(a) is type(b) and len(a) == len(b) and all(map(looks_the_same, a, b))
    return type(a) is type(b) and (callable(a) or a == b)
