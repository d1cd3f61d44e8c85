"""JSON Lines, and a JSON array of records. Keys are columns."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import msgspec
import numpy as np

from lossviz.files.tables.refusals import no_numbers, too_deep
from lossviz.files.tables.sheet import Progress, Sheet, read_cells
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_Object = dict[str, Any]

_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_NUMBER_TYPES = {int, float, bool, type(None)}
_CHUNK = 2**18


class _Field(NamedTuple):
    name: str
    is_list: bool


_Part = tuple[_Field, Sheet]


def read_records(text: str, progress: Progress) -> Sheet | None:
    """None if the text is something else, such as one object that holds whole arrays."""
    start = _START.match(text)
    if not start:
        return None
    check_size(text.count(",") // 2)
    try:
        if not start[1] and re.search(r"\}\s*\n\s*\{|\n\{", text):
            return _sheet(_lines(text, progress))
        if start[1]:
            return _sheet([_decoded(text, 1)])
        return None if "[" in text else _sheet([_rows_in(_decoded(text, 1)[0])])
    except RecursionError:
        raise too_deep() from None


def _lines(text: str, progress: Progress) -> Iterator[list[_Object]]:
    decoder, start, line = msgspec.json.Decoder(_Object), 0, 1
    while start < len(text):
        progress(start / len(text))
        stop = text.find("\n{", start + _CHUNK) + 1 or len(text)
        chunk = text[start:stop]
        try:
            yield decoder.decode_lines(chunk)
        except (msgspec.DecodeError, UnicodeError):
            lines = enumerate(chunk.split("\n"), line)
            yield [record for at, each in lines if each.strip() for record in _decoded(each, at)]
        start, line = stop, line + chunk.count("\n")


def _decoded(text: str, line: int) -> list[_Object]:
    """Python's own reader, which takes the NaN and Infinity that Python writes."""
    try:
        value = json.loads(text)
    except ValueError as error:
        line += getattr(error, "lineno", 1) - 1
    else:
        records = value if isinstance(value, list) else [value]
        if all(isinstance(record, dict) for record in records):
            return records
    raise InputError(Message("Line {line} is not a whole JSON record.", line=line))


def _rows_in(record: _Object) -> list[_Object]:
    """pandas writes {column: {row: cell}} by default, and {row: {column: cell}} on request."""
    parts = list(record.values())
    if not all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        return [record]
    if all(map(str.isdigit, record)) and not all(map(str.isdigit, parts[0])):
        return parts
    return [{name: part[row] for name, part in record.items()} for row in parts[0]]


def _sheet(chunks: Iterable[list[_Object]]) -> Sheet:
    widths: dict[_Field, int] = {}
    parts, rows = [], 0
    for records in chunks:
        for field, part in _members(records, ""):
            widths[field] = max(widths.get(field, 0), part.width)
            parts.append((rows, field, part))
            check_size((rows + len(records)) * max(len(widths), widths[field]))
        rows += len(records)
        check_size(rows * sum(widths.values()))
    names: list[str] = []
    lefts = {}
    for field, width in widths.items():
        lefts[field] = len(names)
        names += [f"{field.name}_{n}" for n in range(width)] if field.is_list else [field.name]
    if not names:
        raise no_numbers()
    values, texts = np.full((rows, len(names)), np.nan), None
    for top, field, part in parts:
        place = np.s_[top : top + len(part.values), lefts[field] : lefts[field] + part.width]
        values[place] = part.values
        if part.texts is not None:
            texts = np.full(values.shape, "", dtype=object) if texts is None else texts
            texts[place] = part.texts
    return Sheet(values, texts, tuple(names))


def _members(records: list[_Object], prefix: str) -> Iterator[_Part]:
    keys = dict.fromkeys(chain.from_iterable(records))
    check_size(len(records) * len(keys))
    for key in keys:
        yield from _column([record.get(key) for record in records], prefix + key)


def _column(cells: list[Any], name: str) -> Iterator[_Part]:
    types = set(map(type, cells))
    if dict in types:
        yield from _members([cell if type(cell) is dict else {} for cell in cells], f"{name}.")
    if list in types:
        yield from _items([cell if type(cell) is list else [] for cell in cells], name)
    if types & {dict, list}:
        if types <= {dict, list, type(None)}:
            return
        cells = [None if type(cell) in (dict, list) else cell for cell in cells]
    yield _Field(name, False), _block(cells, 1)


def _items(lists: list[list[Any]], name: str) -> Iterator[_Part]:
    width = max(map(len, lists))
    check_size(len(lists) * width)
    cells = list(chain.from_iterable(each + [None] * (width - len(each)) for each in lists))
    if {dict, list} & set(map(type, cells)):
        for place in range(width):
            yield from _column(cells[place::width], f"{name}_{place}")
    elif width:
        yield _Field(name, True), _block(cells, width)


def _block(cells: list[Any], width: int) -> Sheet:
    if set(map(type, cells)) <= _NUMBER_TYPES:
        with suppress(OverflowError):
            return Sheet(np.array(cells, dtype=np.float64).reshape(-1, width))
    return read_cells(["" if c is None else str(c) for c in cells], width)
