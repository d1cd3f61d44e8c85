"""Numbers: each prediction, its target, the gap between them and what that costs."""

import numpy as np

from lossviz.analysis.landscape.framing import percentile_span
from lossviz.analysis.pictures.marks import (
    Area,
    Figure,
    Mark,
    Pane,
    Scale,
    Square,
    Stroke,
    Tag,
    graph,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, unweighted, weighed
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, Interval
from lossviz.text.message import Message, tr

# In slots: where the gap stands, and how far the costliest prediction's bar reaches from it.
_STEM, _REACH = 0.3, 0.42
# In ems: the room beside each square.
_BESIDE = 4.5


def draw(subject: Subject) -> Figure:
    evaluation, labels = subject.evaluation, subject.scene.labels
    is_root = evaluation.loss.degree == 0.5
    block = subject.cells(max(subject.across(8.5, 6 + is_root) - is_root, 1))
    loss, tables = block.listed()
    outputs, targets = (table[:, 0] for table in tables)
    values = np.append(outputs, targets)
    gaps = np.nan_to_num(np.abs(outputs - targets), posinf=0)
    if evaluation.loss.costs_an_area:
        gaps = np.append(gaps, [np.nan_to_num(evaluation.value, posinf=0)] * is_root)
        values = np.append(values, _reach_for_squares(subject, values, gaps))
    span = subject.frames.span("values", values, (0.2, 0.2))
    plain, actual = (each.terms(tables, SILENT)[0][:, 0] for each in (unweighted(loss), loss))

    marks: list[Mark] = []
    reach, starts = 0.0, np.arange(len(outputs) + 1.0)
    if evaluation.loss.costs_an_area:
        starts = subject.frames.kept("slots", lambda: _slots(subject, gaps, span))
    elif not subject.is_slide:
        marks, reach = _profiles(block, span)
    for slot, cell in enumerate(block):
        x, p, y = starts[slot] + _STEM, outputs[slot], targets[slot]
        gap, cost = rough(abs(p - y)), weighed(plain[slot], actual[slot])
        square = f"{gap}² = {cost}"
        if 0 < abs(p - y) < 1e-4 * (span[1] - span[0]) and abs(actual[slot]) < 1e-4:
            square = cost = "≈ 0"  # where a descent ends
        if evaluation.loss.costs_an_area:
            marks.append(Square(x, (p, y), square))
        elif subject.is_slide:
            text = tr("costs {value}", value=cost)
            marks.append(Tag(text, (x, (p + y) / 2), (1, 0), is_bold=True, distance=0.6))
        else:
            end = x + reach * actual[slot], p
            marks.append(Stroke(points((x, p), end), "muted", 2.2))
            text = tr("costs {value}", value=cost)
            marks.append(Tag(text, end, (1, 0), is_bold=True, distance=0.6))
        marks += [
            Stroke(points((x, p), (x, y))),
            block.handle(TARGETS, cell, (x, y), 1, aside=(-2, 0)),
            block.handle(PREDICTIONS, cell, (x, p), 1, aside=(-1.2, 0)),
        ]
        if (threshold := subject.option) is not None:
            band = rectangle(slot + 0.04, y - threshold, slot + 0.96, y + threshold)
            marks.insert(0, Area(band, "advice", 0.1))
        if cell == subject.selected:
            marks += _names(subject, x, p, y)

    ticks = [(starts[slot] + _STEM, str(labels.cell(cell))) for slot, cell in enumerate(block)]
    if is_root:
        side, x = evaluation.value, starts[-2] + 0.1
        low = span[0] + 0.1 * (span[1] - span[0])
        marks.append(Square(x, (low, low + side), tr("side {value}", value=rough(side))))
        ticks.append((x + 0.2, tr("the average square")))
    pane = Pane(
        Scale((0, starts[-1]), ticks=ticks), Scale(span, subject.named("", "", "")[2]), marks
    )
    remark = Message("The grey is as wide as the cost there.") if reach else None
    return Figure([pane], block.rows, len(block.columns), remark)


def _reach_for_squares(subject: Subject, values: Array, sides: Array) -> Array:
    """Heights that make the scale small enough for the squares to stand side by side."""
    width, height = subject.room
    needed = height * sides.sum() / max(width - 4 - _BESIDE * len(sides), width / 3)
    return np.mean(percentile_span(values, 0)) + needed * np.array([-0.35, 0.35])


def _slots(subject: Subject, sides: Array, span: Interval) -> Array:
    """Where each square's slot starts. A slot with a small one has room for its words."""
    widths = (sides / (span[1] - span[0]) * subject.room[1] + _BESIDE).clip(9, 99)
    return np.append(0, np.cumsum((widths / 9).round(1)))


def _names(subject: Subject, x: float, p: float, y: float) -> list[Mark]:
    """For the selected cell, on the outer sides of its gap."""
    up, names = 1 if p >= y else -1, subject.named(tr("prediction"), tr("target"))
    marks: list[Mark] = [
        Tag(names[0], (x, p), (0, -up), "prediction", distance=0.7),
        Tag(names[1], (x, y), (0, up), "target", distance=0.7),
    ]
    if (threshold := subject.option) is not None:
        at = x + 0.6, y + up * threshold
        text = tr("threshold {value}", value=rough(threshold))
        marks += subject.option_grip(at, lambda _, height: abs(height - y))
        marks.append(Tag(text, at, (-1, up), "advice", distance=0.3))
    return marks


def _profiles(block: ShownRows, span: Interval) -> tuple[list[Mark], float]:
    """What each prediction would cost at every height, drawn sideways; and the slots a unit."""
    loss, (_, targets) = block.listed()
    # With the target itself, where most costs have their corner.
    heights = np.linspace(*span, 40)[:, None] + np.zeros(len(targets))
    heights = np.sort(np.vstack([heights, targets.T.clip(*span)]), axis=0)
    costs: Array = loss.terms([heights[..., None], targets], SILENT)[0][..., 0]
    reach = _REACH / (np.abs(costs[np.isfinite(costs)]).max(initial=0) or 1)
    widths = np.nan_to_num(reach * costs).clip(-_STEM, _REACH)
    outlines = (
        np.vstack([(x, span[0]), graph(x + widths[:, slot], heights[:, slot]), (x, span[1])])
        for slot, x in enumerate(np.arange(len(targets)) + _STEM)
    )
    return [Area(outline, "text", 0.1) for outline in outlines], reach
