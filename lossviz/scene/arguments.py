"""From arguments in PyTorch's conventions to a Scene, whose tables all have two axes."""

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.losses.activations import Activation, activation_named
from lossviz.losses.base import Loss
from lossviz.losses.criteria import read_criterion
from lossviz.losses.kinds import CLASS, PREDICTIONS, Width
from lossviz.losses.options import TEMPERATURE, Per, Weights
from lossviz.losses.precision import joint_dtype
from lossviz.losses.presentation import Example
from lossviz.scene import names, tensors
from lossviz.scene.arrays import as_array, dtype_of, given_array, holds_words
from lossviz.scene.layout import Layout, Shape, as_rows
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message


def read_arguments(criterion: Any, tables: Sequence[Any], options: Mapping[str, Any]) -> Scene:
    loss, own_options = read_criterion(criterion)
    options = own_options | dict(options)
    activation = activation_named(options.pop("activation", None))
    axis = options.pop("class_axis", None)
    class_names, row_names = (
        None if (given := options.pop(key, None)) is None else names.given_names(given, key)
        for key in ("class_names", "row_names")
    )
    arrays = _arrays(loss, tables)
    count = 0 if class_names is None else class_names.size
    layout = _layout(loss, activation, options, arrays, axis, count)
    rows = _rows(loss, arrays, layout)
    values = _options(loss, options, tables[0], arrays[0].shape, rows[0].shape, layout)
    keyed, shown_names = _tables(loss, tables, rows, class_names, layout)
    scene = Scene(
        loss.name,
        keyed,
        activation.name,
        values if layout else loss.for_vector(values),
        shown_names,
        layout=layout,
        dtype=joint_dtype(*map(dtype_of, tables)),
        given_shapes=tuple(array.shape for array in arrays),
    )
    _check_temperature(scene)
    indices = (names.frame_labels(table, "index") for table in tables if layout and layout.is_plain)
    if row_names is None and (index := next(filter(None, indices), None)):
        fits = len(index) == len(rows[0])
        row_names = names.given_names([*map(str, index)], "index") if fits else None
    return scene if row_names is None else names.with_row_names(scene, row_names)


def example_scene(loss: str, example: Example) -> Scene:
    return replace(
        read_arguments(loss, example.tables, example.options),
        class_names=tuple(str(Message(name)) for name in example.class_names),
        row_names=tuple(str(Message(name)) for name in example.row_names),
        axes=tuple((row, column) for row, column in example.axes),
        layout=None,
        is_untouched_example=True,
    ).as_origin()


def _arrays(loss: type[Loss], tables: Sequence[Any]) -> list[np.ndarray]:
    if len(tables) != len(loss.roles):
        raise InputError(
            Message(
                "{loss} takes {count} tables ({names}), not {given}.",
                loss=loss.name,
                count=len(loss.roles),
                names=", ".join(str(role.title) for role in loss.roles),
                given=len(tables),
            )
        )
    arrays = []
    for table, role in zip(tables, loss.roles, strict=True):
        array = given_array(table, role.title, takes_words=role.key != PREDICTIONS)
        arrays.append(names.paired_by_name(array, table, tables[0], role.title))
    return arrays


def _layout(
    loss: type[Loss],
    activation: Activation,
    options: Mapping[str, Any],
    arrays: Sequence[np.ndarray],
    axis: Any,
    name_count: int,
) -> Layout | None:
    """None for a vector that is one row."""
    shape = arrays[0].shape
    if axis is not None:
        try:
            axis = range(max(len(shape), 1))[operator.index(axis)]
        except (TypeError, IndexError):
            message = Message("class_axis must be an axis of the predictions’ shape {shape}.")
            raise InputError(message.filled(shape=shape)) from None
    if len(shape) < 2:
        # PyTorch reads a vector as one row wherever the loss or the activation works along rows.
        by_rows = loss.per_row or loss.picks_a_class or activation.per_row
        return None if shape and by_rows else Layout()
    if len(shape) > 2 and not loss.takes_many_axes:
        message = Message(
            "{loss} takes at most two axes, as in PyTorch, and the predictions have the shape "
            "{shape}."
        )
        raise InputError(message.filled(loss=loss.name, shape=shape))
    if axis is not None or len(shape) == 2:
        return Layout.of(shape, 1 if axis is None else axis)
    return tensors.found_layout(loss, activation, options, arrays, name_count)


def _rows(
    loss: type[Loss], arrays: Sequence[np.ndarray], layout: Layout | None
) -> list[np.ndarray]:
    """Copies with two axes. A misfit among those that came so is for the window to mark."""
    first, *others = arrays
    pairs = list(zip(others, loss.roles[1:], strict=True))
    if layout and (not layout.is_plain or any(each.ndim > 2 for each in others)):
        first = _as_table(first) if first.ndim < 2 else first
        rows = [tensors.rows_beside(each, role, first.shape, layout.axis) for each, role in pairs]
        return [as_rows(first, layout.axis), *rows]
    rows = [_as_table(first) if layout else first[None]]
    for each, role in pairs:
        if each.ndim > 2:
            each = tensors.rows_beside(each, role, rows[0].shape, 1)
        is_row = not layout and each.shape[1:] in ((), (1,))
        rows.append(each.reshape(1, -1) if is_row else _as_table(each))
        if role.width is Width.SHARED:
            with suppress(ValueError):
                rows[-1] = np.broadcast_to(rows[-1], rows[0].shape)
    return [np.array(each, order="C") for each in rows]


def _as_table(array: np.ndarray) -> np.ndarray:
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _tables(
    loss: type[Loss],
    given: Sequence[Any],
    rows: Sequence[np.ndarray],
    class_names: np.ndarray | None,
    layout: Layout | None,
) -> tuple[dict[str, Table], tuple[str, ...]]:
    """By their keys, with labels as numbers; and the names of the columns."""
    columns, headers = rows[0].shape[1], names.frame_labels(given[0], "columns")
    if class_names is None:
        is_plain = layout is None or layout.is_plain
        known = shown = names.frames_class_names(given, columns) if is_plain else ()
    elif columns == 1 and class_names.shape == (2,):  # the one column is the second's score
        known, shown = tuple(class_names), (class_names[1],)
    else:
        known = shown = names.checked_class_names(class_names, columns)
    tables = {}
    for role, own in zip(loss.roles, rows, strict=True):
        kind = role.kind_of(own)
        if holds_words(own):
            is_whole_header = set(own.flat[:1000]) <= set(headers)
            words = [*map(str, headers)] if is_whole_header else known if len(known) > 1 else ()
            tables[role.key] = names.coded_labels(own, kind, words, role.title)
        elif kind is CLASS and _are_numbered(headers) and np.isin(own, headers).all():
            order = np.argsort(headers)  # under the headers 1, 2, 3 the label 1 is class 0
            tables[role.key] = Table(order[np.searchsorted(np.sort(headers), own)].astype(float))
        else:
            tables[role.key] = Table(own)
    return tables, shown


def _are_numbered(headers: Sequence[Any]) -> bool:
    return bool(headers) and all(isinstance(each, int | np.integer) for each in headers)


def _options(
    loss: type[Loss],
    options: Mapping[str, Any],
    first: Any,
    given: Shape,
    table: Shape,
    layout: Layout | None,
) -> dict[str, object]:
    values: dict[str, object] = {}
    for name, value in options.items():
        described = loss.described(name)
        if isinstance(described, Weights) and value is not None:
            label = described.label
            weights = names.paired_by_name(as_array(value, label), value, first, label)
            value = _weights(described, weights, given, table, layout or Layout())
        elif getattr(value, "shape", None) == ():
            value = value.item()
        values[described.key] = value
    return values


def _weights(
    described: Weights, weights: np.ndarray, given: Shape, table: Shape, layout: Layout
) -> Table:
    """Apply PyTorch's rule to the shapes as given, then lay the weights out like the table."""
    own = weights.shape
    if described.per is Per.CLASS:
        if weights.ndim != 1:
            raise described.refusal(
                Message("they must be one flat list, with one weight per class.")
            )
        return Table(weights[None])
    if len(own) > len(given) + (own == (*given, 1) and described.per is Per.CELL):
        raise described.misfit(own, given)
    if layout.is_plain:
        paired = {own, given} == {(table[0],), (table[0], 1)} and described.per is Per.CELL
        if own == given or paired:
            return Table(weights.reshape(table))
        if described.per is Per.BROADCAST:
            return Table(np.atleast_2d(weights))
    elif own == given or described.per is Per.BROADCAST:
        with suppress(ValueError):
            full = np.broadcast_to(weights, given)
            is_per_column = (1,) * (len(given) - len(own)) + own == layout.shape_of_one_row(
                table[1]
            )
            return Table(weights.reshape(1, -1) if is_per_column else as_rows(full, layout.axis))
    raise described.misfit(own, given)


def _check_temperature(scene: Scene) -> None:
    if TEMPERATURE.key in scene.options and TEMPERATURE.key not in scene.described_options():
        cause = Message(
            "it divides logits, and these predictions are {kind}. Choose a loss or an activation "
            "that takes logits.",
            kind=scene.kind(PREDICTIONS).plural,
        )
        raise TEMPERATURE.refusal(cause)
