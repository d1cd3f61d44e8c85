"""The columns of the list of rows."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lossviz.analysis.diagnosis.readout import Readout, measure
from lossviz.analysis.diagnosis.task import Task
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.numerics import Array, Mask, quietly
from lossviz.scene.scene import Scene
from lossviz.text.labels import Labels
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief, typeset

WRONG = "✗ "


class Column(NamedTuple):
    title: Message
    text: Callable[[int], str]
    # What it sorts by, for every row.
    keys: Callable[[], np.ndarray]
    # A role in the palette.
    colour: Callable[[int], str] = lambda _: "text"
    is_number: bool = False


def name_column(scene: Scene) -> Column:
    labels, rows = scene.labels, scene.predictions.shape[0]

    def keys() -> np.ndarray:
        if not labels.row_names or (scene.layout and scene.layout.inner):
            return np.arange(rows)
        names = [name.casefold() for name in labels.row_names] + [""] * rows
        order = sorted(range(rows), key=lambda row: _natural(names[row]))
        return np.argsort(order)

    return Column(Message("row"), labels.short_row, keys)


def _natural(name: str) -> str:
    """So that scan_9 comes before scan_10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def columns_of(evaluation: Evaluation, readout: Readout) -> list[Column]:
    """The name first and the loss last."""
    labels, rows, is_counted = evaluation.scene.labels, readout.rows, readout.is_counted

    def numbers(
        title: Message, values: Array, colour: str, write: Callable[[float], str] = typeset
    ) -> Column:
        return Column(
            title,
            lambda row: write(float(values[row])) if is_counted[row] else "",
            lambda: values,
            lambda _: colour,
            is_number=True,
        )

    def classes(title: Message, values: np.ndarray, colour: str) -> Column:
        return Column(
            title,
            lambda row: labels.bare(int(values[row])) if is_counted[row] else tr("ignored"),
            lambda: values,
            lambda row: colour if is_counted[row] else "muted",
        )

    between: list[Column] = []
    if readout.task is Task.CLASSES:
        between = [classes(Message("target"), rows.column, "target"), _predicted(labels, readout)]
        if not np.isnan(rows.target).all():
            between.append(numbers(Message("p of target"), rows.target, "prediction"))
    elif readout.task is not Task.OTHER:
        between = [classes(Message("worst column"), rows.column, "text")] * (labels.columns > 1)
        targets = rows.target
        if evaluation.problem.kind_at(1) is kinds.SIGN:
            targets = 2 * targets - 1
        is_whole = bool((targets == targets.round()).all())
        between += [
            numbers(Message("target"), targets, "target", brief if is_whole else typeset),
            numbers(Message("predicted"), rows.prediction, "prediction"),
        ]
    loss = numbers(measure(evaluation), rows.loss, "text")
    return [name_column(evaluation.scene), *between, loss]


def _predicted(labels: Labels, readout: Readout) -> Column:
    true, predicted, is_counted = readout.rows.column, readout.rows.prediction, readout.is_counted

    def text(row: int) -> str:
        name = labels.bare(int(predicted[row]))
        return "" if not is_counted[row] else name if predicted[row] == true[row] else WRONG + name

    return Column(
        Message("predicted"),
        text,
        lambda: predicted,
        lambda row: "prediction" if predicted[row] == true[row] else "error",
    )


@quietly
def sorted_rows(column: Column, is_descending: bool, is_counted: Mask | None) -> np.ndarray:
    """Ties stay in order. Ignored rows come last, unless `is_counted` is None."""
    keys = column.keys()
    order = np.argsort(-keys if is_descending else keys, kind="stable")
    if is_counted is None or is_counted.all():
        return order
    return np.concatenate([order[is_counted[order]], order[~is_counted[order]]])
