"""A scene as the records that are saved. How a table is stored is up to the kind of file."""

import math
from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Store = Callable[[Table], Raw]
Fetch = Callable[[Raw], Table]
Index = Annotated[int, Meta(ge=0)]


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class WeightsRecord(Record, tag="weights"):
    rows: Raw


class NumberRecord(Record, tag="number"):
    value: Literal["inf", "-inf", "nan"]


OptionRecord = bool | int | float | str | WeightsRecord | NumberRecord | None


class SceneRecord(Record):
    loss: str
    tables: dict[str, Raw]
    activation: str | None = None
    options: dict[str, OptionRecord] = {}
    class_names: tuple[str, ...] = ()
    axes: tuple[tuple[Index, Index], ...] = ()


def to_record(scene: Scene, store: Store) -> SceneRecord:
    return SceneRecord(
        scene.loss,
        {key: store(table) for key, table in scene.tables.items()},
        scene.activation,
        {key: _option_record(value, store) for key, value in scene.options.items()},
        scene.class_names,
        scene.axes,
    )


def from_record(record: SceneRecord, fetch: Fetch) -> Scene:
    scene = Scene(
        record.loss,
        {key: fetch(rows) for key, rows in record.tables.items()},
        record.activation,
        {key: _option(value, fetch) for key, value in record.options.items()},
        record.class_names,
        record.axes,
    )
    for role in scene.loss_type.roles:
        if role.key not in scene.tables:
            raise InputError(Message("it lacks the table “{name}”.", name=role.key))
    scene.activation_function  # noqa: B018 (raises if there is none of that name)
    if (
        len(set(scene.axes)) not in (0, 2)
        or len(scene.axes) > 2
        or not all(map(scene.predictions.has, scene.axes))
    ):
        raise InputError(Message("its axes are not two cells of the predictions."))
    return scene


def _option_record(value: object, store: Store) -> OptionRecord:
    if isinstance(value, Table):
        return WeightsRecord(store(value))
    if isinstance(value, float) and not math.isfinite(value):
        return NumberRecord("nan" if math.isnan(value) else "inf" if value > 0 else "-inf")
    return value if value is None or isinstance(value, bool | int | float) else str(value)


def _option(record: OptionRecord, fetch: Fetch) -> object:
    if isinstance(record, WeightsRecord):
        return fetch(record.rows)
    return float(record.value) if isinstance(record, NumberRecord) else record
