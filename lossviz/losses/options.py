"""What a loss's options are. These descriptions check values and build the form."""

import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from lossviz.losses.kinds import EVERYWHERE
from lossviz.losses.numerics import Array, Interval
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import brief

T = TypeVar("T")
LARGEST_NUMBER = sys.float_info.max
FROM_ZERO = (0.0, LARGEST_NUMBER)
ABOVE_ZERO = (math.ulp(0), LARGEST_NUMBER)
_NO_OR_YES = {False: Message("No"), True: Message("Yes")}


@dataclass(frozen=True, eq=False)
class Option(ABC):
    # Its key in a scene. Losses whose options share a key keep the value between them.
    key: str
    label: Message
    tip: Message
    # Choosing a reduction is looking around, where setting any other option is work.
    is_reduction: bool = field(default=False, kw_only=True)
    # Whether it suits any tables, so that the pages with tables of their own follow it.
    is_shared: bool = field(default=True, kw_only=True)

    @abstractmethod
    def checked(self, value: object, shape: tuple[int, ...]) -> object:
        """The value as the formula uses it, for predictions of this shape."""

    def refusal(self, cause: Message, span: tuple[int, int] | None = None) -> InputError:
        message = Message("{place}: {cause}", place=self.label, cause=cause)
        return InputError(message, code="bad_option", option=self.key, span=span)


def option(default: T, description: Option) -> T:
    """Declare a dataclass field of a loss as one of its options."""
    return field(default=default, metadata={"option": description})


@dataclass(frozen=True, eq=False)
class Number(Option):
    # The slider's range, which does not refuse; without one there is only a text field.
    slider: Interval | None = None
    step: float = 0.01
    # Values outside `allowed` are refused; those outside `sensible` only draw advice.
    allowed: Interval = (-LARGEST_NUMBER, LARGEST_NUMBER)
    sensible: Interval = EVERYWHERE
    whole: bool = False
    may_be_none: bool = False

    def checked(self, value: object, shape: tuple[int, ...]) -> object:
        if value is None and self.may_be_none:
            return None
        if not isinstance(value, Real) or math.isnan(value):
            raise self.refusal(Message("“{text}” is not a number.", text=value))
        number = float(value)
        low, high = self.allowed
        if not low <= number <= high:
            raise self.refusal(self._out_of_range(number))
        if self.whole and not number.is_integer():
            raise self.refusal(Message("{value} is not a whole number.", value=brief(number)))
        return int(number) if self.whole else number

    def _out_of_range(self, number: float) -> Message:
        low, high = self.allowed
        if math.isinf(number):
            return Message("it must be finite.")
        if number > high:
            return Message("it must be at most {limit}.", limit=brief(high))
        if low == ABOVE_ZERO[0]:
            return Message("it must be positive.")
        return Message("it must be at least {limit}.", limit=brief(low))


@dataclass(frozen=True, eq=False)
class Choice(Option):
    choices: Mapping[Any, Message] = field(default_factory=_NO_OR_YES.copy)

    def checked(self, value: object, shape: tuple[int, ...]) -> object:
        if not isinstance(value, str | Real) or value not in self.choices:
            known = ", ".join(map(str, self.choices))
            raise self.refusal(Message("{value!r} is none of {known}.", value=value, known=known))
        return next(choice for choice in self.choices if choice == value)


@dataclass(frozen=True, eq=False)
class Text(Option):
    # Raises `InputError` for text that it cannot read.
    read: Callable[[str], object]

    def checked(self, value: object, shape: tuple[int, ...]) -> object:
        try:
            self.read(str(value))
        except InputError as error:
            raise self.refusal(error.message, error.span) from None
        return str(value)


class Per(Enum):
    """The shapes that PyTorch accepts for a table of weights."""

    CLASS = auto()
    CELL = auto()
    BROADCAST = auto()


@dataclass(frozen=True, eq=False)
class Weights(Option):
    per: Per

    def checked(self, value: object, shape: tuple[int, ...]) -> Array | None:
        if value is None:
            return None
        if not isinstance(value, np.ndarray):
            raise self.refusal(Message("“{text}” is not a list of numbers.", text=value))
        if not np.isfinite(value).all():
            raise self.refusal(Message("every weight must be a finite number."))
        if self.per is Per.CLASS and value.shape not in ((shape[-1],), (1, shape[-1])):
            classes = Counted("{n} class", "{n} classes", shape[-1])
            weights = Counted("{n} weight", "{n} weights", value.size)
            cause = Message("there are {classes} but {weights}.", classes=classes, weights=weights)
            raise self.refusal(cause)
        try:
            return np.broadcast_to(value, shape)
        except ValueError:
            raise self.misfit(value.shape, shape) from None

    def misfit(self, own: tuple[int, ...], shape: tuple[int, ...]) -> InputError:
        given, wanted = (" × ".join(map(str, each or (1,))) for each in (own, shape))
        cause = Message("{own} weights do not fit {shape} predictions.", own=given, shape=wanted)
        return self.refusal(cause)


REDUCTION = Choice(
    "reduction",
    Message("Reduction"),
    Message("How the terms become one number: their mean, their sum, or each left as it is."),
    {"mean": Message("Mean"), "sum": Message("Sum"), "none": Message("None")},
    is_reduction=True,
    is_shared=False,
)
# A scene has it wherever the predictions are logits. A loss that declares it applies it itself.
TEMPERATURE = Number(
    "temperature",
    Message("Temperature T"),
    Message(
        "Divides the logits. Above 1 it evens the probabilities out; below 1 it sharpens them."
    ),
    slider=(0.05, 10),
    step=0.05,
    allowed=ABOVE_ZERO,
    is_shared=False,
)
CLASS_WEIGHTS = Weights(
    "class_weights",
    Message("Class weights"),
    Message("One weight per class, such as 1, 2, 1. PyTorch calls this weight."),
    Per.CLASS,
)
_CELL_TIP = Message(
    "One weight per column or per cell, such as 1, 2, 1, with a semicolon between "
    "rows. PyTorch calls this weight."
)
CELL_WEIGHTS = Weights("weights", Message("Weights"), _CELL_TIP, Per.CELL)
BROADCAST_WEIGHTS = Weights("weights", Message("Weights"), _CELL_TIP, Per.BROADCAST)
