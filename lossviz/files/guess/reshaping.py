"""Sheets rewritten so that each row is one sample and each prediction has a column of its own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.hints import Hint
from lossviz.files.guess.many_axes import laid_out
from lossviz.files.guess.row_names import with_named_arrays
from lossviz.files.tables.sheet import Sheet, joined
from lossviz.scene.table import check_size
from lossviz.text.message import Message, tr

_MOST_COLUMNS, _MOST_MODELS = 60, 50
_LIST = re.compile(r"(?:\w+\()?\[([^\[\]]+)\]\)?")
_RUN_WORDS = {"model", "epoch", "run", "seed", "step", "checkpoint", "method", "模型"}


def prepared(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Ready for the guess. Where there are several, each has a name, and ids are in one order."""
    sheets = laid_out([_named(sheet, place, len(sheets)) for place, sheet in enumerate(sheets)])
    first, *others = (
        _unstacked(_with_confidence_resolved(_with_lists_spread(sheet)))
        if 1 < len(sheet.columns) <= _MOST_COLUMNS
        else sheet
        for sheet in sheets
    )
    if len(others) == 1 and first.axes == 1 and others[0].values.size == 1 < first.values.size:
        return [replace(first, values=first.values.T, texts=None, axes=2), *others]  # one row
    done = [first]
    for sheet in others:
        ids = next(filter(None, (_shared_ids(earlier, sheet) for earlier in done)), None)
        if ids and set(ids[0]) == set(ids[1]):
            row_of = {name: row for row, name in enumerate(ids[1])}
            sheet = _rows(sheet, np.array([row_of[name] for name in ids[0]]))
        done.append(sheet)
    return with_named_arrays(done)


def have_same_rows(first: Sheet, second: Sheet) -> bool:
    ids = None if first is second else _shared_ids(first, second)
    own, other = ((len(s.values), s.layout and s.layout.inner) for s in (first, second))
    return own == other and (not ids or ids[0] == ids[1])


def _named(sheet: Sheet, place: int, count: int) -> Sheet:
    if sheet.axes is None:
        return sheet if count > 1 else replace(sheet, name="")
    return replace(sheet, name=sheet.name or tr("Array {number}", number=place + 1))


def _shared_ids(first: Sheet, second: Sheet) -> tuple[list[str], list[str]] | None:
    for name in first.columns[:3]:
        if name in second.columns and len(first.values) == len(second.values):
            blocks = [Block(sheet, [sheet.columns.index(name)]) for sheet in (first, second)]
            if not all(each.is_text or each.is_whole for each in blocks):
                continue
            own, other = ([b.sheet.text(r, b.columns[0]) for r in range(b.rows)] for b in blocks)
            is_unique = len(set(own)) == len(own) and len(set(other)) == len(other)
            if is_unique and (blocks[0].hint is Hint.BOOKKEEPING or set(own) == set(other)):
                return own, other
    return None


def _with_lists_spread(sheet: Sheet) -> Sheet:
    """pandas writes a column of lists as cells such as `[0.3, 0.7]`."""
    if sheet.texts is None or not any(map(_LIST.fullmatch, sheet.texts[0])):
        return sheet
    return _joined(sheet, [_spread(each.as_sheet()) for each in _columns(sheet)])


def _spread(column: Sheet) -> Sheet:
    if column.texts is None or not _LIST.fullmatch(column.texts[0, 0]):
        return column
    check_size(len(column.texts) * len(re.split(r"[,\s]+", column.texts[0, 0])))
    lists = (_LIST.fullmatch(text) for text in column.texts[:, 0])
    with suppress(ValueError):  # words, or lists of different lengths
        cells = [each[1].replace(",", " ").split() if each else [""] for each in lists]
        values = np.array(cells, dtype=np.float64)
        (name,), width = column.columns, values.shape[1]
        names = tuple(f"{name}_{n}" for n in range(width)) if width > 1 else (name,)
        return Sheet(values, None, names)
    return column


def _with_confidence_resolved(sheet: Sheet) -> Sheet:
    """Of two classes, the chosen one and the confidence in it give each one's probability."""
    columns = _columns(sheet)
    named = [c for c in columns if c.hint.says_prediction or c.hint is Hint.PERHAPS_PREDICTION]
    scores = [each for each in named if not each.is_whole]
    chosen = [each for each in columns if each.hint is Hint.PREDICTION and each.is_labels]
    if len(scores) != 1 or len(chosen) != 1 or not (classes := chosen[0].categories):
        return sheet
    (column,), is_second = scores[0].columns, classes.places == 1
    sure = sheet.values[:, column]
    is_binary = len(classes.names) == 2 and classes.places.min() == 0
    if not is_binary or not ((sure >= 0.5) & (sure <= 1)).all():
        return sheet
    if sure[~is_second].max() < sure[is_second].min():  # a probability, cut at a high threshold
        return sheet
    remark = Message(
        "“{name}” is the confidence in the predicted class, so it is turned into the probability "
        "of “{label}”.",
        name=sheet.columns[column],
        label=classes.names[1],
    )
    parts = [each.as_sheet() for each in columns]
    name = f"probability({classes.names[1]})"
    parts[column] = Sheet(np.where(is_second, sure, 1 - sure)[:, None], None, (name,))
    return _joined(sheet, parts).with_remarks(remark)


def _unstacked(sheet: Sheet) -> Sheet:
    """Several models one under another, each with the same targets, go side by side."""
    for column in _columns(sheet):
        groups = column.categories if column.hint is not Hint.TARGET else None
        if not groups or not 1 < len(groups.names) <= _MOST_MODELS or groups.places.min() < 0:
            continue
        sizes = np.bincount(groups.places)
        if sizes.min() < 3 or np.ptp(sizes):
            continue
        order = groups.places.argsort(kind="stable").reshape(len(sizes), -1)
        models = [_columns(_rows(sheet, rows)) for rows in order]
        shared = [a for a, *rest in zip(*models, strict=True) if all(map(a.has_cells_of, rest))]
        is_run = not _RUN_WORDS.isdisjoint(column.words)
        if any(_could_be_targets(each, is_run) for each in shared):
            own = [
                replace(block.as_sheet(), columns=(f"{block.headers[0]} ({name})",))
                for name, blocks in zip(groups.names, models, strict=True)
                for block, first in zip(blocks, models[0], strict=True)
                if first not in shared and block.columns != column.columns
            ]
            remark = Message("Each value of “{name}” is taken as a model.", name=column.headers[0])
            parts = [each.as_sheet() for each in shared] + own
            return replace(_joined(sheet, parts), index=()).with_remarks(remark)
    return sheet


def _could_be_targets(column: Block, is_run: bool) -> bool:
    """Labels also repeat from fold to fold, so they count only under a name such as `model`."""
    if column.hint not in (Hint.TARGET, Hint.PERHAPS_TARGET, Hint.NONE):
        return False
    distinct = len(column.categories.names) if column.categories else len(np.unique(column.numbers))
    is_counter = (np.diff(column.numbers) == 1).all()
    is_varied = not is_counter and distinct > max(min(column.rows / 2, 20), 4)
    return distinct > 1 and (is_run or (is_varied and column.hint is not Hint.NONE))


def _columns(sheet: Sheet) -> list[Block]:
    return [Block(sheet, [column]) for column in range(len(sheet.columns))]


def _rows(sheet: Sheet, rows: np.ndarray) -> Sheet:
    index = [sheet.index[row] for row in rows] if sheet.index else ()
    return replace(sheet.rearranged(lambda cells: cells[rows]), index=index)


def _joined(sheet: Sheet, parts: list[Sheet]) -> Sheet:
    cells, names = joined(parts, axis=1), tuple(name for part in parts for name in part.columns)
    return replace(sheet, values=cells.values, texts=cells.texts, columns=names)
