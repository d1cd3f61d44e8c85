"""Workbooks and NumPy's files. Sizes are checked before anything is unpacked."""

import math
import re
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from lossviz.files.tables.layout import sheet_from_rows
from lossviz.files.tables.sheet import (
    Progress,
    Reading,
    Sheet,
    no_numbers,
    read_cells,
)
from lossviz.scene.arguments import too_many_axes
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.text.numbers import exact

MOST_UNPACKED = 600_000_000
_REFERENCE = re.compile(rb"""(?:\br=["']|\bref=["'][A-Z0-9]+:)([A-Z]{1,7})(\d{1,10})""")


def read_npy(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        return [_stored_array(file, "")]


def read_npz(path: Path) -> list[Sheet]:
    with _archive(path) as archive:

        def member(name: str) -> Sheet:
            with archive.open(name) as file:
                return _stored_array(file, name.removesuffix(".npy"))

        return _those_with_numbers(archive.namelist(), member)


def read_workbook(path: Path, reading: Reading, progress: Progress) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    with _archive(path) as archive:
        for member in archive.namelist():
            if member.lower().endswith(".xml") and "sheet" in member.lower():
                with archive.open(member) as file:
                    _check_extent(file, progress)

    with CalamineWorkbook.from_path(path) as workbook:

        def sheet(name: str) -> Sheet:
            cells = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python()
            rows = ([exact(c) if isinstance(c, float) else str(c) for c in row] for row in cells)
            # In a sheet of one column, an empty or faulty cell is kept: it is no blank row.
            return replace(sheet_from_rows(rows, len(cells), reading, progress), name=name)

        return _those_with_numbers(workbook.sheet_names, sheet)


def _those_with_numbers(names: Sequence[str], read: Callable[[str], Sheet]) -> list[Sheet]:
    """Empty sheets are passed over. Any other fault stops the read, or data would go missing."""
    sheets = []
    for name in names:
        try:
            sheets.append(read(name))
        except InputError as error:
            if error.code != "no_numbers":
                raise
    if not sheets:
        raise no_numbers()
    return sheets


def _archive(path: Path) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(path)
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
        archive.close()
        raise InputError(
            Message("It unpacks to more than {limit} MB.", limit=MOST_UNPACKED // 10**6)
        )
    return archive


def _check_extent(file: IO[bytes], progress: Progress) -> None:
    """One far-off cell would make the library allocate the whole rectangle up to it."""
    rows = columns = 0
    tail = b""
    while chunk := file.read(1 << 20):
        progress(0)
        if references := _REFERENCE.findall(tail + chunk):
            letters, numbers = map(set, zip(*references, strict=True))
            last = max(letters, key=lambda name: (len(name), name))
            columns = max(columns, sum((c - 64) * 26**p for p, c in enumerate(reversed(last))))
            rows = max(rows, *map(int, numbers))
        # A header row and an index column are not cells of the table.
        check_size(max(rows - 1, 0) * max(columns - 1, 1))
        tail = chunk[-40:]


def _stored_array(file: IO[bytes], name: str) -> Sheet:
    is_first_version = np.lib.format.read_magic(file) == (1, 0)
    read_header = (
        np.lib.format.read_array_header_1_0
        if is_first_version
        else np.lib.format.read_array_header_2_0
    )
    shape, _, dtype = read_header(file)
    if dtype.kind not in "biufU":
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
    if dtype.kind != "U":
        return Sheet(table.astype(np.float64, order="C"), name=name, axes=array.ndim)
    return Sheet(*read_cells(table.ravel().tolist(), table.shape[1]), name=name, axes=array.ndim)
