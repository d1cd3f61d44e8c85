"""What a picture is drawn from: the rows around the selection, and ways to move their numbers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from lossviz.analysis.evaluation.column_order import is_wide
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.row_notes import window_around
from lossviz.analysis.landscape.moves import Move, drag, keeps_sum
from lossviz.analysis.pictures.frames import Frames
from lossviz.analysis.pictures.marks import Handle, Mover, Point, Shape, colour_of
from lossviz.losses.activations import IDENTITY, Activation
from lossviz.losses.arithmetic import Arithmetic, Tables
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array, quietly
from lossviz.losses.options import Number
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.text.numbers import with_signs


@dataclass(frozen=True)
class Subject:
    evaluation: Evaluation
    selected: Cell
    # The width and height that the picture has, in ems.
    room: Point
    frames: Frames
    # A story's words for the tables.
    names: Sequence[str] = ()
    # A slide leaves out all but the point, and may ask for the results before it shows them.
    is_slide: bool = False
    is_hidden: bool = False

    def named(self, *usual: str) -> list[str]:
        """The story's words where it has any."""
        return [*self.names[: len(usual)], *usual[len(self.names) :]]

    def result(self, value: float) -> str:
        return "?" if self.is_hidden else rough(value)

    def within(self, room: Point) -> "Subject":
        return replace(self, room=room)

    def at_row(self, row: int) -> "Subject":
        return replace(self, selected=(row, self.selected[1]))

    @property
    def scene(self) -> Scene:
        return self.evaluation.scene

    @property
    def option(self) -> float | None:
        """The value of the option that the picture draws, if there is one."""
        loss = self.evaluation.loss
        return getattr(loss, loss.pictured_option) if loss.pictured_option else None

    def across(self, ems: float, most: int) -> int:
        """How many things of this width fit."""
        return min(max(int(self.room[0] / ems), 1), most)

    def panes(self, width: float, height: float, most: int) -> int:
        """How many panes of this size fit, in rows and columns."""
        return min(self.across(width, most) * max(int(self.room[1] / height), 1), most)

    def block(self, rows: int, columns: int | None = None) -> "ShownRows":
        """Around the selection; by default with whole rows."""
        height, width = self.scene.predictions.shape
        row, column = self.selected
        shown = window_around(row, height, rows), window_around(column, width, columns or width)
        return ShownRows(self.evaluation, *shown)

    def cells(self, most: int) -> "ShownRows":
        """As many whole rows as fit, or else part of one."""
        return self.block(max(most // self.scene.predictions.shape[1], 1), most)

    def leading_columns(self, importance: Array, most: int) -> list[int]:
        """With the selected one among them: in their own order, or of a wide row by importance."""

        def choose() -> list[int]:
            ranks = np.nan_to_num(importance)
            ranks[self.selected[1]] = np.inf
            chosen = sorted(np.argpartition(-ranks, min(most, len(ranks)) - 1)[:most].tolist())
            return sorted(chosen, key=lambda c: -importance[c]) if is_wide(self.scene) else chosen

        return self.frames.kept("columns", choose)

    def option_grip(self, at: Point, value_at: Callable[[float, float], float]) -> list[Handle]:
        """A handle for the pictured option, where the loss has one."""
        loss = self.evaluation.loss
        described = loss.options().get(loss.pictured_option)
        if not isinstance(described, Number) or not described.slider:
            return []
        low, high = described.slider[0], described.sensible[1]

        def move(scene: Scene, x: float, y: float) -> Scene:
            return scene.with_option(described.key, min(max(tidy(value_at(x, y)), low), high))

        return [Handle(at, move, "advice", "grip")]


@dataclass(frozen=True)
class ShownRows:
    """Some rows, whole, of which some columns are drawn."""

    evaluation: Evaluation
    rows: range
    columns: range

    def __iter__(self) -> Iterator[Cell]:
        return product(self.rows, self.columns)

    @cached_property
    def part(self) -> Problem:
        return self.evaluation.problem.part(np.s_[self.rows.start : self.rows.stop])

    @cached_property
    def tables(self) -> Tables:
        """As the loss receives them."""
        return self.part.activated()

    @cached_property
    def _gradients(self) -> dict[str, Array]:
        return {}

    def shown(self, table: Array) -> Array:
        return table[:, self.columns.start : self.columns.stop]

    def listed(self) -> tuple[Arithmetic, Tables]:
        """The drawn cells as one column, for a loss whose terms are per cell."""

        def listed(table: Array) -> Array:
            return self.shown(table).reshape(-1, 1)

        return self.part.loss.with_weights(listed), [listed(table) for table in self.tables]

    def pulls(self, key: str) -> Array:
        """−∂L/∂(a table), for these rows."""
        if key not in self._gradients:
            rows = np.s_[self.rows.start : self.rows.stop]
            self._gradients[key] = -self.evaluation.gradient(rows, key)
        return self._gradients[key]

    def pull(self, key: str, cell: Cell) -> float:
        """As the cell is dragged, which may make the rest of a distribution give way."""
        scene, (row, column) = self.evaluation.scene, cell
        pulls, numbers = self.pulls(key)[row - self.rows.start], scene.tables[key].values[row]
        if not keeps_sum(scene.kind(key), numbers):
            return float(pulls[column])
        return float(Move(numbers, [column], keep_sum=True).slopes(pulls[None, None])[0][0])

    def handle(
        self,
        key: str,
        cell: Cell,
        at: Point,
        axis: int,
        aside: Point = (0, 0),
        shape: Shape | None = None,
        link: Activation = IDENTITY,
        to_value: Callable[[float], float] = float,
    ) -> Handle:
        """For one cell that is drawn along an `axis`, after the activation and then a `link`."""

        def move(scene: Scene, *position: float) -> Scene:
            return with_outputs(scene, key, [cell], [to_value(position[axis])], link)

        pull, is_first = self.pull(key, cell), key == PREDICTIONS
        scene = self.evaluation.scene
        if not is_first and scene.tables[key].value(cell) == scene.kind(key).limits[pull > 0]:
            pull = 0.0  # no drag could follow the arrow
        shape = shape or ("dot" if is_first else "ring")
        pulled = (0.0, pull) if axis else (pull, 0.0)
        is_learned = is_first or not (key == TARGETS or self.part.loss.picks_a_class)
        return Handle(at, move, colour_of(key), shape, key, [cell], pulled, aside, "", is_learned)

    def title(self, row: int) -> str:
        """A row with its own loss."""
        name, losses = self.evaluation.scene.labels.row(row), self.evaluation.row_losses
        return name if losses is None else costs(name, losses[row])


def switch(at: Point, text: str, cell: Cell, move: Mover) -> Handle:
    return Handle(at, move, "target", "switch", TARGETS, [cell], text=text)


def sign_switch(at: Point, scene: Scene, cell: Cell, names: tuple[str, str]) -> Handle:
    """For a label of ±1, with the `names` of +1 and of −1."""
    sign = scene.tables[TARGETS].value(cell)
    text = {1.0: names[0], -1.0: names[1]}.get(sign, f"y = {rough(sign)}")
    flipped = -1.0 if sign > 0 else 1.0
    return switch(at, text, cell, lambda start, *_: drag(start, [cell], [flipped], TARGETS))


@quietly
def with_outputs(
    scene: Scene,
    key: str,
    cells: Sequence[Cell],
    outputs: Sequence[float],
    link: Activation = IDENTITY,
) -> Scene:
    """Drags cells until the activation and then the `link` make these outputs of them."""
    activation = scene.activation_function if key == PREDICTIONS else IDENTITY
    if activation is link is IDENTITY:
        return drag(scene, cells, outputs, key)
    outer, inner = temperatures(scene)
    digits = 2 - math.floor(math.log10(outer * inner)) + (scene.kind(key).limits[0] > -math.inf)
    inputs = []
    for (row, column), output in zip(cells, outputs, strict=True):
        z = scene.tables[key].values[row] / outer
        if link is not IDENTITY:
            output = inner * link.input_for(activation.apply(z) / inner, column, output)
        inputs.append(round(outer * activation.input_for(z, column, output), digits))
    return drag(scene, cells, inputs, key)


def temperatures(scene: Scene) -> tuple[float, float]:
    """The one before the activation, and the loss's own. At least one of them is 1."""
    outer = scene.outer_temperature()
    return outer, scene.temperature / outer


def unweighted(loss: Arithmetic) -> Arithmetic:
    return loss.with_weights(lambda _: None)


def tidy(value: float) -> float:
    """Without the digits that arithmetic on a mouse's position adds."""
    return float(f"{value:.3g}")


def two_decimals(value: float) -> float:
    """Or one digit, where that would be 0."""
    return round(value, 2) or float(f"{value:.1g}")


def rough(value: float) -> str:
    """Three digits are enough beside a mark; the tables have the rest."""
    if 1000 <= abs(value) < 1e6:
        return with_signs(f"{value:.0f}")
    return with_signs(f"{value + 0.0:.3g}")


def costs(name: str, value: float) -> str:
    return tr("{name} costs {value}", name=name, value=rough(value))


def weighed(plain: float, actual: float) -> str:
    """A cost, with any weight that it is multiplied by."""
    if math.isclose(plain, actual, rel_tol=1e-6) or not 0 < abs(plain) < math.inf:
        return rough(actual)
    return tr("{cost} × weight {weight}", cost=rough(plain), weight=rough(actual / plain))
