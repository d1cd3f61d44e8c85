"""Losses for labels that are each true or false on their own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, SIGMOID, Activation
from lossviz.losses.base import Example, Reduced, ShortForm, Tables, weighted
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import (
    TORCH_EPSILON,
    Array,
    limit_product,
    log_sigmoid,
    row_mean,
    sigmoid,
    takes_limits,
)
from lossviz.losses.options import BROADCAST_WEIGHTS, Per, Weights, option
from lossviz.text.message import Message

LOG_FLOOR = -100.0
POSITIVE_WEIGHTS = Weights(
    "positive_weights",
    Message("Positive weights"),
    Message("Multiplies the cost of a missed 1, for each column. PyTorch calls this pos_weight."),
    Per.BROADCAST,
)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Binary(Reduced):
    weight: Array | None = option(None, BROADCAST_WEIGHTS)

    def _mix(self, logs: Tables, shares: Tables, note: Notes) -> Array:
        """The cost, from ln p and ln(1 − p) and the share that each has in it."""
        if_true = limit_product(shares[0], note(Message("ln p"), logs[0]))
        if_false = limit_product(shares[1], note(Message("ln(1 − p)"), logs[1]))
        cost = note(Message("mix by y, negate"), -(if_true + if_false))
        return weighted(cost, self.weight, note)

    def _mix_latex(self, p: str, positive_weight: str = "") -> str:
        weight = "" if self.weight is None else r"w_i\,"
        return rf"-{weight}[{positive_weight}y_i \ln {p} + (1-y_i)\ln(1-{p})]"

    def _shares(self, y: Array) -> Tables:
        return y, 1 - y

    def entropy_shares(self, tables: Tables) -> Array | None:
        shares = [weighted(share, self.weight, SILENT) for share in self._shares(tables[1])]
        return np.stack(shares, axis=-1)

    def short_forms(self, activation: Activation) -> Sequence[ShortForm]:
        plain = ShortForm("({p} − {y})/({p}(1 − {p}))", lambda p, y: np.divide(p - y, p * (1 - p)))
        return {SIGMOID: [ShortForm("({p} − {y})", lambda p, y: p - y)], IDENTITY: [plain]}.get(
            activation, []
        )


class BinaryCrossEntropy(_Binary):
    name = "bce"
    aliases = "BCELoss BinaryCrossentropy log loss"
    torch_name = "binary_cross_entropy"
    title = Message("BCE (probabilities)")
    when_to_use = Message(
        "Binary cross-entropy, for yes-or-no labels that are independent of each other."
    )
    roles = (kinds.predictions(kinds.PROBABILITY), kinds.targets(kinds.STRICT_LABEL))
    example = Example(
        [[[0.1, 0.8, 0.9], [0.2, 0.7, 0.8]], [[0, 0, 1], [0, 0, 1]]], axes=[(0, 1), (0, 2)]
    )

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        logs = np.maximum(np.log(p), LOG_FLOOR), np.maximum(np.log1p(-p), LOG_FLOOR)
        return self._mix(logs, self._shares(y), note)

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        return weighted((p - y) / np.maximum(p * (1 - p), TORCH_EPSILON), self.weight, SILENT)

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(f"{p}_i")


class _OnLogits(_Binary):
    roles = (kinds.predictions(kinds.LOGIT), kinds.targets(kinds.LABEL))
    example = Example(
        [[[-2.2, 1.4, 2.2], [-1.4, 0.8, 1.4]], [[0, 0, 1], [0, 0, 1]]], axes=[(0, 1), (0, 2)]
    )
    built_in = SIGMOID

    def term(self, tables: Tables, note: Notes) -> Array:
        z, y = tables
        if note:
            SIGMOID.apply(z, note)
        # 1 − σ(z) is σ(−z), which keeps its digits where σ(z) rounds to 1.
        return self._mix((log_sigmoid(z), log_sigmoid(-z)), self._shares(y), note)

    def slope(self, tables: Tables) -> Array:
        z, y = tables
        true, false = self._shares(y)
        return weighted(false * sigmoid(z) - true * sigmoid(-z), self.weight, SILENT)

    def slope_behind_built_in(self, tables: Tables) -> Array:
        p, y = tables
        true, false = self._shares(y)
        return weighted(
            limit_product(false, 1 / (1 - p)) - limit_product(true, 1 / p), self.weight, SILENT
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class BinaryCrossEntropyWithLogits(_OnLogits):
    name = "bce_with_logits"
    title = Message("BCE (logits)")
    when_to_use = Message(
        "Binary cross-entropy for yes-or-no labels. It applies sigmoid itself, so give it raw "
        "scores."
    )
    aliases = "BCEWithLogitsLoss BinaryCrossentropy from_logits logistic"
    torch_name = "binary_cross_entropy_with_logits"

    pos_weight: Array | None = option(None, POSITIVE_WEIGHTS)

    def _shares(self, y: Array) -> Tables:
        return weighted(y, self.pos_weight, SILENT), 1 - y

    def term(self, tables: Tables, note: Notes) -> Array:
        if takes_limits():
            return super().term(tables, note)
        z, (true, false) = tables[0], self._shares(tables[1])
        return weighted(false * z - (true + false) * log_sigmoid(z), self.weight, note)

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(rf"\sigma({p}_i)", "" if self.pos_weight is None else r"w^{+}_i\,")


class MultiLabelSoftMargin(_OnLogits):
    name = "multilabel_soft_margin"
    title = Message("Multi-label soft margin")
    when_to_use = Message("For several labels a row: BCE on logits, averaged over each row first.")
    aliases = "MultiLabelSoftMarginLoss"
    torch_name = "multilabel_soft_margin_loss"
    per_row = True

    def term(self, tables: Tables, note: Notes) -> Array:
        costs = super().term(tables, note)
        return note(Message("row mean"), row_mean(costs))

    def slope(self, tables: Tables) -> Array:
        return super().slope(tables) / tables[0].shape[-1]

    def slope_behind_built_in(self, tables: Tables) -> Array:
        return super().slope_behind_built_in(tables) / tables[0].shape[-1]

    def entropy_shares(self, tables: Tables) -> Array | None:
        return np.asarray(super().entropy_shares(tables)) / tables[0].shape[-1]

    def term_latex(self, tables: Tables, p: str) -> str:
        cell = self._mix_latex(rf"\sigma({p}_i)")[1:].replace("_i", "_{i,c}")
        return rf"-\frac{{1}}{{C}}\sum_c {cell}"
