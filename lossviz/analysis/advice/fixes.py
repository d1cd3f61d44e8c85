"""One-click edits, for advice and for errors."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lossviz.analysis.advice.findings import Fix
from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, Activation, activation_for
from lossviz.losses.base import Loss
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.likelihood import IGNORE_INDEX
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.codings import recode_targets
from lossviz.scene.scene import Scene
from lossviz.scene.structure import leave_out, remove_rows
from lossviz.scene.swapping import swapped
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, Message

SWAP = Fix(Message("Swap the tables"), swapped, is_light=True)


def use_activation(activation: Activation) -> Fix:
    name = activation.name
    label = Message("Use {name}", name=name) if name else Message("Remove the activation")
    return Fix(label, lambda scene: replace(scene, activation=name), is_light=True)


def use_loss(loss: type[Loss], activation: Activation = IDENTITY) -> Fix:
    def edit(scene: Scene) -> Scene:
        edited = replace(scene, is_untouched_example=False, given_shapes=())
        return switch_loss(replace(edited, activation=activation.name), loss.name)

    return Fix(Message("Use {name}", name=loss.title), edit)


def use_default(key: str) -> Fix:
    return Fix(Message("Use the default"), lambda scene: scene.without_option(key), is_light=True)


def rewrite(label: Message, key: str, change: Callable[[Array], Array]) -> Fix:
    @quietly
    def edit(scene: Scene) -> Scene:
        table = scene.tables[key]
        return scene.with_tables({key: Table(change(table.values), table.texts)})

    return Fix(label, edit, is_light=key != PREDICTIONS)


def leave_rows_out(scene: Scene, rows: Sequence[int]) -> Fix | None:
    label = Counted("Leave out {n:,} row", "Leave out {n:,} rows", len(rows))
    is_some = 0 < len(rows) < scene.predictions.shape[0]
    return Fix(label, partial(leave_out, rows=rows), is_light=True) if is_some else None


def relabel(scene: Scene, key: str) -> Fix | None:
    """For labels that are written in another convention than the loss's."""
    labels, kind = scene.tables[key].values, scene.kind(key)
    if kind is kinds.SIGN and np.isin(labels, (0, 1)).all():
        return rewrite(Message("Turn 0 into −1"), key, lambda y: 2 * y - 1)
    if kind.limits == (0, 1) and np.isin(labels, (-1, 1)).all():
        return rewrite(Message("Turn −1 into 0"), key, lambda y: (y + 1) / 2)
    if kind.limits == (0, 1) and labels.min() >= 0 and labels.max() == 255:
        return rewrite(Message("Divide by 255"), key, lambda y: y / 255)
    return None


def fix_for(scene: Scene, error: InputError) -> Fix | None:
    key = error.table
    match error.code:
        case "bad_option" if error.span is None:
            return use_default(error.option)
        case "empty" | "undefined":
            return leave_rows_out(scene, error.rows)
        case "void_label" if error.cell:
            label = int(scene.tables[key].value(error.cell))
            ignore = partial(Scene.with_option, key=IGNORE_INDEX.key, value=label)
            return Fix(Message("Ignore {label}", label=label), ignore)
        case "swapped":
            return SWAP
        case "bad_activation":
            return use_activation(IDENTITY)
        case "missing_activation":
            return use_activation(activation_for(scene.kind(key)))
        case "out_of_domain":
            return relabel(scene, key)
        case "crossed" if not kinds.BOX.outside(_in_order(scene.tables[key].values)).any():
            return rewrite(Message("Swap the crossed corners"), key, _in_order)
        case "labels_from_one":
            spare = scene.loss_or_default.spare_class()
            return rewrite(Message("Count from 0"), key, lambda y: np.where(y == spare, y, y - 1))
        case "rows_differ" | "columns_differ" | "one_per_row":
            return _fix_shape(scene, key, error.code)
    return None


def _in_order(boxes: Array) -> Array:
    opposite = np.roll(boxes, 2, axis=1)
    return np.where(np.tile(boxes[:, :2] > boxes[:, 2:], 2), opposite, boxes)


def _fix_shape(scene: Scene, key: str, code: str) -> Fix | None:
    table, rows = scene.tables[key], scene.predictions.shape[0]
    if table.shape[0] != rows and table.shape[1] == rows and not table.texts:
        return rewrite(Message("Swap its rows and columns"), key, lambda values: values.T.copy())
    if code == "rows_differ":
        extra = range(min(rows, table.shape[0]), scene.full_shape(key)[0])
        return Fix(Message("Remove the extra rows"), lambda scene: remove_rows(scene, extra))
    if key != TARGETS:
        return None
    now, wanted = kinds.CLASS if table.shape[1] == 1 else kinds.LABEL, scene.roles[key].kind
    try:
        recoded = recode_targets(scene, now, wanted)
    except InputError:
        return None
    if recoded.tables[key].shape == table.shape:
        return None
    return Fix(Message("Convert the targets"), lambda scene: recode_targets(scene, now, wanted))
