"""The ways to write labels: classes, lists of classes, ±1, and rows of 0 and 1 between them."""

from dataclasses import replace

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.kinds import TARGETS, Kind
from lossviz.losses.likelihood import IGNORE_INDEX
from lossviz.losses.numerics import Array, Mask, listed_classes, one_hot
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table, check_size
from lossviz.text.errors import InputError
from lossviz.text.labels import Labels
from lossviz.text.message import Message

_CODED = (kinds.CLASS, kinds.CLASS_LIST, kinds.SIGN)
_PLAIN = Labels(0, False)


def recode_targets(scene: Scene, now: Kind, wanted: Kind) -> Scene:
    """Raises `InputError` where something would be lost."""
    if now is wanted or wanted is kinds.TARGET_BOX or (now not in _CODED and wanted not in _CODED):
        return scene
    if wanted is kinds.CLASS and scene.tables[TARGETS].shape[1] == 1:
        return scene
    recoded = from_ones(as_ones(scene, now), wanted, scene.labels)
    return replace(scene, tables={**scene.tables, TARGETS: recoded})


def as_ones(scene: Scene, kind: Kind) -> Array:
    values, count = scene.tables[TARGETS].values, scene.predictions.shape[1]
    invalid = Message("Row {row} is ignored or has no valid label, so it has no form in 0 and 1.")
    if kind is kinds.CLASS:
        check_size(len(values) * count)
        is_valid = np.isin(values, range(count)) & (values != scene.options.get(IGNORE_INDEX.key))
        _refuse(~is_valid | (values.shape[1] > 1), invalid, scene.labels)
        return one_hot(values, count)
    if kind is kinds.CLASS_LIST:
        _refuse(~np.isin(values, range(-1, values.shape[1])), invalid, scene.labels)
        return listed_classes(values)
    if kind is kinds.SIGN:
        _refuse(np.abs(values) != 1, invalid, scene.labels)
        return (values + 1) / 2
    return values


def from_ones(ones: Array, kind: Kind, labels: Labels = _PLAIN) -> Table:
    if kind is kinds.CLASS:
        classes = ones.argmax(axis=1, keepdims=True).astype(np.float64)
        lossy = Message(
            "Row {row} is not a single 1 among zeros, so one class cannot stand for it."
        )
        _refuse(one_hot(classes, ones.shape[1]) != ones, lossy, labels)
        return Table(classes)
    if kind not in _CODED:
        return Table(ones)
    _refuse((ones != 0) & (ones != 1), Message("Row {row} has labels other than 0 and 1."), labels)
    if kind is kinds.SIGN:
        return Table(2 * ones - 1)
    order = np.argsort(-ones, axis=1, kind="stable")
    return Table(np.where(np.take_along_axis(ones, order, axis=1) == 1, order, -1.0))


def _refuse(lossy: Mask, message: Message, labels: Labels) -> None:
    if lossy.any():
        raise InputError(message.filled(row=labels.short_row(int(lossy.any(axis=1).argmax()))))
