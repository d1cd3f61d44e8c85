"""From sheets to edits of a scene."""

from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import id_columns
from lossviz.files.guess.choosing import Guess, guess
from lossviz.files.guess.hints import Hint
from lossviz.files.guess.matching import forced
from lossviz.files.guess.pairing import Pairing
from lossviz.files.tables.columns import matched_classes
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.catalogue import can_compare, loss_named
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Kind, Width
from lossviz.scene.entry import with_typed
from lossviz.scene.pages import Model, Models
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.headers import class_names, order_by_name
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import Message


def with_block(table: Table, sheet: Sheet, corner: Cell, kind: Kind, labels: Labels) -> Table:
    """Cells pasted at the selection; the table grows to take them."""
    (top, left), (rows, columns) = corner, sheet.values.shape
    table = table.grown(top + rows, left + columns)
    values = table.values.copy()
    values[top : top + rows, left : left + columns] = sheet.values
    kept = {
        (row, column): text
        for (row, column), text in table.texts.items()
        if not (top <= row < top + rows and left <= column < left + columns)
    }
    table = Table(values, kept)
    pasted = sheet.as_table().texts
    texts = {(top + row, left + column): text for (row, column), text in pasted.items()}
    return with_typed(table, texts, kind, labels) if texts else table


def whole_table(sheet: Sheet, names: tuple[str, ...], vector_is_a_row: bool) -> Table:
    """A whole array or table. Named columns go by their names, and named labels become classes."""
    sheet = _arranged(sheet, names, vector_is_a_row)
    return (matched_classes(sheet, 0, names) if names and sheet.width == 1 else sheet).as_table()


def with_table(scene: Scene, key: str, sheet: Sheet) -> Scene:
    """A whole array or table in place of one of the scene's."""
    is_row = _vector_is_a_row(scene, key, sheet.values.size)
    if key != PREDICTIONS:
        return scene.with_tables({key: whole_table(sheet, scene.class_names, is_row)})
    sheet = _arranged(sheet, scene.class_names, is_row)
    same_classes = sheet.width == scene.predictions.shape[1]
    names = class_names(sheet.columns) or (scene.class_names if same_classes else ())
    same_rows = len(sheet.values) == scene.predictions.shape[0]
    return replace(
        scene.with_tables({key: sheet.as_table()}),
        class_names=names,
        row_names=scene.row_names if same_rows else (),
        axes=(),
    )


def is_one_table(sheet: Sheet) -> bool:
    """Whether pasted columns belong together, with no targets or ids among them."""
    if len(sheet.columns) < 2:
        return True
    found = guess([sheet])
    is_paired = any(not each.doubt or each.targets.hint is Hint.TARGET for each in found.pairings)
    has_words = any(map(sheet.is_text, range(sheet.width)))
    return not (is_paired or has_words or id_columns(sheet))


def kindred_loss(scene: Scene, found: Guess) -> str | None:
    """The loss that the user is working with, if it takes the same kinds as the guessed one."""
    if scene.is_untouched_example or not found.pairings:
        return None
    own, guessed = (
        [(role.kind, role.width) for role in loss.roles]
        for loss in (scene.loss_type, loss_named(found.pairings[0].loss))
    )
    return scene.loss if own == guessed else None


def without_targets(predictions: Block) -> Scene:
    """A new scene, whose targets are still to be typed or pasted."""
    blank = Block(Sheet(np.full((predictions.rows, 1), np.nan)), [0])
    return forced(predictions, blank).scene()


def side_by_side(first: Pairing, second: Pairing, loss: str | None) -> Scene:
    """The first model's scene, with both models on the Compare page."""
    a, b = first.scene(loss), second.scene(loss)
    if not can_compare(a.loss_type):
        raise InputError(
            Message("Compare cannot use {loss}. Open one model at a time.", loss=a.loss_type.title)
        )
    if order := order_by_name(b.class_names, a.class_names):
        reordered = Block(second.predictions.sheet, [second.predictions.columns[c] for c in order])
        b = replace(second, predictions=reordered, coding=first.coding).scene(loss)
    if a.tables[TARGETS] != b.tables[TARGETS]:
        raise InputError(Message("These two models do not have the same classes."))
    one, other = (
        Model(scene.loss, scene.activation, scene.predictions, pairing.predictions.title)
        for scene, pairing in ((a, first), (b, second))
    )
    models = Models((one, other), a.tables[TARGETS], a.class_names or b.class_names)
    return a.with_pages(models=models).as_origin()


def _arranged(sheet: Sheet, names: tuple[str, ...], vector_is_a_row: bool) -> Sheet:
    if sheet.axes == 1 and vector_is_a_row:
        return Sheet(sheet.values, sheet.texts).rearranged(np.transpose)
    order = order_by_name(sheet.columns, names)
    return sheet.with_only(order) if order else sheet


def _vector_is_a_row(scene: Scene, key: str, length: int) -> bool:
    if key == PREDICTIONS:
        return scene.labels.are_classes or scene.loss_type.per_row
    return scene.roles[key].width is not Width.ONE and scene.predictions.shape == (1, length)
