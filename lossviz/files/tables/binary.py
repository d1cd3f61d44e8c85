"""NumPy's files, safetensors and zip archives. Sizes are checked before anything is unpacked."""

import math
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from lossviz.files.tables.refusals import array_left_out, no_numbers
from lossviz.files.tables.sheet import Reading, Sheet, read_cells
from lossviz.losses.precision import dtype_name
from lossviz.scene.arrays import as_floats
from lossviz.scene.layout import Shape
from lossviz.scene.table import MAX_CELLS, check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

MOST_UNPACKED = 600_000_000
_READABLE_KINDS = "biufUS"
_SAFETENSORS_TYPES = re.compile(r"BOOL|[IU]\d+|B?F16|F32|F64")


def read_npy(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        return [_stored_array(file, "")]


def read_npz(path: Path, reading: Reading) -> list[Sheet]:
    with open_archive(path) as archive:
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}

        def describe(name: str) -> tuple[Shape, str]:
            with archive.open(members[name]) as file:
                shape, dtype = array_header(file)
            return shape, "" if dtype.kind in _READABLE_KINDS else dtype.name

        def read(name: str) -> Sheet:
            with archive.open(members[name]) as file:
                return _stored_array(file, name)

        return _named_arrays({name: describe(name) for name in members}, read, reading)


def read_safetensors(path: Path, reading: Reading) -> list[Sheet]:
    import ml_dtypes  # noqa: F401  (it gives NumPy a bfloat16)
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:

        def describe(name: str) -> tuple[Shape, str]:
            part = file.get_slice(name)
            dtype = part.get_dtype()
            return tuple(part.get_shape()), "" if _SAFETENSORS_TYPES.fullmatch(dtype) else dtype

        def read(name: str) -> Sheet:
            shape, unreadable = describe(name)
            if unreadable:
                raise _not_numbers(unreadable)
            check_size(math.prod(shape))
            return _sheet(file.get_tensor(name), name)

        # In the order in which they lie in the file, which need not be that of their names.
        return _named_arrays({name: describe(name) for name in file.offset_keys()}, read, reading)


def _named_arrays(
    arrays: Mapping[str, tuple[Shape, str]], read: Callable[[str], Sheet], reading: Reading
) -> list[Sheet]:
    """Each has its shape, and its type if that cannot be read. Some may be left out."""
    remarks = {}
    for name, (shape, unreadable) in arrays.items():
        if unreadable:
            message = Message("The array “{name}” holds {kind} data, so it is left out.")
            remarks[name] = message.filled(name=name, kind=unreadable)
        elif not shape or (len(shape) > 2 and math.prod(shape) > MAX_CELLS):
            remarks[name] = array_left_out(name, shape)
    is_too_large = any(math.prod(shape) > MAX_CELLS for shape, _ in arrays.values())
    if len(arrays) - len(remarks) < 1 + is_too_large or reading.sheet in arrays:
        remarks = {}
    names = [name for name in arrays if name not in remarks]
    return sheets_with_numbers(names, lambda n: read(n).with_remarks(*remarks.values()), reading)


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
        raise unpacks_too_far()
    return archive


def unpacks_too_far() -> InputError:
    return InputError(Message("It unpacks to more than {limit} MB.", limit=MOST_UNPACKED // 10**6))


def array_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    return shape, dtype


def _stored_array(file: IO[bytes], name: str) -> Sheet:
    shape, dtype = array_header(file)
    if dtype.kind not in _READABLE_KINDS:
        raise _not_numbers(dtype.name)
    check_size(math.prod(shape) * max(dtype.itemsize // 64, 1))
    file.seek(0)
    return _sheet(np.lib.format.read_array(file, allow_pickle=False), name)


def _sheet(array: np.ndarray, name: str) -> Sheet:
    if not array.size:
        raise no_numbers()
    if array.dtype.kind not in "US":
        return Sheet(as_floats(array), dtype=dtype_name(array.dtype)).as_array(array.shape, name)
    words = np.strings.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array
    return read_cells(words.ravel().tolist(), 1).as_array(array.shape, name)


def _not_numbers(kind: str) -> InputError:
    message = Message("It holds {kind} data, not numbers. Pickles are never opened.", kind=kind)
    return InputError(message)
