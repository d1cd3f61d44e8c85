"""A file's tensors of many axes, laid out so that predictions and targets have the same rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.hints import Hint, hint_of, words_of
from lossviz.files.tables.refusals import array_left_out
from lossviz.files.tables.sheet import Sheet
from lossviz.scene.layout import Layout, Shape, as_rows, without_axis
from lossviz.scene.tensors import channels_layout, is_one_a_row, squeezed, sums_along


def laid_out(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Tensors that go with no other array, such as a model's inputs, are left out."""
    pairs = [
        (_likelihood(first, second), first.shape, layout)
        for first in sheets
        for second in sheets
        if first.layout and second is not first and (layout := _layout_for(first, second))
    ]
    tables = [sheet for sheet in sheets if not sheet.layout]
    is_named = any(_hint(sheet).says_prediction for sheet in tables)
    if pairs and not (is_named and not max(pairs, key=lambda pair: pair[0])[0][0]):
        _, shape, layout = max(pairs, key=lambda pair: pair[0])
        return [_fitted(sheet, shape, layout) for sheet in sheets]
    if len(tables) < 2:
        return [_fitted(s, s.shape, channels_layout(s.shape)) if s.layout else s for s in sheets]
    remarks = [array_left_out(sheet.name, sheet.shape) for sheet in sheets if sheet.layout]
    return [sheet.with_remarks(*remarks) for sheet in tables]


def _hint(sheet: Sheet) -> Hint:
    return hint_of(words_of(sheet.name))


def _is_labels(sheet: Sheet) -> bool:
    return Block(sheet, range(sheet.width)).is_whole


def _likelihood(first: Sheet, second: Sheet) -> tuple[bool, ...]:
    """That these are the predictions and their targets."""
    is_input = _hint(first) is Hint.BOOKKEEPING
    is_named = _hint(first).says_prediction, _hint(second) is Hint.TARGET
    return *is_named, not is_input, not _is_labels(first)


def _layout_for(first: Sheet, second: Sheet) -> Layout | None:
    shape, last = first.shape, len(first.shape) - 1
    if second.axes is None:
        return None
    for axis in (1, last):
        if is_one_a_row(second.shape, shape, axis) and (shape[axis] == 1 or _is_labels(second)):
            return replace(Layout.of(shape, axis), is_guessed=axis != 1 and shape[axis] > 1)
    if squeezed(second.shape) != squeezed(shape):
        return None
    for axis in (1, last):
        if any(
            sums_along(each.tensor(each.values).reshape(shape), axis) for each in (second, first)
        ):
            return replace(Layout.of(shape, axis), is_guessed=axis != 1)
    return channels_layout(shape)


def _fitted(sheet: Sheet, shape: Shape, layout: Layout) -> Sheet:
    """With the rows of predictions of this shape, if it has them."""
    own, rows, axis = sheet.shape, without_axis(shape, layout.axis), layout.axis
    if squeezed(own) == squeezed(shape):
        own = shape
    elif own == rows:
        own = *rows[:axis], 1, *rows[axis:]
    if sheet.axes is None or len(own) != len(shape) or without_axis(own, axis) != rows:
        return sheet
    if sheet.layout and sheet.layout.axis == axis and sheet.shape == own:
        return replace(sheet, layout=layout)

    def move(cells: np.ndarray) -> np.ndarray:
        return as_rows(sheet.tensor(cells).reshape(own), axis)

    return replace(sheet.rearranged(move), layout=layout)
