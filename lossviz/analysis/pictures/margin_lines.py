"""Margins and ranking: scores on lines, the margin, and how far each falls short of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lossviz.analysis.pictures.marks import (
    Area,
    Figure,
    Handle,
    Mark,
    Pane,
    Scale,
    Stroke,
    Tag,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import ShownRows, Subject, rough, sign_switch, switch
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Interval, listed_classes
from lossviz.scene.codings import from_ones
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import tr

_MOST_EDGES = 3


class _Line(NamedTuple):
    cell: Cell
    name: str
    # The prediction's, and then that of the table that it is ranked against.
    scores: Sequence[float]
    # From where the margin is measured to its edge.
    band: Interval | None
    # The places that the prediction falls short of.
    edges: Sequence[float]
    text: str
    switch: Callable[[tuple[float, float]], Handle]


def draw(subject: Subject) -> Figure:
    scene, most = subject.scene, min(max(int(subject.room[1] / 3.2) - 1, 3), 8)
    if by_class := scene.kind(TARGETS).holds_classes:
        block = subject.block(1)
        lines = _class_lines(subject, block, most)
    else:
        block = subject.cells(most)
        lines = _cell_lines(subject, block)

    values = [each for line in lines for each in (*line.scores, *(line.band or ()), *line.edges)]
    around = [] if by_class or scene.second_key != TARGETS else [0.0]
    # The switches stand at the left.
    span = subject.frames.span("scores", [*values, *around], (0.5, 0.25))
    marks: list[Mark] = []
    backdrop: list[Mark] = []
    for place, line in enumerate(lines):
        y, score = -place, line.scores[0]
        backdrop.append(Stroke(points((span[0], y), (span[1], y)), "disabled", 0.2))
        if line.band:
            marks.append(
                Area(rectangle(line.band[0], y - 0.5, line.band[1], y + 0.5), "advice", 0.12)
            )
        for count, edge in enumerate(line.edges):
            marks.append(Stroke(points((score, y - 0.13 * count), (edge, y - 0.13 * count))))
        for key, value in reversed(list(zip(scene.roles, line.scores, strict=False))):
            marks.append(block.handle(key, line.cell, (value, y), 0, aside=(0, 0.85)))
            if len(line.scores) > 1 and line.cell == subject.selected:
                is_first = key == PREDICTIONS
                side = 1 if (value >= np.mean(line.scores)) else -1
                name = tr("first") if is_first else tr("second")
                marks.append(
                    Tag(name, (value, y), (side, -1), "prediction" if is_first else "target")
                )
        middle = (score + line.edges[0]) / 2 if line.edges else score
        distance = 0.4 if line.edges else 0.55
        marks += [
            line.switch((span[0], y)),
            Tag(line.text, (middle, y), (0, -1), is_bold=bool(line.edges), distance=distance),
        ]
    if any(line.band for line in lines):
        marks += _margin_grip(subject, lines)
    if around:
        backdrop.append(Stroke(points((0, 0.5), (0, 0.5 - len(lines))), "muted", 0.4))

    up = Scale((0.45 - len(lines), 0.9), ticks=[(-i, line.name) for i, line in enumerate(lines)])
    across = Scale(span, str(block.part.output_kind.noun))
    pane = Pane(across, up, marks, block.title(block.rows[0]) * by_class, backdrop)
    return Figure([pane], block.rows, len(lines) if by_class else len(block.columns))


def _margin_grip(subject: Subject, lines: list[_Line]) -> list[Mark]:
    """On top of the first band."""
    place, (start, edge) = next((i, line.band) for i, line in enumerate(lines) if line.band)
    at, margin = (edge, 0.5 - place), 1 if subject.option is None else subject.option
    way = np.copysign(1, edge - start if margin else lines[place].scores[0] - start) * np.copysign(
        1, margin
    )
    name = tr("margin {value}", value=rough(margin))
    return [
        *subject.option_grip(at, lambda x, _: way * (x - start)),
        Tag(name, at, (1 if edge >= start else -1, 0), "advice", distance=0.3),
    ]


def _cell_lines(subject: Subject, block: ShownRows) -> list[_Line]:
    scene, (loss, tables) = subject.scene, block.listed()
    costs, shortfalls = loss.terms(tables, SILENT)[0][:, 0], loss.creases(tables)
    margin = 1.0 if subject.option is None else subject.option
    lines = []
    for place, cell in enumerate(block):
        *scores, sign = (float(table[place, 0]) for table in tables)
        band: Interval | None
        if len(scores) > 1:
            names = tr("first ranks higher"), tr("second ranks higher")
            band = scores[1], (edge := scores[1] + np.sign(sign) * margin)
        elif block.part.output_kind is not kinds.SCORE:
            names = tr("similar"), tr("dissimilar")
            band, edge = (None, 0) if sign > 0 else ((0, margin), margin)
        else:
            names, band, edge = ("y = +1", "y = −1"), (-margin, margin), np.divide(margin, sign)
            if shortfalls is None:  # with no edge to reach, the line is as long as the cost
                band, edge = None, scores[0] + np.sign(sign) * costs[place]
        edges, text = (
            [edge] * bool(costs[place] > 0),
            tr("costs {value}", value=rough(costs[place])),
        )

        def flip(
            at: tuple[float, float], cell: Cell = cell, names: tuple[str, str] = names
        ) -> Handle:
            return sign_switch(at, scene, cell, names)

        lines.append(_Line(cell, str(scene.labels.cell(cell)), scores, band, edges, text, flip))
    return lines


def _class_lines(subject: Subject, block: ShownRows, most: int) -> list[_Line]:
    row, scores = block.rows[0], block.tables[0][0]
    is_true = block.part.loss.cell_targets(block.tables)[0] > 0
    true_scores = np.sort(scores[is_true])
    margin = 1.0 if subject.option is None else subject.option
    # The rivals that lead most, and the true classes that trail most.
    lowest = true_scores[0] if len(true_scores) else 0.0
    highest = scores[~is_true].max(initial=lowest)
    urgency = np.where(is_true, highest - scores, scores - lowest)
    lines = []
    for column in subject.leading_columns(urgency, most):
        cell, score = (row, column), float(scores[column])
        band, edges, text = None, [], ""
        if len(true_scores):
            band = lowest, lowest - margin
        if not is_true[column]:
            behind = true_scores[true_scores - margin < score] - margin
            edges = behind[:_MOST_EDGES].tolist()
            parts = score - behind if len(behind) <= _MOST_EDGES else [(score - behind).sum()]
            text = tr("costs {value}", value=0)
            if edges:
                text = tr("short by {value}", value=" + ".join(map(rough, parts)))

        def flip(at: tuple[float, float], cell: Cell = cell) -> Handle:
            name = tr("true class") if is_true[cell[1]] else tr("other class")
            return switch(at, name, cell, lambda scene, *_: _with_class(scene, cell))

        name = subject.scene.labels.column(column)
        lines.append(_Line(cell, name, [score], band, edges, text, flip))
    return lines


def _with_class(scene: Scene, cell: Cell) -> Scene:
    """It becomes the row's class, or joins or leaves the row's list of classes."""
    table, (row, column) = scene.tables[TARGETS], cell
    if scene.kind(TARGETS) is kinds.CLASS:
        return scene.with_tables({TARGETS: table.with_cells({(row, 0): column})})
    ones = listed_classes(table.values[row : row + 1])
    ones[0, column] = 1 - ones[0, column]
    return scene.with_tables(
        {TARGETS: table.with_row(row, from_ones(ones, kinds.CLASS_LIST).values[0])}
    )
