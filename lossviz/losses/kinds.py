"""What the numbers in a table are. A kind owns validation, plot range and drag limits."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf
from sys import float_info

import numpy as np

from lossviz.losses.numerics import Array, Interval, Mask
from lossviz.text.message import Message

EVERYWHERE = (-inf, inf)


@dataclass(frozen=True, eq=False)
class Kind:
    noun: Message
    plural: Message
    symbol: str
    # Numbers outside the domain are refused with the complaint.
    domain: Interval = EVERYWHERE
    complaint: Message = Message("{value} is out of range.")
    # Drags stay within the limits, and land on multiples of the step if there is one.
    limits: Interval = EVERYWHERE
    step: float = 0
    # The usual plot range; without one, plots centre on the target.
    span: Interval | None = None
    new_cell: float = 0
    # Whether each row should add up to 1.
    sums_to_one: bool = False

    @property
    def holds_classes(self) -> bool:
        return self in (CLASS, CLASS_LIST)

    @property
    def is_real(self) -> bool:
        """Whether there are numbers between its numbers, so that the loss has a slope along it."""
        return not self.step

    def outside(self, values: Array) -> Mask:
        return (values < self.domain[0]) | (values > self.domain[1])

    def senseless(self, targets: Array) -> Mask:
        """Targets that can be computed with, but that are outside what this kind means."""
        low, high = (-inf, inf) if self.holds_classes else self.limits
        if self is SIGN:
            return (targets != low) & (targets != high)
        return (targets < low) | (targets > high)

    def confine(self, value: float) -> float:
        """The nearest number that a drag may reach."""
        low, high = self.limits
        if self.step:
            value = low + self.step * round((value - low) / self.step)
        return float(np.clip(value, low, high))


REAL = Kind(Message("prediction"), Message("numbers"), "p")
REAL_TARGET = Kind(Message("target"), Message("numbers"), "y")
SCORE = Kind(Message("score"), Message("scores"), "p", span=(-3, 3))
LOGIT = Kind(Message("logit"), Message("logits"), "z", span=(-4, 4))
LOG_PROBABILITY = Kind(
    Message("log-probability"), Message("log-probabilities"), "ln p", span=(-5, 0), new_cell=-1
)
PROBABILITY = Kind(
    Message("probability"),
    Message("probabilities"),
    "p",
    domain=(0, 1),
    complaint=Message("{value} is not a probability; it must lie between 0 and 1."),
    limits=(0.001, 0.999),
    span=(0.01, 0.99),
    new_cell=0.5,
)
# Probabilities of classes that exclude each other: a drag keeps their row's sum.
DISTRIBUTION = replace(PROBABILITY, new_cell=0, sums_to_one=True)
# For a loss that can be computed on any number, though it means something only on these.
SOFT_PROBABILITY = replace(PROBABILITY, domain=EVERYWHERE)
POSITIVE = Kind(
    Message("prediction"),
    Message("positive numbers"),
    "p",
    domain=(0, inf),
    complaint=Message("{value} is negative, and has no logarithm."),
    limits=(0.001, inf),
    span=(0.05, 4),
    new_cell=1,
)
# PyTorch computes with any such label, except in BCE on probabilities.
LABEL = Kind(Message("target"), Message("labels, 0 to 1"), "y", limits=(0, 1), span=(0, 1))
STRICT_LABEL = replace(
    LABEL, domain=(0, 1), complaint=Message("{value} is not a label; it must lie between 0 and 1.")
)
SHARE = replace(LABEL, plural=Message("probabilities"), sums_to_one=True)
LOG_SHARE = Kind(
    Message("target"), LOG_PROBABILITY.plural, "y", limits=(-inf, 0), span=(-5, 0), new_cell=-inf
)
SIGN = Kind(
    Message("target"), Message("labels, ±1"), "y", limits=(-1, 1), step=2, span=(-1, 1), new_cell=1
)
COUNT = Kind(Message("target"), Message("counts"), "y", limits=(0, inf), span=(0, 8), new_cell=1)
CLASS_LIST = Kind(
    Message("class"),
    Message("lists of classes, ended by −1"),
    "y",
    limits=(-1, inf),
    step=1,
    new_cell=-1,
)
CLASS = Kind(Message("class"), Message("classes"), "y", limits=(0, inf), step=1)

CORNER_NAMES = ("x1", "y1", "x2", "y2")


class Box(Kind):
    """Rows of `CORNER_NAMES`. A far edge that is not beyond the near one is outside the domain."""

    def outside(self, values: Array) -> Mask:
        outside = super().outside(values)
        if values.shape[-1] == len(CORNER_NAMES):
            outside[..., 2:] |= values[..., 2:] <= values[..., :2]
        return outside


BOX = Box(
    Message("position"),
    Message("boxes"),
    "p",
    domain=(-float_info.max, float_info.max),
    complaint=Message("a box cannot reach {value}."),
)
TARGET_BOX = replace(BOX, symbol="y")


class Width(Enum):
    """How many numbers a row of a table holds."""

    LIKE_PREDICTIONS = auto()
    ONE = auto()
    EITHER = auto()  # one class, or a probability for each
    SHARED = auto()  # like the predictions, though a caller may give one for many cells


@dataclass(frozen=True)
class Role:
    """A table that a loss takes. Losses that share a `key` share the table in a scene."""

    key: str
    title: Message
    kind: Kind
    width: Width = Width.LIKE_PREDICTIONS

    def kind_of(self, table: Array) -> Kind:
        return CLASS if self.width is Width.EITHER and table.shape[-1] == 1 else self.kind

    def has_columns(self, table: Array) -> bool:
        return self.width is not Width.ONE and self.kind_of(table) is not CLASS


PREDICTIONS = "predictions"
TARGETS = "targets"


def predictions(kind: Kind, title: Message | None = None) -> Role:
    return Role(PREDICTIONS, title or Message("Predictions"), kind)


def targets(kind: Kind, width: Width = Width.LIKE_PREDICTIONS) -> Role:
    return Role(TARGETS, Message("Targets"), kind, width)


def partner(title: Message, kind: Kind) -> Role:
    """A second table of outputs, which the first is compared with."""
    return Role("partner", title, kind)
