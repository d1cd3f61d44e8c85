"""Parquet files, through pyarrow, which is an optional extra."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from lossviz.files.tables.binary import MOST_UNPACKED, unpacks_too_far
from lossviz.files.tables.refusals import no_numbers
from lossviz.files.tables.sheet import Sheet, joined, read_cells
from lossviz.losses.precision import FLOAT64, dtype_name
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_PANDAS_INDEX = "__index_level_"


def read_parquet(path: Path) -> list[Sheet]:
    try:
        import pyarrow.parquet
    except ImportError:
        message = Message(
            "Reading Parquet needs the extra lossviz[parquet]. Add it with: pip install pyarrow"
        )
        raise InputError(message) from None
    with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
        groups = [*map(file.metadata.row_group, range(file.num_row_groups))]
        check_size(sum(g.column(c).num_values for g in groups for c in range(g.num_columns)))
        if sum(group.total_byte_size for group in groups) > MOST_UNPACKED:
            raise unpacks_too_far()
        table = file.read()
    while any(pyarrow.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return [_sheet(table)]


def _sheet(table: Any) -> Sheet:
    parts, remarks, index = [], [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name.startswith(_PANDAS_INDEX):
            index = [*map(str, column.to_pylist())]
        elif part := _columns(name, column):
            parts.append(part)
        else:
            message = Message("The column “{name}” holds {kind} data, so it is left out.")
            remarks.append(message.filled(name=name, kind=column.type))
    if not parts or not table.num_rows:
        raise no_numbers()
    names = tuple(name for part in parts for name in part.columns)
    floats = {part.dtype for part in parts if part.dtype}
    sheet = replace(joined(parts, axis=1), dtype=floats.pop() if len(floats) == 1 else FLOAT64)
    return replace(sheet, columns=names, remarks=tuple(remarks), index=index)


def _columns(name: str, column: Any) -> Sheet | None:
    """A column of lists becomes `name_0`, `name_1`, and so on."""
    import pyarrow.compute

    if not _is_list(column.type):
        return (cells := _cells(column)) and replace(cells, columns=(name,))
    lengths = pyarrow.compute.list_value_length(column).fill_null(0).to_numpy()
    width, items = int(lengths.max(initial=0)), pyarrow.compute.list_flatten(column)
    check_size(len(lengths) * width)
    if _is_list(items.type) or not width or not (cells := _cells(items)):
        return None
    is_filled = np.arange(width) < lengths[:, None]

    def spread(flat: np.ndarray) -> np.ndarray:
        rows = np.full(is_filled.shape, "" if flat.dtype == object else np.nan, flat.dtype)
        rows[is_filled] = flat[:, 0]
        return rows

    return replace(cells.rearranged(spread), columns=tuple(f"{name}_{n}" for n in range(width)))


def _is_list(kind: Any) -> bool:
    return hasattr(kind, "value_field")


def _cells(column: Any) -> Sheet | None:
    """Only floats have a `dtype`."""
    from pyarrow import types

    kind = column.type.value_type if types.is_dictionary(column.type) else column.type
    if types.is_floating(kind):
        values = column.cast(kind).to_numpy()
        return Sheet(values[:, None], dtype=dtype_name(values.dtype))
    if types.is_integer(kind) or types.is_boolean(kind) or types.is_decimal(kind):
        return Sheet(column.cast(kind).cast("float64", safe=False).to_numpy()[:, None], dtype="")
    if types.is_nested(kind) or "binary" in str(kind):
        return None
    words = ["" if cell is None else str(cell) for cell in column.to_pylist()]
    return replace(read_cells(words, 1), dtype="")
