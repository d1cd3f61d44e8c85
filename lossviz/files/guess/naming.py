"""Columns as the command's options name them."""

import shlex
from collections.abc import Sequence

from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import id_columns, sheet_hint
from lossviz.files.tables.sheet import Sheet
from lossviz.text.errors import InputError
from lossviz.text.headers import listed
from lossviz.text.message import Message


def block_named(sheets: Sequence[Sheet], text: str) -> Block:
    """An array or a sheet, or columns: `a,b`, `a..c`, `0,1` without a header, or `Sheet!a,b`."""
    for sheet in sheets:
        if sheet.name == text and (len(sheets) > 1 or text not in sheet.columns):
            ids = id_columns(sheet) if sheet.columns else []
            columns = [c for c in range(sheet.width) if c not in ids]
            return Block(sheet, columns, sheet_hint(sheet, sheets))
    found = [
        Block(sheet, columns, sheet_hint(sheet, sheets))
        for sheet in sheets
        if (columns := _columns(sheet, text.removeprefix(f"{sheet.name}!")))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        example = option_for(found[0], sheets)
        message = Message("Several sheets have “{name}”. Write {example}.", example=example)
    else:
        known = [name for s in sheets for name in (_names(s) if s.axes is None else [s.name])]
        message = Message("There is no “{name}” here. There are: {known}.", known=listed(known))
    raise InputError(message.filled(name=text))


def option_for(block: Block, sheets: Sequence[Sheet]) -> str:
    """What to type at a shell so that `block_named` gives this block."""
    sheet, columns = block.sheet, list(block.columns)
    if sheet.axes is not None and len(sheets) > 1:
        return shlex.quote(sheet.name)
    names = _names(sheet)
    text = ",".join(names[column] for column in columns)
    if len(columns) > 4 and columns == list(range(columns[0], columns[-1] + 1)):
        text = f"{names[columns[0]]}..{names[columns[-1]]}"
    return shlex.quote(f"{sheet.name}!{text}" if len(sheets) > 1 else text)


def _names(sheet: Sheet) -> list[str]:
    """A column with no name of its own goes by its number."""
    headers = sheet.columns or [""] * sheet.width
    first = {name: column for column, name in reversed(list(enumerate(headers)))}
    return [name if name and first[name] == c else str(c) for c, name in enumerate(headers)]


def _columns(sheet: Sheet, text: str) -> list[int]:
    """None at all, unless the sheet has every one."""
    place = {name: column for column, name in enumerate(_names(sheet))}
    columns: list[int] = []
    for part in [text] if text in place else map(str.strip, text.split(",")):
        first, _, last = (part, "", part) if part in place else part.partition("..")
        if first not in place or last not in place:
            return []
        columns += range(place[first], place[last] + 1)
    return list(dict.fromkeys(columns))
