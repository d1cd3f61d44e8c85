"""What the adviser says, and the edit that would mend it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lossviz.scene.scene import Scene
from lossviz.text.message import Message
from lossviz.text.numbers import typeset


class Fix(NamedTuple):
    label: Message
    edit: Callable[[Scene], Scene]
    # Whether it leaves the predictions' numbers alone, and so is quick to try on a huge table.
    is_light: bool = False


@dataclass(frozen=True)
class Advice:
    code: str
    message: Message
    fix: Fix | None = None
    # The loss after the fix, once that is known.
    outcome: float | None = None
    # Whether it only says how the tables were read, and so comes after any cause.
    is_aside: bool = False

    def __str__(self) -> str:
        if self.fix is None or self.outcome is None:
            return str(self.message)
        message = Message("{advice} “{fix}” would give {value}.", advice=self.message)
        return str(message.filled(fix=self.fix.label, value=typeset(self.outcome)))

    def __repr__(self) -> str:
        return f"Advice({self.code!r}, {str(self)!r})"
