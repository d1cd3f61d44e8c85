"""`.lossviz` files, each a scene or a lesson: JSON with a line for each row of a table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct, field

from lossviz.files.disk import reading_from, stop_if_cancelled, writing_to
from lossviz.files.scenes import records
from lossviz.files.scenes.lesson_record import LessonRecord, lesson_from, lesson_record
from lossviz.files.scenes.migrations import with_first_neuron
from lossviz.files.scenes.packed_table import Texts, packed, unpacked
from lossviz.files.scenes.record_parts import Record, as_json
from lossviz.files.scenes.records import SceneRecord
from lossviz.files.tables.refusals import ragged
from lossviz.losses.numerics import row_blocks
from lossviz.scene.lesson import Lesson, check_length
from lossviz.scene.scene import Scene
from lossviz.scene.table import MAX_CELLS, Table, check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# `docs/files.md` says what each version added.
VERSION = 5
_MOST_BYTES = 4_000_000_000
_CHUNK_CELLS, _MOST_CELLS_AS_TEXT = 100_000, 1_000_000


class _Header(Struct):
    format: Literal["lossviz"]
    version: int


class _PackedTable(Record):
    """Bytes are saved in base64, row after row."""

    dtype: Literal["<f2", "<f4", "<f8"]
    shape: tuple[Annotated[int, Meta(ge=1)], Annotated[int, Meta(ge=1)]]
    data: memoryview
    # Rows in float64 that replace those in the data.
    edited: dict[int, memoryview] = field(default_factory=dict)
    texts: Texts = field(default_factory=list)


class _File(Record):
    format: str
    version: int
    scene: SceneRecord | None = None
    lesson: LessonRecord | None = None


def save_file(content: Scene | Lesson, path: Path) -> None:
    _check_limits(content)
    with writing_to(path) as file:
        file.writelines(encoded(content))


def open_file(path: Path) -> Scene | Lesson:
    with reading_from(path):
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(Message("it is larger than any file that lossviz saves."))
        _check_limits(content := decoded(path.read_bytes()))
        return content


def encoded(content: Scene | Lesson) -> Iterator[bytes]:
    if isinstance(content, Scene):
        record = _File("lossviz", VERSION, scene=records.to_record(content, _store))
    else:
        record = _File("lossviz", VERSION, lesson=lesson_record(content, _store))
    yield from _lines(record, b"\n")
    yield b"\n"


def decoded(data: bytes) -> Scene | Lesson:
    data = data.removeprefix(b"\xef\xbb\xbf")  # Notepad's mark
    version = msgspec.json.decode(data, type=_Header).version
    if version > VERSION:
        raise InputError(
            Message(
                "it is from a newer lossviz (format {version}). Upgrade to open it.",
                version=version,
            )
        )
    record = msgspec.json.decode(data, type=_File)
    if record.lesson:
        lesson = lesson_from(record.lesson, _fetch)
        return with_first_neuron(lesson) if version < 3 else lesson
    if record.scene is None:
        raise InputError(Message("it holds neither a scene nor a lesson."))
    return records.from_record(record.scene, _fetch).as_origin()


def _check_limits(content: Scene | Lesson) -> None:
    if isinstance(content, Lesson):
        check_length(len(content.steps))


def _store(table: Table) -> Raw:
    """An empty cell is null; ±∞ and unreadable text are strings."""
    if table.values.size > _MOST_CELLS_AS_TEXT:
        base, edited, texts = packed(table)
        dtype: Any = base.dtype.newbyteorder("<").str
        rows_edited = {row: _bytes(numbers, "<f8") for row, numbers in edited.items()}
        record = _PackedTable(dtype, table.shape, _bytes(base, dtype), rows_edited, texts)
        return Raw(as_json(record))
    lines: list[bytes] = []
    for part in row_blocks(table.shape, _CHUNK_CELLS):
        stop_if_cancelled()
        block = table.values[part]
        rows = block.tolist()
        for row, column in np.argwhere(~np.isfinite(block)).tolist():
            rows[row][column] = table.text((part.start + row, column)) or None
        lines += map(as_json, rows)
    return Raw(b"[\n" + b",\n".join(lines) + b"]")


def _bytes(numbers: np.ndarray, dtype: str) -> memoryview:
    return np.ascontiguousarray(numbers, dtype).view(np.uint8).ravel().data


def _fetch(raw: Raw) -> Table:
    if memoryview(raw)[0] == ord("{"):
        own = msgspec.json.decode(raw, type=_PackedTable)
        check_size(own.shape[0] * own.shape[1])
        edited = {row: np.frombuffer(data, "<f8") for row, data in own.edited.items()}
        return unpacked(np.frombuffer(own.data, own.dtype).reshape(own.shape), edited, own.texts)
    text = bytes(raw)
    if len(text) > MAX_CELLS and b'"' not in text:
        check_size(text.count(b",") + 1)
    rows = msgspec.json.decode(text, type=list[list[float | str | None]])
    width = len(rows[0]) if rows else 0
    if not width:
        raise InputError(Message("one of its tables is empty."))
    check_size(len(rows) * width)
    texts = {}
    for place, row in enumerate(rows):
        if len(row) != width:
            raise ragged(place + 1, len(row), width)
        if str in map(type, row):
            for column, cell in enumerate(row):
                if isinstance(cell, str) and cell not in ("inf", "-inf"):
                    texts[place, column], row[column] = cell, None
    return Table(np.array(rows, dtype=np.float64), texts)


def _lines(value: Any, indent: bytes) -> Iterator[bytes]:
    """Indented JSON in which a list of plain values stays on one line."""
    deeper = indent + b"  "
    if isinstance(value, Struct):
        config = value.__struct_config__
        own = {
            f.name: getattr(value, f.name)
            for f in msgspec.structs.fields(value)
            if getattr(value, f.name) not in (f.default, {}) or f.required
        }
        value = ({config.tag_field: config.tag} if config.tag else {}) | own
    if isinstance(value, Raw):
        yield bytes(value).replace(b"\n", deeper)
    elif isinstance(value, dict) and value:
        for place, (key, item) in enumerate(value.items()):
            yield (b"," if place else b"{") + deeper + as_json(key) + b": "
            yield from _lines(item, deeper)
        yield indent + b"}"
    elif isinstance(value, list | tuple) and value and isinstance(value[0], Struct):
        for place, item in enumerate(value):
            yield (b"," if place else b"[") + deeper
            yield from _lines(item, deeper)
        yield indent + b"]"
    else:
        yield as_json(value)
