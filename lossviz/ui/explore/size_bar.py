"""The heading of the tables: their size, and the buttons that change it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from lossviz.scene import structure
from lossviz.text.message import tr
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, button, menu_button, named, row


def add_row(state: ViewState) -> None:
    state.document.edit(tr("Add a row"), structure.add_row)
    state.select((state.document.scene.predictions.shape[0] - 1, state.selected[1]))


def add_column(state: ViewState) -> None:
    state.document.edit(tr("Add a column"), structure.add_column)


class SizeBar(Panel):
    """The buttons are at the top left, the one place that stays put as the tables grow."""

    needs_curtain = False
    padding = 0, 0, 0.3

    def __init__(
        self, state: ViewState, theme: Theme, offer_removals: Callable[[QMenu], None]
    ) -> None:
        super().__init__(state, theme)
        tip = tr("Add a row to every table.")
        add = button(tr("+ Row"), tip, lambda: add_row(state), "link", "add_row")
        tip = tr("Add a column to the predictions.")
        self._add_column = button("", tip, lambda: add_column(state), "link", "add_column")
        tip = tr("Remove the selected row or column.")
        remove = named(menu_button(tr("− Remove"), tip, offer_removals, "link"), "remove")
        self._size = Line("caption", "tables_size")
        self._size.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(add, self._add_column, remove, (self._size, 1)))
        self._shown = LastSeen[tuple[tuple[int, int], bool]]()

    def refresh(self) -> None:
        scene = self.document.scene
        (rows, columns), are_classes = scene.predictions.shape, scene.labels.are_classes
        if self._shown.changes_to(((rows, columns), are_classes)):
            self._add_column.setText(tr("+ Class") if are_classes else tr("+ Column"))
            self._size.say(f"{rows:,} × {columns:,}")
