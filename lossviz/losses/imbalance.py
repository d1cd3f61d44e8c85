"""Losses for yes-or-no labels where one answer is far more common than the other."""

from collections.abc import Sequence

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import SIGMOID
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Loss, Reduced
from lossviz.losses.binary import BinaryCrossEntropyWithLogits
from lossviz.losses.notes import SILENT, Divisor, Notes
from lossviz.losses.numerics import Array, limit_product, logit, sigmoid
from lossviz.losses.options import FROM_ZERO, Choice, Number, option
from lossviz.losses.presentation import Example, Picture
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import operand

GAMMA = Number(
    "gamma",
    Message("Focus γ"),
    Message("How strongly easy examples are down-weighted. At 0 this is BCE."),
    slider=(0, 5),
    step=0.1,
    sensible=FROM_ZERO,
)
ALPHA = Number(
    "alpha",
    Message("Balance α"),
    Message("The weight of a 1; a 0 gets 1 − α. Type None for no weights."),
    slider=(0, 1),
    sensible=(0, 1),
    may_be_none=True,
)
SMOOTH = Number(
    "smooth",
    Message("Smoothing s"),
    Message("Added to numerator and denominator, so that an empty mask does not give 0/0."),
    slider=(0, 5),
    step=0.1,
    sensible=FROM_ZERO,
)
PER_CLASS = Choice(
    "per_class",
    Message("Per class"),
    Message(
        "Takes the mean of each column’s own loss, so that a rare class counts as much as any."
    ),
    is_shared=False,
)
_BCE = BinaryCrossEntropyWithLogits()


class Focal(Reduced):
    """αₜ(1 − pₜ)^γ × BCE for each cell, on any logit z and 0 ≤ y ≤ 1.

    pₜ is σ(z) and αₜ is α for y = 1; for y = 0 they are 1 − σ(z) and 1 − α.
    It is `bce_with_logits` at γ = 0 with no α.
    """

    name = "focal"
    title = Message("Focal (logits)")
    when_to_use = Message(
        "For rare positives: BCE with easy examples down-weighted, so hard ones dominate."
    )
    aliases = "BinaryFocalCrossentropy sigmoid_focal_loss 焦点损失"
    roles = _BCE.roles
    example = Example([[-1.5, 0.5, -3], [1, 0, 0]])
    built_in = SIGMOID
    picture = Picture.YES_OR_NO
    picture_note = Message(
        "Each cell costs the height of its label’s curve. Easy cells cost far less than in BCE."
    )
    plainer = BinaryCrossEntropyWithLogits

    gamma: float = option(2.0, GAMMA)
    alpha: float | None = option(0.25, ALPHA)

    def term(self, tables: Tables, note: Notes) -> Array:
        z, y = tables
        if note:
            SIGMOID.apply(z, note)
        cost = note(Message("BCE"), _BCE.term(tables, SILENT))
        miss = y * sigmoid(-z) + (1 - y) * sigmoid(z)  # 1 − pₜ, given to the wrong answer
        fade = note(Message("factor (1 − pₜ)^γ"), miss**self.gamma)
        return note(Message("BCE × factor × αₜ"), limit_product(cost, fade * self._balance(y)))

    def slope(self, tables: Tables) -> Array:
        z, y = tables
        p, q, no = sigmoid(z), sigmoid(-z), 1 - y
        miss = y * q + no * p
        # BCE in its shortest form, since a training run comes here at every step.
        cost = np.log1p(np.exp(-np.abs(z))) + ((z > 0) - y) * z
        fade_slope = limit_product(self.gamma * (no - y) * p * q, miss ** (self.gamma - 1))
        slope = miss**self.gamma * (no * p - y * q) + limit_product(cost, fade_slope)
        return self._balance(y) * slope

    def other_slope(self, tables: Tables, place: int) -> Array:
        z, y = tables
        cost, lean = _BCE.term(tables, SILENT), -np.tanh(z / 2)  # lean is ∂miss/∂y
        miss, tilt = y * sigmoid(-z) + (1 - y) * sigmoid(z), self._balance(1.0) - self._balance(0.0)
        fade, fade_slope = (
            miss**self.gamma,
            limit_product(self.gamma * lean, miss ** (self.gamma - 1)),
        )
        through_cost = limit_product(cost, self._balance(y) * fade_slope + tilt * fade)
        return through_cost - limit_product(z, self._balance(y) * fade)

    def slope_behind_built_in(self, tables: Tables) -> Array:
        p, y = tables
        return self.slope([logit(p), y]) / (p * (1 - p))

    def _balance(self, y: Array | float) -> Array | float:
        return 1.0 if self.alpha is None else (2 * self.alpha - 1) * y + (1 - self.alpha)

    def term_latex(self, tables: Tables, p: str) -> str:
        balance = "" if self.alpha is None else r"\alpha_t\,"
        return rf"{balance}(1-p_t)^\gamma\,\mathrm{{BCE}}(\sigma({p}_i), y_i)"

    def torch_code(self, p: str, y: str) -> str:
        z, alpha = p, self.alpha
        balance = "" if alpha is None else f"({alpha} * {y} + {1 - alpha} * (1 - {y})) * "
        return (
            f'bce = F.binary_cross_entropy_with_logits({z}, {y}, reduction="none")\n'
            f"miss = {y} * (-{z}).sigmoid() + (1 - {y}) * {z}.sigmoid()\n"
        ) + self.reduced_code(f"{balance}miss**{self.gamma} * bce")


class Dice(Loss):
    """1 − (2 Σ py + s) / (Σ (p + y) + s) over the whole table, on 0 ≤ p, y ≤ 1.

    It is symmetric in p and y. At s = 0, on 0s and 1s, it is 1 − the F1 score. Per class, it is the
    mean of each column’s own, and so 1 − the macro F1 score.
    """

    name = "dice"
    title = Message("Dice")
    when_to_use = Message(
        "For masks with a small foreground: one minus the overlap, over the whole table."
    )
    aliases = "DiceLoss soft F1 Dice系数"
    roles = (kinds.predictions(kinds.SOFT_PROBABILITY), kinds.targets(kinds.LABEL))
    example = Example(
        [
            [[0.1] * 4, [0.1, 0.4, 0.9, 0.7], [0.1, 0.3, 0.8, 0.6], [0.1] * 4],
            [[0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0]],
        ],
        axes=[(1, 1), (1, 3)],
    )
    torch_broadcasts = True
    picture = Picture.MASKS
    picture_note = Message(
        "Paint either mask. The loss is the share of the two that does not overlap."
    )

    smooth: float = option(1.0, SMOOTH)
    per_class: bool = option(False, PER_CLASS)

    @property
    def by_column(self) -> bool:
        return self.per_class

    def terms(self, tables: Tables, note: Notes) -> tuple[Array, ...]:
        p, y = tables
        overlap = note(Message("overlap p × y"), limit_product(p, y))
        return overlap, note(Message("size p + y"), p + y)

    def slopes(self, tables: Tables) -> tuple[Array, ...]:
        p, y = tables
        return np.broadcast_to(y, p.shape), np.ones_like(p)

    def other_slopes(self, tables: Tables, place: int) -> tuple[Array, ...]:
        return self.slopes(tables[::-1])

    def divisor(self, tables: Tables) -> Divisor:
        if self.per_class:
            count = tables[0].shape[1]
            return Divisor(count, Counted("mean over {n} column", "mean over {n} columns", count))
        return Divisor(1, Message("compare their sums"))

    def finish(self, sums: Tables, divisor: float) -> Array:
        overlap, size = sums
        return (1 - (2 * overlap + self.smooth) / (size + self.smooth)) / divisor

    def finish_slopes(self, sums: Tables, divisor: float) -> Sequence[Array | float]:
        overlap, size = sums[0], sums[1] + self.smooth
        # The square of a rare class's size can underflow.
        return -2 / divisor / size, (2 * overlap + self.smooth) / divisor / size / size

    def finish_text(self, sums: Sequence[str], divisor: float) -> str:
        smooth = operand(self.smooth)
        return f"1 − (2 × {sums[0]} + {smooth}) / ({sums[1]} + {smooth})"

    def latex(self, tables: Tables, p: str) -> str:
        if self.per_class:
            own = f"{p}_{{i,c}}"
            ratio = (
                rf"\frac{{2\,\Sigma_i\,{own} y_{{i,c}} + s}}{{\Sigma_i\,({own} + y_{{i,c}}) + s}}"
            )
            return rf"1 - \frac{{1}}{{C}}\sum_c {ratio}"
        return rf"1 - \frac{{2\,\Sigma\,{p}_i y_i + s}}{{\Sigma\,({p}_i + y_i) + s}}"

    def torch_code(self, p: str, y: str) -> str:
        axis = 0 if self.per_class else ""
        overlap, size = f"({p} * {y}).sum({axis})", f"({p} + {y}).sum({axis})"
        loss = f"1 - (2 * {overlap} + {self.smooth}) / ({size} + {self.smooth})"
        return f"loss = ({loss}).mean()" if self.per_class else f"loss = {loss}"
