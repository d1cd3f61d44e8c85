"""Arrays in brackets, as libraries print them and as source code spells them.

Three rules: keyword arguments and comments are not data; a call that only builds an array is as
good as its argument; and whatever stands outside the brackets must be a mere label.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from lossviz.files.tables.sheet import Progress, Sheet, no_numbers, ragged, read_cells, shortened
from lossviz.scene.arguments import too_many_axes
from lossviz.scene.table import MAX_CELLS, check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_BUILDER = (
    r"(?:\w*tensor|(?!nd)\w*array|constant|variable|matrix|parameter|(?:b?float|u?int|bool_?)\d*)"
)
_NOT_DATA = re.compile(
    r"""(?mx)
    \#.* | \b(?:np|numpy|math|torch)\.(?=inf|nan|True_|False_) | (?<=True)_ | (?<=False)_
    | ^\s*(?:>>>(?=.*\[)|In\ ?\[\d+\]:|Out\ ?\[\d+\]:)
    | ^>>>[^\[\n]*$ | <tf\.Variable\ '[^'\n]*' | (?<=\]),\s*\w+\.(?:b?float|u?int|bool)\w*(?=\s*\))
    | \.(?:float|double|half|long|int|cpu|cuda|detach|requires_grad_|numpy|tolist)\(\)
    | \b(?:shape|size)\s*=\s*[(\[][\w\s,]{0,80}[)\]]
    | \b(?:dtype|device|grad_fn|requires_grad|weak_type|name)\s*=\s*
      (?:<\w+>|[\w.]+\([^()\n]*\)|'[^'\n]*'|"[^"\n]*"|[\w.]+)
    """
)
_CALLEE = re.compile(r"[A-Za-z_][\w.]*$")
_LABEL = re.compile(
    r"[\w .'\"-]*[A-Za-z_\u4e00-\u9fff][\w .'\"\[\]-]*[:=]|[^\W\d][\w.]*(?=\s|$)|[\s,;<>{}]"
)
_MOST_DEPTH = 12
# NumPy wraps a line only when one more number would take it near 75 characters.
_FULL_LINE = 64


@dataclass
class _Group:
    bracket: str
    is_call: bool = False
    groups: list["_Array"] = field(default_factory=list)
    # The text around the groups: one more piece than there are groups.
    pieces: list[str] = field(default_factory=list)


@dataclass
class _Array:
    shape: tuple[int, ...]
    cells: list[str]


def looks_like_arrays(text: str) -> bool:
    start, end = text[:2000].lstrip(), re.sub(r"#.*", "", text[-2000:]).rstrip(" \r\n;,")
    if re.search(r"rows x \d+ columns\]$", end):
        return False
    is_bracketed = start.startswith(("[", "(")) and not re.match(r".[^\W\d]+[\])]", start)
    is_closed = (
        re.search(r"([\d.\])eEfN'\"]\s*,?\s*[\]}]|[\d\]]\s*,?\)>?)$", end) and "\t" not in end
    )
    return bool(
        is_bracketed
        or is_closed
        or start.startswith("<tf.")
        or re.search(rf"(?i)\b{_BUILDER}\(", start)
    )


def read_arrays(text: str, progress: Progress) -> list[Sheet]:
    if "..." in text:
        raise shortened()
    _refuse_too_many(text)
    if re.fullmatch(r"\s*(\w+\.)*\w*(Size|Shape)\(\[[\d, ]*\]\)\s*", text[:200]):
        raise _only_a_shape()
    if re.search(r"[=#:>]|\.[a-zA-Z]{3}", text):
        text = re.sub(r"numpy=([-\w.+]+)>", r"tensor(\1)", text)
        text = _NOT_DATA.sub("", text)
    top = _parse(text, progress)
    for piece in top.pieces:
        if len(piece) > 300 or _LABEL.sub("", piece):
            raise _not_plain(piece)
    if not top.groups:
        raise no_numbers()
    if "[" not in text and re.search(r"(?<![\w(])\([\d, ]+\)(?!\s*[,)])", text):
        raise _only_a_shape()
    if len(top.groups) > 2 and all(piece.isspace() for piece in top.pieces[1:-1]):
        top.groups = [_stacked(top.groups)]  # rows that a loop printed
    names = (re.findall(r"\w+", piece) for piece in top.pieces)
    return [
        _sheet(array, "".join(words[-1:])) for array, words in zip(top.groups, names, strict=False)
    ]


def _parse(text: str, progress: Progress) -> _Group:
    stack, start = [_Group("")], 0
    for count, bracket in enumerate(re.finditer(r"[\[\]()]", text)):
        if not count % 20_000:
            progress(start / len(text))
        piece, sign, start = text[start : bracket.start()], bracket[0], bracket.end()
        if sign in "[(":
            callee = _CALLEE.search(piece[-60:])
            if callee and (sign == "[" or not re.search(rf"(?i)(^|\.){_BUILDER}$", callee[0])):
                raise _not_plain(callee[0] + sign)
            stack[-1].pieces.append(piece.removesuffix(callee[0]) if callee else piece)
            stack.append(_Group(sign, is_call=bool(callee)))
            if len(stack) > _MOST_DEPTH:
                raise InputError(Message("The brackets are nested too deeply."))
            continue
        group = stack.pop()
        if group.bracket + sign not in ("[]", "()"):
            raise _unbalanced()
        group.pieces.append(piece)
        # A tuple of tensors, as a notebook prints `p, y`, is those tensors.
        if (
            len(stack) == 1
            and sign == ")"
            and not group.is_call
            and "[" in text
            and len(group.groups) > 1
        ):
            stack[0].groups += group.groups
            stack[0].pieces += group.pieces[1:-1]
        else:
            stack[-1].groups.append(_closed(group))
    if len(stack) > 1:
        raise _unbalanced()
    stack[0].pieces.append(text[start:])
    return stack[0]


def _closed(group: _Group) -> _Array:
    if not group.groups:
        array = _flat(group.pieces[0])
        if group.is_call and len(array.cells) != 1:  # torch.Tensor(2, 3) gives a shape
            raise _not_plain(group.pieces[0])
        return _Array((), array.cells) if group.is_call else array
    parts = list(group.groups)
    if stray := next((piece for piece in group.pieces if piece.strip(" \t\r\n,;")), None):
        if any(part.shape for part in parts):
            raise _not_plain(stray)
        # Plain numbers beside wrapped ones, as in [1.0, float("inf")].
        cells = ["".join(part.cells) for part in parts]
        return _flat("".join(a + b for a, b in zip(group.pieces, [*cells, ""], strict=True)))
    if group.is_call and len(parts) == 1:
        return parts[0]
    return _stacked(parts)


def _flat(text: str) -> _Array:
    text = text.strip(" \t\r\n;")
    rows = text.split(";")
    if len(rows) == 1 and "\n" in text:
        lines = [line for line in text.splitlines() if line.strip()]
        is_full = len(lines[0]) + max(map(len, text[:300].split())) >= _FULL_LINE
        is_full |= (
            len(lines[0]) > _FULL_LINE / 3
            and re.match(r" {1,2}[-\d]| {2,3}\d", lines[1]) is not None
        )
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
        if part.shape != parts[0].shape:
            raise ragged(place + 1, len(part.cells), len(parts[0].cells))
    return _Array((len(parts), *parts[0].shape), [cell for part in parts for cell in part.cells])


def _sheet(array: _Array, name: str) -> Sheet:
    if len(array.shape) > 2:
        raise InputError(too_many_axes(array.shape))
    if not array.cells:
        raise no_numbers()
    check_size(len(array.cells))
    width = array.shape[1] if len(array.shape) == 2 else 1
    return Sheet(*read_cells(array.cells, width), name=name, axes=len(array.shape))


def _refuse_too_many(text: str) -> None:
    """Counts the starts of words, without making any."""
    if len(text) < 2 * MAX_CELLS:
        return
    count, step = 0, 1 << 22
    is_gap = np.isin(np.arange(256), list(b" \t\r\n,;[]"))
    for start in range(0, len(text), step):
        gaps = is_gap[
            np.frombuffer(text[start : start + step + 1].encode(errors="replace"), np.uint8)
        ]
        count += int(np.count_nonzero(gaps[:-1] & ~gaps[1:]))
        check_size(count - 100)  # the rest may be labels and keyword arguments


def _not_plain(text: str) -> InputError:
    return InputError(
        Message(
            "“{text}” would have to be computed, and nothing is run here. Paste the printed "
            "numbers.",
            text=text.strip()[:40],
        )
    )


def _only_a_shape() -> InputError:
    return InputError(Message("This is a shape, not the numbers. Print the tensor itself."))


def _unbalanced() -> InputError:
    return InputError(Message("The brackets do not match. Was all of it copied?"))
