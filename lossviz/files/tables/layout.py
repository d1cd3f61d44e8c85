"""Finding the table in rows of cells: past titles and blank rows, to its header and index."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from lossviz.files.tables.sheet import (
    AmbiguousError,
    Comma,
    Progress,
    Reading,
    Sheet,
    joined,
    no_numbers,
    ragged,
    read_cell,
    read_cells,
    shortened,
)
from lossviz.scene.table import check_size
from lossviz.text.message import Message
from lossviz.text.numbers import plain_punctuation

Row = list[str]

_SAMPLE_ROWS, _SAMPLE_CELLS, _CHUNK_CELLS = 200, 4000, 100_000
_INDEX_NAME = re.compile(r"|Unnamed: 0|index|#")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_GROUPED = re.compile(r"\s*[+-]?[1-9]\d{0,2}([,. ']\d{3})+([.,]\d+)?\s*")


class _Layout(NamedTuple):
    first_row: int
    width: int
    header: Row
    has_index: bool


def sheet_from_rows(
    rows: Iterable[Row], count: int, reading: Reading, progress: Progress, has_index: bool = False
) -> Sheet:
    """`count` is how many rows there are, so that too large a table is refused unread."""
    filled = (row for row in rows if row == [""] or any(map(str.strip, row)))
    sample = list(_take(filled, _SAMPLE_CELLS, _SAMPLE_ROWS))
    if not sample:
        raise no_numbers()
    layout = _find_layout(sample, reading, has_index)
    width, first = layout.width, int((has_index or layout.has_index) and layout.width > 1)
    check_size((count - layout.first_row) * (width - first))
    plain = _plain_numbers(sample[layout.first_row :], reading)

    chunks, done = [], 0
    body = chain(sample[layout.first_row :], filled)
    while chunk := list(islice(body, max(_CHUNK_CELLS // width, 1))):
        for place, row in enumerate(chunk):
            if len(row) != width:
                if len(row) < width or any(map(str.strip, row[width:])):
                    raise shortened() if "..." in row else ragged(done + place + 1, len(row), width)
                del row[width:]
        cells = list(chain.from_iterable(chunk))
        if first:
            del cells[::width]
        chunks.append(read_cells(cells, width - first, plain))
        done += len(chunk)
        check_size(done * (width - first))
        progress(done / count)
    if not chunks:
        raise no_numbers()
    values, texts = joined(chunks)
    if texts is not None and (texts == "...").any():
        raise shortened()
    names = tuple(" ".join(name.split()) for name in layout.header[first:])
    return _without_empty_edges(Sheet(values, texts, names))


def _take(rows: Iterator[Row], cells: int, most: int) -> Iterator[Row]:
    for place, row in enumerate(islice(rows, most)):
        yield row
        cells -= len(row)
        if cells < 0 and place > 10:
            return


def _is_number(cell: str) -> bool:
    return bool(cell.strip()) and (read_cell(cell) is not None or bool(_GROUPED.fullmatch(cell)))


def _find_layout(sample: list[Row], reading: Reading, has_index: bool) -> _Layout:
    # The lower half is surely data, and its first columns show what data looks like.
    lower = sample[len(sample) // 2 :]
    width = Counter(map(len, reversed(lower))).most_common(1)[0][0]
    numeric = [
        column
        for column in range(min(width, 40))
        if any(_is_number(row[column]) for row in lower if len(row) == width)
    ]
    if not numeric:
        header = sample[0] if reading.has_header and len(sample[0]) == width else []
        return _Layout(int(bool(reading.has_header)), width, header, False)

    def is_data(row: Row) -> bool:
        cells = [row[column] for column in numeric if column < len(row)]
        return any(_is_number(cell) or _SPREADSHEET_ERROR.fullmatch(cell) for cell in cells)

    def is_title(row: Row) -> bool:
        """Words first, where the table has a number."""
        return (
            (len(row) != width or 0 in numeric) and bool(row[0].strip()) and not _is_number(row[0])
        )

    first = next(
        place
        for place, row in enumerate(sample)
        if is_data(row)
        and (
            not is_title(row)
            or row is sample[-1]
            or _only_data_follows(sample, place, width, is_data)
        )
    )
    is_known_header = not first and (reading.has_header or (has_index and len(sample[0]) < width))
    is_named = first and len(sample[first - 1]) == width and _names_in(sample[first - 1]) > 1
    if is_known_header or (
        not is_named
        and first + 1 < len(sample)
        and _is_numbered_header(sample[first:], width, numeric, reading)
    ):
        first += 1
    # The nearest of the fullest rows above; a row of units has fewer names than the header.
    above = [row for row in reversed(sample[:first]) if len(row) in (width, width - 1)]
    header = max(above, key=_names_in, default=[])
    if _names_in(header) < min(2, len(header), len(numeric) - 1):
        header = []
    if header and len(header) < width:
        # One name short: over an index as pandas and R print it, or else a mere title.
        labels = [row[0] for row in sample[first:]]
        is_index = len(set(labels)) == len(labels) and not any("." in label for label in labels)
        is_index = has_index or (is_index and (width > 2 or labels[0].strip() == "0"))
        header = ["", *header] if is_index else []
    has_index = width > 1 and bool(header) and bool(_INDEX_NAME.fullmatch(header[0].strip()))
    return _Layout(first, width, header, has_index)


def _only_data_follows(
    sample: list[Row], place: int, width: int, is_data: Callable[[Row], bool]
) -> bool:
    """Whether a row that starts with a word is a faulty row of the table, and not its title."""
    return len(sample[place]) == width and all(map(is_data, sample[place : place + 5]))


def _names_in(row: Row) -> int:
    return sum(cell.strip()[:1] not in ("", "(", "[") for cell in row)


def _is_numbered_header(rows: list[Row], width: int, numeric: list[int], reading: Reading) -> bool:
    """Columns may be named by numbers: pandas calls them 0, 1, 2 and so on."""
    top, *below = rows
    numbers = [cell.strip() for cell in top if _is_number(cell)]
    if not numbers:
        return False
    counts_up = any(numbers == [str(start + n) for n in range(len(numbers))] for start in (0, 1))
    if len(top) != width:
        return len(top) == width - 1 and counts_up and numbers[0] == "0"
    if width > 1 and not top[0].strip():
        labels = [row[0].strip() for row in below]
        is_index = (0 not in numeric and all(labels)) or (
            all(map(str.isdigit, labels)) and len(set(labels)) == len(labels)
        )
        is_named = numbers == ["0"] and (len(labels) > 1 or labels == ["0"])
        return is_index and (is_named or len(set(numbers)) == len(numbers) > 1)
    if (
        not counts_up
        or numbers[0] != "0"
        or (len(numbers) == 1 and (width > 1 or not reading.is_file))
    ):
        return False
    if any(top[column].strip() and not _is_number(top[column]) for column in numeric):
        return True
    whole = [cell.strip().lstrip("-").isdigit() for row in below for cell in row[: len(numbers)]]
    if sum(whole) > (0.7 * len(whole) if len(numbers) > 2 else 0):
        return False
    if reading.has_header is None:
        raise AmbiguousError(
            Message(
                "The first row, 0, 1, …, may be numbers or the names that pandas gives to columns."
            ),
            {
                Message("It names the columns"): reading._replace(has_header=True),
                Message("It is a row of numbers"): reading._replace(has_header=False),
            },
        )
    return reading.has_header


def _plain_numbers(rows: list[Row], reading: Reading) -> Callable[[str], str] | None:
    """How to rewrite cells, by what commas and points mean in the table as a whole."""
    cells = [
        plain_punctuation(cell)
        for row in rows
        for cell in row[:200]
        if _is_number(plain_punctuation(cell))
    ]
    with_comma = [cell for cell in cells if "," in cell]
    with_point = [cell for cell in cells if "." in cell]
    comma = reading.comma
    if comma in (None, Comma.SEPARATES) and with_comma:
        if any(
            not re.fullmatch(r"\s*[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?\s*", c) for c in with_comma
        ):
            comma = Comma.DECIMAL
        elif with_point or any(cell.count(",") > 1 for cell in with_comma):
            comma = Comma.THOUSANDS
        else:
            raise comma_question(with_comma[0], reading, may_separate=False)
    marks = " '"
    if comma is Comma.THOUSANDS:
        marks += ","
    elif comma is Comma.DECIMAL and all(map(_GROUPED.fullmatch, with_point)):
        marks += "."
    if comma is not Comma.DECIMAL and not any(
        _GROUPED.fullmatch(c) and set(c.strip()) & set(marks) for c in cells
    ):
        return None
    ungroup = str.maketrans("", "", marks)

    def plain(cell: str) -> str:
        if not cell.isascii():
            cell = plain_punctuation(cell)
        if (" " in cell or "'" in cell or marks[-1] in cell) and _GROUPED.fullmatch(cell):
            cell = cell.translate(ungroup)
        return cell.replace(",", ".") if comma is Comma.DECIMAL else cell

    return plain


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


def _without_empty_edges(sheet: Sheet) -> Sheet:
    """A table that starts in column B, or whose lines end with a separator."""

    def is_empty(column: int) -> bool:
        is_named = bool(sheet.columns and sheet.columns[column])
        has_text = sheet.texts is not None and sheet.texts[:, column].any()
        return not is_named and not has_text and bool(np.isnan(sheet.values[:, column]).all())

    start, stop = 0, sheet.values.shape[1]
    while stop > 1 and is_empty(stop - 1):
        stop -= 1
    while start < stop - 1 and is_empty(start):
        start += 1
    texts = None if sheet.texts is None else sheet.texts[:, start:stop]
    return Sheet(sheet.values[:, start:stop], texts, sheet.columns[start:stop])
