"""Arrays in brackets, as libraries print them and as source code spells them.

One rule finds them: an array is a bracket of numbers, and all other text is passed over, unless it
acts on the array, as an operator, a method, an index or a function does.
"""

import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from lossviz.files.tables.brackets import BUILDER, Group, parse_brackets
from lossviz.files.tables.marks import comma_question
from lossviz.files.tables.refusals import no_numbers, ragged, shortened
from lossviz.files.tables.sheet import Comma, Progress, Reading, Sheet, read_cell, read_cells
from lossviz.losses.precision import FLOAT16, FLOAT32, FLOAT64, dtype_name
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# Comments, and the spellings and methods that leave a number as it is.
_NO_EFFECT = re.compile(
    r"""(?x)
    \#(?!\d).* | \b(?:np|numpy|math|torch)\.(?=inf|nan|True_|False_) | (?<=True)_ | (?<=False)_
    | \.(?:float|double|half|long|int|cpu|cuda|detach|clone|requires_grad_|numpy|tolist)\(\)
    """
)
_TENSORFLOW = re.compile(r"<tf\.\w+[^<>]{0,200}?numpy=([^<>]*)>")
_DECIMAL_COMMAS = re.compile(r"\[ *(-?\d+,\d+)(?: *; *-?\d+,\d+)+ *\]")
_BUILDER = re.compile(rf"(?i)(?:.*\.)?{BUILDER}")
_CONTAINER = re.compile(r"|print|\w*[dD]ict|list|tuple")
# A class prints its fields as keywords.
_RECORD = re.compile(r"(?:.*\.)?[A-Z]\w*|.*return_types.*|namespace")
_KEYWORD = re.compile(r"(\w+)\s*=\s*$")
_SHAPE = re.compile(r"(?i)(?:shape|size|形状|维度)\W*$")
_OPERATOR = r"(?:[-+*/@^%~\\]|[=!<>]=|(?<=\s)[<>])"
_ACTS_BEFORE = re.compile(rf"(?:\S+ *)?(?<![-=*<]){_OPERATOR}\*? *$")
_ACTS_AFTER = re.compile(rf"\s*\.[^\W\d]\w*| *\.?(?:{_OPERATOR}|[<>&])[*/]? *(?:-?[\w.]+|$)|\.?'")
# In a log line, a spaced dash parts the fields.
_LOG_LEVEL = re.compile(r"\b(?:DEBUG|INFO|WARNING|ERROR)\b")
_LOG_LINE = re.compile(rf"(?m)^.{{0,40}}(?:\d:\d\d:\d\d|{_LOG_LEVEL.pattern}|[a-z\[] ?\d+/\d).*")
_LABEL = re.compile(r"((?:\b[^\W\d][\w.]* ){0,2}\b[^\W\d][\w.]*)[\s'\":=>,-]*$")
_GAPS = " \t\r\n,;"
# NumPy wraps a line only when one more number would take it near 75 characters.
_FULL_LINE = 64


class _Content(IntEnum):
    """What a bracket holds. Only the brackets of the first kind that a text has are read."""

    ARRAY = auto()
    SCALAR = auto()
    SHAPE = auto()
    WORDS = auto()


@dataclass(slots=True)
class _Array:
    shape: tuple[int, ...]
    cells: list[str]
    kind: _Content = _Content.ARRAY
    name: str = ""
    # The text that acts on it, if any does.
    operation: str = ""
    dtype: str = FLOAT64


def read_arrays(text: str, reading: Reading, progress: Progress) -> list[Sheet]:
    if re.search(r"[=#:>]|\.[a-zA-Z]{3}", text):
        text = _TENSORFLOW.sub(r"tensor(\1)", _NO_EFFECT.sub("", text))
    if " - " in text:
        text = _LOG_LINE.sub(lambda line: re.sub(r" - (?![\d.]+\s*$)", " | ", line[0]), text)
    if ";" in text:
        text = _DECIMAL_COMMAS.sub(lambda found: _with_commas_settled(found, reading), text)
    top = parse_brackets(text, progress)
    arrays = _chosen(_arrays_among(top))
    for array in arrays:
        if array.operation:
            raise _not_plain(array.operation)
    for name in list(dict.fromkeys(array.name for array in arrays if array.name))[:20]:
        _refuse_later_change(name, text)
    first, *others = arrays
    is_mark = first.kind is not _Content.ARRAY and not any(group.callee for group in top.groups)
    if is_mark and re.search(
        r"\d" if first.kind is _Content.SCALAR else r"\w", "".join(top.pieces)
    ):
        raise InputError(Message("There is no array or table in this."))
    if len(others) > 1 and all(not each.name and each.shape == first.shape for each in others):
        arrays = [replace(_stacked(arrays), name=first.name)]  # rows that a loop printed
    return [_sheet(array) for array in arrays]


def _with_commas_settled(found: re.Match[str], reading: Reading) -> str:
    """[1,2;3,4] is MATLAB's, but [0,5; 0,3] may as well be two decimals."""
    if reading.comma is Comma.DECIMAL:
        return found[0].replace(",", ".").replace(";", ",")
    if reading.comma is None and re.search(r"; |,0\d|-0,|\b0,[2-9]", found[0]):
        raise comma_question(found[1], reading, may_separate=True, may_group=False)
    return found[0]


def _chosen(found: list[_Array]) -> list[_Array]:
    if not found:
        raise no_numbers()
    kind = min(array.kind for array in found)
    if kind is _Content.SHAPE:
        raise InputError(Message("This is a shape, not the numbers. Print the tensor itself."))
    chosen = [array for array in found if array.kind is kind]
    row, last = chosen[0], found[-1]
    # One row of scores may be followed by its class.
    is_one_row = len(chosen) == 1 and row.shape in ((len(row.cells),), (1, len(row.cells)))
    if is_one_row and kind is _Content.ARRAY and last.kind is _Content.SCALAR:
        classes = map(str, range(max(len(row.cells), 2)))
        return [row, last] if last.cells[0].strip() in classes else chosen
    return chosen


def _refuse_later_change(name: str, text: str) -> None:
    """Source code may go on to compute with an array that it has named."""
    name = rf"(?<![\w.]){re.escape(name)}\b"
    use = (
        rf"{name}(?: *[-+*/@]|\[|\.(?!shape|size|dtype)\w+)"
        rf"|\b(?!print|len)\w+\({name}(?:\)|, *(?:dim|axis|-?\d))"
    )
    assigned = re.search(rf"{name} *=", text)
    if assigned and (found := re.compile(use).search(text, assigned.end())):
        raise _not_plain(found[0])


def _arrays_among(parent: Group) -> list[_Array]:
    """The arrays in the groups of `parent`, with their labels and what acts on them."""
    found, label = [], ""
    is_call = not _CONTAINER.fullmatch(parent.callee)
    for place, group in enumerate(parent.groups):
        before, after = parent.pieces[place][-200:], parent.pieces[place + 1][:200]
        following = parent.groups[place + 1 : place + 2]
        after += "".join(each.callee for each in following)
        if re.match(r":|\s*=(?!=)", after):  # part of a label, as in In [3]: or x[0] =
            label += before + group.callee
            continue
        arrays = _arrays_in(group, before)
        if place and not before and not group.callee and group.bracket == "(":
            operation = parent.groups[place - 1].callee + "(…)("
        elif following and not after:
            operation = "]" + following[0].bracket + following[0].pieces[0]
        elif is_call and not (_RECORD.fullmatch(parent.callee) and _KEYWORD.search(before)):
            operation = parent.callee + parent.bracket
        else:
            operation = _operation(before, after, bool(following))
        label = label[-200:] + before
        for array in arrays:
            array.operation = array.operation or operation
        if len(arrays) == 1 and not arrays[0].name and label.strip(_GAPS):
            arrays[0].name = _name(label)
        if any(array.kind in (_Content.ARRAY, _Content.SCALAR) for array in arrays):
            label = ""
        found += arrays
    return found


def _operation(before: str, after: str, is_followed: bool) -> str:
    if before.endswith("'") and after.startswith("'"):  # in quotes, and not transposed
        return ""
    if not (before + after).strip(_GAPS):
        return ""
    after += "" if is_followed else "\n\n"
    acts = _ACTS_BEFORE.search(before) or _ACTS_AFTER.match(after)
    return acts[0] if acts else ""


def _name(label: str) -> str:
    label = _SHAPE.sub("", _LOG_LEVEL.sub("|", label[-100:]))
    # A line above is a label if it is one word, or says that something follows.
    label = re.sub(r"(?m)^.*\S .*[^:=\s] *\r?\n", "|", label)
    found = _LABEL.search(label)
    return found[1] if found else ""


def _arrays_in(group: Group, before: str, is_data: bool = False) -> list[_Array]:
    is_builder = bool(group.callee and _BUILDER.fullmatch(group.callee))
    if is_builder and group.bracket == "(":
        return [_built(group)]
    if not group.groups:
        array = _flat(group.pieces[0])
        if not is_builder and (group.callee or not is_data):
            array.kind = _kind(array, group, before)
        if group.callee and array.kind is not _Content.ARRAY:
            array.operation = group.callee + group.bracket
        return [array]
    if _SHAPE.search(group.callee):
        return [_Array((), [], _Content.SHAPE)]
    if group.callee or re.search(r"[:'\"=]", "".join(group.pieces)):
        return _arrays_among(group)
    is_tuple = group.bracket == "("
    is_bare = not "".join(group.pieces).strip(_GAPS)
    has_plain_rows = is_bare and not any(part.groups or part.callee for part in group.groups)
    if has_plain_rows and (not is_tuple or group.groups[0].bracket == "("):
        return [_stacked([_flat(part.pieces[0]) for part in group.groups])]
    return _listed(group, is_bare)


def _listed(group: Group, is_bare: bool) -> list[_Array]:
    """A list or a tuple that has more in it than plain rows."""
    parts = _arrays_among(group)
    has_one_each = len(parts) == len(group.groups)
    if has_one_each and all(not part.shape or part.kind is _Content.WORDS for part in parts):
        # Plain numbers beside wrapped ones, as in [1.0, float("inf")].
        cells = [part.cells[0] if part.kind is _Content.SCALAR else "(…)" for part in parts]
        text = "".join(a + b for a, b in zip(group.pieces, [*cells, ""], strict=True))
        array = _flat(text)
        array.operation = next((part.operation for part in parts if part.operation), "")
        if group.bracket == "(" or not (is_bare or "," in text):
            array.kind = _kind(array, Group(group.bracket, pieces=[text]), "")
        return [array]
    if group.bracket == "(":
        return parts
    if not is_bare:
        stray = next(piece for piece in group.pieces if piece.strip(_GAPS))
        if "..." in stray:
            raise shortened()
        return [replace(part, operation=stray) for part in parts]
    # A batch, as a data loader gives it, is a list of tensors that are no rows of one table.
    is_batch = any(part.callee for part in group.groups) and len({len(p.shape) for p in parts}) > 1
    are_rows = has_one_each and not any(part.name for part in parts)
    return [_stacked(parts)] if are_rows and not is_batch else parts


def _built(call: Group) -> _Array:
    """The one argument of tensor(…) that is data; the other keywords only describe it."""
    arguments = [
        (place, group)
        for place, group in enumerate(call.groups)
        if not (keyword := _KEYWORD.search(call.pieces[place][-60:]))
        or keyword[1] in ("data", "value")
    ]
    if not arguments:
        plain = re.sub(r"\b(?:data|value)\s*=", "", "_".join(call.pieces)).split(",")
        cells = [cell.strip().strip("'\"") for cell in plain if "=" not in cell and cell.strip()]
        if len(cells) == 1:
            return _Array((), cells, _Content.SCALAR)
    elif len(arguments) == 1:
        place, group = arguments[0]
        before, after = call.pieces[place], call.pieces[place + 1]
        if len(arrays := _arrays_in(group, "", is_data=True)) == 1:
            (array,) = arrays
            stray = _KEYWORD.sub("", before.rpartition(",")[2]) + after.partition(",")[0]
            array.operation = array.operation or stray.strip()
            array.kind = _Content.ARRAY if array.shape else array.kind
            array.dtype = _printed_dtype(call, array)
            return array
    # torch.Tensor(2, 3) is given a shape.
    kind = _Content.ARRAY if call.groups else _Content.WORDS
    return _Array((), [], kind, operation=f"{call.callee}({call.pieces[0]}")


def _printed_dtype(call: Group, array: _Array) -> str:
    """PyTorch leaves out its default, float32."""
    if stated := re.search(r"dtype\s*=\s*([\w.'\"]+)", "".join(call.pieces)):
        return dtype_name(stated[1].replace("half", FLOAT16))
    is_torchs = call.callee in ("tensor", "torch.tensor")
    return FLOAT32 if is_torchs and any("." in cell for cell in array.cells[:20]) else FLOAT64


def _kind(array: _Array, group: Group, before: str) -> _Content:
    """Tells an array from an index, a shape, a time or a progress mark."""
    text, cells = group.pieces[0], [cell.strip() for cell in array.cells[:20]]
    is_whole, is_list = all(map(str.isdigit, cells)), group.bracket == "["
    numbers = sum(read_cell(cell) is not None for cell in cells)
    if group.callee and not (is_list and numbers == len(cells) and "." in text):
        return _Content.WORDS
    is_assigned = before.rstrip().endswith("=")
    is_bare_tuple = not is_list and not is_assigned and "," in text
    if is_whole and len(array.shape) == 1 and (is_bare_tuple or _SHAPE.search(before)):
        return _Content.SHAPE
    if len(cells) == 1 and numbers and is_list and "/" not in text:
        return _Content.SCALAR if is_whole and not is_assigned else _Content.ARRAY
    has_names = all(re.fullmatch(r"\w+", cell) for cell in cells)
    is_listed = re.match(r"\s*['\"]", text) or ("," in text and (numbers or has_names))
    if len(cells) > 1 and (2 * numbers > len(cells) or (is_list and is_listed and ":" not in text)):
        return _Content.ARRAY
    return _Content.WORDS


def _flat(text: str) -> _Array:
    text = text.strip(" \t\r\n;")
    rows = text.split(";")
    if len(rows) == 1 and "\n" in text:
        lines = [line for line in text.splitlines() if line.strip()]
        is_full = len(lines[0]) + max(map(len, text[:300].split())) >= _FULL_LINE
        if len(lines[0]) > _FULL_LINE / 3 and re.match(r" {1,2}[-\d]| {2,3}\d", lines[1]):
            is_full = True
        if not is_full and not lines[0].rstrip().endswith(","):  # MATLAB's rows
            rows = lines
    parts = []
    for row in rows:
        cells = row.strip().rstrip(", \t\r\n").split(",") if "," in row else row.split()
        if "'" in row or '"' in row:
            cells = [cell.strip().strip("'\"") for cell in cells]
        parts.append(_Array((len(cells),), cells))
    return parts[0] if len(parts) == 1 else _stacked(parts)


def _stacked(parts: list[_Array]) -> _Array:
    for place, part in enumerate(parts):
        if part.operation:
            return replace(part, kind=_Content.ARRAY)
        if part.shape != parts[0].shape:
            if any("..." in cell for each in parts for cell in each.cells):
                raise shortened()
            raise ragged(place + 1, len(part.cells), len(parts[0].cells))
    return _Array((len(parts), *parts[0].shape), [cell for part in parts for cell in part.cells])


def _sheet(array: _Array) -> Sheet:
    if not array.cells:
        raise no_numbers()
    check_size(len(array.cells))
    sheet = read_cells(array.cells, array.shape[-1] if len(array.shape) > 1 else 1)
    if sheet.texts is not None and any("..." in text for text in set(sheet.texts.flat)):
        raise shortened()
    return replace(sheet.as_array(array.shape, array.name), dtype=array.dtype)


def _not_plain(text: str) -> InputError:
    return InputError(
        Message(
            "“{text}” would have to be computed, and nothing is run here. Paste the printed "
            "numbers.",
            text=text.strip()[:40],
        )
    )
