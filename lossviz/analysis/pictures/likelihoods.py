"""Likelihood: the distribution that a prediction stands for, and its height at the target."""

import math

import numpy as np

from lossviz.analysis.pictures.marks import (
    Area,
    Figure,
    Mark,
    Pane,
    Point,
    Scale,
    Stroke,
    Tag,
    graph,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import ShownRows, Subject, costs, rough, tidy
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, masked
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.text.ticks import linear_ticks

_DEVIATIONS = np.linspace(-4.5, 4.5, 73)
_MOST_BARS = 40
_log_gamma = np.vectorize(lambda x: math.lgamma(x) if 0 < x < 1e300 else math.inf, otypes=[float])


def bells(subject: Subject) -> Figure:
    block, frames = subject.cells(subject.panes(24, 10, 4)), subject.frames
    means, targets, variances = (table[:, 0] for table in block.listed()[1])
    widths = np.sqrt(variances.clip(max(getattr(block.part.loss, "eps", 0), 1e-300)))
    peaks = 1 / (widths * math.sqrt(2 * math.pi))
    ends = np.array([means - 2.5 * widths, means + 2.5 * widths, targets])
    up = frames.span("heights", [0, *peaks], (0, 0.35))
    panes = []
    for place, cell in enumerate(block):
        mean, target, width, peak = means[place], targets[place], widths[place], peaks[place]
        across = frames.span(f"values {place}", ends[:, place], (0.2, 0.2))
        bell = graph(mean + width * _DEVIATIONS, peak * np.exp(-(_DEVIATIONS**2) / 2))
        height = peak * np.exp(-(((target - mean) / width) ** 2) / 2)
        # The width is held on the side away from the target.
        away = frames.kept(f"side {place}", lambda: -1 if target >= mean else 1)  # noqa: B023
        shoulder, least = (mean + away * width, peak * math.exp(-0.5)), np.ptp(across) / 100

        def variance_at(x: float, mean: float = mean, least: float = least) -> float:
            return tidy(max(abs(x - mean), least) ** 2)

        key = list(subject.scene.roles)[2]
        grip = block.handle(key, cell, shoulder, 0, shape="grip", to_value=variance_at)
        aside = away * subject.is_slide
        marks: list[Mark] = [
            Area(bell, "prediction"),
            Stroke(bell, "prediction"),
            Stroke(points(shoulder, (mean, shoulder[1])), "prediction", 0.5),
            *_target(subject, block, cell, (target, height), side=-aside),
            grip._replace(pull=(away * grip.pull[0], 0)),
            block.handle(PREDICTIONS, cell, (mean, peak), 0),
            Tag(subject.named(tr("mean"))[0], (mean, peak), (aside, -1), "prediction"),
            Tag(f"σ = {rough(width)}", shoulder, (away, -1), "target", distance=0.3),
        ]
        panes.append(_pane(block, place, Scale(across), Scale(up), marks, height))
    return _figure(block, panes)


def counts(subject: Subject) -> Figure:
    block, frames = subject.cells(subject.panes(24, 10, 4)), subject.frames
    loss, (outputs, targets) = block.listed()
    rates = loss.meaning(outputs[:, 0]).clip(0, 1e100)
    is_log = block.part.output_kind.domain[0] < 0
    up = frames.span("heights", [0, *_chance(np.floor(rates), rates)], (0, 0.45))
    panes = []
    for place, cell in enumerate(block):
        rate, count, reach = rates[place], targets[place, 0], 3 * math.sqrt(rates[place]) + 1
        low, high = frames.span(f"counts {place}", [max(rate - reach, 0), rate + reach, count])
        low = max(low, -0.7)
        stride = max(math.ceil((high - low) / _MOST_BARS), 1)
        ks = np.floor(rate) + float(stride) * np.arange(-_MOST_BARS, _MOST_BARS + 1)
        ks = ks[(ks >= max(low, 0)) & (ks <= high)]
        # One outline runs round all the bars.
        bars = [
            rectangle(k - 0.4 * stride, 0, k + 0.4 * stride, chance)
            for k, chance in zip(ks.tolist(), _chance(ks, rate).tolist(), strict=True)
        ]
        at, height = (rate, 0.88 * up[1]), float(_chance(count, rate))
        to_value = (lambda x: round(math.log(max(x, 0.001)), 2)) if is_log else float
        marks: list[Mark] = [
            *[Area(np.vstack(bars), "prediction", 0.4)] * bool(bars),
            Stroke(points((rate, 0), at), "prediction", 0.5, "dashed"),
            *_target(subject, block, cell, (count, height), is_whole=True),
            block.handle(PREDICTIONS, cell, at, 0, to_value=to_value),
            Tag(
                tr("rate {value}", value=rough(rate)),
                at,
                (1 if count < rate else -1, 0),
                "prediction",
            ),
        ]
        ticks = linear_ticks(max(low, 0), high, min(high - max(low, 0), 6))
        across = Scale((low, high), ticks=ticks)
        panes.append(_pane(block, place, across, Scale(up), marks, height))
    return _figure(block, panes)


def _chance(count: Array, rate: Array) -> Array:
    return np.exp(np.minimum(masked(count, np.log(rate)) - rate - _log_gamma(count + 1), 0))


def _target(
    subject: Subject, block: ShownRows, cell: Cell, at: Point, side: int = 0, is_whole: bool = False
) -> list[Mark]:
    name = subject.named("", tr("target"))[1]
    text = tr("target, height {value}", value=rough(at[1]))
    if subject.is_slide:
        text = f"{name}\n{tr('height {value}', value=rough(at[1]))}"
    return [
        Stroke(points((at[0], 0), at), weight=1.3),
        block.handle(TARGETS, cell, at, 0, to_value=np.round if is_whole else float),
        Tag(text, at, (side, -1), "target", is_bold=True),
    ]


def _pane(
    block: ShownRows, place: int, x: Scale, y: Scale, marks: list[Mark], height: float
) -> Pane:
    """Its title is the way from the height at the target to the cost."""
    loss, tables = block.listed()
    cost = loss.terms(tables, SILENT)[0][place, 0]
    name = str(block.evaluation.scene.labels.cell(list(block)[place]))
    if not height > 1e-300:
        return Pane(x, y, marks, costs(name, cost))
    working = f"−ln {rough(height)}"
    if abs(constant := -math.log(height) - cost) > 5e-3 * max(abs(cost), 1):
        working += f" {'−' if constant > 0 else '+'} {rough(abs(constant))}"
    return Pane(
        x, y, marks, tr("{name} costs {value}", name=name, value=f"{working} = {rough(cost)}")
    )


def _figure(block: ShownRows, panes: list[Pane]) -> Figure:
    is_full = getattr(block.part.loss, "full", True)
    remark = Message("This loss leaves out a constant.")
    if block.part.loss.active_roles[1].kind is kinds.COUNT:
        remark = Message("This loss leaves out ln y! of the target.")
    return Figure(panes, block.rows, len(block.columns), None if is_full else remark, aspect=2.2)
