"""Losses for labels that are each true or false on their own."""

from dataclasses import dataclass

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, SIGMOID, Activation
from lossviz.losses.base import Example, Reduced, ShortForm, Tables, weighted
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import TORCH_EPSILON, Array, log_sigmoid, sigmoid, times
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
        if_true = times(shares[0], note(Message("ln p"), logs[0]))
        if_false = times(shares[1], note(Message("ln(1 − p)"), logs[1]))
        cost = note(Message("mix by y, negate"), -(if_true + if_false))
        return weighted(cost, self.weight, note)

    def _mix_latex(self, p: str, positive_weight: str = "") -> str:
        weight = "" if self.weight is None else r"w_i\,"
        return rf"-{weight}[{positive_weight}y_i \ln {p} + (1-y_i)\ln(1-{p})]"

    def short_form(self, activation: Activation) -> ShortForm | None:
        return {
            SIGMOID: ShortForm("({p} − {y})", lambda p, y: p - y),
            IDENTITY: ShortForm(
                "({p} − {y})/({p}(1 − {p}))", lambda p, y: np.divide(p - y, p * (1 - p))
            ),
        }.get(activation)


class BinaryCrossEntropy(_Binary):
    name = "bce"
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
        return self._mix(logs, (y, 1 - y), note)

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        return weighted((p - y) / np.maximum(p * (1 - p), TORCH_EPSILON), self.weight, SILENT)

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(f"{p}_i")


@dataclass(frozen=True, eq=False, kw_only=True)
class BinaryCrossEntropyWithLogits(_Binary):
    name = "bce_with_logits"
    title = Message("BCE (logits)")
    when_to_use = Message(
        "Binary cross-entropy for yes-or-no labels. It applies sigmoid itself, so give it raw "
        "scores."
    )
    roles = (kinds.predictions(kinds.LOGIT), kinds.targets(kinds.LABEL))
    example = Example(
        [[[-2.2, 1.4, 2.2], [-1.4, 0.8, 1.4]], [[0, 0, 1], [0, 0, 1]]], axes=[(0, 1), (0, 2)]
    )
    built_in = SIGMOID

    pos_weight: Array | None = option(None, POSITIVE_WEIGHTS)

    def _shares(self, y: Array) -> Tables:
        return weighted(y, self.pos_weight, SILENT), 1 - y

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
        return weighted(times(false, 1 / (1 - p)) - times(true, 1 / p), self.weight, SILENT)

    def term_latex(self, tables: Tables, p: str) -> str:
        return self._mix_latex(rf"\sigma({p}_i)", "" if self.pos_weight is None else r"w^{+}_i\,")
