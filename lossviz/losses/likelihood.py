"""Losses for classes that exclude each other. All are −Σ y ln p; they differ in what they take."""

from functools import partial
from math import inf
from typing import ClassVar

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, LOG, LOG_SOFTMAX, SOFTMAX, Activation
from lossviz.losses.arithmetic import Arithmetic, Fold, Tables
from lossviz.losses.base import Reduced, weighted
from lossviz.losses.notes import Divisor, Notes
from lossviz.losses.numerics import Array, limit_product, masked, one_hot, row_sum
from lossviz.losses.options import CLASS_WEIGHTS, Number, option
from lossviz.losses.presentation import (
    ANIMALS,
    CLASSES_NAME,
    MINUS_Y,
    P_MINUS_Y,
    Example,
    Picture,
    ShortForms,
)
from lossviz.text.message import Counted, Message

IGNORE_INDEX = Number(
    "ignore_index",
    Message("Ignored class"),
    Message("Rows with this label count for nothing. PyTorch calls this ignore_index."),
    whole=True,
    is_shared=False,
)
LABEL_SMOOTHING = Number(
    "label_smoothing",
    Message("Label smoothing"),
    Message("Spreads this share ε of each target evenly over all the classes."),
    slider=(0, 1),
    allowed=(-inf, 1),
    sensible=(0, 1),
)
_LOGITS = [[0.8065, 0.592, 0.1936], [0.0985, 0.5246, 0.6277], [0.7537, 0.4928, 0.3823]]


def _holds_classes(tables: Tables) -> bool:
    return tables[1].shape[-1] == 1


def _softmax_grid(third: float, shares: Array, x: Array, y: Array) -> Array | None:
    """Σ share × (ln Σ eᶻ − z) for logits x, y and a third: one logarithm a point, and no exp."""
    top = max(x.max(), y.max(), third)
    if not top - min(x.min(), y.min(), third) < 100:  # beyond this, digits would be lost
        return None
    x, y, third = x - top, y - top, third - top
    terms = np.exp(x) + (np.exp(y) + np.exp(third))
    np.log(terms, out=terms)
    terms *= shares.sum()
    terms -= shares[0] * x
    terms -= shares[1] * y + shares[2] * third
    return terms


class Likelihood(Reduced):
    per_row = True
    picks_a_class = True
    picture = Picture.CLASSES
    # What turns the predictions into ln p.
    link: ClassVar[Activation]
    # Each subclass makes options of those that it offers.
    weight: Array | None = None
    ignore_index: int | None = None
    label_smoothing: float = 0.0

    def cell_targets(self, tables: Tables) -> Array:
        p, y = tables
        count = p.shape[-1]
        shares = one_hot(y, count) if _holds_classes(tables) else y
        if self.label_smoothing > 0:
            shares = shares * (1 - self.label_smoothing) + self.label_smoothing / count
        return shares * (y != self.ignore_index) if _holds_classes(tables) else shares

    def _shares(self, tables: Tables) -> Array:
        return weighted(self.cell_targets(tables), self.weight)

    def _only_picks(self, tables: Tables) -> bool:
        return _holds_classes(tables) and self.label_smoothing <= 0

    def _true_cells(self, tables: Tables) -> tuple[tuple[np.ndarray, np.ndarray], Array]:
        """Where `_shares` has its one number a row, and that number: a wide row needs no more."""
        classes = tables[1][:, 0]
        is_counted = classes != self.ignore_index
        cells = np.arange(len(classes)), (classes * is_counted).astype(np.intp)
        return cells, is_counted * (1.0 if self.weight is None else self.weight[cells])

    def term(self, tables: Tables, note: Notes) -> Array:
        log_p = self.link.apply(tables[0], note)
        if not note and self._only_picks(tables):
            cells, shares = self._true_cells(tables)
            return -masked(log_p[..., *cells], shares)[..., None]
        if note and self.label_smoothing > 0:
            note(Message("smoothed targets"), self.cell_targets(tables))
        multiply = masked if self._only_picks(tables) or self.link is LOG else limit_product
        products = multiply(log_p, self._shares(tables))
        if self._only_picks(tables) and self.weight is None:
            return note(Message("pick, negate"), -row_sum(products))
        note(Message("ln p × y") if self.weight is None else Message("ln p × y × weight"), products)
        return note(Message("add, negate"), -row_sum(products))

    def slope(self, tables: Tables) -> Array:
        p = tables[0]
        slope = self.link.pull_back(p, self.link.apply(p), -self._shares(tables))
        return slope if slope.shape == p.shape else np.broadcast_to(slope, p.shape)

    def other_slope(self, tables: Tables, place: int) -> Array:
        kept = 1 - max(self.label_smoothing, 0)
        return -limit_product(kept, weighted(self.link.apply(tables[0]), self.weight))

    def mean_divisor(self, tables: Tables) -> Divisor:
        if not _holds_classes(tables):
            return super().mean_divisor(tables)
        classes = tables[1][:, 0]
        counted = classes[classes != self.ignore_index].astype(np.intp)
        if self.weight is not None:
            return Divisor(self.weight[0, counted].sum(), Message("mean: ÷ the targets’ weights"))
        if len(counted) == len(classes):
            return super().mean_divisor(tables)
        title = Counted("mean over {n} counted row", "mean over {n} counted rows", len(counted))
        return Divisor(len(counted), title)

    def spare_class(self) -> int | None:
        return self.ignore_index

    def entropy_shares(self, tables: Tables) -> Array:
        return self._shares(tables)[:, None, :]

    def with_fixed_targets(self, tables: Tables) -> tuple[Arithmetic, Array]:
        if tables[0].shape[-1] == 1:  # a single share would be read as a class
            return self, tables[1]
        return type(self)(), self._shares(tables)

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        link = self.link if activation is IDENTITY else activation
        if IDENTITY not in (activation, self.link) or link not in (LOG_SOFTMAX, LOG, IDENTITY):
            return None
        p, shares = tables[0][0], self._shares(tables)[0]
        rest, rest_shares = np.delete(p, kept), np.delete(shares, kept)
        # Each other class has ln p = ln p of the merged column + a constant.
        if link is LOG_SOFTMAX:
            constants = link.apply(rest)
            merged = rest.max() - constants.max() if np.isfinite(rest.max()) else rest.max()
        elif link is LOG:
            merged = rest.sum()
            constants = np.log(rest / merged)
        else:
            merged, constants = 0.0, rest
        if np.isnan(constants).any():
            return None
        narrow = np.append(p[kept], merged), np.append(shares[kept], rest_shares.sum())
        offset = -limit_product(constants, rest_shares).sum()
        fold = Fold(link, NegativeLogLikelihood(), [row[None] for row in narrow], offset)
        if link is LOG_SOFTMAX and len(kept) == 2:
            return fold._replace(over_grid=partial(_softmax_grid, merged, narrow[1]))
        return fold

    def mean_divisor_latex(self, tables: Tables) -> str:
        return r"\sum w_{y_i}" if self.weight is not None and _holds_classes(tables) else "N"

    def term_latex(self, tables: Tables, p: str) -> str:
        c = "y_i" if self._only_picks(tables) else "c"
        log_p = {
            LOG_SOFTMAX: rf"\ln\,\mathrm{{softmax}}({p}_i)_{{{c}}}",
            LOG: rf"\ln {p}_{{i,{c}}}",
            IDENTITY: rf"{p}_{{i,{c}}}",
        }[self.link]
        weight = "" if self.weight is None else rf"w_{{{c}}}\,"
        if self._only_picks(tables):
            return f"-{weight}{log_p}"
        smoothed = r"\left((1-\varepsilon)\,y_{i,c} + \frac{\varepsilon}{C}\right)"
        return rf"-\sum_c {weight}{smoothed if self.label_smoothing > 0 else 'y_{i,c}'}\,{log_p}"

    def short_forms(self) -> ShortForms:
        ratio = {"(−{y}/{p})": lambda p, y: -np.divide(y, p)}
        plain = ratio if self.link is LOG else MINUS_Y
        logged = ratio if self.link is IDENTITY else {}
        return {SOFTMAX: P_MINUS_Y, LOG_SOFTMAX: P_MINUS_Y, IDENTITY: plain, LOG: logged}


class NegativeLogLikelihood(Likelihood):
    """−ln p of the true class for each row, on log-probabilities ln p and a class y.

    It is `cross_entropy` after log-softmax, and `categorical_cross_entropy` after ln.
    """

    name = "nll"
    aliases = "NLLLoss"
    title = Message("NLL (negative log-likelihood)")
    when_to_use = Message(
        "For classification, after log-softmax. It only picks the true class’s value "
        "and negates it."
    )
    roles = (kinds.predictions(kinds.LOG_PROBABILITY), kinds.targets(kinds.CLASS, kinds.Width.ONE))
    example = Example([_LOGITS, [0, 2, 1]], {"activation": "log_softmax"}, ANIMALS)
    link = IDENTITY
    picture_note = Message(
        "The row costs minus the log-probability that it gives to the true class."
    )

    weight: Array | None = option(None, CLASS_WEIGHTS)
    ignore_index: int = option(-100, IGNORE_INDEX)


class CrossEntropy(Likelihood):
    """−Σ y ln softmax(z) for each row, on any logits z, and a class or a distribution y.

    It is `nll` after log-softmax. Adding a constant to a row of z changes nothing.
    """

    name = torch_name = "cross_entropy"
    aliases = (
        "CrossEntropyLoss SparseCategoricalCrossentropy(from_logits=True) from_logits softmax "
        "CE XEnt 多分类交叉熵"
    )
    title = Message("Cross-entropy (logits)")
    when_to_use = Message(
        "For mutually exclusive classes. It applies softmax itself, so give it raw scores."
    )
    roles = (kinds.predictions(kinds.LOGIT), kinds.targets(kinds.SHARE, kinds.Width.EITHER))
    example = Example([_LOGITS, [0, 2, 1]], class_names=ANIMALS)
    link = LOG_SOFTMAX
    built_in = SOFTMAX
    picture_note = Message(
        "Softmax gives probabilities, and the row costs −ln p of the true class."
    )

    label_smoothing: float = option(0.0, LABEL_SMOOTHING)
    weight: Array | None = option(None, CLASS_WEIGHTS)
    ignore_index: int = option(-100, IGNORE_INDEX)

    def check(self, tables: Tables) -> None:
        if self.ignore_index >= 0 and not _holds_classes(tables):
            raise IGNORE_INDEX.refusal(Message("it needs class targets, not probabilities."))

    def slope(self, tables: Tables) -> Array:
        if not self._only_picks(tables):
            return super().slope(tables)
        slope, (cells, shares) = SOFTMAX.apply(tables[0]), self._true_cells(tables)
        slope[..., *cells] -= 1
        return slope if (shares == 1).all() else limit_product(slope, shares[:, None])

    def slope_behind_built_in(self, tables: Tables) -> Array:
        return limit_product(-self._shares(tables), 1 / tables[0])


class CategoricalCrossEntropy(Likelihood):
    """−Σ y ln p for each row, on a distribution p, and a class or a distribution y.

    It is `cross_entropy` of z = ln p, and `bce` for the two classes (1 − p, p).
    """

    name = "categorical_cross_entropy"
    aliases = (
        "CategoricalCrossentropy SparseCategoricalCrossentropy CCE LogLoss "
        "多分类交叉熵 分类交叉熵 对数损失"
    )
    title = Message("Cross-entropy (probabilities)")
    when_to_use = Message(
        "The textbook form, for mutually exclusive classes and rows that already sum to 1."
    )
    roles = (kinds.predictions(kinds.DISTRIBUTION), kinds.targets(kinds.SHARE, kinds.Width.EITHER))
    example = Example(
        [[[0.3, 0.3, 0.4], [0.3, 0.4, 0.3], [0.1, 0.2, 0.7]], [2, 1, 0]], class_names=ANIMALS
    )
    link = LOG
    picture_note = Message("The row costs −ln of the probability that it gives to the true class.")

    def slope(self, tables: Tables) -> Array:
        return masked(-self._shares(tables), 1 / tables[0])

    def stable_pair(self, activation: Activation) -> tuple[Activation, Arithmetic]:
        if activation.logarithm is None:
            return activation, self
        return activation.logarithm, NegativeLogLikelihood(reduction=self.reduction)

    def torch_code(self, p: str, y: str) -> str:
        picked = f"{p}.gather(1, {y}[:, None])[:, 0].log()"
        mixed = f"({y} * {p}.where({y} != 0, 1).log()).sum(1)"
        return self.reduced_code(f"-{picked if y == CLASSES_NAME else mixed}")
