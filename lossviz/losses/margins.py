"""Losses that want the right answer to win by a margin."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Reduced, weighted
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import (
    Array,
    indicator,
    limit_product,
    log_sigmoid,
    masked,
    one_hot,
    row_mean,
    row_sum,
    sigmoid,
    takes_limits,
)
from lossviz.losses.options import CLASS_WEIGHTS, Choice, Number, option
from lossviz.losses.presentation import ANIMALS, MINUS_Y, Example, Picture, ShortForms
from lossviz.text.message import Message

SQUARED = Choice(
    "squared", Message("Squared"), Message("Square each shortfall, which removes the kink.")
)
POWER = Choice(
    "power",
    Message("Power"),
    Message("2 squares each shortfall. PyTorch calls this p."),
    {1: Message("1"), 2: Message("2")},
)
CLASS_MARGIN = Number(
    "class_margin",
    Message("Margin m"),
    Message("How far the true class’s score should lead each other’s."),
    slider=(0, 3),
    step=0.05,
)


class Margin(Reduced):
    """A subclass says what the margin y × p costs; this supplies the rest."""

    roles = (kinds.predictions(kinds.SCORE), kinds.targets(kinds.SIGN))
    example = Example([[-0.5, 0.4, 2], [1, -1, 1]])
    picture = Picture.MARGINS

    @abstractmethod
    def cost(self, margin: Array, note: Notes) -> Array: ...

    @abstractmethod
    def cost_slope(self, margin: Array) -> Array: ...

    def term(self, tables: Tables, note: Notes) -> Array:
        return self.cost(note(Message("margin y × p"), limit_product(*tables)), note)

    def slope(self, tables: Tables) -> Array:
        return limit_product(tables[1], self.cost_slope(limit_product(*tables)))


class Hinge(Margin):
    """max(0, 1 − yp) or its square for each cell, on any score p and y = ±1.

    Unsquared, it is `margin_ranking` of p against 0 at m = 1.
    """

    name = "hinge"
    title = Message("Hinge (SVM)")
    when_to_use = Message(
        "For ±1 labels. A score that is correct by a margin of 1 costs nothing at all."
    )
    aliases = "support vector machine 铰链损失 支持向量机"
    variants: ClassVar = {"SquaredHinge": {"squared": True}}
    torch_broadcasts = True
    picture_note = Message(
        "A score’s cost is how far it falls short of the margin on its label’s side."
    )

    squared: bool = option(False, SQUARED)

    def cost(self, margin: Array, note: Notes) -> Array:
        shortfall = note(Message("shortfall from 1"), np.maximum(1 - margin, 0))
        return note(Message("square"), shortfall**2) if self.squared else shortfall

    def cost_slope(self, margin: Array) -> Array:
        return -2 * np.maximum(1 - margin, 0) if self.squared else -indicator(margin < 1)

    def creases(self, tables: Tables) -> Array:
        return 1 - limit_product(*tables)

    def term_latex(self, tables: Tables, p: str) -> str:
        return rf"\max(0,\,1 - y_i {p}_i){'^2' if self.squared else ''}"

    def short_forms(self) -> ShortForms:
        squared = {"−2 · {y}(1 − {y} · {p})": lambda p, y: -2 * y * (1 - y * p)}
        return {IDENTITY: {"0": lambda p, y: 0, **(squared if self.squared else MINUS_Y)}}

    def torch_code(self, p: str, y: str) -> str:
        return self.reduced_code(f"F.relu(1 - {y} * {p}){' ** 2' * self.squared}")


class SoftMargin(Margin):
    """ln(1 + exp(−yp)) for each cell, on any score p and y = ±1.

    It is `bce_with_logits` of z = p, with the label (y + 1)/2.
    """

    name = "soft_margin"
    title = Message("Soft margin (logistic)")
    when_to_use = Message(
        "For ±1 labels: a smooth hinge, and the same as BCE on logits with 0/1 labels."
    )
    aliases = "SoftMarginLoss"
    picture_note = Message(
        "Every score has a cost, lower the further it lies on its label’s side of 0."
    )

    def cost(self, margin: Array, note: Notes) -> Array:
        cost = -log_sigmoid(margin) if takes_limits() else np.log1p(np.exp(-margin))
        return note(Message("−ln sigmoid"), cost)

    def cost_slope(self, margin: Array) -> Array:
        return -sigmoid(-margin) if takes_limits() else -np.exp(-margin) / (1 + np.exp(-margin))

    def term_latex(self, tables: Tables, p: str) -> str:
        return rf"\ln(1 + e^{{-y_i {p}_i}})"

    def short_forms(self) -> ShortForms:
        return {IDENTITY: {"−{y} · σ(−{y} · {p})": lambda p, y: -y / (1 + np.exp(y * p))}}


class MultiMargin(Reduced):
    """Σ max(0, m − p[y] + p[c]) / C over a row’s classes c ≠ y, on any scores p and a class y.

    With two classes and m = 1, it is half of `hinge` on the true class’s lead.
    """

    name = "multi_margin"
    title = Message("Multi-class hinge")
    when_to_use = Message(
        "For multi-class SVMs: the true class’s score should lead every other by a margin."
    )
    aliases = "MultiMarginLoss CategoricalHinge"
    roles = (kinds.predictions(kinds.SCORE), kinds.targets(kinds.CLASS, kinds.Width.ONE))
    example = Example(
        [[[0.8, 0.6, -0.9], [0.1, 0.5, 2.0], [0.7, 0.4, 0.3]], [0, 2, 1]], {}, ANIMALS
    )
    per_row = True
    picks_a_class = True
    takes_many_axes = False
    picture = Picture.MARGINS
    picture_note = Message(
        "Each other class should trail the true class by the margin. The shortfall is its cost."
    )
    pictured_option = "margin"

    margin: float = option(1.0, CLASS_MARGIN)
    p: int = option(1, POWER)
    weight: Array | None = option(None, CLASS_WEIGHTS)

    def cell_targets(self, tables: Tables) -> Array:
        return one_hot(tables[1], tables[0].shape[-1])

    def creases(self, tables: Tables) -> Array:
        """How far each rival is from trailing the true class by the margin; −1 if no rival."""
        scores, true = tables[0], self.cell_targets(tables)
        return np.where(true, -1, self.margin - row_sum(masked(scores, true)) + scores)

    def term(self, tables: Tables, note: Notes) -> Array:
        costs = note(Message("shortfalls"), np.maximum(self.creases(tables), 0))
        costs = note(Message("square"), costs**2) if self.p == 2 else costs
        cost = note(Message("sum ÷ classes"), row_mean(costs))
        return weighted(cost, self._row_weight(tables), note)

    def slope(self, tables: Tables) -> Array:
        shortfalls = self.creases(tables)
        sizes = 2 * np.maximum(shortfalls, 0) if self.p == 2 else indicator(shortfalls > 0)
        # Each rival is pushed down by its size, and the true class up by them all.
        pushes = (sizes - masked(self.cell_targets(tables), row_sum(sizes))) / sizes.shape[-1]
        return weighted(pushes, self._row_weight(tables))

    def _row_weight(self, tables: Tables) -> Array | None:
        return None if self.weight is None else row_sum(self.weight * self.cell_targets(tables))

    def term_latex(self, tables: Tables, p: str) -> str:
        weight = "1" if self.weight is None else "w_{y_i}"
        shortfall = rf"\max(0,\,m - {p}_{{i,y_i}} + {p}_{{i,c}}){'^2' if self.p == 2 else ''}"
        return rf"\frac{{{weight}}}{{C}}\sum_{{c \neq y_i}} {shortfall}"
