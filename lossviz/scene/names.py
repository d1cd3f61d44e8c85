"""The names of classes and rows that come with a caller's tables, and labels given as words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from lossviz.losses import kinds
from lossviz.scene.entry import read_class
from lossviz.scene.layout import Layout
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.headers import class_names, listed, order_by_name
from lossviz.text.labels import trimmed
from lossviz.text.message import Message
from lossviz.text.numbers import read_number

# A model's vocabulary is often padded with a few classes that no token has.
_PADDED_SHARE = 0.02


def given_names(names: Any, option: str) -> np.ndarray:
    """Strings, from nested lists or an array, or from a mapping of names and their indices."""
    if isinstance(names, Mapping):
        # JSON, as in a model's config, has its indices as strings.
        if all(isinstance(name, str) and str(key).isdecimal() for key, name in names.items()):
            names = {int(key): name for key, name in names.items()}
        is_by_index = all(isinstance(key, Integral) for key in names)
        by_index = names if is_by_index else {index: name for name, index in names.items()}
        if all(isinstance(index, Integral) and 0 <= int(index) < 10**7 for index in by_index):
            names = [by_index.get(index, "") for index in range(max(by_index, default=-1) + 1)]
    names = names.tolist() if hasattr(names, "tolist") else names
    array = np.array(names if isinstance(names, str | Mapping | set) else _listed(names), object)
    if not array.ndim or any(isinstance(each, list | tuple) for each in array.flat):
        raise InputError(Message("{option} must be a list of names.", option=option))
    return np.array([_word(each) for each in array.flat], object).reshape(array.shape)


def _listed(names: Any) -> Any:
    return list(names) if hasattr(names, "__iter__") else names


def _word(name: object) -> str:
    if isinstance(name, bytes):
        return name.decode("utf-8", "replace")
    # A lone surrogate, as in a file's name, could not be saved.
    return "" if name is None or name != name else str(name).encode("utf-8", "replace").decode()


def frame_labels(table: Any, attribute: str) -> list[Any]:
    """A data frame's `columns` or `index`, unless they only count from 0."""
    labels = getattr(table, attribute, None)
    labels = [] if labels is None or callable(labels) else list(labels)
    return [] if labels == list(range(len(labels))) else labels


def paired_by_name(array: np.ndarray, table: Any, first: Any, title: Message) -> np.ndarray:
    """A data frame's rows and columns in the order of the first table's, where both have names."""
    own, wanted = (frame_labels(each, "index") for each in (table, first))
    if own != wanted and len(own) == len(wanted) == len(set(own)) and set(own) == set(wanted):
        row_of = {label: row for row, label in enumerate(own)}
        array = array[[row_of[label] for label in wanted]]
    own, wanted = (list(map(str, getattr(each, "columns", ()))) for each in (table, first))
    if own == wanted or len(own) != len(wanted):
        return array
    if order := order_by_name(own, wanted):
        return array[:, order]
    # Names that have nothing in common, such as pandas' 0, 1, 2, say nothing about the order.
    if any(name in wanted and wanted.index(name) != place for place, name in enumerate(own)):
        cause = Message(
            "its columns ({own}) are not those of the predictions ({wanted}).",
            own=", ".join(own[:10]),
            wanted=", ".join(wanted[:10]),
        )
        raise InputError(Message("{place}: {cause}", place=title, cause=cause))
    return array


def frames_class_names(tables: Sequence[Any], columns: int) -> tuple[str, ...]:
    for table in tables:
        categories = getattr(getattr(table, "dtype", None), "categories", None)
        own = frame_labels(table, "columns") if categories is None else list(categories)
        if len(own) == columns > 1:
            return class_names([*map(_word, own)])
    return ()


def checked_class_names(names: np.ndarray, columns: int) -> tuple[str, ...]:
    if names.ndim != 1 or not 0 <= columns - len(names) <= _PADDED_SHARE * columns:
        message = Message("class_names has {count:,} names, for {columns:,} columns.")
        raise InputError(message.filled(count=names.size, columns=columns))
    return tuple(names)


def with_row_names(scene: Scene, names: np.ndarray) -> Scene:
    """One for each row, or one for each item of the batch."""
    layout, rows = scene.layout or Layout(), scene.predictions.shape[0]
    shape = layout.row_shape(rows)
    if names.shape in (shape, (rows,), (rows, 1)):
        return replace(scene, row_names=trimmed(names.ravel().tolist()))
    if names.shape == shape[:1]:
        return replace(scene, layout=replace(layout, item_names=tuple(names)))
    message = Message("row_names has the shape {own}, and the rows have {shape}.")
    raise InputError(message.filled(own=names.shape, shape=shape))


def coded_labels(
    words: np.ndarray, kind: kinds.Kind, names: Sequence[str], title: Message
) -> Table:
    """Each word's place among the `names`. Any other stays as text, which the window marks."""
    distinct, places = np.unique(given_names(words, "labels").astype(str), return_inverse=True)
    labels, exact = distinct.tolist(), {name: place for place, name in enumerate(names)}
    found = [exact.get(label, read_number(label)) for label in labels]
    if None in found and not names and (kind.holds_classes or kind.limits[1] == 1):
        message = Message(
            "{table}: these labels are words, and nothing says which class each one is. Give the "
            "order, such as class_names=[{names}].",
            table=title,
            names=listed([repr(label) for label in labels if label], 5),
        )
        raise InputError(message)
    found = [
        read_class(label, tuple(names)) if number is None else number
        for label, number in zip(labels, found, strict=True)
    ]
    if kind is kinds.SIGN and names:
        found = [-1 if number == 0 else number for number in found]
    places = places.reshape(words.shape)
    values = np.array([math.nan if each is None else each for each in found], float)[places]
    cells = np.argwhere(np.array([each is None for each in found])[places]).tolist()
    return Table(values, {(row, column): labels[places[row, column]] for row, column in cells})
