"""What the adviser says, and the edit that would mend it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lossviz.scene.scene import Scene
from lossviz.text.message import Message


class Fix(NamedTuple):
    label: Message
    edit: Callable[[Scene], Scene]


@dataclass(frozen=True)
class Advice:
    code: str
    message: Message
    fix: Fix | None = None

    def __str__(self) -> str:
        return str(self.message)

    def __repr__(self) -> str:
        return f"Advice({self.code!r}, {str(self)!r})"
