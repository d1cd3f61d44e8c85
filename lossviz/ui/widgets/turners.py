"""‹ and ›, around a label that says what is showing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel

from lossviz.text.message import tr
from lossviz.ui.widgets.controls import button


class Turners:
    def __init__(
        self,
        name: str,
        place: QLabel,
        turn: Callable[[int], None],
        tips: tuple[str, str] | None = None,
    ) -> None:
        """`turn` gets −1 or 1. By default the tips speak of rows."""
        back, on = tips or (tr("Show the rows before these."), tr("Show the rows after these."))
        self._previous = button("‹", back, partial(turn, -1), name=f"{name}_previous")
        self._next = button("›", on, partial(turn, 1), name=f"{name}_next")
        self.widgets = self._previous, place, self._next

    def show_range(self, shown: range, count: int) -> None:
        """They are hidden where all is showing, or nothing is."""
        for widget in self.widgets:
            widget.setVisible(0 < len(shown) < count)
        self._previous.setEnabled(shown.start > 0)
        self._next.setEnabled(shown.stop < count)

    def hide(self) -> None:
        self.show_range(range(0), 0)
