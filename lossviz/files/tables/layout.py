"""Finding the table in rows of cells: past titles and blank rows, to its header and index."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np

from lossviz.files.tables.marks import column_rewrites, is_grouped
from lossviz.files.tables.refusals import no_numbers, ragged, shortened
from lossviz.files.tables.sheet import (
    AmbiguousError,
    Progress,
    Reading,
    Sheet,
    joined,
    read_cell,
    read_cells,
)
from lossviz.files.tables.totals import without_totals
from lossviz.scene.table import check_size
from lossviz.text.message import Counted, Message

Row = list[str]

_SAMPLE_ROWS, _SAMPLE_CELLS, _CHUNK_CELLS = 200, 4000, 100_000
_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)*|index|level_0|#")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
# Unlike a unit, such as (kg) or %.
_NAME = re.compile(r"(?!\s*[(\[])\W*\w")
_TRUTH = ("true", "false")


class _Layout(NamedTuple):
    first_row: int
    width: int
    header: Row
    index_columns: int


def sheet_from_rows(
    rows: Iterable[Row],
    count: int,
    reading: Reading,
    progress: Progress,
    has_index: bool = False,
    separator: str = "",
) -> Sheet:
    """`count` is how many rows there are, so that too large a table is refused unread."""
    gaps: list[int] = []
    filled = _filled(rows, gaps)
    sample = list(_take(filled, _SAMPLE_CELLS, _SAMPLE_ROWS))
    if not sample:
        raise no_numbers()
    layout = _find_layout(sample, reading, has_index)
    width, sample = layout.width, sample[layout.first_row :]
    index = min(max(layout.index_columns, has_index), width - 1)
    check_size((count - layout.first_row) * (width - index))
    whole_rows = [row[:width] for row in sample if len(row) >= width]
    rewrites = column_rewrites(whole_rows, reading, separator)

    chunks, done = [], 0
    body = chain(sample, filled)
    while chunk := list(islice(body, max(_CHUNK_CELLS // width, 1))):
        for place, row in enumerate(chunk):
            if len(row) != width:
                if len(row) < width or any(map(str.strip, row[width:])):
                    raise shortened() if "..." in row else ragged(done + place + 1, len(row), width)
                del row[width:]
        cells = list(chain.from_iterable(chunk))
        plain = [rewrite(cell) for rewrite, cell in zip(cycle(rewrites), cells)]
        chunks.append(read_cells(cells, width, plain))
        done += len(chunk)
        check_size(done * (width - index))
        progress(done / count)
    if not chunks:
        raise no_numbers()
    sheet = joined(chunks, axis=0)
    if sheet.texts is not None and (sheet.texts[:, index:] == "...").any():
        raise shortened()
    names = tuple(" ".join(name.split()) for name in layout.header)
    sheet = without_totals(replace(sheet, columns=names), reading)
    gaps = [at for gap in gaps if 0 < (at := gap - layout.first_row) < len(sheet.values)]
    # Under an index even an empty sample has its label, and a file's header keeps rows paired.
    are_spacers = bool(index or (names and reading.is_file))
    if index and not np.array_equal(sheet.values[:, index - 1], np.arange(len(sheet.values))):
        sheet = replace(
            sheet, index=[sheet.text(row, index - 1) for row in range(len(sheet.values))]
        )
    return _with_gaps(_without_empty_edges(sheet, index), gaps, are_spacers)


def _filled(rows: Iterable[Row], gaps: list[int]) -> Iterator[Row]:
    """Notes in `gaps` where rows of empty cells were. In a single column they stay in place."""
    count = 0
    for row in rows:
        if row == [""] or any(map(str.strip, row)):
            count += 1
            yield row
        elif row:
            gaps.append(count)


def _with_gaps(sheet: Sheet, gaps: list[int], are_spacers: bool) -> Sheet:
    """Rows of empty cells among the samples: without them, the rest may pair with wrong rows."""
    if not gaps:
        return sheet
    if are_spacers:
        remark = Counted("{n} empty row is left out.", "{n} empty rows are left out.", len(gaps))
        return sheet.with_remarks(remark)
    check_size(sheet.values.size + len(gaps) * sheet.width)
    texts = None if sheet.texts is None else np.insert(sheet.texts, gaps, "", axis=0)
    return replace(sheet, values=np.insert(sheet.values, gaps, np.nan, axis=0), texts=texts)


def _take(rows: Iterator[Row], cells: int, most: int) -> Iterator[Row]:
    for place, row in enumerate(islice(rows, most)):
        yield row
        cells -= len(row)
        if cells < 0 and place > 10:
            return


def _is_number(cell: str) -> bool:
    return bool(cell.strip()) and (read_cell(cell) is not None or is_grouped(cell))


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
        return _Layout(int(bool(reading.has_header)), width, header, 0)

    truths = {
        c for row in lower for c, cell in enumerate(row[:40]) if cell.strip().lower() in _TRUTH
    }

    def is_data(row: Row) -> bool:
        cells = {c: cell for c in numeric if c < len(row) and (cell := row[c].strip())}
        fits = {
            c for c, cell in cells.items() if _is_number(cell) or _SPREADSHEET_ERROR.match(cell)
        }
        if any(not cells[column].isalpha() for column in fits):
            return True
        # True and None are names too: beside other words, or over numbers that are no truths.
        return bool(fits) and all(
            column in fits and (cell.lower() not in _TRUTH or column in truths)
            for column, cell in cells.items()
        )

    def is_title(row: Row) -> bool:
        """Words first, where the table has a number."""
        if len(row) > width > 1 and "." in row[-1] and all(map(_is_number, row[-width:])):
            return False
        is_word = bool(row[0].strip()) and not _is_number(row[0])
        return is_word and (len(row) != width or 0 in numeric)

    def starts_table(place: int) -> bool:
        row = sample[place]
        if not is_data(row):
            return False
        # Where only data follows, a row that starts with a word is a faulty row, and no title.
        is_followed = len(row) == width and all(map(is_data, sample[place : place + 5]))
        return is_followed or not is_title(row)

    first = next(filter(starts_table, range(len(sample))), len(sample) - 1)
    is_known_header = not first and (reading.has_header or (has_index and len(sample[0]) < width))
    is_named = first and len(sample[first - 1]) == width and _names_in(sample[first - 1]) > 1
    is_named = is_named and not _has_groups(sample[first - 1])
    if is_known_header or (
        not is_named
        and first + 1 < len(sample)
        and _is_numbered_header(sample[first:], width, numeric, reading)
    ):
        first += 1
    # The nearest of the fullest rows above; a row of units has fewer names than the header.
    above = [row for row in reversed(sample[:first]) if len(row) in (width, width - 1)]
    header = max(above, key=_names_in, default=[])
    levels = [row for row in reversed(above) if len(row) == width and _names_in(row) > 1]
    if any(map(_has_groups, levels[-3:])):
        header = [" ".join(dict.fromkeys(names)) for names in zip(*levels[-3:], strict=True)]
    if _names_in(header) < min(2, len(header), len(numeric) - 1):
        header = []
    if header and len(header) < width:
        # One name short: over an index as pandas and R print it, or else a mere title.
        labels = [row[0] for row in sample[first:]]
        is_index = len(set(labels)) == len(labels) and not any("." in label for label in labels)
        is_index = has_index or (is_index and (width > 2 or labels[0].strip() == "0"))
        header = ["", *header] if is_index else []
    index = 0
    for name, cell in zip(header, sample[-1], strict=False):
        if not _INDEX_NAME.fullmatch(name.strip()) or (index and "." in cell):
            break
        index += 1
    return _Layout(first, width, header, index)


def _has_groups(row: Row) -> bool:
    """Whether it is one level of a header that has several, where names repeat."""
    names = [cell.strip() for cell in row if _NAME.match(cell)]
    return len(set(names)) < len(names)


def _names_in(row: Row) -> int:
    return sum(bool(_NAME.match(cell)) for cell in row)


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
    is_lone_zero = len(numbers) == 1 and (width > 1 or not reading.is_file)
    if not counts_up or numbers[0] != "0" or is_lone_zero:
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


def _without_empty_edges(sheet: Sheet, start: int) -> Sheet:
    """From column `start` on. A table may begin in column B, or end its lines with a separator."""

    def is_empty(column: int) -> bool:
        is_named = bool(sheet.columns and sheet.columns[column])
        has_text = sheet.texts is not None and sheet.texts[:, column].any()
        return not is_named and not has_text and bool(np.isnan(sheet.values[:, column]).all())

    stop = sheet.width
    while stop > start + 1 and is_empty(stop - 1):
        stop -= 1
    while start < stop - 1 and is_empty(start):
        start += 1
    if stop - start < sheet.width:
        sheet = sheet.with_only(range(start, stop))
    return sheet if sheet.texts is None or sheet.texts.any() else replace(sheet, texts=None)
