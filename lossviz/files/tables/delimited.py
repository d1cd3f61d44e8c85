"""Lines of cells: spreadsheet blocks, CSV, Markdown and what pandas prints."""

import csv
import io
import re
from collections.abc import Iterator

from lossviz.files.tables.layout import Row, sheet_from_rows
from lossviz.files.tables.marks import comma_question
from lossviz.files.tables.sheet import Comma, Progress, Reading, Sheet, read_cell
from lossviz.scene.table import MAX_CELLS, check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_SAMPLE = 64_000
_PANDAS_FOOTER = re.compile(r"\n(\[\d+ rows x \d+ columns\]|[^\n]*\bdtype: \w+)\s*$")
# A loss or a shape, printed under rows that are not words with a number each themselves.
_LINE_BELOW = re.compile(
    r"\n(?![^\W\d]\S*(?: [^\W\d]+)* +\S+\r?\n).*\d.*\n\s*"
    r"([^\W\d]+(?: [^\W\d]+)*(?: ?[:=] *| )-?\d+\.\d+|(?:\w+:? )?\(\d+,[\d, ]*\))\s*$"
)
_MARKDOWN_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_SPACES = " "
_CURRENCIES = "$€£¥"


def read_delimited(text: str, reading: Reading, progress: Progress, asks_freely: bool) -> Sheet:
    """With `asks_freely`, one comma a line is a question even where two columns are likelier."""
    if any(sign in text for sign in _CURRENCIES):
        text = re.sub(rf"[{_CURRENCIES}] ?(?=-?\d)|(?<=\d) ?[{_CURRENCIES}]", "", text)
    if below := _LINE_BELOW.search(text, max(len(text) - 2000, 0)):
        text = text[: below.start(1)]
    footer = _PANDAS_FOOTER.search(text[-300:])
    text = text[: len(text) - len(footer[0])] if footer else text
    lines = [
        line for line in text[:_SAMPLE].splitlines() if line.strip() and not line.startswith("# ")
    ]
    lines = lines[:-1] if len(text) > _SAMPLE and len(lines) > 1 else lines
    separator = _separator(lines[:200], reading, asks_freely)
    if separator == "|" and any(map(_MARKDOWN_RULE.fullmatch, lines[1:5])):
        reading = reading._replace(has_header=True)
    if separator == _SPACES and lines[0].endswith("\\"):
        raise InputError(
            Message("pandas has wrapped this over several blocks. Print df.to_csv() instead.")
        )
    # pandas and R write nothing above an index, so the header, indented or quoted, is one short.
    top = [row for line in lines[:2] for row in _rows(line, separator)]
    is_marked = separator == _SPACES and lines[0].startswith("  ")
    is_marked |= all(line.startswith('"') for line in lines[:2])
    has_index = bool(footer) or (len(top) == 2 and is_marked and len(top[0]) + 1 == len(top[1]))
    count = text.count("\n") + (not text.endswith("\n"))
    if len(text) > MAX_CELLS:  # only here can blank rows decide whether it is too large
        count -= len(re.findall(r"\n(?=[\r,;\t]*\n)", text))
        check_size(text.count(separator) // 2 if separator not in ("", _SPACES) else 0)
    rows = _rows(text, separator)
    try:
        sheet = sheet_from_rows(rows, count, reading, progress, has_index, separator)
    except csv.Error as error:
        raise InputError(Message("This is not a table: {cause}.", cause=error)) from None
    if below:
        return sheet.with_remarks(Message("The last line, “{text}”, is left out.", text=below[1]))
    return sheet


def _separator(lines: list[str], reading: Reading, asks_freely: bool) -> str:
    """Nothing, if each line is one cell."""
    unquoted = [re.sub(r'"[^"]*"', "0", line) for line in lines]
    data = unquoted[len(lines) // 2 :]
    if any("\t" in line.strip() for line in data) or all("\t" in line for line in data):
        return "\t"
    for sign in "|;":
        if 2 * sum(sign in line for line in data) > len(data):
            return sign
    numeric = [line.strip() for line in lines if re.match(r'\s*"?[-+.\d]', line)]
    if numeric and all(
        re.fullmatch(r"[-+]?\d+(,\d+(e[-+]?\d+|%)?|,\d{3}\.\d+)?", n, re.I) for n in numeric
    ):
        comma = reading.comma or _lone_comma(lines, numeric, reading, asks_freely)
        return "," if comma is Comma.SEPARATES else ""
    candidates = [sign for sign in (",", _SPACES) if any(sign in line.strip() for line in data)]
    return max([*candidates, ""], key=lambda sign: _share_of_numbers(data, sign))


def _lone_comma(lines: list[str], numeric: list[str], reading: Reading, asks_freely: bool) -> Comma:
    """Each line of numbers is digits, with at most one comma among them."""
    words = [line for line in lines if line.strip() not in numeric]
    if any("," in line for line in words[-1:]):
        return Comma.SEPARATES
    split = [line for line in numeric if "," in line]
    may_group = all(re.search(r",\d{3}(\.|$)", line) for line in split)
    if not split or (len(split) < len(numeric) and not may_group):
        return Comma.DECIMAL
    # A lone word above may be the name of one column, or a title over two.
    looks_decimal = any(re.search(r"^-0,|,0\d|%", line) for line in split)
    if may_group or asks_freely or words or looks_decimal:
        raise comma_question(split[0], reading, len(split) == len(numeric), may_group)
    return Comma.SEPARATES


def _share_of_numbers(lines: list[str], separator: str) -> float:
    cells = [cell for row in _rows("\n".join(lines[:20]), separator) for cell in row[:50]]
    return sum(read_cell(cell) is not None for cell in cells) / max(len(cells), 1)


def _rows(text: str, separator: str) -> Iterator[Row]:
    # A comment is a title or, as NumPy writes it, the header; "# 3 4" is neither, nor is it data.
    lines = (
        re.sub(r"^# (.*\b\d.*)?", "", line) if line.startswith("# ") else line
        for line in _lines(text)
    )
    if separator == _SPACES:
        return map(_split_at_spaces, lines)
    if separator == "|":
        return (
            line.strip().removeprefix("|").removesuffix("|").split("|")
            for line in lines
            if line.strip() and not _MARKDOWN_RULE.fullmatch(line)
        )
    return csv.reader(
        (line for line in lines if line.strip(" \n")),
        delimiter=separator or "\t",
        skipinitialspace=True,
    )


def _lines(text: str) -> Iterator[str]:
    """A megabyte at a time, so that the text is never held twice."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + 2**20) + 1 or len(text)
        yield from io.StringIO(text[start:stop], newline=None)
        start = stop


def _split_at_spaces(line: str) -> Row:
    if '"' in line:
        return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]
    # In an aligned header, two spaces part the names and one belongs to a name.
    if "." not in line and re.search(r"[^\W\d] \w", line) and re.search(r"\S  +\S", line):
        return re.split(r"  +", line.strip())
    return line.split()
