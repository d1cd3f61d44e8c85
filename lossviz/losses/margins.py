"""Losses that want the right answer to win by a margin."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, Activation
from lossviz.losses.base import FLAT, Example, Reduced, ShortForm, Tables, weighted
from lossviz.losses.kinds import Width
from lossviz.losses.likelihood import ANIMALS
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import (
    Array,
    indicator,
    listed_classes,
    log_sigmoid,
    masked,
    one_hot,
    row_mean,
    row_sum,
    sigmoid,
    takes_limits,
    times,
    times_listed,
)
from lossviz.losses.options import CLASS_WEIGHTS, Choice, Number, option, switch
from lossviz.text.message import Message

SQUARED = switch(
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

    @abstractmethod
    def cost(self, margin: Array, note: Notes) -> Array: ...

    @abstractmethod
    def cost_slope(self, margin: Array) -> Array: ...

    def term(self, tables: Tables, note: Notes) -> Array:
        return self.cost(note(Message("margin y × p"), times(*tables)), note)

    def slope(self, tables: Tables) -> Array:
        return times(tables[1], self.cost_slope(times(*tables)))


@dataclass(frozen=True, eq=False, kw_only=True)
class Hinge(Margin):
    name = "hinge"
    title = Message("Hinge (SVM)")
    when_to_use = Message(
        "For ±1 labels. A score that is right by a margin of 1 costs nothing at all."
    )
    aliases = "SquaredHinge support vector machine"
    torch_broadcasts = True

    squared: bool = option(False, SQUARED)

    def cost(self, margin: Array, note: Notes) -> Array:
        shortfall = note(Message("shortfall from 1"), np.maximum(1 - margin, 0))
        return note(Message("square"), shortfall**2) if self.squared else shortfall

    def cost_slope(self, margin: Array) -> Array:
        return -2 * np.maximum(1 - margin, 0) if self.squared else -indicator(margin < 1)

    def creases(self, tables: Tables) -> Array:
        return 1 - times(*tables)

    def term_latex(self, tables: Tables, p: str) -> str:
        return rf"\max(0,\,1 - y_i {p}_i){'^2' if self.squared else ''}"

    def short_forms(self, activation: Activation) -> Sequence[ShortForm]:
        squared = ShortForm("−2 · {y}(1 − {y} · {p})", lambda p, y: -2 * y * (1 - y * p))
        sloping = squared if self.squared else ShortForm("−{y}", lambda p, y: -y)
        return [FLAT, sloping] if activation is IDENTITY else []

    def torch_code(self, names: Sequence[str], keywords: Mapping[str, str]) -> str:
        return self.reduced_code(f"F.relu(1 - {names[1]} * {names[0]}){' ** 2' * self.squared}")


class SoftMargin(Margin):
    name = "soft_margin"
    title = Message("Soft margin (logistic)")
    when_to_use = Message(
        "For ±1 labels: a smooth hinge, and the same as BCE on logits with 0/1 labels."
    )
    aliases = "SoftMarginLoss"
    torch_name = "soft_margin_loss"

    def cost(self, margin: Array, note: Notes) -> Array:
        cost = -log_sigmoid(margin) if takes_limits() else np.log1p(np.exp(-margin))
        return note(Message("−ln sigmoid"), cost)

    def cost_slope(self, margin: Array) -> Array:
        return -sigmoid(-margin) if takes_limits() else -np.exp(-margin) / (1 + np.exp(-margin))

    def term_latex(self, tables: Tables, p: str) -> str:
        return rf"\ln(1 + e^{{-y_i {p}_i}})"

    def short_forms(self, activation: Activation) -> Sequence[ShortForm]:
        form = ShortForm("−{y} · σ(−{y} · {p})", lambda p, y: -y / (1 + np.exp(y * p)))
        return [form] if activation is IDENTITY else []


@dataclass(frozen=True, eq=False, kw_only=True)
class MultiMargin(Reduced):
    name = "multi_margin"
    title = Message("Multi-class hinge")
    when_to_use = Message(
        "For classes, as an SVM does: the true score should lead each other by a margin."
    )
    aliases = "MultiMarginLoss CategoricalHinge"
    torch_name = "multi_margin_loss"
    roles = (kinds.predictions(kinds.SCORE), kinds.targets(kinds.CLASS, Width.ONE))
    example = Example(
        [[[0.8, 0.6, -0.9], [0.1, 0.5, 2.0], [0.7, 0.4, 0.3]], [0, 2, 1]], {}, ANIMALS
    )
    per_row = True
    picks_a_class = True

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
        if self.p == 2:
            costs = note(Message("square"), costs**2)
        cost = note(Message("sum ÷ classes"), row_mean(costs))
        return weighted(cost, self._row_weight(tables), note)

    def slope(self, tables: Tables) -> Array:
        shortfalls = self.creases(tables)
        sizes = 2 * np.maximum(shortfalls, 0) if self.p == 2 else indicator(shortfalls > 0)
        # Each rival is pushed down by its size, and the true class up by them all.
        pushes = (sizes - masked(self.cell_targets(tables), row_sum(sizes))) / sizes.shape[-1]
        return weighted(pushes, self._row_weight(tables), SILENT)

    def term_latex(self, tables: Tables, p: str) -> str:
        weight = "1" if self.weight is None else "w_{y_i}"
        shortfall = rf"\max(0,\,m - {p}_{{i,y_i}} + {p}_{{i,c}}){'^2' if self.p == 2 else ''}"
        return rf"\frac{{{weight}}}{{C}}\sum_{{c \neq y_i}} {shortfall}"

    def _row_weight(self, tables: Tables) -> Array | None:
        return None if self.weight is None else row_sum(self.weight * self.cell_targets(tables))


class MultiLabelMargin(Reduced):
    name = "multilabel_margin"
    title = Message("Multi-label hinge")
    when_to_use = Message(
        "For several classes a row: each true score should lead each false one by 1."
    )
    aliases = "MultiLabelMarginLoss"
    torch_name = "multilabel_margin_loss"
    roles = (kinds.predictions(kinds.SCORE), kinds.targets(kinds.CLASS_LIST))
    example = Example([[[0.8, 0.6, 1.2], [0.1, 1.5, 0.9]], [[0, 2, -1], [1, -1, -1]]], {}, ANIMALS)
    per_row = True
    picks_a_class = True
    effort = 12

    def spare_class(self) -> int:
        return -1

    def cell_targets(self, tables: Tables) -> Array:
        return listed_classes(tables[1])

    def cell_creases(self, tables: Tables, column: int) -> Array:
        """Only the contests that the cell is in, since there may be C²/4 in all."""
        scores, is_true = tables[0], self.cell_targets(tables) > 0
        own, own_is_true = scores[..., column, None], is_true[:, column, None]
        shortfalls = np.where(own_is_true, 1 - own + scores, 1 - scores + own)
        return np.where(is_true != own_is_true, shortfalls, -1)

    def term(self, tables: Tables, note: Notes) -> Array:
        ranking = _Ranking(*tables)
        # Going up the ranking, each gap adds to the shortfall from every bar below it.
        low, high = ranking.heights[..., :-1], ranking.heights[..., 1:]
        rises = masked(np.where(low == high, 0, high - low), ranking.bars_below[..., :-1])
        costs = np.zeros(ranking.heights.shape)
        np.cumsum(rises, axis=-1, out=costs[..., 1:])
        costs = ranking.by_column(np.where(ranking.is_rival, costs, 0))
        return note(Message("sum ÷ classes"), row_mean(note(Message("shortfalls, summed"), costs)))

    def slope(self, tables: Tables) -> Array:
        ranking = _Ranking(*tables)
        rivals_above = row_sum(ranking.is_rival) - ranking.is_rival.cumsum(axis=-1)
        pushes = np.where(ranking.is_rival, ranking.bars_below, -ranking.bars * rivals_above)
        return ranking.by_column(pushes) / pushes.shape[-1]

    def term_latex(self, tables: Tables, p: str) -> str:
        shortfall = rf"\max(0,\,1 - {p}_{{i,t}} + {p}_{{i,c}})"
        return rf"\frac{{1}}{{C}}\sum_{{t \in y_i}}\sum_{{c \notin y_i}} {shortfall}"


class _Ranking:
    """Rivals' scores and true classes' bars (score − 1), in rising order along each row.

    A rival falls short of every bar below it, so one sort replaces a look at every pair.
    """

    def __init__(self, scores: Array, lists: Array) -> None:
        bars = np.broadcast_to(times_listed(lists), scores.shape)
        heights = scores - (bars > 0)
        # A rival level with a bar sorts below it, which gives PyTorch's slope at the kink.
        self._order = np.lexsort((bars > 0, heights))
        self.heights = np.take_along_axis(heights, self._order, axis=-1)
        self.bars = np.take_along_axis(bars, self._order, axis=-1)
        self.bars_below = self.bars.cumsum(axis=-1)
        self.is_rival = self.bars == 0

    def by_column(self, ranked: Array) -> Array:
        values = np.empty(ranked.shape)
        np.put_along_axis(values, self._order, ranked, axis=-1)
        return values
