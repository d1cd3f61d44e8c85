"""Every block of a file that might be its predictions or its targets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from lossviz.files.guess.block import Block, rows_sum_to, sample_rows
from lossviz.files.guess.hints import Hint, Words, hint_of, words_of
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.numerics import Array, Mask

# In a wider sheet, an unnamed column far from both ends is one of many classes or inputs.
_EDGE_COLUMNS = 20
_MOST_FAMILIES = 40
_UNNAMED = (Hint.NONE, Hint.BOOKKEEPING)


def sheet_hint(sheet: Sheet, sheets: Sequence[Sheet]) -> Hint:
    """A sheet called Predictions may well hold the targets too, unless another sheet does."""
    is_one_of_a_pair = any(hint_of(words_of(each.name)) is Hint.TARGET for each in sheets)
    if sheet.axes is None and not (is_one_of_a_pair and len(sheets) > 1):
        return Hint.NONE
    return hint_of(words_of(sheet.name))


def blocks_of(sheets: Sequence[Sheet]) -> list[Block]:
    """One of several arrays is used whole. A sheet's columns are tried alone and in groups."""
    blocks: list[Block] = []
    for sheet in sheets:
        hint, count = sheet_hint(sheet, sheets), sheet.width
        if sheet.axes is None or (len(sheets) == 1 and not sheet.layout):
            blocks += _Columns(sheet, hint, range(count), has_ids=True).blocks()
        elif count > 1 or len(sheets) <= 2 or not _are_ids(sheet.values, [hint], False)[0]:
            blocks.append(Block(sheet, range(count), hint))
    return blocks


def blocks_within(chosen: Block) -> list[Block]:
    """The ways to split columns that the user has marked, none of which is taken for an id."""
    return _Columns(chosen.sheet, chosen.sheet_hint, chosen.columns, has_ids=False).blocks()


def id_columns(sheet: Sheet) -> list[int]:
    hints = [hint_of(words_of(name)) for name in sheet.columns] or [Hint.NONE] * sheet.width
    return np.flatnonzero(_are_ids(sheet.values, hints, True)).tolist()


def _are_ids(values: Array, hints: Sequence[Hint], spares_last: bool) -> Mask:
    """A counter is an id, unless its name or its place at the end says that it may be more."""
    top = values[:1000]
    counts = (np.diff(top, axis=0) == 1).all(axis=0) & (top[0] == top[0].round())
    unnamed = np.array([hint is Hint.NONE for hint in hints]) & (len(top) > 2)
    unnamed[-1] &= not spares_last
    return counts & (unnamed | [hint is Hint.BOOKKEEPING for hint in hints])


class _Columns:
    def __init__(self, sheet: Sheet, hint: Hint, columns: Sequence[int], has_ids: bool) -> None:
        self._sheet, self._hint = sheet, hint
        self._sample = sample = sheet.values[sample_rows(sheet)].astype(np.float64)
        self._words = [words_of(name) for name in sheet.columns or [""] * sample.shape[1]]
        self._hints = [hint_of(words) for words in self._words]
        is_empty = np.isnan(sample)
        self._is_numeric = (~is_empty).mean(axis=0) >= 0.5
        self._is_fractional = ((sample != sample.round()) & ~is_empty).any(axis=0)
        ids = _are_ids(sheet.values, self._hints, True) & has_ids
        self._columns = [
            c for c in columns if not ids[c] and (not is_empty[:, c].all() or sheet.is_text(c))
        ]
        self._numeric = [c for c in self._columns if self._is_numeric[c]]

    def blocks(self) -> list[Block]:
        families = [self._block(columns) for columns in self._families()]
        distributions = [each for each in families if each.is_distribution]
        taken = {c for each in distributions for c in each.columns}
        distributions += map(self._block, self._runs_that_sum_to_one(taken))
        # Class probabilities mean something only together.
        taken = {c for each in distributions if not each.is_whole for c in each.columns}
        runs = [self._block(run, is_run=True) for run in self._runs(taken)]
        groups: dict[tuple[int, ...], Block] = {}
        for block in (*distributions, *families, *runs):
            if block.is_distribution or taken.isdisjoint(block.columns):
                groups.setdefault(tuple(block.columns), block)
        edges = {*self._columns[:_EDGE_COLUMNS], *self._columns[-_EDGE_COLUMNS:]}
        named = [c for c in self._columns if self._hints[c] is not Hint.NONE]
        edges.update(named if len(named) <= 2 * _EDGE_COLUMNS else ())
        return [*groups.values(), *(self._block([c]) for c in sorted(edges - taken))]

    def _block(self, columns: list[int], is_run: bool = False) -> Block:
        return Block(self._sheet, columns, self._hint, is_run)

    def _families(self) -> Iterator[list[int]]:
        """Columns whose names start or end alike."""
        stems: dict[tuple[Words, Words], dict[int, Words]] = defaultdict(dict)
        for column in self._numeric:
            words = self._words[column]
            for cut in range(1, min(len(words), 6)):
                stems[words[:cut], ()][column] = words[cut:]
                stems[(), words[-cut:]][column] = words[:-cut]
        column_named = {self._words[column]: column for column in self._numeric}
        for family in sorted(stems.values(), key=len, reverse=True)[:_MOST_FAMILIES]:
            # y_true, y_pred and y_prob start alike, and are three different things.
            plain = [c for c, member in family.items() if _is_plain_member(member)]
            fractional = [c for c in plain if self._is_fractional[c]]
            if rows_sum_to(1, self._sample[:, list(family)]):
                plain = list(family)
            elif len(fractional) > 1 and rows_sum_to(1, self._sample[:, fractional]):
                plain = fractional
            if len(plain) > 1:
                yield plain
                # Beside `temp_pred` and `wind_pred`, their targets may be plain `temp` and `wind`.
                if all(family[column] in column_named for column in plain):
                    yield [column_named[family[column]] for column in plain]

    def _runs_that_sum_to_one(self, taken: set[int]) -> Iterator[list[int]]:
        is_share = ((self._sample < 0) | (self._sample > 1)).sum(axis=0) == 0
        free = [c for c in self._numeric if c not in taken and is_share[c]]
        shares = [c for c in free if self._is_fractional[c] or self._hints[c] is Hint.NONE]
        for run in _stretches(shares):
            values = self._sample[:, run]
            values = values[~np.isnan(values).any(axis=1)][:100]
            while len(values) and (span := _best_span(values)):
                yield run[span]
                run, values = run[span.stop :], values[:, span.stop :]

    def _runs(self, taken: set[int]) -> Iterator[list[int]]:
        """Neighbours that may be one row of logits, from the strictest choice to the loosest."""
        free = [c for c in self._numeric if c not in taken]
        unnamed = [c for c in free if self._hints[c] is Hint.NONE]
        fractional = [c for c in free if self._is_fractional[c]]
        yield from _stretches(c for c in unnamed if self._is_fractional[c])
        yield from _stretches(c for c in fractional if self._hints[c] in _UNNAMED)
        yield from _stretches(unnamed)
        yield from _stretches(c for c in unnamed if c != free[-1])


def _stretches(columns: Iterable[int]) -> Iterator[list[int]]:
    for _, pairs in groupby(enumerate(columns), lambda pair: pair[1] - pair[0]):
        if len(stretch := [column for _, column in pairs]) > 1:
            yield stretch


def _is_plain_member(words: Words) -> bool:
    """A single letter is a coordinate here, as in `pred_x` and `pred_y`."""
    return hint_of(tuple(word for word in words if len(word) > 1)) in _UNNAMED


def _best_span(values: Array) -> slice | None:
    """The first neighbours whose rows sum to 1, with no tiny column of another kind beside them."""
    totals = np.hstack([np.zeros((len(values), 1)), values.cumsum(axis=1)])
    best: tuple[float, slice] | None = None
    for start in range(min(values.shape[1] - 1, _EDGE_COLUMNS)):
        if best and start >= best[1].stop - 1:
            break
        misses = np.abs(totals[:, start + 2 :] - totals[:, start, None] - 1).mean(axis=0).round(12)
        span = slice(start, values.shape[1] - int(misses[::-1].argmin()))
        # Rounding alone can make a true class look like a column too many.
        if rows_sum_to(1, values[:, span]) and (not best or misses.min() < best[0] / 2):
            best = misses.min(), span
    return best[1] if best else None
