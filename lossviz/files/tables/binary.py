"""NumPy's files, and zip archives. Sizes are checked before anything is unpacked."""

import math
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from lossviz.files.tables.refusals import array_left_out, no_numbers
from lossviz.files.tables.sheet import Reading, Sheet, read_cells
from lossviz.scene.arguments import too_many_axes
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

MOST_UNPACKED = 600_000_000
_READABLE_KINDS = "biufUS"


def read_npy(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        return [_stored_array(file, "")]


def read_npz(path: Path, reading: Reading) -> list[Sheet]:
    with open_archive(path) as archive:
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        remarks = {}
        for name, member in members.items():
            with archive.open(member) as file:
                shape, dtype = array_header(file)
            if dtype.kind not in _READABLE_KINDS:
                remarks[name] = Message(
                    "The array “{name}” holds {kind} data, so it is left out.",
                    name=name,
                    kind=dtype.name,
                )
            elif len(shape) not in (1, 2):
                remarks[name] = array_left_out(name, shape)
        if len(remarks) == len(members) or reading.sheet in members:
            remarks = {}

        def read(name: str) -> Sheet:
            with archive.open(members[name]) as file:
                return _stored_array(file, name).with_remarks(*remarks.values())

        return sheets_with_numbers([n for n in members if n not in remarks], read, reading)


def sheets_with_numbers(
    names: Sequence[str], read: Callable[[str], Sheet], reading: Reading
) -> list[Sheet]:
    """Empty sheets are passed over. Any other fault stops the read, or data would go missing."""
    sheets = []
    for name in [name for name in names if name == reading.sheet] or names:
        try:
            sheets.append(read(name))
        except InputError as error:
            if error.code != "no_numbers":
                raise
    if not sheets:
        raise no_numbers()
    return sheets


def open_archive(path: Path) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(path)
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
        archive.close()
        raise InputError(
            Message("It unpacks to more than {limit} MB.", limit=MOST_UNPACKED // 10**6)
        )
    return archive


def array_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    return shape, dtype


def _stored_array(file: IO[bytes], name: str) -> Sheet:
    shape, dtype = array_header(file)
    if dtype.kind not in _READABLE_KINDS:
        raise InputError(
            Message("It holds {kind} data, not numbers. Pickles are never opened.", kind=dtype.name)
        )
    if len(shape) > 2:
        raise InputError(too_many_axes(shape))
    check_size(math.prod(shape) * max(dtype.itemsize // 64, 1))
    file.seek(0)
    array = np.lib.format.read_array(file, allow_pickle=False)
    if not array.size:
        raise no_numbers()
    table = array if array.ndim == 2 else array.reshape(-1, 1)
    if dtype.kind not in "US":
        return Sheet(table.astype(np.float64, order="C"), name=name, axes=array.ndim)
    words = np.strings.decode(table, "utf-8", "replace") if dtype.kind == "S" else table
    return replace(read_cells(words.ravel().tolist(), table.shape[1]), name=name, axes=array.ndim)
