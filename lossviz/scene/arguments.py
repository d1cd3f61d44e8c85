"""From arguments in PyTorch's conventions to a Scene, whose tables all have two axes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS, Width
from lossviz.losses.numerics import Array
from lossviz.losses.options import TEMPERATURE, Per, Weights
from lossviz.losses.presentation import Example
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table, check_size
from lossviz.text.errors import InputError
from lossviz.text.headers import order_by_name
from lossviz.text.message import Message

Shape = tuple[int, ...]


def read_arguments(loss: str, tables: Sequence[Any], options: Mapping[str, Any]) -> Scene:
    loss_type = loss_named(loss)
    options = dict(options)
    activation = activation_named(options.pop("activation", None))
    if len(tables) != len(loss_type.roles):
        raise InputError(
            Message(
                "{loss} takes {count} tables ({names}), not {given}.",
                loss=loss,
                count=len(loss_type.roles),
                names=", ".join(str(role.title) for role in loss_type.roles),
                given=len(tables),
            )
        )
    arrays = [as_array(t, role.title) for t, role in zip(tables, loss_type.roles, strict=True)]
    arrays = [
        _paired_by_name(array, table, tables[0], role.title)
        for array, table, role in zip(arrays, tables, loss_type.roles, strict=True)
    ]
    shape = arrays[0].shape
    # PyTorch reads a vector as one row wherever the loss or the activation works along rows.
    by_rows = loss_type.per_row or loss_type.picks_a_class or activation.per_row
    as_row = len(shape) == 1 and by_rows
    first = arrays[0].reshape(1, -1) if as_row else _as_table(arrays[0])
    others = [
        array.reshape(1, -1) if as_row and array.shape[1:] in ((), (1,)) else _as_table(array)
        for array in arrays[1:]
    ]

    for place, role in enumerate(loss_type.roles[1:]):
        if role.width is Width.SHARED:
            with suppress(ValueError):  # a misfit is reported with the other tables' sizes
                others[place] = np.broadcast_to(others[place], first.shape).copy()

    values: dict[str, object] = {}
    for name, value in options.items():
        described = loss_type.described(name)
        if isinstance(described, Weights) and value is not None:
            label = described.label
            weights = _paired_by_name(as_array(value, label), value, tables[0], label)
            value = _weights(described, weights, shape, first.shape)
        elif getattr(value, "shape", None) == ():
            value = value.item()
        values[described.key] = value
    keyed = {r.key: Table(t) for r, t in zip(loss_type.roles, [first, *others], strict=True)}
    values = loss_type.for_vector(values) if as_row else values
    scene = Scene(loss, keyed, activation.name, values, given_shapes=tuple(a.shape for a in arrays))
    if TEMPERATURE.key in values and TEMPERATURE.key not in scene.described_options():
        cause = Message(
            "it divides logits, and these predictions are {kind}. Choose a loss or an activation "
            "that takes logits.",
            kind=scene.kind(PREDICTIONS).plural,
        )
        raise TEMPERATURE.refusal(cause)
    return scene


def example_scene(loss: str, example: Example) -> Scene:
    return replace(
        read_arguments(loss, example.tables, example.options),
        class_names=tuple(str(Message(name)) for name in example.class_names),
        row_names=tuple(str(Message(name)) for name in example.row_names),
        axes=tuple((row, column) for row, column in example.axes),
        is_untouched_example=True,
    ).as_origin()


def as_array(numbers: Any, title: Message) -> Array:
    """A float64 copy of a list, an array or a tensor."""
    check_size(size if isinstance(size := getattr(numbers, "size", 0), int) else 0)
    try:
        array = np.asarray(_detached(numbers))
        if array.dtype.kind == "c":
            raise TypeError("complex")
        array = array.astype(np.float64, order="C")
    except (TypeError, ValueError, OverflowError, RuntimeError):
        raise InputError(
            Message("{table}: this is not a table of numbers with rows of one length.", table=title)
        ) from None
    check_size(array.size)
    if array.ndim > 2:
        raise InputError(Message("{place}: {cause}", place=title, cause=too_many_axes(array.shape)))
    if not array.size:
        raise InputError(Message("{table}: there are no numbers.", table=title))
    return array


def _paired_by_name(array: Array, table: Any, first: Any, title: Message) -> Array:
    """A DataFrame's columns in the order of the first table's, where both have names."""
    own, wanted = (list(map(str, getattr(each, "columns", ()))) for each in (table, first))
    if own == wanted or len(own) != len(wanted):
        return array
    if order := order_by_name(own, wanted):
        return np.ascontiguousarray(array[:, order])
    # Names that have nothing in common, such as pandas' 0, 1, 2, say nothing about the order.
    if any(name in wanted and wanted.index(name) != place for place, name in enumerate(own)):
        cause = Message(
            "its columns ({own}) are not those of the predictions ({wanted}).",
            own=", ".join(own[:10]),
            wanted=", ".join(wanted[:10]),
        )
        raise InputError(Message("{place}: {cause}", place=title, cause=cause))
    return array


def too_many_axes(shape: Shape) -> Message:
    return Message(
        "The shape {shape} has {count} axes, and a table has at most two. "
        "Flatten it with x.reshape(-1, {last}), the classes last.",
        shape=shape,
        count=len(shape),
        last=shape[-1],
    )


def _detached(numbers: Any) -> Any:
    if hasattr(numbers, "detach"):
        is_complex = "complex" in str(getattr(numbers, "dtype", ""))
        return 1j if is_complex else numbers.detach().cpu().double().numpy()
    if hasattr(numbers, "filled"):  # a masked array would otherwise show what it hides
        return numbers.astype(np.float64).filled(np.nan)
    if isinstance(numbers, list | tuple) and numbers and not isinstance(numbers[0], int | float):
        return [_detached(each) for each in numbers]
    return numbers


def _as_table(array: Array) -> Array:
    return array if array.ndim == 2 else array.reshape(-1, 1)


def _weights(described: Weights, weights: Array, given: Shape, table: Shape) -> Table:
    """Apply PyTorch's rule to the shapes as given, then lay the weights out like the table."""
    if described.per is Per.CLASS:
        if weights.ndim != 1:
            raise described.refusal(Message("they must be one flat list, a weight a class."))
        return Table(weights[None])
    paired = {weights.shape, given} == {(table[0],), (table[0], 1)} and described.per is Per.CELL
    if weights.shape == given or paired:
        return Table(weights.reshape(table))
    if described.per is Per.CELL or weights.ndim > len(given):
        raise described.misfit(weights.shape, given)
    return Table(np.atleast_2d(weights))
