"""A lesson: steps that each have a scene, the panels to show and a caption."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lossviz.scene.scene import Scene
from lossviz.text import language
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message

MOST_LESSON_STEPS = 200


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
    # Tells the steps of the teacher's draft apart. A lesson file does not store it.
    id: str = field(default="", compare=False)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    # The lessons that ship with lossviz have a name, and their text is translated.
    name: str = ""

    def shown(self, text: str) -> str:
        return language.translations.gettext(text) if self.name else text
