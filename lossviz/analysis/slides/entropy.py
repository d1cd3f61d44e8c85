"""Entropy as an area: each class is as wide as it is frequent, and as tall as its surprise."""

import numpy as np

from lossviz.analysis.pictures.class_shares import ClassRow
from lossviz.analysis.pictures.marks import Area, Figure, Mark, Pane, Scale, Stroke, Tag, rectangle
from lossviz.analysis.pictures.subject import Subject, rough, two_decimals
from lossviz.analysis.slides.bars import SHARES
from lossviz.losses.numerics import Array, masked
from lossviz.text.message import tr


def entropy(subject: Subject) -> Figure:
    row, key = _row(subject), subject.scene.second_key
    marks: list[Mark] = []
    for x, cell in row.slots():
        share = float(row.true[cell[1]])
        marks += [
            Area(rectangle(x - 0.32, 0, x + 0.32, share), "target", 0.4),
            Tag(rough(two_decimals(share)), (x, share), (0, -1), "target", distance=0.7),
        ]
        if subject.scene.has_columns(key):
            marks.append(row.share_handle(key, cell, (x, share), 1))
    title = subject.named("", tr("true probability y"))[1]
    bars = Pane(Scale((0, len(row.ticks)), ticks=row.ticks), SHARES, marks, title)
    area = -masked(row.true, np.log(row.true)).sum() + 0.0
    title = tr("area: entropy {value}", value=subject.result(area))
    return _figure(row, bars, _areas(subject, row, None)._replace(title=f"→ {title}"))


def cross_entropy(subject: Subject) -> Figure:
    row = _row(subject)
    area = -masked(row.true, row.logs).sum() + 0.0
    title = tr("blue area: cross-entropy {value}", value=subject.result(area))
    areas = _areas(subject, row, -row.logs)._replace(title=title)
    return _figure(row, row.bars()._replace(title=""), areas)


def _row(subject: Subject) -> ClassRow:
    return ClassRow(subject.within((subject.room[0] / 2, 1e3)), as_distributions=True)


def _figure(row: ClassRow, *panes: Pane) -> Figure:
    return Figure(panes, row.block.rows, len(row.columns), aspect=0.01)


def _areas(subject: Subject, row: ClassRow, predicted: Array | None) -> Pane:
    """The target's own surprise is green, and that of the prediction blue."""
    columns = [column for column in row.columns if row.true[column] > 0]
    widths = row.true[columns]
    own, edges = -np.log(widths), np.append(0, np.cumsum(widths))
    heights = own if predicted is None else predicted[columns]
    up = subject.frames.span("surprise", [0, 2.4, *own, *heights], (0, 0.15))
    marks: list[Mark] = []
    for place, column in enumerate(columns):
        left, right = edges[place : place + 2]
        box = rectangle(left, 0, right, own[place])
        if predicted is None:
            marks.append(Area(box, "target", 0.4))
        else:
            top = min(heights[place], up[1])
            marks.append(Area(rectangle(left, 0, right, top), "prediction", 0.4))
        top = max(own[place], heights[place])
        name = subject.scene.labels.column(column)
        marks += [
            Stroke(box, "target", 0.7),
            Tag(name, ((left + right) / 2, top), (0, -1), distance=0.1),
        ]
    across = Scale((0, 1.02), ticks=[(0, "0"), (0.5, "0.5"), (1, "1")])
    return Pane(across, Scale(up, tr("surprise")), marks)
