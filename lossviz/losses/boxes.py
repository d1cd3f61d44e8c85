"""Losses on boxes: rows of x1, y1, x2, y2."""

from typing import ClassVar, NamedTuple

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.arithmetic import Tables
from lossviz.losses.base import Reduced
from lossviz.losses.notes import Notes
from lossviz.losses.numerics import Array, takes_limits
from lossviz.losses.options import Choice, option
from lossviz.losses.presentation import Example, Picture
from lossviz.text.message import Message

GENERALIZED = Choice(
    "generalized",
    Message("Generalized (GIoU)"),
    Message("Also penalises the empty part of the enclosing box, so that separate boxes attract."),
    is_shared=False,
)
_LOW, _HIGH = np.s_[..., :2], np.s_[..., 2:]
# Areas beyond this, or its inverse, are near the ends of float64.
_HUGE = 1e280


class _Pair(NamedTuple):
    """Widths and heights, and then areas. Lengths are in units of 2**`power`."""

    own: Array
    shared: Array
    around: Array
    overlap: Array
    union: Array
    enclosure: Array
    power: Array | int = 0


def _area(sides: Array) -> Array:
    return sides[..., :1] * sides[..., 1:]


def _measured(a: Array, b: Array) -> _Pair:
    lesser, greater = np.minimum(a, b), np.maximum(a, b)
    own, around = a[_HIGH] - a[_LOW], greater[_HIGH] - lesser[_LOW]
    shared = np.maximum(lesser[_HIGH] - greater[_LOW], 0)
    overlap = _area(shared)
    union = _area(own) + _area(b[_HIGH] - b[_LOW]) - overlap
    return _Pair(own, shared, around, overlap, union, _area(around))


def _in_range(a: Array, b: Array, pair: _Pair) -> _Pair:
    """Stretching an axis changes no ratio of areas, so it can bring them back into float64."""
    is_lost = (pair.enclosure > _HUGE) | (np.abs(pair.union) < 1 / _HUGE)
    if not is_lost.any() or not takes_limits():
        return pair
    size = np.maximum(np.abs(a), np.abs(b))
    power = np.tile(np.frexp(np.maximum(size[_LOW], size[_HIGH]))[1] * is_lost, 2)
    return _measured(np.ldexp(a, -power), np.ldexp(b, -power))._replace(power=power)


def _area_slope(sides: Array) -> Array:
    """Along x1, y1, x2 and y2. A side of 0 has no slope, so neither have boxes that touch."""
    across = sides[..., ::-1] * (sides > 0)
    return np.concatenate([-across, across], axis=-1)


class IntersectionOverUnion(Reduced):
    """1 − overlap / union for each row, on boxes with x1 < x2 and y1 < y2.

    Generalized, it adds the share of the box around both that neither covers. It is symmetric, and
    blind to the unit of each axis. It is 2d / (1 + d), for d the `dice` of the masks at s = 0.
    """

    name = "iou"
    title = Message("IoU (boxes)")
    when_to_use = Message(
        "For object detection: one minus two boxes’ intersection over union, whatever their size."
    )
    aliases = "IoULoss IntersectionOverUnion Jaccard 交并比 边界框回归"
    variants: ClassVar = {
        name: {"generalized": True} for name in ("GIoU", "generalized_box_iou_loss", "广义交并比")
    }
    roles = (kinds.predictions(kinds.BOX), kinds.targets(kinds.TARGET_BOX))
    example = Example([[[1, 2, 4, 5], [6, 3.5, 8, 5]], [[2, 1, 5, 4], [8.5, 1, 11, 3]]])
    per_row = takes_last_axis = True
    effort = 3
    picture = Picture.BOXES
    picture_note = Message("A pair costs the share of its union that does not overlap.")
    pictured_option = "generalized"

    generalized: bool = option(False, GENERALIZED)

    def creases(self, tables: Tables) -> Array:
        p, y = tables
        return np.concatenate([p - y, p - np.roll(y, 2, axis=-1)], axis=-1)

    def term(self, tables: Tables, note: Notes) -> Array:
        p, y = tables
        plain = _measured(p, y)
        note(Message("overlap"), plain.overlap)
        note(Message("union"), plain.union)
        pair = _in_range(p, y, plain)
        iou = note(Message("IoU: overlap ÷ union"), pair.overlap / pair.union)
        if not self.generalized:
            return note(Message("1 − IoU"), 1 - iou)
        note(Message("enclosing box"), plain.enclosure)
        empty = note(Message("its empty share"), 1 - pair.union / pair.enclosure)
        return note(Message("1 − IoU + empty share"), 1 - iou + empty)

    def slope(self, tables: Tables) -> Array:
        p, y = tables
        pair = _in_range(p, y, _measured(p, y))
        # 1 for an edge that bounds the overlap. Level edges share it, as in torch.maximum, which
        # leaves identical boxes no slope.
        inner = (1 + np.sign(p - y) * (1, 1, -1, -1)) / 2
        overlap = inner * _area_slope(pair.shared)
        union = _area_slope(pair.own) - overlap
        slope = (pair.overlap / pair.union * union - overlap) / pair.union
        if self.generalized:
            enclosure = (1 - inner) * _area_slope(pair.around)
            slope += (pair.union / pair.enclosure * enclosure - union) / pair.enclosure
        return np.ldexp(slope, -pair.power)

    def other_slope(self, tables: Tables, place: int) -> Array:
        return self.slope(tables[::-1])

    def term_latex(self, tables: Tables, p: str) -> str:
        union = rf"|{p}_i \cup y_i|"
        empty = rf" + \frac{{|c| - {union}}}{{|c|}}" if self.generalized else ""
        return rf"\left(1 - \frac{{|{p}_i \cap y_i|}}{{{union}}}{empty}\right)"

    def torch_code(self, p: str, y: str) -> str:
        def sides(high: str, low: str) -> str:
            return f"({high}[:, 2:] - {low}[:, :2])"

        lines = [
            f"lesser, greater = torch.minimum({p}, {y}), torch.maximum({p}, {y})",
            f"overlap = {sides('lesser', 'greater')}.relu().prod(1)",
            f"union = {sides(p, p)}.prod(1) + {sides(y, y)}.prod(1) - overlap",
        ]
        terms = "1 - overlap / union"
        if self.generalized:
            lines.append(f"enclosure = {sides('greater', 'lesser')}.prod(1)")
            terms += " + (enclosure - union) / enclosure"
        return "\n".join([*lines, self.reduced_code(terms)])
