"""What commas and points mean in each column of numbers.

A column's own cells decide. Where they cannot, as in 1,250, only whole columns are evidence, and
never one stray cell.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from lossviz.files.tables.sheet import AmbiguousError, Comma, Reading
from lossviz.text.message import Message
from lossviz.text.numbers import plain_punctuation

Rewrite = Callable[[str], str]

_OTHER = {".": ",", ",": "."}
_LEAD = r"[+-]?[1-9]\d{0,2}"
_OPEN = re.compile(rf"{_LEAD}([.,])\d{{3}}")
_DECIMAL = re.compile(r"[+-]?\d*([.,])\d+([eE][+-]?\d+| ?%)?")
# By the decimal mark.
_GROUPED = {
    mark: re.compile(rf"\s*{_LEAD}([{other} ']\d{{3}})+([{mark}]\d+)?\s*")
    for mark, other in _OTHER.items()
}


@dataclass(frozen=True)
class _Column:
    filled: int
    # By mark: how many cells show it to be the decimal mark, and how many leave that open.
    sure: Counter[str]
    open: Counter[str]
    # The decimal marks of cells that have both, as 1.250,5 has.
    beside_groups: set[str]
    example: str

    def is_written_with(self, mark: str) -> bool:
        return bool(self.sure[mark]) and 2 * (self.sure[mark] + self.open[mark]) > self.filled


def is_grouped(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _GROUPED.values())


def column_rewrites(rows: list[list[str]], reading: Reading, separator: str) -> list[Rewrite]:
    """For each column, how to write its cells as Python does. Empty if none needs it."""
    marks = "[ '.]" if separator == ";" else "[ ']"
    if not re.search(rf"\d{marks}\d{{3}}|,\d", plain_punctuation("\t".join(map("\t".join, rows)))):
        return []
    columns = [_survey(cells) for cells in zip(*rows, strict=True)]
    usual = {mark for mark in _OTHER if any(column.is_written_with(mark) for column in columns)}
    beside_groups = usual & {mark for column in columns for mark in column.beside_groups}
    has_commas = any(column.sure[","] for column in columns)
    has_points = any(column.sure["."] or column.open["."] for column in columns)

    def settled(column: _Column, mark: str) -> str:
        """The decimal mark of a column where `mark` stands before three digits."""
        other = _OTHER[mark]
        if mark == "." and reading.point_groups is not None:
            return other if reading.point_groups else mark
        if column.sure[mark]:
            return mark
        if column.sure[other] >= column.open[mark] or beside_groups == {other}:
            return other
        if mark == ".":
            is_stray = "," not in usual and not column.sure[","] and (usual or separator == ",")
            # Semicolons are the mark of a country where a point may separate thousands.
            is_foreign = separator == ";" and not any(each.sure["."] for each in columns)
            if (has_commas and not is_stray) or is_foreign:
                raise _point_question(column.example, reading)
            return mark
        if reading.comma in (Comma.DECIMAL, Comma.THOUSANDS):
            return mark if reading.comma is Comma.DECIMAL else other
        # Decimal commas go with semicolons between the cells, and points with commas.
        if len(usual) == 1 and separator != {".": ";", ",": ","}[min(usual)]:
            return min(usual)
        raise comma_question(column.example, reading, may_separate=False)

    def rewrite(column: _Column) -> Rewrite:
        if column.open:
            return _rewrite(settled(column, "," if column.open[","] else "."))
        if column.sure[","] and (column.is_written_with(",") or not has_points or "," in usual):
            return _rewrite(",")
        if column.sure["."]:
            return _rewrite(".")
        # Nothing here tells what the other mark would mean, so a cell with one stays text.
        return _rewrite(",", unsure=".") if usual == {","} else _rewrite(".", unsure=",")

    return list(map(rewrite, columns))


def _survey(cells: Sequence[str]) -> _Column:
    filled = [text for cell in cells if (text := plain_punctuation(cell).strip())]
    sure, unsettled, beside_groups, example = Counter[str](), Counter[str](), set[str](), ""
    for cell in filled:
        if found := _OPEN.fullmatch(cell):
            unsettled[found[1]] += 1
            example = example or cell
        elif found := _DECIMAL.fullmatch(cell):
            sure[found[1]] += 1
        elif "," in cell or "." in cell:
            marks = [mark for mark in _OTHER if _GROUPED[mark].fullmatch(cell)]
            sure.update(marks)
            beside_groups.update(marks if "," in cell and "." in cell else ())
    return _Column(len(filled), sure, unsettled, beside_groups, example)


@cache
def _rewrite(decimal: str, unsure: str = "") -> Rewrite:
    other, grouped = _OTHER[decimal], _GROUPED[decimal]
    ungroup = str.maketrans("", "", other + " '")

    def rewrite(cell: str) -> str:
        cell = plain_punctuation(cell)
        if unsure and unsure in cell and decimal not in cell:
            return "?"
        if (other in cell or " " in cell or "'" in cell) and grouped.fullmatch(cell):
            cell = cell.translate(ungroup)
        return cell.replace(decimal, ".")

    return rewrite


def comma_question(
    example: str, reading: Reading, may_separate: bool, may_group: bool = True
) -> AmbiguousError:
    meanings = {Comma.SEPARATES: Message("It separates columns")} if may_separate else {}
    meanings[Comma.DECIMAL] = Message("It is a decimal comma")
    if may_group:
        meanings[Comma.THOUSANDS] = Message("It separates thousands")
    return AmbiguousError(
        Message(
            "The comma in “{text}” may separate columns, decimals or thousands. "
            "Write decimals with a point and columns with tabs.",
            text=example.strip()[:30],
        ),
        {label: reading._replace(comma=comma) for comma, label in meanings.items()},
    )


def _point_question(example: str, reading: Reading) -> AmbiguousError:
    return AmbiguousError(
        Message(
            "The point in “{text}” may separate decimals or thousands. Save it with commas "
            "between the columns, and with no thousands separators.",
            text=example,
        ),
        {
            Message("It is a decimal point"): reading._replace(point_groups=False),
            Message("It separates thousands"): reading._replace(point_groups=True),
        },
    )
