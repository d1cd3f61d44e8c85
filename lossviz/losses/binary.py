"""Losses for labels that are each true or false on their own."""

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, SIGMOID
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Reduced, weighted
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import (
    TORCH_EPSILON,
    Array,
    limit_product,
    log_sigmoid,
    logit,
    row_mean,
    sigmoid,
    takes_limits,
)
from lossviz.losses.options import BROADCAST_WEIGHTS, Per, Weights, option
from lossviz.losses.presentation import P_MINUS_Y, Example, Picture, ShortForms
from lossviz.text.message import Message

LOG_FLOOR = -100.0
POSITIVE_WEIGHTS = Weights(
    "positive_weights",
    Message("Positive weights"),
    Message(
        "Multiplies the cost of a positive label, for each column. PyTorch calls this pos_weight."
    ),
    Per.BROADCAST,
)
_LABELS, _AXES = [[0, 0, 1], [0, 0, 1]], [(0, 1), (0, 2)]


class _Binary(Reduced):
    weight: Array | None = option(None, BROADCAST_WEIGHTS)

    def _mix(self, logs: Tables, shares: Tables, note: Notes) -> Array:
        """The cost, from ln p and ln(1 − p) and the share that each has in it."""
        if_true = limit_product(shares[0], note(Message("ln p"), logs[0]))
        if_false = limit_product(shares[1], note(Message("ln(1 − p)"), logs[1]))
        cost = note(Message("mix by y, negate"), -(if_true + if_false))
        return weighted(cost, self.weight, note)

    def _shares(self, y: Array) -> Tables:
        return y, 1 - y

    def _scaled(self, values: Array) -> Array:
        """Times the factor that each cell's cost has in its term."""
        return weighted(values, self.weight)

    def entropy_shares(self, tables: Tables) -> Array | None:
        shares = [self._scaled(share) for share in self._shares(tables[1])]
        return np.stack(shares, axis=-1)

    def _mix_latex(self, p: str, positive_weight: str = "") -> str:
        weight = "" if self.weight is None else r"w_i\,"
        return rf"-{weight}[{positive_weight}y_i \ln {p} + (1-y_i)\ln(1-{p})]"

    def short_forms(self) -> ShortForms:
        plain = {"({p} − {y})/({p}(1 − {p}))": lambda p, y: np.divide(p - y, p * (1 - p))}
        return {SIGMOID: P_MINUS_Y, IDENTITY: plain}


class BinaryCrossEntropy(_Binary):
    """−y ln p − (1 − y) ln(1 − p) for each cell, on 0 ≤ p, y ≤ 1, with ln held above −100.

    It is `bce_with_logits` after a sigmoid, until the sigmoid saturates.
    """

    name = "bce"
    aliases = "BCELoss BinaryCrossentropy LogLoss 二元交叉熵 二值交叉熵 二分类交叉熵 对数损失"
    torch_name = "binary_cross_entropy"
    title = Message("BCE (probabilities)")
    when_to_use = Message(
        "Binary cross-entropy, for binary labels that are independent of each other."
    )
    roles = (kinds.predictions(kinds.PROBABILITY), kinds.targets(kinds.STRICT_LABEL))
    example = Example([[[0.1, 0.8, 0.9], [0.2, 0.7, 0.8]], _LABELS], axes=_AXES)
    picture = Picture.YES_OR_NO
    picture_note = Message(
        "Each cell sits on the curve of its own label, and its cost is the height there."
    )

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        logs = np.maximum(np.log(p), LOG_FLOOR), np.maximum(np.log1p(-p), LOG_FLOOR)
        return self._mix(logs, self._shares(y), note)

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        return self._scaled((p - y) / np.maximum(p * (1 - p), TORCH_EPSILON))

    def other_slope(self, tables: Tables, place: int) -> Array:
        return self._scaled(-np.nan_to_num(logit(tables[0]), posinf=-LOG_FLOOR, neginf=LOG_FLOOR))

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(f"{p}_i")


class _OnLogits(_Binary):
    roles = (kinds.predictions(kinds.LOGIT), kinds.targets(kinds.LABEL))
    example = Example([[[-2.2, 1.4, 2.2], [-1.4, 0.8, 1.4]], _LABELS], axes=_AXES)
    built_in = SIGMOID
    picture = Picture.YES_OR_NO
    picture_note = Message(
        "Sigmoid makes each logit a probability, which costs the height of its label’s curve."
    )

    def term(self, tables: Tables, note: Notes) -> Array:
        z, y = tables
        if note:
            SIGMOID.apply(z, note)
        # 1 − σ(z) is σ(−z), which keeps its digits where σ(z) rounds to 1.
        return self._mix((log_sigmoid(z), log_sigmoid(-z)), self._shares(y), note)

    def slope(self, tables: Tables) -> Array:
        z, y = tables
        true, false = self._shares(y)
        return self._scaled(false * sigmoid(z) - true * sigmoid(-z))

    def other_slope(self, tables: Tables, place: int) -> Array:
        z, true = tables[0], self._shares(np.ones(()))[0]
        return self._scaled(log_sigmoid(-z) - limit_product(true, log_sigmoid(z)))

    def slope_behind_built_in(self, tables: Tables) -> Array:
        p, y = tables
        true, false = self._shares(y)
        return self._scaled(limit_product(false, 1 / (1 - p)) - limit_product(true, 1 / p))


class BinaryCrossEntropyWithLogits(_OnLogits):
    """−y ln σ(z) − (1 − y) ln σ(−z) for each cell, on any logit z and 0 ≤ y ≤ 1.

    It is `bce` of p = σ(z), and `cross_entropy` of the two logits (0, z).
    """

    name = "bce_with_logits"
    title = Message("BCE (logits)")
    when_to_use = Message(
        "Binary cross-entropy, for binary labels. It applies sigmoid itself, so give it raw scores."
    )
    aliases = (
        "BCEWithLogitsLoss BinaryCrossentropy from_logits logistic "
        "二元交叉熵logits 二值交叉熵logits 二分类交叉熵logits 逻辑回归"
    )
    torch_name = "binary_cross_entropy_with_logits"

    pos_weight: Array | None = option(None, POSITIVE_WEIGHTS)

    def _shares(self, y: Array) -> Tables:
        return weighted(y, self.pos_weight), 1 - y

    def term(self, tables: Tables, note: Notes) -> Array:
        if takes_limits():
            return super().term(tables, note)
        z, (true, false) = tables[0], self._shares(tables[1])
        return weighted(false * z - (true + false) * log_sigmoid(z), self.weight, note)

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(rf"\sigma({p}_i)", "" if self.pos_weight is None else r"w^{+}_i\,")


class MultiLabelSoftMargin(_OnLogits):
    """Each row’s mean of −y ln σ(z) − (1 − y) ln σ(−z), on any logits z and 0 ≤ y ≤ 1.

    Its mean is that of `bce_with_logits`, and its sum is C times smaller, for C columns.
    """

    name = "multilabel_soft_margin"
    title = Message("Multi-label soft margin")
    when_to_use = Message("For multi-label tasks: BCE on logits, averaged over each row first.")
    aliases = "MultiLabelSoftMarginLoss"
    per_row = takes_last_axis = True

    def term(self, tables: Tables, note: Notes) -> Array:
        return note(Message("row mean"), row_mean(super().term(tables, note)))

    def _scaled(self, values: Array) -> Array:
        return super()._scaled(values) / values.shape[-1]

    def term_latex(self, tables: Tables, p: str) -> str:
        cell = self._mix_latex(rf"\sigma({p}_i)")[1:].replace("_i", "_{i,c}")
        return rf"-\frac{{1}}{{C}}\sum_c {cell}"
