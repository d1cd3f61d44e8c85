"""The one error that bad input raises."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from lossviz.text.labels import Cell
from lossviz.text.message import Message

T = TypeVar("T")


class InputError(ValueError):
    """Input that has no answer. The message names the table, the cell and the cause.

    `table` and `cell`, or `option` and a `span` of its text, say what to mark.
    `code` picks the likely fix. `rows` are all those that have NaN, where that is the cause.
    """

    def __init__(
        self,
        message: Message,
        *,
        code: str = "",
        table: str = "",
        cell: Cell | None = None,
        option: str = "",
        span: tuple[int, int] | None = None,
        rows: Sequence[int] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.table = table
        self.cell = cell
        self.option = option
        self.span = span
        self.rows = rows


def look_up(name: object, known: Mapping[Any, T], refusal: Message) -> T:
    """The entry for a name that a caller gave. `refusal` is filled with `name` and `known`."""
    if not isinstance(name, str | None) or name not in known:
        raise InputError(refusal.filled(name=name, known=", ".join(filter(None, known))))
    return known[name]
