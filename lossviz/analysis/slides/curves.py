"""One number on a curve: of the loss, of the squares that Huber's follows, or of a sigmoid."""

import math

import numpy as np

from lossviz.analysis.landscape.curves import CellSlice, Curves
from lossviz.analysis.landscape.framing import cell_spans, distinct, percentile_span, span_around
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.pictures import likelihoods
from lossviz.analysis.pictures.marks import (
    Area,
    Dots,
    Figure,
    Handle,
    Mark,
    Pane,
    Point,
    Scale,
    Stroke,
    Style,
    Tag,
    graph,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import Subject, rough, unweighted
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, Interval, sigmoid
from lossviz.scene.scene import Scene
from lossviz.text.message import tr


def loss_curve(subject: Subject) -> Figure:
    """With its minimum marked."""
    pane, curves = _loss_pane(subject)
    values, marks = curves.values, list(pane.marks)
    if np.isfinite(values).any() and not subject.is_hidden:
        least = int(np.nanargmin(values))
        if 0 < least < len(values) - 1:
            at = _lowest(curves, least)
            text = tr("minimum at {value}", value=rough(round(at[0], 2)))
            marks[:0] = [
                Stroke(points((at[0], pane.y.span[0]), at), "target", 0.6, "dotted"),
                Dots(points(at), "target"),
                Tag(text, at, (0, -1), "target", is_bold=True),
            ]
    return _alone(subject, pane._replace(marks=marks))


def tangent(subject: Subject) -> Figure:
    pane, _ = _loss_pane(subject)
    along = CellSlice(subject.evaluation, subject.selected)
    at, slope = (along.x, subject.evaluation.value), along.slope
    # As long on screen whatever its slope.
    units = np.diff([pane.x.span, pane.y.span])[:, 0] / subject.room
    reach = 4 / math.hypot(1 / units[0], slope / units[1]) * np.array([1, slope])
    text, side = tr("slope {value}", value=subject.result(slope)), (-np.sign(slope) or 1, -1)
    marks: list[Mark] = [
        Stroke(np.array([at - reach, at + reach]), "gradient", 1.3),
        *(mark for mark in pane.marks if isinstance(mark, Handle)),
        Tag(text, at, side, "gradient", is_bold=True, distance=0.8),
    ]
    return _alone(subject, pane._replace(marks=marks))


def against_the_square(subject: Subject) -> Figure:
    """The loss of one error, beside its square and half of that."""
    block, cell = subject.block(1, 1), subject.selected
    loss, (output, target) = block.listed()
    error, threshold = (output - target).item(), subject.option
    reach = subject.frames.kept("reach", lambda: min(max(3, 1.2 * abs(error)), 1e6))
    errors = np.linspace(-reach, reach, 121)
    costs = unweighted(loss).terms([target + errors[:, None], target], SILENT)[0][:, 0]
    cost = unweighted(loss).terms([output, target], SILENT)[0].item()
    backdrop: list[Mark] = []
    if threshold:
        backdrop.append(Area(rectangle(-threshold, 0, threshold, reach**2), "advice", 0.1))
    top = 0.45 * reach**2
    squares: list[tuple[float, str, Style, Point]] = [
        (1, "e²", "dotted", (1, 0)),
        (0.5, "e²/2", "dashed", (-1, 0)),
    ]
    for share, name, style, side in squares:
        height = 0.8 * top
        backdrop += [
            Stroke(
                graph(errors, share * errors**2), "advice" if share < 1 else "muted", 0.7, style
            ),
            Tag(
                name, (-math.sqrt(height / share), height), side, "advice" if share < 1 else "muted"
            ),
        ]
    backdrop.append(Stroke(graph(errors, costs), weight=1.3))
    handle = block.handle(PREDICTIONS, cell, (error, cost), 0, to_value=lambda x: x + target.item())
    text = tr("costs {value}", value=subject.result(cost))
    marks: list[Mark] = [
        handle,
        Tag(text, (error, cost), (1 if error > 0 else -1, 1), is_bold=True),
    ]
    across, up = Scale((-reach, reach), tr("error e")), Scale((-0.1 * top, top), tr("loss"))
    return _alone(subject, Pane(across, up, marks, backdrop=backdrop))


def sigmoid_curve(subject: Subject) -> Figure:
    block, cell = subject.block(1), subject.selected
    z, heat = subject.scene.predictions.value(cell), subject.scene.temperature
    span = subject.frames.kept("logits", lambda: span_around(kinds.LOGIT, [z, -4.5, 4.5]))
    zs, p = np.linspace(*span, 121), float(sigmoid(np.array(z / heat)))
    target = float(block.part.loss.cell_targets(block.tables)[0, cell[1]])
    backdrop: list[Mark] = [
        Stroke(points((span[0], target), (span[1], target)), "target", 0.8, "dashed"),
        Tag(tr("target"), (span[1 if target < 0.5 else 0], target), (0, -1), "target"),
        Stroke(graph(zs, sigmoid(zs / heat))),
    ]
    marks: list[Mark] = [
        Stroke(points((z, target), (z, p)), "muted", 0.6, "dotted"),
        _cell_handle(subject, (z, p)),
        Tag(f"p = {rough(p)}", (z, p), (-1, -1), "prediction", is_bold=True),
    ]
    up = Scale((-0.08, 1.18), tr("probability p"), [(0, "0"), (0.5, "0.5"), (1, "1")])
    return _alone(subject, Pane(Scale(span, tr("logit z")), up, marks, backdrop=backdrop))


def bell_and_parabola(subject: Subject) -> Figure:
    """The selected cell's bell, and its loss as the mean moves."""
    bell = likelihoods.bells(subject.within((1, 1))).panes[0]
    pane, _ = _loss_pane(subject, bell.x.span)
    panes = [
        bell._replace(title=tr("likelihood")),
        pane._replace(title=f"→ {tr('−ln of the likelihood')}", y=pane.y._replace(title="")),
    ]
    return _alone(subject, *panes)


def _alone(subject: Subject, *panes: Pane) -> Figure:
    row = subject.selected[0]
    return Figure(panes, range(row, row + 1), subject.scene.predictions.shape[1])


def _cell_handle(subject: Subject, at: tuple[float, float]) -> Handle:
    cell = subject.selected

    def move(scene: Scene, x: float, _: float) -> Scene:
        return drag(scene, [cell], [x])

    return Handle(at, move, "prediction", cells=[cell])


def _loss_pane(subject: Subject, span: Interval | None = None) -> tuple[Pane, Curves]:
    evaluation, cell, frames = subject.evaluation, subject.selected, subject.frames
    along = CellSlice(evaluation, cell)
    if np.isfinite(limits := subject.scene.kind(PREDICTIONS).limits).all():
        span = limits  # as near as a drag can come to the walls
    span = span or frames.holding("along", [along.x], lambda: cell_spans(evaluation, [cell])[0])
    curves = next(each for each in along.trace(span) if each)
    low, high = frames.holding("heights", [evaluation.value], lambda: _heights(subject, curves))
    line: Array = graph(curves.xs, curves.values)
    for kink in curves.kinks:
        line[curves.xs == kink.x, 1] = kink.values[0]
    at, text = (
        (along.x, evaluation.value),
        tr("loss {value}", value=subject.result(evaluation.value)),
    )
    side = -np.sign(along.slope) or 0, -1
    marks: list[Mark] = [_cell_handle(subject, at), Tag(text, at, side, is_bold=True, distance=0.7)]
    name = subject.named(str(subject.scene.kind(PREDICTIONS).noun))[0]
    up = Scale((low, high), tr("loss"))
    return Pane(Scale(span, name), up, marks, backdrop=[Stroke(line)]), curves


def _heights(subject: Subject, curves: Curves) -> Interval:
    """With room for words above the point. A probability's steep walls may leave the frame."""
    value = float(np.nan_to_num(subject.evaluation.value, posinf=0))
    low, high = percentile_span(np.append(curves.values, [0, value]), 0)
    if np.isfinite(subject.scene.kind(PREDICTIONS).limits).all():
        high = min(high, max(1.4, 1.2 * value))
    low, high = distinct(low, high)
    return low - 0.05 * (high - low), high + 0.15 * (high - low)


def _lowest(curves: Curves, least: int) -> tuple[float, float]:
    """Between the samples, where the slope passes through 0."""
    near = np.s_[least - 1 : least + 2]
    xs, slopes = curves.xs[near], curves.slopes[near]
    corners = [kink for kink in curves.kinks if xs[0] <= kink.x <= xs[-1]]
    if corners:
        return corners[0].x, corners[0].values[0]
    return float(np.interp(0, slopes, xs)), float(curves.values[least])
