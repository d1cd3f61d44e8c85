"""What all the saved records share. How a table is stored is up to the kind of file."""

import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct
from msgspec.json import Encoder

from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Store = Callable[[Table], Raw]
Fetch = Callable[[Raw], Table]
Index = Annotated[int, Meta(ge=0)]
# A number that was computed is NumPy's, which msgspec would refuse.
as_json = Encoder(enc_hook=lambda number: number.item()).encode


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class WeightsRecord(Record, tag="weights"):
    rows: Raw


class NumberRecord(Record, tag="number"):
    value: Literal["inf", "-inf", "nan"]


OptionRecords = dict[str, bool | int | float | str | WeightsRecord | NumberRecord | None]


def option_records(options: Mapping[str, object], store: Store) -> OptionRecords:
    records: OptionRecords = {}
    for key, value in options.items():
        if isinstance(value, Table):
            records[key] = WeightsRecord(store(value))
        elif isinstance(value, float) and not math.isfinite(value):
            records[key] = NumberRecord(
                "nan" if math.isnan(value) else "inf" if value > 0 else "-inf"
            )
        else:
            records[key] = value if isinstance(value, bool | int | float | None) else str(value)
    return records


def options_from(records: OptionRecords, fetch: Fetch) -> dict[str, object]:
    options: dict[str, object] = dict(records)
    for key, record in records.items():
        if isinstance(record, WeightsRecord):
            options[key] = fetch(record.rows)
        elif isinstance(record, NumberRecord):
            options[key] = float(record.value)
    return options


def converted(fields: dict[str, Any], **changed: object) -> dict[str, Any]:
    """The fields of a value for its record, or the other way, with those that differ."""
    return fields | changed


def require(holds: bool, name: str) -> None:
    if not holds:
        raise InputError(Message("“{name}” cannot be used on the page that names it.", name=name))
