"""From a file's or a paste's columns to the points of the Train page."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.analysis.training.edits import (
    looks_like_classes,
    suited,
    with_classes,
)
from lossviz.analysis.training.points import MOST_CLASSES, check_extent
from lossviz.files.guess.hints import Hint, hint_of, words_of
from lossviz.files.tables.refusals import several_arrays, too_many_axes
from lossviz.files.tables.sheet import Sheet, joined
from lossviz.losses.numerics import Array
from lossviz.scene.pages import Training
from lossviz.text.errors import InputError
from lossviz.text.message import Message

_ID_WORDS = {"id", "idx", "index", "row", "unnamed", "序号", "编号"}
# With fewer points than this, none is held out.
_ENOUGH_TO_HOLD_OUT = 20
_STEPS = 600


def one_sheet(sheets: Sequence[Sheet]) -> Sheet:
    """Arrays such as X and y stand side by side, the narrowest last."""
    for each in sheets:
        if each.layout:
            raise too_many_axes(each.shape)
    if len(sheets) == 1:
        sheet = sheets[0]
    elif len({len(each.values) for each in sheets}) > 1 or any(each.columns for each in sheets):
        raise several_arrays(len(sheets))
    else:
        sheets = sorted(sheets, key=lambda each: -each.width)
        names = (
            f"{each.name}{f' {c}' if each.width > 1 else ''}" if each.name else ""
            for each in sheets
            for c in range(each.width)
        )
        sheet = replace(joined(list(sheets), axis=1), columns=tuple(names))
    check_extent(*sheet.values.shape)
    return replace(sheet, values=sheet.values.astype(np.float64))


def possible_targets(sheet: Sheet) -> list[int]:
    """The likeliest first. The others have words, and so could not be chosen afterwards."""
    classes = [c for c in range(sheet.width) if 2 <= len(_names(sheet, c)) <= MOST_CLASSES]
    usable = [c for c in range(sheet.width) if c in classes or _has_numbers(sheet, c)]
    usable = [c for c in usable if not _is_id(sheet, c)] or usable
    if not usable:
        raise InputError(Message("No column holds numbers, or a few names of classes."))
    for hint in (Hint.TARGET, Hint.PERHAPS_TARGET):
        if named := [c for c in usable if hint_of(words_of(sheet.title(c))) is hint]:
            return named[-1:]
    return list(dict.fromkeys([usable[-1], *classes]))


def with_sheet(training: Training, sheet: Sheet, target: int) -> tuple[Training, Message]:
    """With a sentence on how the columns were read."""
    others = [c for c in range(sheet.width) if c != target]
    inputs = [c for c in others if _has_numbers(sheet, c)]
    inputs = [c for c in inputs if not _is_id(sheet, c)] or inputs
    if not inputs:
        raise InputError(Message("No column but the target holds numbers to learn from."))
    own = sheet.with_only([*inputs, target])
    names: tuple[str, ...] = ()
    if sheet.is_text(target):
        own.values[:, -1], names = _classes(sheet, target)
        own.all_texts[:, -1] = ""
    rows = len(own.values)
    made = Training(
        own.as_table(),
        training.start,
        _STEPS,
        training.runs,
        own.columns,
        names,
        held_out=0.2 * (rows >= _ENOUGH_TO_HOLD_OUT),
        is_standardised=True,
    )
    if not names and looks_like_classes(own.values[:, -1]):
        made = with_classes(made)
    said = Message("Predicting {target} from the other columns.")
    if left_out := [sheet.title(c) for c in others if c not in inputs]:
        said = Message("Predicting {target}. Text, ID and empty columns are left out: {names}.")
    said = said.filled(target=sheet.title(target), names=", ".join(left_out))
    return suited(made, training), said


def _is_id(sheet: Sheet, column: int) -> bool:
    values = sheet.values[:1000, column]
    is_named = bool(_ID_WORDS.intersection(words_of(sheet.title(column))))
    return is_named and len(np.unique(values)) == len(values)


def _has_numbers(sheet: Sheet, column: int) -> bool:
    return not sheet.is_text(column) and not np.isnan(sheet.values[:, column]).all()


def _spelling(text: str) -> str:
    """`Cat`, `cat` and `cat.` are one class."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).rstrip(".。") or text


def _names(sheet: Sheet, column: int) -> dict[str, str]:
    """For a column of words: each spelling, and how it was first written."""
    rows = range(len(sheet.values) if sheet.is_text(column) else 0)
    texts = dict.fromkeys(sheet.text(row, column) for row in rows)
    return dict(sorted({_spelling(text): text for text in reversed(texts) if text}.items()))


def _classes(sheet: Sheet, column: int) -> tuple[Array, tuple[str, ...]]:
    names = _names(sheet, column)
    indices = {spelling: index for index, spelling in enumerate(names)}
    spellings = (_spelling(sheet.text(row, column)) for row in range(len(sheet.values)))
    return np.array([indices.get(each, np.nan) for each in spellings]), tuple(names.values())
