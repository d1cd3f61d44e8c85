"""Some columns of a sheet that may be one table, and what their numbers and names are like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lossviz.files.guess.hints import Hint, Words, hint_of, words_of
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.numerics import Array, Mask, row_sum
from lossviz.text.headers import shared_start
from lossviz.text.numbers import exact

_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 2_000_000
# A few faulty rows do not change what a column is. The window marks them.
_MOSTLY = 0.8


class Categories(NamedTuple):
    """The distinct values of a column, in order, and for each row its place among them, or −1."""

    names: list[str]
    places: np.ndarray


def sample_rows(sheet: Sheet) -> slice:
    """Spread over the whole sheet, since rows are often sorted by their label."""
    most = max(min(_SAMPLE_ROWS, _SAMPLE_CELLS // sheet.width), 1)
    step = -(-len(sheet.values) // most)
    # In an image, a step that shares a factor with its width would meet only a few columns.
    while sheet.layout and math.gcd(step, sheet.layout.item_size) > 1:
        step += 1
    return np.s_[::step]


def mostly(holds: Mask) -> bool:
    return bool(holds.size and holds.mean() >= _MOSTLY)


def rows_sum_to(total: float, values: Array) -> bool:
    """Allows for numbers that were rounded to two places."""
    sums = row_sum(values)[~np.isnan(values).any(axis=1)] / total
    slack = min(0.0051 * values.shape[1], 0.05)
    return not (values < 0).any() and mostly(np.abs(sums - 1) <= slack)


@dataclass(frozen=True, eq=False)
class Block:
    sheet: Sheet
    columns: Sequence[int]
    # What the name of its sheet or array says, for where its own names say nothing.
    sheet_hint: Hint = Hint.NONE
    # Whether nothing but standing side by side makes these columns one table.
    is_run: bool = False

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def rows(self) -> int:
        return len(self.sheet.values)

    @cached_property
    def headers(self) -> list[str]:
        return [self.sheet.columns[c] for c in self.columns] if self.sheet.columns else []

    @property
    def title(self) -> str:
        if self.sheet.axes is not None and self.width == self.sheet.width:
            return self.sheet.name
        shown = self.columns if self.width <= 4 else [*self.columns[:2], self.columns[-1]]
        names = [n if len(n) <= 40 else f"{n[:39]}…" for n in map(self.sheet.title, shown)]
        listed = ", ".join(names if self.width <= 4 else [*names[:2], "…", names[-1]])
        return f"{self.sheet.name}!{listed}" if self.sheet.name and self.headers else listed

    @cached_property
    def words(self) -> Words:
        """Those that all its names start or end with."""
        if not self.headers:
            return words_of(self.sheet.name)
        (start, end), first = self._shared, self._header_words[0]
        return first[:start] + first[len(first) - end :]

    @cached_property
    def members(self) -> list[Words]:
        """Each column's words without the shared ones: x and y for `pred_x` and `pred_y`."""
        start, end = self._shared
        return [words[start : len(words) - end] for words in self._header_words]

    @cached_property
    def hint(self) -> Hint:
        own = hint_of(self.words) if self.headers else Hint.NONE
        hint = self.sheet_hint if own is Hint.NONE else own
        # R calls the columns of any matrix X1, X2 and so on.
        is_output = hint is Hint.BOOKKEEPING and self.is_distribution and not self.is_whole
        return Hint.NONE if is_output else hint

    @cached_property
    def sample(self) -> Array:
        return self.sheet.values[sample_rows(self.sheet)][:, self.columns].astype(np.float64)

    @cached_property
    def numbers(self) -> Array:
        return self.sample[~np.isnan(self.sample)]

    @cached_property
    def is_text(self) -> bool:
        return self.sheet.is_text(self.columns[0])

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.numbers == self.numbers.round()).all())

    @cached_property
    def is_in_unit_range(self) -> bool:
        return bool(((self.numbers >= 0) & (self.numbers <= 1)).all())

    @cached_property
    def is_distribution(self) -> bool:
        return self.width > 1 and (rows_sum_to(1, self.sample) or self.is_in_percent)

    @cached_property
    def is_in_percent(self) -> bool:
        if self.width > 1:
            return rows_sum_to(100, self.sample)
        is_named = self.hint is Hint.PROBABILITY or {"pct", "percent"} & set(self.words)
        in_range = (self.numbers >= 0).all() and 2 < self.numbers.max(initial=0) <= 100
        return bool(is_named and in_range and np.median(self.numbers) > 1)

    @cached_property
    def categories(self) -> Categories | None:
        """For one column of names or of whole numbers."""
        if self.width > 1 or not (self.is_text or self.is_whole):
            return None
        values = self.sheet.values[:, self.columns[0]]
        distinct, places = np.unique(values, return_inverse=True)
        names = [exact(value) for value in distinct[~np.isnan(distinct)].tolist()]
        places[np.isnan(values)] = -1
        if self.is_text and self.sheet.texts is not None:
            texts = self.sheet.texts[:, self.columns[0]].tolist()
            written = sorted(set(texts) - {""})
            place_of = {text: place for place, text in enumerate(written, len(names))}
            places = np.maximum(places, [place_of.get(text, -1) for text in texts])
            names += written
        return Categories(names, places)

    @cached_property
    def is_labels(self) -> bool:
        """Whether it holds names, 0 and 1, or a few repeated small whole numbers."""
        if self.categories is None or self.is_text or self.is_in_unit_range:
            return self.categories is not None
        count = len(self.categories.names)
        return count <= 0.75 * self.rows and self.numbers.max() <= 2 * count

    def overlaps(self, other: "Block") -> bool:
        return self.sheet is other.sheet and not set(self.columns).isdisjoint(other.columns)

    def has_cells_of(self, other: "Block") -> bool:
        own, others = self.as_sheet(), other.as_sheet()
        a, b = (() if s.texts is None else tuple(s.texts[s.texts != ""]) for s in (own, others))
        return a == b and np.array_equal(own.values, others.values, equal_nan=True)

    def as_sheet(self) -> Sheet:
        return self.sheet.with_only(self.columns)

    @cached_property
    def _header_words(self) -> list[Words]:
        return [words_of(header) for header in self.headers]

    @cached_property
    def _shared(self) -> tuple[int, int]:
        start = shared_start(self._header_words)
        return start, shared_start([words[start:][::-1] for words in self._header_words])
