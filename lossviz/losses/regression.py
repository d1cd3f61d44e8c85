"""Losses of the residual p − y."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, SIGMOID
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Loss, Reduced, weighted
from lossviz.losses.notes import Divisor, Notes
from lossviz.losses.numerics import Array
from lossviz.losses.options import CELL_WEIGHTS, option
from lossviz.losses.presentation import Example, Picture, ShortForms, bracketed
from lossviz.text.message import Message
from lossviz.text.numbers import brief

WITH_OUTLIER = Example([[0.5, 2.6, 3], [2, 2, 7]])
SIGN_FORM = {"sign({p} − {y})": lambda p, y: np.sign(p - y)}


class Residual(Reduced):
    """A subclass says what a residual costs; this supplies the rest."""

    roles = (kinds.predictions(kinds.REAL), kinds.targets(kinds.REAL_TARGET))
    example = Example(
        [[1.5, 1.2, 3.2, 2.6], [1, 2.2, 1.4, 2.9]], row_names=("Mon", "Tue", "Wed", "Thu")
    )
    torch_broadcasts = True
    picture = Picture.NUMBERS
    weight: Array | None = None

    @abstractmethod
    def cost(self, residual: Array, note: Notes) -> Array: ...

    @abstractmethod
    def cost_slope(self, residual: Array) -> Array: ...

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        return weighted(self.cost(note(Message("p − y"), p - y), note), self.weight, note)

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        return weighted(self.cost_slope(p - y), self.weight)

    def other_slope(self, tables: Tables, place: int) -> Array:
        return -self.slope(tables)

    @abstractmethod
    def cost_latex(self, residual: str) -> str: ...

    def term_latex(self, tables: Tables, p: str) -> str:
        return ("" if self.weight is None else r"w_i\,") + self.cost_latex(f"{p}_i - y_i")


class _WeightedMean(Residual):
    """PyTorch's L1 and MSE divide by the sum of the weights."""

    weight: Array | None = option(None, CELL_WEIGHTS)

    def mean_divisor(self, tables: Tables) -> Divisor:
        if self.weight is None:
            return super().mean_divisor(tables)
        return Divisor(self.weight.sum(), Message("mean: ÷ the sum of the weights"))

    def mean_divisor_latex(self, tables: Tables) -> str:
        return "N" if self.weight is None else r"\sum w"


class L1(_WeightedMean):
    """|p − y| for each cell, on any real p and y.

    It is `smooth_l1` at β = 0, and twice `quantile` at q = ½.
    """

    name = "l1"
    aliases = "L1Loss MeanAbsoluteError MAE 绝对值损失"
    title = Message("L1 (mean absolute error)")
    when_to_use = Message(
        "For regression when some targets are outliers: every error pulls equally hard."
    )
    picture_note = Message("Each error is a gap, and it costs its own length.")

    def cost(self, residual: Array, note: Notes) -> Array:
        return note(Message("absolute value"), np.abs(residual))

    def cost_slope(self, residual: Array) -> Array:
        return np.sign(residual)

    def creases(self, tables: Tables) -> Array:
        return tables[0] - tables[1]

    def cost_latex(self, residual: str) -> str:
        return f"|{residual}|"

    def short_forms(self) -> ShortForms:
        return {IDENTITY: SIGN_FORM}


def _shifted_residual(tables: Tables, shift: int) -> Array:
    """Scaled before it is squared, since the square itself may be out of range."""
    return np.ldexp(tables[0] - tables[1], shift // 2)


class MeanSquaredError(_WeightedMean):
    """(p − y)² for each cell, on any real p and y.

    It is twice `gaussian_nll` at v = 1, and its mean is the square of `rmse`.
    """

    name = "mse"
    aliases = "MSELoss MeanSquaredError L2 平方误差 平方损失 均方差 最小二乘"
    title = Message("MSE (mean squared error)")
    when_to_use = Message(
        "The usual loss for regression: large errors cost far more than small ones."
    )
    picture_note = Message("Each error is a gap, and it costs the area of its square.")
    costs_an_area = True

    def cost(self, residual: Array, note: Notes) -> Array:
        return note(Message("square"), residual**2)

    def cost_slope(self, residual: Array) -> Array:
        return 2 * residual

    def shifted_terms(self, tables: Tables, shift: int) -> tuple[Array, ...]:
        return (weighted(_shifted_residual(tables, shift) ** 2, self.weight),)

    def cost_latex(self, residual: str) -> str:
        return f"({residual})^2"

    def short_forms(self) -> ShortForms:
        stalling = {"2({p} − {y}) · {p}(1 − {p})": lambda p, y: 2 * (p - y) * p * (1 - p)}
        return {IDENTITY: {"2({p} − {y})": lambda p, y: 2 * (p - y)}, SIGMOID: stalling}


_MSE = MeanSquaredError()


class RootMeanSquaredError(Loss):
    """√(mean of (p − y)²) over the whole table, on any real p and y.

    It is the root of `mse`, and `l1` for a single cell.
    """

    name = "rmse"
    title = Message("RMSE (root of MSE)")
    when_to_use = Message(
        "For reporting: it ranks models as MSE does, in the units of the targets."
    )
    aliases = "RootMeanSquaredError"
    roles = Residual.roles
    example = WITH_OUTLIER
    torch_broadcasts = True
    degree = 0.5
    picture = Picture.NUMBERS
    picture_note = Message(
        "Each error is a gap with its square. RMSE is the side of the average square."
    )
    costs_an_area = True

    terms, shifted_terms = _MSE.terms, _MSE.shifted_terms
    slopes, other_slopes = _MSE.slopes, _MSE.other_slopes

    def shifted_slopes(self, tables: Tables, shift: int, place: int) -> tuple[Array, ...]:
        return ((-2 if place else 2) * _shifted_residual(tables, shift),)

    def divisor(self, tables: Tables) -> Divisor:
        return Divisor(tables[0].size, Message("root of the mean"))

    def finish(self, sums: Tables, divisor: float) -> Array:
        return np.sqrt(sums[0] / divisor)

    def finish_slopes(self, sums: Tables, divisor: float) -> Sequence[Array | float]:
        return (0.5 / (np.sqrt(sums[0]) * np.sqrt(divisor)),)

    def creases(self, tables: Tables) -> Array:
        return tables[0] - tables[1]

    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        return f"√({bracketed(sums[0])} / {brief(divisor)})"

    def latex(self, tables: Tables, p: str) -> str:
        return rf"\sqrt{{{_MSE.latex(tables, p)}}}"

    def torch_code(self, p: str, y: str) -> str:
        return (
            "# F.mse_loss(...).sqrt(), but with gradient 0 and not NaN at a perfect fit\n"
            f"loss = ({p} - {y}).norm() / {p}.numel() ** 0.5"
        )
