"""Losses whose prediction is a distribution, or the parameter of one."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG_SOFTMAX, Activation
from lossviz.losses.arithmetic import Fold, Tables
from lossviz.losses.base import Reduced
from lossviz.losses.kinds import Kind, Role, Width
from lossviz.losses.likelihood import NegativeLogLikelihood
from lossviz.losses.notes import Divisor, Notes
from lossviz.losses.numerics import Array, limit_product, masked, takes_limits
from lossviz.losses.options import FROM_ZERO, REDUCTION, Choice, Number, option
from lossviz.losses.presentation import ANIMALS, MINUS_Y, P_MINUS_Y, Example, Picture, ShortForms
from lossviz.text.message import Counted, Message

KL_REDUCTION = replace(
    REDUCTION,
    key="kl_reduction",
    tip=Message(
        "Batch divides by the rows (batchmean), which gives the divergence; Mean by the cells."
    ),
    choices={"batchmean": Message("Batch"), **REDUCTION.choices},
)
LOG_TARGET = Choice(
    "log_target",
    Message("Targets are logs"),
    Message("Whether the targets hold ln y. PyTorch calls this log_target."),
    is_shared=False,
)
LOG_INPUT = Choice(
    "log_input",
    Message("Predictions are logs"),
    Message(
        "Whether the predictions hold the logarithm of the rate. PyTorch calls this log_input."
    ),
)
FULL = Choice(
    "full",
    Message("With the constant"),
    Message("Adds the term that does not depend on the prediction. PyTorch calls this full."),
)
RATE_EPSILON = Number(
    "rate_eps",
    Message("Epsilon"),
    Message("Added to a plain rate before its logarithm. PyTorch calls this eps."),
    sensible=FROM_ZERO,
)
LEAST_VARIANCE = Number(
    "variance_eps",
    Message("Minimum variance"),
    Message("Smaller variances are raised to this. PyTorch calls this eps."),
    sensible=FROM_ZERO,
)
_LOG_RATE = Kind(Message("log-rate"), Message("log-rates"), "z")
_RATE = replace(kinds.POSITIVE, noun=Message("rate"), plural=Message("rates"), span=None)
_VARIANCE = replace(
    kinds.POSITIVE,
    noun=Message("variance"),
    symbol="v",
    limits=(0, math.inf),
    complaint=Message("{value} is negative, and a variance cannot be."),
)
_SHARE = replace(kinds.SHARE, domain=(0, math.inf), complaint=kinds.POSITIVE.complaint)


class KullbackLeibler(Reduced):
    """y (ln y − ln p) for each cell, on log-probabilities ln p and a distribution y.

    With batchmean it is `cross_entropy` less the entropy of y, and so 0 at p = y.
    """

    name = torch_name = "kl_div"
    title = Message("KL divergence")
    when_to_use = Message(
        "For matching a whole distribution, as in distillation. Give it log-probabilities."
    )
    aliases = "KLDivLoss KLDivergence Kullback-Leibler KL KLD 相对熵"
    roles = (kinds.predictions(kinds.LOG_PROBABILITY), kinds.targets(_SHARE))
    example = Example(
        [[[-0.5, 1, 0.2], [0.1, 0.3, 1.2]], [[0.7, 0.2, 0.1], [0.1, 0.1, 0.8]]],
        {"activation": "log_softmax"},
        ANIMALS,
    )
    picks_a_class = True
    torch_broadcasts = True
    picture = Picture.CLASSES
    picture_note = Message("The row’s cost is how far its distribution is from the target’s.")

    reduction: str = option("batchmean", KL_REDUCTION)
    log_target: bool = option(False, LOG_TARGET)
    # What batchmean divides by, where that is not the rows.
    batch_size: int | None = None

    def on_batch(self, size: int) -> Self:
        return replace(self, batch_size=size)

    @classmethod
    def for_vector(cls, values: dict[str, object]) -> dict[str, object]:
        # PyTorch takes a vector's length for the batch size.
        is_batchmean = values.get(KL_REDUCTION.key, "batchmean") == "batchmean"
        return values | {KL_REDUCTION.key: "mean"} if is_batchmean else values

    @property
    def active_roles(self) -> tuple[Role, ...]:
        return (self.roles[0], kinds.targets(kinds.LOG_SHARE)) if self.log_target else self.roles

    def cell_targets(self, tables: Tables) -> Array:
        return np.exp(tables[1]) if self.log_target else tables[1]

    def term(self, tables: Tables, note: Notes) -> Array:
        log_p, y = tables
        shares = self.cell_targets(tables)
        if not self.log_target and not takes_limits():
            return masked(y, np.log(y)) - y * log_p
        gap = note(Message("ln y − ln p"), (y if self.log_target else np.log(y)) - log_p)
        return note(Message("× y"), limit_product(shares, gap))

    def slope(self, tables: Tables) -> Array:
        return np.broadcast_to(-self.cell_targets(tables), tables[0].shape)

    def other_slope(self, tables: Tables, place: int) -> Array:
        log_p, y = tables
        if self.log_target:
            return limit_product(np.exp(y), y - log_p + 1)
        return np.log(y) - log_p + 1

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        """It is the cross-entropy, less the target's entropy."""
        shares = self.cell_targets(tables)
        fold = NegativeLogLikelihood().fold(activation, [tables[0], shares], kept)
        return fold and fold._replace(offset=fold.offset + masked(shares, np.log(shares)).sum())

    def mean_divisor(self, tables: Tables) -> Divisor:
        rows = len(tables[0])
        if self.reduction == "mean":
            return super().mean_divisor(tables)
        if size := self.batch_size:
            return Divisor(size, Message("sum ÷ the batch size, {n}", n=size))
        return Divisor(rows, Counted("sum ÷ {n} row", "sum ÷ {n} rows", rows))

    def mean_divisor_latex(self, tables: Tables) -> str:
        return "NC" if self.reduction == "mean" else "N"

    def term_latex(self, tables: Tables, p: str) -> str:
        y, log_y = ("e^{y_i}", "y_i") if self.log_target else ("y_i", r"\ln y_i")
        return rf"{y}\,({log_y} - {p}_i)"

    def short_forms(self) -> ShortForms:
        return {LOG_SOFTMAX: P_MINUS_Y, IDENTITY: MINUS_Y}

    def torch_keywords(self) -> dict[str, object]:
        return {"reduction": self.reduction}


class Poisson(Reduced):
    """p − y ln p for each cell, on a rate p ≥ 0 or any z = ln p, and a count y ≥ 0.

    Up to eps, it is the same on p as on z. Its gradient is 0 at p = y.
    """

    name = "poisson_nll"
    title = Message("Poisson NLL")
    when_to_use = Message(
        "For counts of events. The prediction is the expected count, or its logarithm."
    )
    aliases = "PoissonNLLLoss"
    roles = (kinds.predictions(_LOG_RATE), kinds.targets(kinds.COUNT))
    example = Example([[0.2, 1.6, 0.5], [3, 2, 0]])
    torch_broadcasts = True
    picture = Picture.COUNTS
    picture_note = Message(
        "The rate shapes the bars. The lower the bar of the true count, the higher the loss."
    )

    log_input: bool = option(True, LOG_INPUT)
    full: bool = option(False, FULL)
    eps: float = option(1e-8, RATE_EPSILON)

    @property
    def active_roles(self) -> tuple[Role, ...]:
        return self.roles if self.log_input else (kinds.predictions(_RATE), self.roles[1])

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        if self.log_input:
            rate, log_rate = note(Message("rate"), np.exp(p)), p
        else:
            rate, log_rate = p, note(Message("ln rate"), np.log(p + self.eps))
        cost = rate - limit_product(y, log_rate)
        if takes_limits():
            cost = np.where(rate == np.inf, np.inf, cost)
        note(Message("rate − y ln rate"), cost)
        if not self.full:
            return cost
        stirling = y * np.log(y) - y + 0.5 * np.log(2 * np.pi * y)
        return note(Message("+ ln y! (Stirling)"), cost + np.where(y > 1, stirling, 0))

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        return np.exp(p) - y if self.log_input else 1 - limit_product(y, 1 / (p + self.eps))

    def other_slope(self, tables: Tables, place: int) -> Array:
        p, y = tables
        log_rate = p if self.log_input else np.log(p + self.eps)
        return np.where(self.full & (y > 1), np.log(y) + 0.5 / y, 0) - log_rate

    def meaning(self, p: Array) -> Array:
        return np.exp(p) if self.log_input else p

    def goals(self, tables: Tables) -> Array:
        return np.log(tables[1].clip(0.5)) if self.log_input else tables[1]

    def term_latex(self, tables: Tables, p: str) -> str:
        cost = f"e^{{{p}_i}} - y_i {p}_i" if self.log_input else rf"{p}_i - y_i \ln {p}_i"
        return rf"({cost} + \ln y_i!)" if self.full else f"({cost})"

    def short_forms(self) -> ShortForms:
        form = {"(1 − {y}/{p})": lambda p, y: 1 - np.divide(y, p)}
        return {} if self.log_input else {IDENTITY: form}


class Gaussian(Reduced):
    """(ln v + (p − y)²/v) / 2 for each cell, on any real p and y, and a variance v ≥ 0.

    It is half of `mse` at v = 1. With `full`, it is −ln of the normal density of y.
    """

    name = "gaussian_nll"
    title = Message("Gaussian NLL")
    when_to_use = Message(
        "For a mean with its uncertainty: a large variance makes errors cheaper, at a price."
    )
    aliases = "GaussianNLLLoss GNLL normal 正态分布"
    roles = (
        kinds.predictions(kinds.REAL, Message("Means")),
        kinds.targets(kinds.REAL_TARGET),
        Role("variance", Message("Variance"), _VARIANCE, Width.SHARED),
    )
    example = Example([[1, 1, 3], [2, 2, 3], [0.25, 2, 1]])
    torch_broadcasts = True
    picture = Picture.BELL
    picture_note = Message("The lower the bell is at the target, the higher the loss.")

    full: bool = option(False, FULL)
    eps: float = option(1e-6, LEAST_VARIANCE)

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y, variance = tables[0], tables[1], tables[2].clip(self.eps)
        scaled = note(Message("(p − y)² / v"), (p - y) ** 2 / variance)
        cost = note(Message("+ ln v, halve"), 0.5 * (np.log(variance) + scaled))
        return note(Message("+ ½ ln 2π"), cost + 0.5 * np.log(2 * np.pi)) if self.full else cost

    def slope(self, tables: Tables) -> Array:
        return (tables[0] - tables[1]) / tables[2].clip(self.eps)

    def other_slope(self, tables: Tables, place: int) -> Array:
        pull = self.slope(tables)
        return -pull if place == 1 else 0.5 * (1 / tables[2].clip(self.eps) - pull**2)

    def term_latex(self, tables: Tables, p: str) -> str:
        spread = r"2\pi v_i" if self.full else "v_i"
        return rf"\frac{{1}}{{2}}\left(\ln {spread} + \frac{{({p}_i - y_i)^2}}{{v_i}}\right)"
