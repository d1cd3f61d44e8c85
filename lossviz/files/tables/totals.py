"""Rows of totals and means, which are no samples."""

import re
from decimal import Decimal
from itertools import pairwise, takewhile

import numpy as np

from lossviz.files.tables.sheet import AmbiguousError, Reading, Sheet
from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import Counted, Message
from lossviz.text.numbers import exact

_TOTAL = (
    r"(grand |sub-? ?)?tota(ls?|ux|le)\b.{0,20}|.{1,20} (sub)?total|gesamt\w*|insgesamt"
    r"|.{0,8}(合计|总计|小计|汇总|总和|求和|共计|合計|總計)"
)
_SUM_OR_MEAN = (
    r"(sum|summe|somme|suma|mean|average|avg|overall|mittelwert|durchschnitt|moyenne|promedio)"
    r"( .{1,20})?|(macro|micro|weighted) avg|all|Σ|总?平均[值数分]?|均值|总体|全部|总数"
)
_OTHER_STATISTIC = (
    r"median|std|sd|st(andard|d)?[ .]?dev(iation)?|var(iance)?|min(imum)?|max(imum)?|count"
    r"|中位数|标准差|方差|最[大小]值?|计数"
)
_SUBTOTAL = re.compile(rf"(?i)({_TOTAL})[ :.*]*")
_SUM = re.compile(rf"(?i)\**({_TOTAL}|{_SUM_OR_MEAN})[ :.*]*")
_SUMMARY = re.compile(rf"(?i)\**({_TOTAL}|{_SUM_OR_MEAN}|{_OTHER_STATISTIC})[ :.*]*")
_HINT = re.compile(r"tota|gesamt|计|計|总|和")
_MOST_ROWS, _MOST_COLUMNS = 8, 30
# How likely a sample is to match by chance: below the first it is none, below the second in doubt.
_SURE, _DOUBTFUL = 1e-5, 2e-3
_CLOSE = 0.05


@quietly
def without_totals(sheet: Sheet, reading: Reading) -> Sheet:
    if reading.has_totals is False:
        return sheet
    rows, is_sure = _named_rows(sheet)
    if not rows:
        rows, is_sure = _unnamed_rows(sheet)
    if not rows:
        return sheet
    if not is_sure and reading.has_totals is None:
        raise AmbiguousError(
            Message(
                "Row {row} may be a sample, or the totals or means of the other rows. If it is "
                "not a sample, delete it.",
                row=rows[0] + 1,
            ),
            {
                Message("It holds totals"): reading._replace(has_totals=True),
                Message("It is a sample"): reading._replace(has_totals=False),
            },
        )
    remark = (
        Message("The last row holds totals, so it is left out.")
        if rows == [len(sheet.values) - 1]
        else Counted(
            "{n} row holds totals, so it is left out.",
            "{n} rows hold totals, so they are left out.",
            len(rows),
        )
    )
    return sheet.rearranged(lambda cells: np.delete(cells, rows, axis=0)).with_remarks(remark)


def _named_rows(sheet: Sheet) -> tuple[list[int], bool]:
    """The rows with a name such as Total, and whether their numbers bear it out."""
    if sheet.texts is None:
        return [], False
    values, texts = sheet.values[:, :_MOST_COLUMNS], sheet.texts[:, :_MOST_COLUMNS]
    count = len(values)

    def is_named(row: int) -> bool:
        # A word that recurs down its column, such as the grade "average", is a category.
        return any(
            _SUMMARY.fullmatch(text) and np.count_nonzero(texts[:, column] == text) == 1
            for column, text in enumerate(texts[row])
        )

    bottom = list(takewhile(is_named, range(count - 1, 0, -1)[:_MOST_ROWS]))
    ends = {*bottom, *([0] if is_named(0) and any(map(_SUM.fullmatch, texts[0])) else [])}
    rows = sorted(ends.union(_subtotal_rows(texts)))
    is_sample = np.ones(count, dtype=bool)
    is_sample[rows] = False
    if not rows or not is_sample.any():
        return [], False
    samples = values[is_sample]

    def adds_up(row: int, others: Array) -> bool:
        chances = _chances(values[row], others)
        # Among the samples, "total" may be a word like any other, so the match must be close.
        is_close = row in bottom or np.nanprod(chances) < _CLOSE
        return len(others) > 0 and _mostly_match(chances) and bool(is_close)

    # A mean vouches for the deviation beside it. A subtotal sums the rows since the last one.
    sums = [row for row in bottom if any(map(_SUM.fullmatch, texts[row]))]
    is_sure = (not bottom or any(adds_up(row, samples) for row in sums)) and all(
        adds_up(row, values[above + 1 : row]) or adds_up(row, samples)
        for above, row in pairwise([-1, *rows])
        if row not in bottom
    )
    return rows, is_sure


def _subtotal_rows(texts: np.ndarray) -> list[int]:
    return [
        row
        for column in texts.T[:2].tolist()
        if _HINT.search("".join(column).lower())
        for row, text in enumerate(column)
        if _SUBTOTAL.fullmatch(text)
    ]


def _unnamed_rows(sheet: Sheet) -> tuple[list[int], bool]:
    """The last rows, if they match the rest too well for chance, and whether that is sure."""
    values = sheet.values[:, :_MOST_COLUMNS]
    count = len(values)
    for first in range(max(count - 2, 2), count):
        chances = [_chances(row, values[:first]) for row in values[first:]]
        if not all(len(each) and _mostly_match(each) for each in chances):
            continue
        is_filled = ~np.isnan(values)
        has_words = sheet.texts is not None and sheet.texts[first:].any()
        if sheet.texts is not None:
            is_filled |= sheet.texts[:, :_MOST_COLUMNS] != ""
        lacks_id = (is_filled[:first].all(axis=0) & ~is_filled[first:].any(axis=0)).any()
        chance = max(np.nan_to_num(each, nan=10).prod() for each in chances)
        chance *= _DOUBTFUL if lacks_id else 1
        if chance < _DOUBTFUL:
            is_clean = first > 2 and not has_words and not np.isnan(np.hstack(chances)).any()
            return list(range(first, count)), chance < _SURE and is_clean
    return [], False


def _mostly_match(chances: Array) -> bool:
    """One column in two will do: the others may hold ratios."""
    return bool(2 * np.isnan(chances).sum() <= len(chances))


def _chances(row: Array, samples: Array) -> Array:
    """For each number in the row, how likely a sample is to lie so near its column's sum or mean.

    NaN where it is neither.
    """
    columns = ((value, samples[:, place]) for place, value in enumerate(row))
    return np.array([_chance(v, column[~np.isnan(column)]) for v, column in columns if v == v])


def _chance(value: float, column: Array) -> float:
    total, spread = column.sum(), np.ptp(np.append(column, value))
    if not len(column) or not np.isfinite([total, spread]).all():
        return np.nan
    step = min(map(_last_place, column[:20]))
    # What is shown was rounded, each sample as well as their total, and perhaps summed in float32.
    slack = _last_place(value) / 2 + 1e-6 * abs(value)
    drift = step * np.sqrt(len(column)) if step < 1 else 0
    for statistic, allowed in ((total, drift), (total / len(column), drift / len(column))):
        if (miss := abs(value - statistic)) <= slack + allowed:
            chance = min(max(2 * miss, min(step, 2 * slack)) / spread, 1) if spread else 1
            is_far_out = len(column) > 2 and abs(value) > 2 * np.abs(column).max()
            return chance / 10 if is_far_out else chance
    return np.nan


def _last_place(value: float) -> float:
    return 10.0 ** int(Decimal(exact(value)).as_tuple().exponent)
