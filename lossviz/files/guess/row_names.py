"""The columns and arrays of a file that name its rows or its classes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block, sample_rows
from lossviz.files.guess.hints import Hint, hint_of, words_of
from lossviz.files.tables.sheet import Sheet

_ID_WORDS = {"id", "idx", "index", "uid", "key", "编号", "序号"}
_NAME_WORDS = {
    *("name", "file", "filename", "fname", "path", "filepath", "image", "img", "sample", "text"),
    *("sentence", "review", "token", "word", "姓名", "名称", "文件", "文件名", "文本"),
}
_CLASS_WORDS = {"class", "classe", "vocab", "vocabulary", "column", "categorie", "类别"}
_UNNAMED = (Hint.NONE, Hint.BOOKKEEPING)
_MOST_EDGE_COLUMNS = 20


def name_column(used: Sequence[Block]) -> Block | None:
    """Beside the `used` blocks: words that tell the rows apart, or else ids."""
    columns = [
        column
        for sheet in dict.fromkeys(block.sheet for block in used)
        for place in _edges(sheet.width if sheet.columns else 0)
        if not any(map((column := Block(sheet, [place])).overlaps, used))
    ]
    texts = [each for each in columns if each.is_text and each.hint in _UNNAMED]
    found = [
        *(each for each in texts if _is_named(each) and _are_distinct(each)),
        *filter(_are_distinct, texts),
        *filter(_is_id, columns),
        *filter(_is_named, texts),
    ]
    return next(iter(found), None)


def names_in(column: Block) -> list[str]:
    """An id says that it is one, or it would pass for the row's number."""
    sheet, place = column.sheet, column.columns[0]
    start = "" if column.is_text else f"{column.headers[0]} "
    return [(text := sheet.text(row, place)) and start + text for row in range(column.rows)]


def with_named_arrays(sheets: Sequence[Sheet]) -> list[Sheet]:
    """An array of names becomes the index or the header of the arrays that it fits."""
    kept = list(sheets)
    for name in dict.fromkeys(each.name for each in sheets):
        names = next(each for each in kept if each.name == name)
        if names.axes is None or names.width > 1 or not names.is_text(0) or len(kept) < 3:
            continue
        block, others = Block(names, [0]), [each for each in kept if each is not names]
        count, hint = block.rows, hint_of(words_of(names.name))
        has_rows = any(len(each.values) == count for each in others)
        is_header = _are_distinct(block) and (not has_rows or _has_word(block, _CLASS_WORDS))
        if is_header and any(each.width == count for each in others):
            header = tuple(names_in(block))
            kept = [replace(e, columns=header) if e.width == count else e for e in others]
        elif hint in _UNNAMED and (_is_named(block) or (count > 10 and _are_distinct(block))):
            index = names_in(block)
            kept = [replace(e, index=index) if count in _lengths(e) else e for e in others]
    return kept


def _lengths(sheet: Sheet) -> tuple[int, int]:
    """Of its rows, and of its batch."""
    return len(sheet.values), (*sheet.shape, 1)[0]


def _edges(width: int) -> list[int]:
    return sorted({*range(width)[:_MOST_EDGE_COLUMNS], *range(width)[-_MOST_EDGE_COLUMNS:]})


def _has_word(block: Block, known: set[str]) -> bool:
    return any(word in known or word.removesuffix("s") in known for word in block.words)


def _is_named(block: Block) -> bool:
    return _has_word(block, _NAME_WORDS | _ID_WORDS) and "model" not in block.words


def _are_distinct(block: Block) -> bool:
    rows = range(block.rows)[sample_rows(block.sheet)]
    return len({block.sheet.text(row, block.columns[0]) for row in rows}) >= 0.9 * len(rows)


def _is_id(block: Block) -> bool:
    """One that only counts the rows says nothing new."""
    if block.is_text or block.hint not in _UNNAMED or not _has_word(block, _ID_WORDS):
        return False
    ids = block.sheet.values[:, block.columns[0]]
    is_counter = any(np.array_equal(ids, np.arange(len(ids)) + start) for start in (0, 1))
    return block.is_whole and _are_distinct(block) and not is_counter
