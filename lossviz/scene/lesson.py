"""A lesson: steps that each have a scene, the panels to show, words and perhaps an exercise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message

MOST_LESSON_STEPS = 200
MOST_READINGS, MOST_REPLIES = 4, 4
ExerciseKind = Literal["choice", "number", "goal"]


def check_length(steps: int) -> None:
    if steps > MOST_LESSON_STEPS:
        raise InputError(Message("A lesson holds at most {limit} steps.", limit=MOST_LESSON_STEPS))


@dataclass(frozen=True)
class Change:
    """Another loss on the numbers of the step before, as the teacher left them."""

    loss: str
    activation: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    """How a step's scene is looked at."""

    # The table that the step's cell is in, and how many steps of a hidden working show.
    table: str = PREDICTIONS
    revealed: int = 0
    # With None, a race waits at its start if it can be played, and otherwise shows its end.
    race_step: int | None = None
    run: int = 0
    point: int | None = None
    # A layer, a unit and its source.
    parameter: tuple[int, int, int | None] | None = None
    # By the name of each plot that was zoomed, turned or recoloured.
    viewpoints: Mapping[str, tuple[float, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """An answer that a student may give.

    `test` is a formula of the scene's facts: when a choice is right, the value of a number that is
    a usual mistake, or when an attempt at a goal has gone wrong in this way.
    """

    test: str
    why_wrong: str = ""
    # A choice's words.
    text: str = ""


@dataclass(frozen=True)
class Exercise:
    kind: ExerciseKind
    # A formula of the scene's facts: the number, or when the goal is reached.
    answer: str = ""
    replies: tuple[Reply, ...] = ()
    hint: str = ""
    explanation: str = ""
    # A scene that reaches the goal. Without one, gradient descent looks for it.
    solution: Scene | None = None


@dataclass(frozen=True)
class Step:
    """With neither a `scene` nor a `change`, it goes on with the scene of the step before."""

    caption: str
    panels: tuple[str, ...]
    scene: Scene | None = None
    change: Change | None = None
    # The highlight: a cell to select, and a panel to frame.
    cell: Cell | None = None
    highlight: str = ""
    # Whether the results are covered, for the class to guess.
    hidden: bool = False
    headline: str = ""
    # Plain panels are large, and have no titles, hints or buttons.
    is_plain: bool = False
    # The story's words for the tables, the runs or the losses, in their order.
    names: tuple[str, ...] = ()
    # Beside the picture: numbers, each under its label, and sliders for these settings.
    readings: tuple[tuple[str, str], ...] = ()
    sliders: tuple[str, ...] = ()
    exercise: Exercise | None = None
    view: View = View()
    # Tells the steps of the teacher's draft apart. A lesson file does not store it.
    id: str = field(default="", compare=False)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    # The lessons that ship with lossviz have a name, and their text is translated.
    name: str = ""
    summary: str = ""
