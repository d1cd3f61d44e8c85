"""The one error that bad input raises."""

from lossviz.text.labels import Cell
from lossviz.text.message import Message


class InputError(ValueError):
    """Input that has no answer. The message names the table, the cell and the cause.

    `table` and `cell`, or `option` and a `span` of its text, say what to mark.
    `code` picks the likely fix.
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
    ) -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.table = table
        self.cell = cell
        self.option = option
        self.span = span
