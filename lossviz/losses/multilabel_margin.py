"""The multi-label hinge. It sums over pairs of classes, but never looks at every pair."""

from dataclasses import field

import numpy as np
from numpy.typing import NDArray

from lossviz.losses import kinds
from lossviz.losses.activations import Activation
from lossviz.losses.arithmetic import Fold, Tables
from lossviz.losses.base import Reduced
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import Array, listed_classes, masked, row_mean, row_sum, times_listed
from lossviz.losses.presentation import ANIMALS, Example, Picture
from lossviz.text.message import Message

# More kinks than this along one cell make a curve that looks smooth.
_MOST_KINKS = 100


class MultiLabelMargin(Reduced):
    """Σ max(0, 1 − p[t] + p[c]) / C over a row’s true classes t and others c, on any scores p.

    y lists the true classes, up to a −1. With one a row, it is `multi_margin`.
    """

    name = "multilabel_margin"
    title = Message("Multi-label hinge")
    when_to_use = Message("For multi-label tasks: each true score should lead each false one by 1.")
    aliases = "MultiLabelMarginLoss"
    roles = (kinds.predictions(kinds.SCORE), kinds.targets(kinds.CLASS_LIST))
    example = Example([[[0.8, 0.6, 1.2], [0.1, 1.5, 0.9]], [[0, 2, -1], [1, -1, -1]]], {}, ANIMALS)
    per_row = True
    picks_a_class = True
    takes_many_axes = False
    effort = 12
    picture = Picture.MARGINS
    picture_note = Message(
        "Each false class should trail each true class by 1. The shortfall is its cost."
    )

    def spare_class(self) -> int:
        return -1

    def cell_targets(self, tables: Tables) -> Array:
        return listed_classes(tables[1])

    def cell_creases(self, tables: Tables, column: int) -> Array | None:
        """Only the contests that the cell is in, since there may be C²/4 in all."""
        scores, is_true = tables[0], self.cell_targets(tables) > 0
        own, own_is_true = scores[..., column, None], is_true[:, column, None]
        shortfalls = np.where(own_is_true, 1 - own + scores, 1 - scores + own)
        return np.where(is_true != own_is_true, shortfalls, -1)

    def term(self, tables: Tables, note: Notes) -> Array:
        costs = _Ranking(tables[0], times_listed(tables[1])).shortfalls()
        return note(Message("sum ÷ classes"), row_mean(note(Message("shortfalls, summed"), costs)))

    def slope(self, tables: Tables) -> Array:
        return _Ranking(tables[0], times_listed(tables[1])).pushes() / tables[0].shape[-1]

    def fold(self, activation: Activation, tables: Tables, kept: list[int]) -> Fold | None:
        if activation.per_row:
            return None
        scores, bars = activation.apply(tables[0][0]), times_listed(tables[1])[0]
        rest, rest_bars = np.delete(scores, kept), np.delete(bars, kept)
        rest_heights = np.repeat(rest - 1, rest_bars.astype(np.intp))
        # Seen upside down, a true class's bar is a rival, and the rivals are bars.
        ramps = tuple(_Ramps(-rest[rest_bars == 0] if bar else rest_heights) for bar in bars[kept])
        if any(-np.inf in each.starts[:1] for each in ramps):
            return None
        offset = (_Ranking(rest, rest_bars).shortfalls() / len(scores)).sum()
        narrow = [np.append(row[kept], 1)[None] for row in (tables[0][0], bars)]
        return Fold(activation, _Folded(ramps=ramps, classes=len(scores)), narrow, offset)

    def term_latex(self, tables: Tables, p: str) -> str:
        shortfall = rf"\max(0,\,1 - {p}_{{i,t}} + {p}_{{i,c}})"
        return rf"\frac{{1}}{{C}}\sum_{{t \in y_i}}\sum_{{c \notin y_i}} {shortfall}"


class _Ranking:
    """Rivals' scores and true classes' bars (score − 1), in rising order along each row.

    A rival falls short of every bar below it. A class has a bar for each time it is listed.
    """

    def __init__(self, scores: Array, bars: Array) -> None:
        bars = np.broadcast_to(bars, scores.shape)
        heights = scores - (bars > 0)
        # A rival level with a bar sorts below it, which gives PyTorch's slope at the kink.
        self._order = np.lexsort((bars > 0, heights))
        self._heights = np.take_along_axis(heights, self._order, axis=-1)
        self._bars = np.take_along_axis(bars, self._order, axis=-1)
        self._bars_below = self._bars.cumsum(axis=-1)
        self._is_rival = self._bars == 0

    def shortfalls(self) -> Array:
        """Each rival's, summed over the true classes."""
        return self._by_column(np.where(self._is_rival, _climb(self._heights, self._bars_below), 0))

    def pushes(self) -> Array:
        """The gradient of all the shortfalls."""
        rivals_above = row_sum(self._is_rival) - self._is_rival.cumsum(axis=-1)
        ranked = np.where(self._is_rival, self._bars_below, -self._bars * rivals_above)
        return self._by_column(ranked)

    def _by_column(self, ranked: Array) -> Array:
        values = np.empty(ranked.shape)
        np.put_along_axis(values, self._order, ranked, axis=-1)
        return values


def _climb(xs: Array, slopes: Array) -> Array:
    """The height, at each of the rising `xs`, of a line that has these slopes after them."""
    low, high = xs[..., :-1], xs[..., 1:]
    heights = np.zeros(xs.shape)
    rises = masked(np.where(low == high, 0, high - low), slopes[..., :-1])
    np.cumsum(rises, axis=-1, out=heights[..., 1:])
    return heights


class _Ramps:
    """Σ max(0, x − start), as a function of x."""

    def __init__(self, starts: Array) -> None:
        # One that never starts keeps the list from being empty.
        self.starts = np.sort(np.append(starts, np.inf))
        self._heights = _climb(self.starts, np.ones(len(self.starts)).cumsum())

    def slope(self, x: Array) -> NDArray[np.intp]:
        return np.searchsorted(self.starts, x)

    def value(self, x: Array) -> Array:
        count = self.slope(x)
        last = np.maximum(count - 1, 0)
        return self._heights[last] + masked(count.astype(np.float64), x - self.starts[last])


class _Folded(MultiLabelMargin):
    """One or two cells against the rest of their row. The second table counts their bars."""

    effort = 1

    ramps: tuple[_Ramps, ...] = field()
    classes: int = field()

    def cell_creases(self, tables: Tables, column: int) -> Array | None:
        starts = self.ramps[column].starts
        return self._heights(tables)[column] - starts if len(starts) <= _MOST_KINKS else None

    def term(self, tables: Tables, note: Notes) -> Array:
        heights, bars = self._heights(tables), tables[1][0]
        costs = sum(
            max(bar, 1) * ramps.value(height)
            for ramps, height, bar in zip(self.ramps, heights, bars, strict=False)
        )
        if contests := self._contests(bars):
            costs = costs + contests * np.fmax(heights[0] + heights[1], 0)
        return np.asarray(costs / self.classes)

    def slope(self, tables: Tables) -> Array:
        heights, bars = self._heights(tables), tables[1][0]
        mutual = self._contests(bars) * (heights[0] + heights[-1] > 0)
        slopes = [
            -bar * ramps.slope(height) - mutual if bar else ramps.slope(height) + mutual
            for ramps, height, bar in zip(self.ramps, heights, bars, strict=False)
        ]
        return np.concatenate([*slopes, 0 * mutual], axis=-1) / self.classes

    def _heights(self, tables: Tables) -> list[Array]:
        """A rival's score, or a true class's bar upside down."""
        scores, bars = tables[0], tables[1][0, :-1]
        return [1 - scores[..., [c]] if bar else scores[..., [c]] for c, bar in enumerate(bars)]

    @staticmethod
    def _contests(bars: Array) -> float:
        """How often the kept cells meet each other: only as a true class and a rival."""
        return float(bars[:-1].max()) if bars[:-1].min() == 0 else 0.0
