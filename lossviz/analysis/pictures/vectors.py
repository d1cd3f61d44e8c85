"""Triplets as points with the margin's ring, and pairs of vectors with their angle."""

import math
from collections.abc import Sequence

import numpy as np

from lossviz.analysis.landscape.framing import LARGEST
from lossviz.analysis.pictures.marks import (
    Area,
    Colour,
    Figure,
    Handle,
    Mark,
    Pane,
    Scale,
    Shape,
    Stroke,
    Tag,
    graph,
    points,
)
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, sign_switch
from lossviz.losses.activations import IDENTITY, SOFTMAX
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr

_TURN = np.linspace(0, 2 * np.pi, 73)
_ORIGIN = np.zeros(2)


class _Plane:
    """A row's vectors, in the plane that holds them all. That keeps lengths and angles true."""

    def __init__(self, subject: Subject, block: ShownRows, row: int, count: int) -> None:
        self._block, self._row, self._place = block, row, row - block.rows.start
        self._keys = list(subject.scene.roles)
        vectors = np.array([table[self._place] for table in block.tables[:count]])
        self.vectors = np.nan_to_num(vectors).clip(-LARGEST, LARGEST)
        spanning = self.vectors if count == 2 else self.vectors[1:] - self.vectors[0]
        self.basis = subject.frames.kept(f"plane {self._place}", lambda: _basis(spanning))
        self.points: Array = self.vectors @ self.basis.T
        self.is_flattened = vectors.shape[1] > 2

    def handle(self, index: int, colour: Colour, shape: Shape) -> Handle:
        key, row, part = self._keys[index], self._row, self._block.part
        vector, start, basis = self.vectors[index], self.points[index], self.basis
        pull = self._block.pulls(key)[self._place]
        if key == PREDICTIONS:
            pull = part.activation.pull_back(part.inputs[self._place], vector, pull)

        def move(scene: Scene, x: float, y: float) -> Scene:
            moved = vector + ((x, y) - start) @ basis
            digits = 4 + 8 * (len(vector) < 3) - math.floor(math.log10(np.abs(moved).max() or 1))
            return _with_vector(scene, key, row, moved.round(digits))

        # Beyond the landscape's two, which cells move makes no difference.
        cells = [(row, column) for column in range(min(len(vector), 3))]
        return Handle(tuple(start), move, colour, shape, key, cells, tuple(basis @ pull))

    def pane(self, subject: Subject, marks: Sequence[Mark], around: Array) -> Pane:
        spans = (
            subject.frames.span(f"{axis} {self._place}", around[:, axis], (0.12, 0.12))
            for axis in (0, 1)
        )
        x, y = (Scale(span, ticks=[] if self.is_flattened else None) for span in spans)
        return Pane(x, y, marks, self._block.title(self._row), is_true_to_scale=True)


def triplets(subject: Subject) -> Figure:
    block = subject.block(subject.panes(22, 15, 2))
    panes = [_triplet(subject, block, row) for row in block.rows]
    return _figure(block, panes, aspect=1)


def _triplet(subject: Subject, block: ShownRows, row: int) -> Pane:
    plane, loss, margin = _Plane(subject, block, row, 3), block.part.loss, subject.option or 0
    anchor, positive, negative = plane.points
    norm = getattr(loss, "p", 2)

    def length(offsets: Array) -> Array:
        """As the loss measures it, which makes a ring round only for the norm 2."""
        vectors = offsets if norm == 2 else offsets @ plane.basis
        return np.linalg.norm(vectors, norm, axis=-1)

    near = length(positive - anchor)
    is_swapped = getattr(loss, "swap", False) and length(negative - positive) < length(
        negative - anchor
    )
    centre = positive if is_swapped else anchor
    circle = graph(np.cos(_TURN), np.sin(_TURN))
    circle = circle / np.where(plane.basis[1].any(), length(circle), 1)[:, None]
    inner, outer = centre + near * circle, centre + (near + margin) * circle
    far = length(negative - centre)
    marks: list[Mark] = [
        Area(np.vstack([outer, inner[::-1]]), "advice", 0.12),
        Stroke(outer, "advice", 0.4),
        Stroke(points(tuple(anchor), tuple(positive)), "muted", 0.4),
        Stroke(points(tuple(centre), tuple(negative)), "muted", 0.4),
    ]
    if (shortfall := float(near + margin - far)) > 0:
        edge = centre + (negative - centre) * (near + margin) / far if far else outer[0]
        text, middle = tr("short by {value}", value=rough(shortfall)), (negative + edge) / 2
        marks += [Stroke(np.array([negative, edge]), weight=1.3)]
        marks += [Tag(text, tuple(middle), _outward(edge - centre, 1), is_bold=True, distance=0.3)]
    names = subject.named(tr("anchor"), tr("positive"), tr("negative"))
    looks: list[tuple[Colour, Shape]] = [
        ("prediction", "dot"),
        ("target", "ring"),
        ("error", "cross"),
    ]
    for index, (colour, shape) in enumerate(looks):
        side = _outward(negative - anchor if index == 2 else anchor - positive, -1)
        marks += [plane.handle(index, colour, shape)]
        marks += [Tag(names[index], tuple(plane.points[index]), side, colour)]
    # The margin is held on the diagonal that is furthest from the points.
    corner = subject.frames.kept(
        f"grip {row}",
        lambda: max((9, 27, 45, 63), key=lambda i: np.hypot(*(plane.points - outer[i]).T).min()),
    )
    at = tuple(outer[corner])
    marks += subject.option_grip(at, lambda x, y: float(length((x, y) - centre) - near))
    side = tuple(np.sign(circle[corner]) * (1, -1))
    marks.append(Tag(tr("margin {value}", value=rough(margin)), at, side, "advice", distance=0.3))
    return plane.pane(subject, marks, np.vstack([outer, plane.points]))


def angles(subject: Subject) -> Figure:
    block = subject.block(subject.panes(22, 15, 2))
    panes = [_angle(subject, block, row) for row in block.rows]
    return _figure(block, panes, aspect=1.4)


def _angle(subject: Subject, block: ShownRows, row: int) -> Pane:
    plane = _Plane(subject, block, row, 2)
    first, second = plane.points
    lengths = np.hypot(*plane.points.T)
    base = math.atan2(second[1], second[0])
    angle = (math.atan2(first[1], first[0]) - base + math.pi) % (2 * math.pi) - math.pi

    def arc(start: float, stop: float, radius: float) -> Array:
        turns = base + np.linspace(start, stop, 25)
        return np.vstack([_ORIGIN, radius * graph(np.cos(turns), np.sin(turns))])

    marks: list[Mark] = []
    around = [_ORIGIN, first, second]
    if block.tables[2][row - block.rows.start, 0] == -1:
        margin, way = subject.option or 0, math.copysign(1, angle)
        limit = way * math.acos(min(max(margin, -1), 1))
        zone = arc(-limit, limit, 0.8 * (lengths.max() or 1))
        at, text = tuple(zone[-1]), tr("margin: cos = {value}", value=rough(margin))
        marks += [Area(zone, "advice", 0.12), Tag(text, at, (1, 1), "advice", distance=0.3)]
        marks += subject.option_grip(at, lambda x, y: round(math.cos(math.atan2(y, x) - base), 2))
        around += list(zone[1::4])
    if lengths.all():
        wedge = arc(0, angle, 0.4 * lengths.min())
        text = f"{abs(math.degrees(angle)):.0f}°, cos = {rough(round(math.cos(angle), 3))}"
        # Behind the origin, where neither vector can be.
        side = tuple(wedge[13] / np.abs(wedge[13]).max() * (-1, 1))
        marks += [Area(wedge, "text", 0.2), Tag(text, (0, 0), side, is_bold=True, distance=0.2)]
    words = subject.named(tr("first"), tr("second"))
    looks: list[tuple[str, Colour, Shape]] = [
        (words[0], "prediction", "dot"),
        (words[1], "target", "ring"),
    ]
    for index, (name, colour, shape) in enumerate(looks):
        tip = plane.points[index]
        marks += [
            Stroke(np.array([_ORIGIN, tip]), colour),
            plane.handle(index, colour, shape),
            Tag(name, tuple(tip), tuple(np.where(tip * (1, -1) < 0, -1, 1)), colour),
        ]
    names = tr("should match"), tr("should differ")
    marks.append(sign_switch((-math.inf, math.inf), subject.scene, (row, 0), names))
    return plane.pane(subject, marks, np.array(around))


def _figure(block: ShownRows, panes: list[Pane], aspect: float) -> Figure:
    remark = Message("These are drawn in the plane that they span.")
    dimensions = len(block.columns)
    return Figure(panes, block.rows, dimensions, remark if dimensions > 2 else None, aspect=aspect)


def _outward(direction: Array, way: int) -> tuple[float, float]:
    """A side on screen that is across a line with this direction."""
    x, y = np.where(direction < 0, -1.0, 1.0)
    return way * y, way * x


def _basis(spanning: Array) -> Array:
    """(2, dimensions), and the same for any vectors that span the same plane."""
    if (dimensions := spanning.shape[1]) <= 2:
        return np.eye(2, dimensions)
    basis = np.linalg.svd(spanning / (np.abs(spanning).max() or 1), full_matrices=False)[2]
    # The coordinate that lies most in the plane points right, and the next points up.
    x, y = basis[:, np.hypot(*basis).argmax()]
    right, up = np.array([[x, y], [-y, x]]) @ basis / math.hypot(x, y)
    return np.array([right, up * np.sign(up[np.abs(up).argmax()])])


@quietly
def _with_vector(scene: Scene, key: str, row: int, outputs: Array) -> Scene:
    table, activation = scene.tables[key], scene.activation_function
    temperature, inputs = scene.temperature, outputs
    if key == PREDICTIONS and activation.per_row:
        logs = np.log(outputs.clip(1e-3)) if activation is SOFTMAX else outputs
        inputs = temperature * (logs + np.logaddexp.reduce(table.values[row] / temperature))
    elif key == PREDICTIONS and activation is not IDENTITY:
        inputs = temperature * np.array(
            [activation.input_for(outputs, 0, each) for each in outputs]
        )
    return scene.with_tables({key: table.with_row(row, inputs)})
