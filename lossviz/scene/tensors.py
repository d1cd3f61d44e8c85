"""From tensors of many axes to tables, and which axis holds the classes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lossviz.losses.activations import Activation
from lossviz.losses.base import Loss
from lossviz.losses.imbalance import PER_CLASS
from lossviz.losses.kinds import LABEL, PREDICTIONS, Role, Width
from lossviz.losses.numerics import quietly
from lossviz.losses.options import CLASS_WEIGHTS
from lossviz.scene.layout import Layout, Shape, as_rows, without_axis
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_MOST_CHANNELS, _SAMPLED_ROWS = 4, 64


def found_layout(
    loss: type[Loss],
    activation: Activation,
    options: Mapping[str, object],
    tensors: Sequence[np.ndarray],
    names: int = 0,
) -> Layout:
    """For predictions of three or more axes, with the targets if known, and so many class names."""
    shape, second = tensors[0].shape, tensors[1] if len(tensors) > 1 else None
    usual, last = Layout.of(shape, 1), Layout.of(shape, len(shape) - 1)
    if loss.takes_last_axis:
        return last
    if second is not None and takes_one_a_row(loss.roles[1]) and second.shape != shape:
        fits = [is_one_a_row(second.shape, shape, each.axis) for each in (usual, last)]
        return replace(last, is_guessed=True) if fits == [False, True] else usual
    if loss.per_row and loss.torch_function() and not activation.per_row:
        return usual  # PyTorch has an answer, whatever the numbers look like
    matters = loss.per_row or activation.per_row or bool(options.get(PER_CLASS.key))
    is_named = names == shape[-1] != shape[1]
    is_summed = second is not None and sums_along(second, last.axis) and not sums_along(second, 1)
    if is_named or (is_summed and (loss.picks_a_class or activation.per_row)):
        return replace(last, is_guessed=matters)
    if matters or loss.picks_a_class or names == shape[1]:
        return usual
    return channels_layout(shape)


def channels_layout(shape: Shape) -> Layout:
    """Where no value depends on it: a row is a pixel, or with three axes a line of an image."""
    is_last = len(shape) == 3 or shape[-1] <= _MOST_CHANNELS < shape[1]
    return Layout.of(shape, len(shape) - 1 if is_last else 1)


@quietly
def sums_along(tensor: np.ndarray, axis: int) -> bool:
    """Whether it holds distributions along an axis, or their logarithms."""
    if tensor.dtype.kind != "f" or axis >= tensor.ndim:
        return False
    moved = np.moveaxis(tensor, axis, -1)
    spread = np.linspace(0, tensor.size // moved.shape[-1] - 1, _SAMPLED_ROWS).astype(np.intp)
    rows = moved[np.unravel_index(spread, moved.shape[:-1])].astype(np.float64)
    totals = (rows if rows.max() > 0 else np.exp(rows)).sum(axis=-1)
    return bool((np.abs(totals - 1) < 0.02).mean() > 0.7)


def takes_one_a_row(role: Role) -> bool:
    return role.width in (Width.ONE, Width.EITHER)


def is_one_a_row(own: Shape, shape: Shape, axis: int) -> bool:
    """Whether `own` is `shape` without an axis, or with it at length 1."""
    return own in (without_axis(shape, axis), (*shape[:axis], 1, *shape[axis + 1 :]))


def squeezed(shape: Shape) -> Shape:
    return tuple(length for length in shape if length != 1)


def shared_shape(own: Shape, shape: Shape) -> Shape:
    """With all the axes of `shape`, for a table such as a variance that may serve many cells."""
    return (*own, 1) if own == shape[:-1] else own or (1,) * len(shape)


def rows_beside(tensor: np.ndarray, role: Role, shape: Shape, axis: int) -> np.ndarray:
    """A later table, laid out like predictions of this shape."""
    own = tensor.shape
    if role.width is Width.SHARED and len(full := shared_shape(own, shape)) == len(shape):
        with suppress(ValueError):
            return as_rows(np.broadcast_to(tensor.reshape(full), shape), axis)
    if takes_one_a_row(role) and is_one_a_row(own, shape, axis):
        return tensor.reshape(-1, 1).copy()
    if role.width is not Width.ONE and squeezed(own) == squeezed(shape):
        return as_rows(tensor.reshape(shape), axis)
    message = Message("{table}: the shape {own} is not that of the predictions, {shape}.")
    fitting = [each for each in range(len(shape)) if own == without_axis(shape, each)]
    if takes_one_a_row(role) and fitting:
        message = Message(
            "{table}: the shape {own} does not fit the predictions’ {shape} with the classes along "
            "axis {axis}. It fits class_axis={other}.",
            axis=axis,
            other=fitting[0],
        )
    elif takes_one_a_row(role):
        message = Message(
            "{table}: the shape {own} does not fit the predictions’ {shape}. It must be that "
            "without the classes’ axis, such as {wanted} or {last}.",
            wanted=without_axis(shape, 1),
            last=shape[:-1],
        )
    elif fitting and role.kind is LABEL:
        message = Message(
            "{table}: the shape {own} is not that of the predictions, {shape}. If these are "
            "classes, give F.one_hot(labels, {count}).movedim(-1, {axis}).",
            count=shape[fitting[0]],
            axis=fitting[0],
        )
    raise InputError(message.filled(table=role.title, own=own, shape=shape), table=role.key)


def with_class_axis(scene: Scene, axis: int, is_guessed: bool = False) -> Scene:
    """The same tensors, with another of their axes as the columns."""
    old, (rows, columns) = scene.layout, scene.predictions.shape
    if old is None or axis == old.axis:
        return replace(scene, layout=old and replace(old, is_guessed=False))
    if not old.is_whole(rows):
        raise InputError(
            Message("Rows were added or removed, so these are no longer whole tensors.")
        )
    shape = old.shape((rows, columns))
    new, keeps_rows = Layout.of(shape, axis), without_axis(shape, axis) == old.row_shape(rows)
    for key, role in scene.roles.items():
        if not scene.has_columns(key) and scene.tables[key].shape == (rows, 1):
            rows_beside(np.empty(old.row_shape(rows)), role, shape, axis)  # to refuse a misfit

    def moved(table: Table) -> Table:
        if table.shape != (rows, columns):
            return table
        texts = {}
        for (row, column), text in table.texts.items():
            index = list(old.index(row))
            index.insert(old.axis, column)
            column = index.pop(axis)
            texts[int(np.ravel_multi_index(index, without_axis(shape, axis))), column] = text
        return Table(as_rows(old.tensor(np.asarray(table.values)), axis), texts)

    def reweighed(key: str, weights: Table) -> Table:
        if key == CLASS_WEIGHTS.key or weights.values.size == 1:
            return weights
        with suppress(ValueError):
            return moved(Table(np.broadcast_to(weights.values, (rows, columns))))
        return weights

    item_names = old.item_names if axis and old.axis else ()
    tables = {key: moved(table) for key, table in scene.tables.items() if scene.has_columns(key)}
    return replace(
        scene.with_tables(tables),
        options={
            k: reweighed(k, v) if isinstance(v, Table) else v for k, v in scene.options.items()
        },
        layout=replace(new, item_names=item_names, is_guessed=is_guessed),
        class_names=scene.class_names if shape[axis] == columns else (),
        row_names=scene.row_names if keeps_rows else (),
        axes=(),
    )


def with_tensor(scene: Scene, key: str, tensor: np.ndarray) -> Scene:
    """In place of one table, where it or the scene has many axes."""
    old, (rows, columns) = scene.layout, scene.predictions.shape
    if key == PREDICTIONS:
        return _with_predictions(scene, tensor)
    if old is None or not old.inner or not old.is_whole(rows):
        message = Message(
            "{table}: the shape {own} does not fit the predictions. Paste those first."
        )
        raise InputError(message.filled(table=scene.roles[key].title, own=tensor.shape))
    shape, role, axis = old.shape((rows, columns)), scene.roles[key], old.axis
    if takes_one_a_row(role) and tensor.shape != shape:
        fitting = [a for a in (old.axis, 1, len(shape) - 1) if is_one_a_row(tensor.shape, shape, a)]
        if fitting and fitting[0] != old.axis:
            # The old labels must not hold the axis where it is.
            axis, blank = fitting[0], Table(np.full((1, 1), np.nan))
            scene = with_class_axis(scene.with_tables({key: blank}), axis, is_guessed=axis != 1)
    return scene.with_tables({key: Table(rows_beside(tensor, role, shape, axis))})


def _with_predictions(scene: Scene, tensor: np.ndarray) -> Scene:
    """The other tables are laid out afresh if they fit, as targets that were pasted first do."""
    old, (rows, columns) = scene.layout, scene.predictions.shape
    if old and old.is_whole(rows) and old.shape((rows, columns)) == tensor.shape:
        return scene.with_tables({PREDICTIONS: Table(as_rows(tensor, old.axis))})
    _, *keys = scene.roles
    others = [np.asarray(scene.tables[key].values) for key in keys]
    if old and old.inner and old.is_whole(rows) and all(len(each) == rows for each in others):
        others = [
            old.tensor(each) if scene.has_columns(key) else each.reshape(old.row_shape(rows))
            for key, each in zip(keys, others, strict=True)
        ]
    loss, activation = scene.loss_type, scene.activation_function
    layout = found_layout(loss, activation, scene.options, [tensor, *others])
    tables = {PREDICTIONS: Table(as_rows(tensor, layout.axis))}
    for key, other in zip(keys, others, strict=True):
        with suppress(InputError):  # the window marks a table that does not fit
            tables[key] = Table(rows_beside(other, scene.roles[key], tensor.shape, layout.axis))
    names = scene.class_names if tensor.shape[layout.axis] == columns else ()
    laid_out = scene.with_tables(tables)
    return replace(laid_out, layout=layout, class_names=names, row_names=(), axes=())
