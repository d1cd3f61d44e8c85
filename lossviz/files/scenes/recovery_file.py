"""Copies of unsaved work. They are binary, since writing JSON would make the window stutter."""

from pathlib import Path

import msgspec
import numpy as np
from msgspec import Raw

from lossviz.files.disk import reading_from, writing_to
from lossviz.files.scenes.packed_table import Texts, packed, unpacked
from lossviz.files.scenes.record_parts import Record, as_json
from lossviz.files.scenes.records import SceneRecord, from_record, to_record
from lossviz.files.tables.binary import array_header
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table


class _TableRecord(Record):
    array: str
    texts: Texts
    # Rows that have arrays of their own.
    edited: tuple[int, ...] = ()


def write_recovery(scene: Scene, path: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def store(table: Table) -> Raw:
        name = f"table{len(arrays)}"
        arrays[name], edited, texts = packed(table)
        arrays.update({f"{name}_{row}": numbers for row, numbers in edited.items()})
        return Raw(as_json(_TableRecord(name, texts, tuple(edited))))

    record = as_json(to_record(scene, store))
    with writing_to(path) as file:
        np.savez(file, allow_pickle=False, scene=np.frombuffer(record, np.uint8), **arrays)


def read_recovery(path: Path, shapes_only: bool = False) -> Scene:
    """With `shapes_only` it is quick at any size, and every cell is 1."""
    with reading_from(path), path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:

        def fetch(raw: Raw) -> Table:
            record = msgspec.json.decode(raw, type=_TableRecord)
            if shapes_only:
                with arrays.zip.open(f"{record.array}.npy") as member:
                    return Table(np.broadcast_to(1.0, array_header(member)[0]))
            edited = {row: arrays[f"{record.array}_{row}"] for row in record.edited}
            return unpacked(arrays[record.array], edited, record.texts)

        record = msgspec.json.decode(arrays["scene"].tobytes(), type=SceneRecord)
        return from_record(record, fetch).as_origin()
