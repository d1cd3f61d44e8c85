"""From sheets to edits of a scene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.analysis.advice.adviser import advise
from lossviz.analysis.advice.case import are_distributions, are_probabilities
from lossviz.analysis.evaluation import Evaluation
from lossviz.analysis.switching import switch_loss
from lossviz.files.tables.columns import Use, class_names, matched_classes
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Width
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.entry import type_cells
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message


def with_block(scene: Scene, key: str, sheet: Sheet, corner: Cell) -> Scene:
    """Cells pasted at the selection; the table grows to take them."""
    (top, left), (rows, columns) = corner, sheet.values.shape
    table = scene.tables[key].grown(top + rows, left + columns)
    values = table.values.copy()
    values[top : top + rows, left : left + columns] = sheet.values
    kept = {
        (row, column): text
        for (row, column), text in table.texts.items()
        if not (top <= row < top + rows and left <= column < left + columns)
    }
    scene = scene.with_tables({key: Table(values, kept)})
    texts = {(top + r, left + c): text for (r, c), text in _texts(sheet.texts).items()}
    return type_cells(scene, key, texts) if texts else scene


def with_table(scene: Scene, key: str, sheet: Sheet) -> Scene:
    """A whole array or table in place of one of the scene's."""
    if sheet.axes == 1 and _vector_is_a_row(scene, key, sheet.values.size):
        sheet = Sheet(sheet.values.T, None if sheet.texts is None else sheet.texts.T)
    if key != PREDICTIONS:
        return scene.with_tables({key: _table(sheet, scene.class_names)})
    same_classes = sheet.values.shape[1] == scene.predictions.shape[1]
    names = class_names(sheet.columns) or (scene.class_names if same_classes else ())
    return replace(scene.with_tables({key: _table(sheet, ())}), class_names=names, axes=())


def imported(scene: Scene, sheets: Sequence[Sheet], uses: Sequence[Sequence[Use]]) -> Scene:
    """Both tables make a new scene, with a loss that suits them; one alone replaces its own."""
    predictions, targets = (_gathered(sheets, uses, use) for use in (Use.PREDICTIONS, Use.TARGETS))
    if predictions is None and targets is None:
        raise InputError(Message("Choose the columns that hold predictions or targets."))
    if predictions is None or targets is None:
        key = PREDICTIONS if targets is None else list(scene.roles)[1]
        sheet = predictions or targets
        assert sheet is not None
        return with_table(scene, key, sheet)
    if predictions.axes == 1 and targets.values.size == 1 < predictions.values.size:
        predictions = Sheet(predictions.values.T)  # one row of scores and its class
    names = class_names(predictions.columns)
    tables = {PREDICTIONS: _table(predictions, ()), TARGETS: _table(targets, names)}
    fresh = Scene(
        _likely_loss(*(table.values for table in tables.values())), tables, class_names=names
    )
    kept = replace(switch_loss(fresh, scene.loss), activation=scene.activation)
    chosen = kept if not scene.is_untouched_example and _is_sound(kept) else fresh
    return replace(chosen, pages=scene.pages).as_origin()


def _gathered(sheets: Sequence[Sheet], uses: Sequence[Sequence[Use]], use: Use) -> Sheet | None:
    chosen = [
        (sheet, columns)
        for sheet, own in zip(sheets, uses, strict=True)
        if (columns := [column for column, each in enumerate(own) if each is use])
    ]
    if len(chosen) > 1:
        raise InputError(
            Message("The predictions, and the targets, must each come from one sheet.")
        )
    if not chosen:
        return None
    sheet, columns = chosen[0]
    return Sheet(
        np.ascontiguousarray(sheet.values[:, columns]),
        None if sheet.texts is None else sheet.texts[:, columns],
        tuple(sheet.columns[column] for column in columns) if sheet.columns else (),
        axes=sheet.axes,
    )


def _table(sheet: Sheet, names: tuple[str, ...]) -> Table:
    if not names or sheet.values.shape[1] > 1:
        return Table(sheet.values.copy(), _texts(sheet.texts))
    values, texts = matched_classes(sheet, 0, names)
    return Table(values[:, None], _texts(texts[:, None]))


def _texts(texts: np.ndarray | None) -> dict[Cell, str]:
    if texts is None:
        return {}
    return {(row, column): texts[row, column] for row, column in np.argwhere(texts != "").tolist()}


def _vector_is_a_row(scene: Scene, key: str, length: int) -> bool:
    if key == PREDICTIONS:
        return scene.labels.are_classes or scene.loss_type.per_row
    return scene.roles[key].width is not Width.ONE and scene.predictions.shape == (1, length)


@quietly
def _likely_loss(p: Array, y: Array) -> str:
    p, y = (np.nan_to_num(table[:1000]) for table in (p, y))
    complete = p[p.any(axis=1)] if p.any() else p
    if p.shape[1] > 1 and (y.shape[1] == 1 or are_distributions(y)):
        if are_distributions(complete):
            return "categorical_cross_entropy"
        return "nll" if y.shape[1] == 1 and are_distributions(np.exp(complete)) else "cross_entropy"
    if np.isin(y, (0, 1)).all():
        return "bce" if are_probabilities(p) else "bce_with_logits"
    return "mse"


def _is_sound(scene: Scene) -> bool:
    try:
        return not next(advise(Evaluation(scene)))
    except InputError:
        return False
