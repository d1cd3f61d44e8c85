"""A text as a tree of brackets, and whether it is printed arrays or the rows of a table."""

import re
from dataclasses import dataclass, field

import numpy as np

from lossviz.files.tables.refusals import too_deep
from lossviz.files.tables.sheet import Progress
from lossviz.scene.table import MAX_CELLS, check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# Calls that only build an array, and so are as good as their argument.
BUILDER = (
    r"(?:\w*tensor|(?!nd)\w*array|constant|variable|matrix|parameter|(?:b?float|u?int|bool_?)\d*)"
)
_CALLEE = re.compile(r"[A-Za-z_][\w.]*$", re.ASCII)
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?%?"
# A number that is a cell of its own, and no time's milliseconds, or two that only spaces part.
_TABLE_ROW = re.compile(
    rf"(?:^|[,;\t|]) *{_NUMBER} *(?:$|[,;\t|])(?<!:\d\d,\d{{3}} \|)"
    rf"|(?:^| ){_NUMBER} +{_NUMBER}(?: |$)"
)
_SURELY_ARRAY = re.compile(
    rf"(?i)\b{BUILDER}\(\s*(?:\[|shape)|\[\s*\[|^\s*\[[^]]*\d\.\d[^]]*\]\s*$"
)
_LIST = re.compile(
    rf"(?i)\b{BUILDER}(?:\(\s*)?\[|(?<!\w)(?<!size\()\[\s*(?:{_NUMBER}|true|false|'\w+')[,;\s]+[^\s\]]"
)
_BRACKET_OF_DATA = re.compile(
    r"(?i)\[(?:[^\[\]]*[\d,'\"]|\s*(?:nan|true|false|\]|$))|[a-z\d]\([-\d.(]|\([-\d.]+,|^\s*\(\W*\d"
    rf"|<tf\.|\b{BUILDER}\("
)
_MOST_DEPTH = 12


@dataclass(slots=True)
class Group:
    bracket: str = ""
    # The name that touches the opening bracket.
    callee: str = ""
    groups: list["Group"] = field(default_factory=list)
    # The text around the groups: one more piece than there are groups.
    pieces: list[str] = field(default_factory=list)


def looks_like_arrays(text: str) -> bool:
    """Whether the numbers are in brackets, and not in rows that have a bracket here and there."""
    sample = re.sub(r'(?m)(^|\s)# .*|(?<=[,;\t])"[^"\n]*[(\[][^"\n]*"', "", text[:20_000])
    if not re.search(r"[(\[]|<tf\.", sample):
        return False
    lines, outside, inside, depth = [], "", "", 0
    for token in re.split(r"([()\[\]\r\n])", sample):
        depth += token in ("(", "[")
        if token in ("\r", "\n") and not depth:
            lines.append((outside, inside))
            outside = inside = ""
        else:
            outside += "_" if depth else token
            inside += token
        depth -= bool(depth) and token in (")", "]")
    lines.append((outside, inside))
    rows = [line for outside, line in lines if _TABLE_ROW.search(outside)]
    others = [line for outside, line in lines if not _TABLE_ROW.search(outside)]
    if any(map(_SURELY_ARRAY.search, others)):
        return True
    if depth and not re.search(r"[(\[][\s(\[]*([-+.\d]|$)", inside[:200]):
        return False  # a word's bracket that was never closed
    if len(rows) == 1:
        return has_list(sample)
    return not rows and bool(_BRACKET_OF_DATA.search(sample))


def has_list(text: str) -> bool:
    return bool(_LIST.search(text))


def parse_brackets(text: str, progress: Progress) -> Group:
    _refuse_too_many(text)
    stack, start = [Group()], 0
    for count, bracket in enumerate(re.finditer(r"[\[\]()]", text)):
        if not count % 20_000:
            progress(start / len(text))
        piece, sign = text[start : bracket.start()], bracket[0]
        if sign in "[(":
            callee = found[0] if piece and (found := _CALLEE.search(piece[-60:])) else ""
            stack[-1].pieces.append(piece.removesuffix(callee))
            stack[-1].groups.append(group := Group(sign, callee))
            stack.append(group)
            if len(stack) > _MOST_DEPTH:
                raise too_deep()
        elif stack[-1].bracket + sign in ("[]", "()"):
            stack.pop().pieces.append(piece)
        elif stack[-1].bracket + sign == ")":  # as in a numbered list
            continue
        else:
            raise _unbalanced()
        start = bracket.end()
    if len(stack) > 1:
        raise _unbalanced()
    stack[0].pieces.append(text[start:])
    return stack[0]


def _refuse_too_many(text: str) -> None:
    """Counts the starts of words, without making any."""
    if len(text) < 2 * MAX_CELLS:
        return
    count, step = 0, 1 << 22
    is_gap = np.isin(np.arange(256), list(b" \t\r\n,;[]"))
    for start in range(0, len(text), step):
        part = text[start : start + step + 1].encode(errors="replace")
        gaps = is_gap[np.frombuffer(part, np.uint8)]
        count += int(np.count_nonzero(gaps[:-1] & ~gaps[1:]))
        check_size(count - 100)  # the rest may be labels and keyword arguments


def _unbalanced() -> InputError:
    return InputError(Message("The brackets do not match. Was all of it copied?"))
