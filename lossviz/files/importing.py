"""From sheets to edits of a scene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import id_columns
from lossviz.files.guess.choosing import Guess, guess
from lossviz.files.guess.hints import Hint
from lossviz.files.guess.matching import forced
from lossviz.files.guess.pairing import Pairing
from lossviz.files.tables.columns import matched_classes
from lossviz.files.tables.refusals import too_many_axes
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.catalogue import can_compare, loss_named
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Kind, Width
from lossviz.losses.precision import joint_dtype
from lossviz.scene.entry import with_typed
from lossviz.scene.layout import Layout
from lossviz.scene.pages import Model, Models
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table, with_numbers
from lossviz.scene.tensors import with_tensor
from lossviz.text.errors import InputError
from lossviz.text.headers import class_names, order_by_name
from lossviz.text.labels import Labels, trimmed
from lossviz.text.message import Message


def with_block(
    table: Table, sheet: Sheet, top: int, columns: Sequence[int], kind: Kind, labels: Labels
) -> Table:
    """Cells pasted into these columns, from a row down; the table grows to take them."""
    rows, covered = range(top, top + len(sheet.values)), set(columns)
    table = table.grown(rows.stop, max(columns) + 1)
    cells = np.repeat(rows, len(columns)), np.tile(columns, len(rows))
    kept = {
        (row, column): text
        for (row, column), text in table.texts.items()
        if not (row in rows and column in covered)
    }
    table = Table(with_numbers(table.values, *cells, sheet.values.ravel()), kept)
    pasted = sheet.as_table().texts
    texts = {(top + row, columns[column]): text for (row, column), text in pasted.items()}
    return with_typed(table, texts, kind, labels) if texts else table


def whole_table(sheet: Sheet, names: tuple[str, ...], vector_is_a_row: bool) -> Table:
    """A whole array or table. Named columns go by their names, and named labels become classes."""
    if sheet.layout:
        raise too_many_axes(sheet.shape)
    sheet = _arranged(sheet, names, vector_is_a_row)
    return (matched_classes(sheet, 0, names) if names and sheet.width == 1 else sheet).as_table()


def with_table(scene: Scene, key: str, sheet: Sheet) -> Scene:
    """A whole array or table in place of one of the scene's."""
    dtype = sheet.dtype if key == PREDICTIONS else joint_dtype(scene.dtype, sheet.dtype)
    scene = replace(scene, dtype=dtype)
    if sheet.layout or (key != PREDICTIONS and _is_for_tensor(scene, key, sheet)):
        labels = sheet.rearranged(lambda cells: cells.reshape(-1, 1))
        if sheet.texts is not None and key != PREDICTIONS:
            labels = matched_classes(labels, 0, scene.class_names)
        return with_tensor(scene, key, sheet.tensor(labels.values.reshape(sheet.values.shape)))
    is_row = _vector_is_a_row(scene, key, sheet.values.size)
    if key != PREDICTIONS:
        return scene.with_tables({key: whole_table(sheet, scene.class_names, is_row)})
    is_vector, sheet = sheet.axes == 1, _arranged(sheet, scene.class_names, is_row)
    same_classes = sheet.width == scene.predictions.shape[1]
    names = class_names(sheet.columns) or (scene.class_names if same_classes else ())
    same_rows = len(sheet.values) == scene.predictions.shape[0]
    return replace(
        scene.with_tables({key: sheet.as_table()}),
        class_names=names,
        row_names=trimmed(sheet.index) or (scene.row_names if same_rows else ()),
        layout=None if is_vector and is_row else Layout(),
        axes=(),
    )


def _is_for_tensor(scene: Scene, key: str, sheet: Sheet) -> bool:
    """Whether it is an array of two axes that goes with the tensor, and not with its table."""
    shape = scene.tensor_shape
    if not shape or sheet.axes != 2 or key not in scene.roles:
        return False
    return len(shape) == 3 and (
        len(sheet.values) != scene.predictions.shape[0] or sheet.shape[0] == shape[0]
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
    models = Models((one, other), a.tables[TARGETS], a.class_names or b.class_names, a.row_names)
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
