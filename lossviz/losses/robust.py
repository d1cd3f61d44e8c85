"""Losses of the residual that are mild on outliers."""

import math

import numpy as np

from lossviz.losses.activations import IDENTITY
from lossviz.losses.arithmetic import Tables
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import Array, limit_product
from lossviz.losses.options import ABOVE_ZERO, CELL_WEIGHTS, FROM_ZERO, Number, option
from lossviz.losses.presentation import P_MINUS_Y, Example, ShortForms
from lossviz.losses.regression import SIGN_FORM, WITH_OUTLIER, Residual
from lossviz.text.message import Message
from lossviz.text.numbers import brief, operand

DELTA = Number(
    "delta",
    Message("Threshold δ"),
    Message(
        "The error at which the square gives way to a straight line. PyTorch calls this delta."
    ),
    slider=(0.05, 5),
    step=0.05,
    allowed=ABOVE_ZERO,
)
BETA = Number(
    "beta",
    Message("Threshold β"),
    Message("The error below which L1’s corner is rounded off. PyTorch calls this beta."),
    slider=(0, 5),
    step=0.05,
    allowed=FROM_ZERO,
)
QUANTILE = Number(
    "q",
    Message("Quantile q"),
    Message("The share of targets that should lie below the prediction."),
    slider=(0, 1),
    sensible=(0, 1),
)


def _cases(inner: str, outer: str, residual: str, threshold: str) -> str:
    return (
        rf"\begin{{cases}} {inner} & |{residual}| < {threshold} \\ "
        rf"{outer} & |{residual}| \geq {threshold} \end{{cases}}"
    )


class Huber(Residual):
    """(p − y)²/2 where |p − y| < δ, else δ(|p − y| − δ/2), on any real p and y, with δ > 0.

    It is δ times `smooth_l1` at β = δ, and half of `mse` while every error is below δ.
    """

    name = "huber"
    title = Message("Huber")
    when_to_use = Message(
        "For regression with a few outliers: MSE for small errors, L1 for large ones."
    )
    aliases = "HuberLoss robust"
    example = WITH_OUTLIER
    picture_note = Message(
        "Inside the band an error costs half its square. Outside, the cost rises linearly."
    )
    pictured_option = "delta"

    delta: float = option(1.0, DELTA)
    weight: Array | None = option(None, CELL_WEIGHTS)

    def cost(self, residual: Array, note: Notes) -> Array:
        size = np.abs(residual)
        line = self.delta * (size - self.delta / 2)
        return note(Message("square or linear"), np.where(size < self.delta, size**2 / 2, line))

    def cost_slope(self, residual: Array) -> Array:
        return residual.clip(-self.delta, self.delta)

    def cost_latex(self, residual: str) -> str:
        return _cases(f"({residual})^2/2", rf"\delta(|{residual}| - \delta/2)", residual, r"\delta")

    def short_forms(self) -> ShortForms:
        line = {brief(self.delta) + " · sign({p} − {y})": lambda p, y: self.delta * np.sign(p - y)}
        return {IDENTITY: P_MINUS_Y | line}


class SmoothL1(Residual):
    """(p − y)²/(2β) where |p − y| < β, else |p − y| − β/2, on any real p and y, with β ≥ 0.

    It is `huber` at δ = β divided by β, and `l1` at β = 0.
    """

    name = "smooth_l1"
    title = Message("Smooth L1")
    when_to_use = Message(
        "L1 with a rounded corner, as used for box coordinates. It is Huber divided by β."
    )
    aliases = "SmoothL1Loss"
    example = Example(WITH_OUTLIER.tables, {"beta": 0.5})
    picture_note = Message(
        "Inside the band the cost is rounded off. Outside, it rises as fast as the error."
    )
    pictured_option = "beta"

    beta: float = option(1.0, BETA)

    def cost(self, residual: Array, note: Notes) -> Array:
        size = np.abs(residual)
        square, line = 0.5 * size * size / self.beta, size - self.beta / 2
        return note(Message("square or linear"), np.where(size < self.beta, square, line))

    def cost_slope(self, residual: Array) -> Array:
        return (residual / self.beta).clip(-1, 1) if self.beta else np.sign(residual)

    def creases(self, tables: Tables) -> Array | None:
        return None if self.beta else tables[0] - tables[1]

    def cost_latex(self, residual: str) -> str:
        return _cases(rf"({residual})^2/2\beta", rf"|{residual}| - \beta/2", residual, r"\beta")

    def short_forms(self) -> ShortForms:
        square = {"({p} − {y})/" + brief(self.beta): lambda p, y: np.divide(p - y, self.beta)}
        return {IDENTITY: SIGN_FORM | square}


class LogCosh(Residual):
    """ln cosh(p − y) for each cell, on any real p and y.

    It tends to half of `mse` for small errors, and to `l1` − ln 2 for large ones.
    """

    name = "log_cosh"
    title = Message("Log-cosh")
    when_to_use = Message(
        "Like Huber, with no threshold to choose: smooth everywhere, and robust to outliers."
    )
    aliases = "LogCosh"
    example = WITH_OUTLIER
    picture_note = Message(
        "A small error costs about half its square, and a large one about its length."
    )

    def cost(self, residual: Array, note: Notes) -> Array:
        size = np.abs(residual)
        # cosh x − 1 = 2 sinh²(x/2) keeps the digits of a small error; a large one is a line.
        cost = np.where(size < 20, np.log1p(2 * np.sinh(size / 2) ** 2), size - np.log(2))
        return note(Message("ln cosh"), cost)

    def cost_slope(self, residual: Array) -> Array:
        return np.tanh(residual)

    def cost_latex(self, residual: str) -> str:
        return rf"\ln\cosh({residual})"

    def short_forms(self) -> ShortForms:
        return {IDENTITY: {"tanh({p} − {y})": lambda p, y: np.tanh(p - y)}}

    def torch_code(self, p: str, y: str) -> str:
        terms = f"torch.logaddexp(error, -error) - {math.log(2)}"
        return f"error = {p} - {y}\n{self.reduced_code(terms)}"


class Quantile(Residual):
    """max(q(y − p), (1 − q)(p − y)) for each cell, on any real p and y, with 0 ≤ q ≤ 1.

    It is half of `l1` at q = ½. Swapping p and y turns q into 1 − q.
    """

    name = "quantile"
    title = Message("Quantile (pinball)")
    when_to_use = Message(
        "For predicting a quantile: too low costs q per unit, and too high costs 1 − q."
    )
    aliases = "pinball tilted"
    example = Example(WITH_OUTLIER.tables, {"q": 0.9})
    picture_note = Message(
        "A prediction costs q per unit that it is too low, and 1 − q per unit too high."
    )

    q: float = option(0.5, QUANTILE)

    def cost(self, residual: Array, note: Notes) -> Array:
        return note(Message("× q or 1 − q"), limit_product(residual, self.cost_slope(residual)))

    def cost_slope(self, residual: Array) -> Array:
        return (np.sign(residual) + 1) / 2 - self.q

    def creases(self, tables: Tables) -> Array:
        return tables[0] - tables[1]

    def cost_latex(self, residual: str) -> str:
        return rf"\max({{-}}q({residual}),\,(1-q)({residual}))"

    def short_forms(self) -> ShortForms:
        q = operand(self.q)
        return {IDENTITY: {f"−{q}": lambda p, y: -self.q, f"(1 − {q})": lambda p, y: 1 - self.q}}

    def torch_code(self, p: str, y: str) -> str:
        terms = "torch.maximum(q * error, (q - 1) * error)"
        return f"q, error = {self.q}, {y} - {p}\n{self.reduced_code(terms)}"
