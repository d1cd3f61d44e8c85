"""How a formula names its intermediates while it computes them."""

from typing import NamedTuple

from lossviz.losses.numerics import Array
from lossviz.text.message import Message


class WorkingStep(NamedTuple):
    title: Message
    values: Array


class Divisor(NamedTuple):
    value: float
    # What the last step of the working is called, such as "mean over 3 rows".
    title: Message


class Notes:
    """Keeps nothing, and is false so that a formula can skip work done only for show."""

    def __call__(self, title: Message, values: Array) -> Array:
        return values

    def __bool__(self) -> bool:
        return False


class Recorder(Notes):
    def __init__(self) -> None:
        self.steps: list[WorkingStep] = []

    def __call__(self, title: Message, values: Array) -> Array:
        self.steps.append(WorkingStep(title, values))
        return values

    def __bool__(self) -> bool:
        return True


SILENT = Notes()
