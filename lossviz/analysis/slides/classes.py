"""From logits to probabilities, and from those to a cost."""

import math

import numpy as np

from lossviz.analysis.pictures.class_shares import ClassRow
from lossviz.analysis.pictures.marks import (
    Area,
    Colour,
    Figure,
    Handle,
    Mark,
    Mover,
    Pane,
    Scale,
    Stroke,
    Tag,
    graph,
    rectangle,
)
from lossviz.analysis.pictures.shares import row_shares
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, two_decimals
from lossviz.analysis.slides.bars import SHARES, bar, slots
from lossviz.analysis.slides.masking import masked
from lossviz.losses.activations import SOFTMAX
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, sigmoid
from lossviz.text.message import tr

_MOST_ROWS = 6


def probabilities(subject: Subject) -> Figure:
    """A pane for each row."""
    block = subject.block(subject.across(11, 3))
    inner = subject.within((subject.room[0] / len(block.rows), 1e3))
    rows = [ClassRow(inner.at_row(row), False) for row in block.rows]
    labels, is_one = subject.scene.labels, subject.scene.predictions.shape[0] == 1
    panes = [
        row.bars()._replace(title="" if is_one else labels.row(place))
        for place, row in zip(block.rows, rows, strict=True)
    ]
    return Figure(panes, block.rows, len(rows[0].columns), aspect=0.01)


def inputs(subject: Subject) -> Figure:
    row = _row(subject, 1)
    return _figure(row, _inputs(subject, row, marks_class=True))


def logits_and_probabilities(subject: Subject) -> Figure:
    row = _row(subject, 2)
    return _figure(row, _inputs(subject, row), _derived(subject, row.bars()))


def softmax_steps(subject: Subject) -> Figure:
    row = _row(subject, 3)
    logits = _logits(subject)
    powers = np.exp(logits)
    up = Scale(subject.frames.span("powers", [0, 1, *powers[row.columns]], (0, 0.2)))
    raised = _bars(
        subject, row, powers, up, tr("exp, summing to {value}", value=rough(powers.sum()))
    )
    shares = _bars(subject, row, SOFTMAX.apply(logits), SHARES, tr("divide by the sum"))
    return _figure(row, _inputs(subject, row), raised, shares)


def sigmoid_and_softmax(subject: Subject) -> Figure:
    row, logits = _row(subject, 3), _logits(subject)
    panes = [_inputs(subject, row)]
    for name, shares in (("softmax", SOFTMAX.apply(logits)), ("sigmoid", sigmoid(logits))):
        title = tr("{name}: sum {value}", name=name, value=subject.result(shares.sum()))
        panes.append(_bars(subject, row, shares, SHARES, title)._replace(title=title))
    return _figure(row, *panes)


def product(subject: Subject) -> Figure:
    """Each row keeps its probability's share of what the rows before it left."""
    block, left = subject.block(_MOST_ROWS), 1.0
    marks: list[Mark] = []
    for place, row in enumerate(block.rows):
        own = ClassRow(subject.at_row(row), False)
        cell, y = (row, int(own.true.argmax())), -place
        share = float(own.shares[cell[1]])
        handle = own.share_handle(PREDICTIONS, cell, (left * share, y), 0)
        move = _scaled(handle.move, left)
        text = rough(share)
        if place:
            text = f"× {text} = {subject.result(left * share)}"
        marks += [
            Area(rectangle(0, y - 0.32, left, y + 0.32), "muted", 0.12),
            Area(rectangle(0, y - 0.32, left * share, y + 0.32), "prediction", 0.5),
            handle._replace(move=move),
            Tag(text, (left * share, y), (1, 0), is_bold=True, distance=0.7),
        ]
        left *= share
    names = [(-float(place), subject.scene.labels.row(row)) for place, row in enumerate(block.rows)]
    across = Scale((0, 1.02), tr("probability that all are right so far"))
    pane = Pane(across, Scale((0.5 - len(names), 0.5), ticks=names), marks)
    return Figure([pane], block.rows, subject.scene.predictions.shape[1])


def _scaled(move: Mover, whole: float) -> Mover:
    return lambda scene, x, y: move(scene, round(min(x / (whole or 1), 1), 2), y)


def surprise(subject: Subject) -> Figure:
    """Every row on −ln p, which leaves through the top of the frame."""
    block, labels = subject.block(_MOST_ROWS), subject.scene.labels
    rows = [ClassRow(subject.at_row(row), False) for row in block.rows]
    costs = [-float(row.logs[row.true.argmax()]) for row in rows]
    up = subject.frames.span("cost", [0, 3, *costs], (0.04, 0.2))
    xs = np.geomspace(math.exp(-min(up[1], 700)), 1, 140)
    backdrop: list[Mark] = [
        Stroke(graph(xs, -np.log(xs))),
        Tag(tr("↑ no ceiling"), (xs[0], up[1]), (1, 1), "muted", distance=0.3),
    ]
    marks: list[Mark] = []
    for row, own, cost in zip(block.rows, rows, costs, strict=True):
        at, name = (math.exp(-cost), cost), labels.row(row)
        handle = own.share_handle(PREDICTIONS, (row, int(own.true.argmax())), at, 0)
        if subject.scene.predictions.shape[0] == 1:
            name = f"p = {rough(at[0])}"
        text = tr("{name} costs {value}", name=name, value=subject.result(cost))
        if at[0] > 0.5 and len(rows) > 1:  # there the curve is flat, and the rows are close
            marks += [handle, Tag(f"{name}\n{subject.result(cost)}", at, (0, -1), is_bold=True)]
        else:
            marks += [handle, Tag(text, at, is_bold=True)]
    across = Scale((-0.02, 1.02), tr("probability p of the true class"))
    pane = Pane(across, Scale(up, "−ln p"), marks, backdrop=backdrop)
    return Figure([pane], block.rows, subject.scene.predictions.shape[1])


def grids(subject: Subject) -> Figure:
    """The table as shades, and the probabilities that its rows become."""
    block = subject.block(_MOST_ROWS, _MOST_ROWS)
    logs = np.array([row_shares(subject.evaluation, row)[0] for row in block.rows])
    return _grids(subject, block, np.exp(block.shown(logs)), tr("softmax p"), "prediction")


def cell_costs(subject: Subject) -> Figure:
    block = subject.block(_MOST_ROWS, _MOST_ROWS)
    loss, tables = block.listed()
    costs = loss.terms(tables, SILENT)[0].reshape(len(block.rows), -1)
    return _grids(subject, block, costs, tr("cost"), "text")


def _grids(subject: Subject, block: ShownRows, results: Array, name: str, colour: Colour) -> Figure:
    """A true class or label has a green frame."""
    labels, given = subject.scene.labels, block.shown(block.part.inputs)
    is_true = block.shown(block.part.loss.cell_targets(block.tables)) > 0.5
    across = slots([labels.column(column) for column in block.columns])
    names = [(-place - 0.5, labels.row(row)) for place, row in enumerate(block.rows)]
    title, panes = subject.named(str(subject.scene.predictions_noun))[0], []
    for values, is_result in ((given, False), (results, True)):
        marks: list[Mark] = []
        is_masked = is_result and subject.is_hidden
        for (down, along), value in np.ndenumerate(values):
            box = rectangle(along + 0.03, -down - 0.97, along + 0.97, -down - 0.03)
            shade = 0 if is_masked else float(np.nan_to_num(value).clip(0, 1))
            text = "?" if is_masked else rough(two_decimals(value))
            marks.append(Area(box, colour if is_result else "prediction", 0.04 + 0.4 * shade))
            marks += [Stroke(box, "target", 1.2)] * bool(is_true[down, along])
            marks.append(Tag(text, (along + 0.5, -down - 0.5), (0, 0), is_bold=True, distance=0))
        up = Scale((-len(names), 0), ticks=[] if is_result else names)
        panes.append(Pane(across, up, marks, f"→ {name}" if is_result else title))
    return Figure(panes, block.rows, len(block.columns), aspect=0.01)


def _row(subject: Subject, panes: int) -> ClassRow:
    return ClassRow(subject.within((subject.room[0] / panes, 1e3)), False)


def _logits(subject: Subject) -> Array:
    return subject.scene.predictions.values[subject.selected[0]] / subject.scene.temperature


def _figure(row: ClassRow, *panes: Pane) -> Figure:
    return Figure(panes, row.block.rows, len(row.columns), aspect=0.01)


def _inputs(subject: Subject, row: ClassRow, marks_class: bool = False) -> Pane:
    """With the numbers written beside them."""
    pane = row.inputs()
    tags = [
        Tag(
            rough(mark.at[1]), mark.at, (0, -1 if mark.at[1] >= 0 else 1), mark.colour, distance=0.7
        )
        for mark in pane.marks
        if isinstance(mark, Handle)
    ]
    low, high = pane.y.span
    span = low - 0.08 * (high - low), high + 0.08 * (high - low)
    if marks_class and row.true_class in row.columns:
        x = row.columns.index(row.true_class) + 0.5
        backdrop: list[Mark] = [
            Area(rectangle(x - 0.45, span[0], x + 0.45, span[1]), "target", 0.1),
            Tag(tr("true class"), (x, span[1]), (0, 1), "target", distance=0.1),
        ]
        pane = pane._replace(backdrop=backdrop)
    return pane._replace(marks=[*pane.marks, *tags], y=pane.y._replace(span=span))


def _derived(subject: Subject, pane: Pane) -> Pane:
    pane = pane._replace(title=f"→ {pane.title}")
    return masked(pane, every_number=True) if subject.is_hidden else pane


def _bars(subject: Subject, row: ClassRow, heights: Array, up: Scale, title: str) -> Pane:
    marks: list[Mark] = []
    for place, height in enumerate(heights[row.columns].tolist()):
        marks += bar(place, height, subject.result(two_decimals(height)), "prediction")
    return Pane(Scale((0, len(row.columns)), ticks=row.ticks), up, marks, f"→ {title}")
