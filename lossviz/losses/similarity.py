"""Losses that pull some outputs together and push others apart."""

from math import inf

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Reduced
from lossviz.losses.kinds import EVERYWHERE, Kind, Role, Width
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import (
    TORCH_EPSILON,
    Array,
    indicator,
    limit_product,
    masked,
    row_sum,
    takes_limits,
)
from lossviz.losses.options import ABOVE_ZERO, Choice, Number, option
from lossviz.losses.presentation import Example, Picture
from lossviz.text.message import Message

_MARGIN = Message("Margin m")
RANKING_MARGIN = Number(
    "ranking_margin", _MARGIN, Message("How far the better score should lead."), (0, 3), 0.05
)
DISTANCE_MARGIN = Number(
    "distance_margin", _MARGIN, Message("How far apart dissimilar pairs should be."), (0, 3), 0.05
)
COSINE_MARGIN = Number(
    "cosine_margin",
    _MARGIN,
    Message("The cosine below which a dissimilar pair costs nothing."),
    (-1, 1),
    sensible=(-1, 1),
)
TRIPLET_MARGIN = Number(
    "triplet_margin",
    _MARGIN,
    Message("How much further away the negative should be than the positive."),
    (0.05, 3),
    0.05,
    ABOVE_ZERO,
)
NORM = Number(
    "norm",
    Message("Norm"),
    Message("2 is the Euclidean distance, 1 the Manhattan distance. PyTorch calls this p."),
    (1, 5),
    0.1,
    EVERYWHERE,
    sensible=(1, inf),
)
DISTANCE_EPSILON = Number(
    "distance_eps", Message("Epsilon"), Message("Added to each difference. PyTorch calls this eps.")
)
SWAP = Choice(
    "swap",
    Message("Swap"),
    Message("Measure the negative from the positive, if that is nearer to it than the anchor."),
)
_COORDINATE = Kind(Message("coordinate"), Message("vectors"), "p", span=(-3, 3))
_DISTANCE = Kind(
    Message("distance"), Message("distances"), "p", limits=(0, inf), span=(0, 3), new_cell=1
)


class MarginRanking(Reduced):
    """max(0, m − y(p − q)) for each cell, on any scores p and q, and y = ±1.

    It is `hinge` of p − q at m = 1.
    """

    name = "margin_ranking"
    title = Message("Margin ranking")
    when_to_use = Message(
        "For ranking pairs: the first score should be higher for target 1, the second for −1."
    )
    aliases = "MarginRankingLoss pairwise"
    roles = (
        kinds.predictions(kinds.SCORE, Message("First scores")),
        kinds.partner(Message("Second scores"), kinds.SCORE),
        kinds.targets(kinds.SIGN),
    )
    example = Example([[-0.5, 1, 2], [0.5, 0.2, 0.5], [1, -1, 1]], {"margin": 0.5})
    picture = Picture.MARGINS
    picture_note = Message("The preferred item must lead by the margin. Any shortfall is the cost.")
    pictured_option = "margin"

    margin: float = option(0.0, RANKING_MARGIN)

    def creases(self, tables: Tables) -> Array:
        return self._shortfall(tables, SILENT)

    def term(self, tables: Tables, note: Notes) -> Array:
        return note(Message("shortfall"), np.maximum(self._shortfall(tables, note), 0))

    def slope(self, tables: Tables) -> Array:
        return masked(-tables[2], indicator(self.creases(tables) >= 0))

    def other_slope(self, tables: Tables, place: int) -> Array:
        return -self.slope(tables)

    def _shortfall(self, tables: Tables, note: Notes) -> Array:
        first, second, y = tables
        return self.margin - note(Message("lead y × (p − q)"), limit_product(y, first - second))

    def term_latex(self, tables: Tables, p: str) -> str:
        return rf"\max(0,\,m - y_i({p}_i - q_i))"


class HingeEmbedding(Reduced):
    """p for a cell with y = 1, and max(0, m − p) for y = −1, on a distance p ≥ 0.

    It is `l1` against 0 for y = 1. For y = −1 and m = 1, it is `hinge` with the label 1.
    """

    name = "hinge_embedding"
    title = Message("Hinge embedding")
    when_to_use = Message(
        "For distances: similar pairs (1) should be near, dissimilar pairs (−1) far."
    )
    aliases = "HingeEmbeddingLoss contrastive 对比损失"
    roles = (kinds.predictions(_DISTANCE, Message("Distances")), kinds.targets(kinds.SIGN))
    example = Example([[0.4, 1.2, 1.8], [-1, 1, -1]])
    torch_broadcasts = True
    picture = Picture.MARGINS
    picture_note = Message(
        "A similar pair costs its distance. A dissimilar pair has a cost only inside the margin."
    )
    pictured_option = "margin"

    margin: float = option(1.0, DISTANCE_MARGIN)

    def creases(self, tables: Tables) -> Array:
        return self.margin - tables[0]

    def term(self, tables: Tables, note: Notes) -> Array:
        # A label that is neither 1 nor −1 counts as both, as in PyTorch.
        distance, y = tables
        pull = note(Message("similar: distance"), np.where(y != -1, distance, 0))
        shortfall = np.maximum(self.creases(tables), 0)
        push = note(Message("dissimilar: shortfall"), np.where(y != 1, shortfall, 0))
        return note(Message("add"), pull + push)

    def slope(self, tables: Tables) -> Array:
        y = tables[1]
        return indicator(y != -1) - ((y != 1) & (self.creases(tables) >= 0))

    def term_latex(self, tables: Tables, p: str) -> str:
        return _by_label(f"{p}_i", rf"\max(0,\,m - {p}_i)")


class CosineEmbedding(Reduced):
    """1 − cos(p, q) for a row with y = 1, and max(0, cos(p, q) − m) for y = −1, on any vectors.

    For y = 1 it is half the squared distance between p and q at length 1.
    """

    name = "cosine_embedding"
    title = Message("Cosine embedding")
    when_to_use = Message(
        "For vectors: similar pairs (1) should point the same way, dissimilar (−1) not."
    )
    aliases = "CosineEmbeddingLoss CosineSimilarity 余弦相似度"
    roles = (
        kinds.predictions(_COORDINATE, Message("First vectors")),
        kinds.partner(Message("Second vectors"), _COORDINATE),
        kinds.targets(kinds.SIGN, Width.ONE),
    )
    example = Example([[[-1, 1.5], [1, 0.5]], [[2, 1], [1, 2]], [1, -1]])
    per_row = True
    takes_many_axes = False
    picture = Picture.ANGLES
    picture_note = Message(
        "Only the angle counts. Similar pairs cost more as it widens, dissimilar pairs "
        "as it narrows."
    )
    pictured_option = "margin"

    margin: float = option(0.0, COSINE_MARGIN)

    def creases(self, tables: Tables) -> Array:
        return row_sum(_direction(tables[0])[0] * _direction(tables[1])[0]) - self.margin

    def term(self, tables: Tables, note: Notes) -> Array:
        first = note(Message("first, normalised"), _direction(tables[0])[0])
        second = note(Message("second, normalised"), _direction(tables[1])[0])
        cosine, y = note(Message("cosine"), row_sum(first * second)), tables[2]
        unlike = np.where(y == -1, np.maximum(cosine - self.margin, 0), 0)
        return note(Message("by label"), np.where(y == 1, 1 - cosine, unlike))

    def slope(self, tables: Tables) -> Array:
        (first, length), (second, _), y = _direction(tables[0]), _direction(tables[1]), tables[2]
        cosine = row_sum(first * second)
        sense = indicator((y == -1) & (cosine >= self.margin)) - (y == 1)
        return limit_product(sense, (second - cosine * first) / length)

    def other_slope(self, tables: Tables, place: int) -> Array:
        return self.slope([tables[1], tables[0], tables[2]])

    def term_latex(self, tables: Tables, p: str) -> str:
        cosine = rf"\cos({p}_i, q_i)"
        return _by_label(f"1 - {cosine}", rf"\max(0,\,{cosine} - m)")


class Triplet(Reduced):
    """max(0, d(p, q⁺) − d(p, q⁻) + m) for each row, on any vectors, with d(a, b) = ‖a − b + eps‖.

    It is `margin_ranking` of d(p, q⁻) against d(p, q⁺), with y = 1.
    """

    name = "triplet_margin"
    title = Message("Triplet margin")
    when_to_use = Message(
        "For embeddings: each anchor should be nearer its positive than its negative."
    )
    aliases = "TripletMarginLoss FaceNet 三元组损失"
    roles = (
        kinds.predictions(_COORDINATE, Message("Anchor")),
        kinds.partner(Message("Positive"), _COORDINATE),
        Role("negative", Message("Negative"), _COORDINATE),
    )
    example = Example([[[0, 0]], [[-1.6, 0.8]], [[1, 1.5]]])
    per_row = takes_last_axis = True
    picture = Picture.TRIPLET
    picture_note = Message(
        "The negative should lie outside the anchor’s ring. The shortfall is the cost."
    )
    pictured_option = "margin"

    margin: float = option(1.0, TRIPLET_MARGIN)
    p: float = option(2.0, NORM)
    eps: float = option(1e-6, DISTANCE_EPSILON)
    swap: bool = option(False, SWAP)

    def creases(self, tables: Tables) -> Array:
        anchor, positive, negative = tables
        swapping = self._distance(anchor, negative) - self._distance(positive, negative)
        differences = anchor - positive + self.eps, anchor - negative + self.eps
        return np.concatenate([self._shortfall(tables, SILENT), swapping, *differences], axis=-1)

    def term(self, tables: Tables, note: Notes) -> Array:
        return note(Message("shortfall"), np.maximum(self._shortfall(tables, note), 0))

    def slope(self, tables: Tables) -> Array:
        return self.other_slope(tables, 0)

    def other_slope(self, tables: Tables, place: int) -> Array:
        anchor, positive, negative = tables
        pull, push = self._distance_slope(anchor, positive), self._distance_slope(anchor, negative)
        swapped = np.zeros(())
        if self.swap:
            # A tie between the two distances shares the gradient.
            gap = self._distance(positive, negative) - self._distance(anchor, negative)
            share = (np.sign(gap) + 1) / 2
            push = limit_product(push, share)
            swapped = limit_product(self._distance_slope(positive, negative), 1 - share)
        slope = pull - push if place == 0 else -pull - swapped if place == 1 else push + swapped
        return limit_product(indicator(self._shortfall(tables, SILENT) >= 0), slope)

    def _shortfall(self, tables: Tables, note: Notes) -> Array:
        anchor, positive, negative = tables
        near = note(Message("to the positive"), self._distance(anchor, positive))
        far = note(Message("to the negative"), self._distance(anchor, negative))
        if self.swap:
            nearer = np.minimum(far, self._distance(positive, negative))
            far = note(Message("swapped if nearer"), nearer)
        return self.margin + near - far

    def _distance(self, a: Array, b: Array) -> Array:
        difference = a - b + self.eps
        distance = np.linalg.norm(difference, self.p, axis=-1, keepdims=True)
        if np.isinf(distance).any() and takes_limits():
            scale = np.abs(difference).max(axis=-1, keepdims=True)
            scaled = scale * np.linalg.norm(difference / scale, self.p, axis=-1, keepdims=True)
            return np.where(np.isinf(distance) & np.isfinite(scale), scaled, distance)
        return distance

    def _distance_slope(self, a: Array, b: Array) -> Array:
        difference, distance = a - b + self.eps, self._distance(a, b)
        if np.isinf(self.p):
            extreme = indicator(np.abs(difference) == distance)
            return np.sign(difference) * extreme / row_sum(extreme)
        sense = np.sign(difference) * (distance != 0) * (self.p != 0)
        return masked(sense, (np.abs(difference) / distance) ** (self.p - 1))

    def term_latex(self, tables: Tables, p: str) -> str:
        far = rf"d({p}_i, q_i^{{-}})"
        if self.swap:
            far = rf"\min({far},\,d(q_i^{{+}}, q_i^{{-}}))"
        return rf"\max(0,\,d({p}_i, q_i^{{+}}) - {far} + m)"


def _direction(vectors: Array) -> tuple[Array, Array]:
    """The vectors at length 1, and their lengths, with PyTorch's epsilon."""
    scale = np.abs(vectors).max(axis=-1, keepdims=True).clip(1) if takes_limits() else 1.0
    scaled = vectors / scale
    length = np.sqrt(row_sum(scaled**2) + TORCH_EPSILON / scale**2)
    return scaled / length, scale * length


def _by_label(like: str, unlike: str) -> str:
    return rf"\begin{{cases}} {like} & y_i = 1 \\ {unlike} & y_i = {{-}}1 \end{{cases}}"
