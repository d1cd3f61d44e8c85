"""A table whose cursor is the selected prediction, and whose cells can be picked as axes."""

from functools import partial

from PySide6.QtWidgets import QMenu

from lossviz.scene import structure
from lossviz.scene.entry import name_class
from lossviz.text.labels import AXIS_MARKS, Cell
from lossviz.text.message import tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.section import Section, View
from lossviz.ui.tables.view import row_removal_title
from lossviz.ui.widgets.controls import button_text


class LinkedSection(Section[View]):
    def __init__(self, state: ViewState, theme: Theme, view: View, tone: str) -> None:
        super().__init__(state, theme, view, tone)
        view.column_width = 6.3
        view.moved.connect(lambda: state.select(self._linked_cell()))
        view.menu_opening.connect(self._fill_menu)
        view.cells.renamed.connect(self._rename)

    def wanted_cursor(self) -> Cell | None:
        """The selected prediction, unless the user is on a cell that has none."""
        follows = self.document.scene.predictions.has(self._linked_cell())
        return self.state.selected if follows or not self.view.hasFocus() else None

    def offer_removals(self, menu: QMenu) -> None:
        edit, (rows, columns) = self.document.edit, self.view.block()
        title = row_removal_title(rows)
        menu.addAction(title, partial(edit, title, partial(structure.remove_rows, rows=rows)))
        if self.view.cells.format.has_columns:
            title = (
                tr("Remove {n} columns", n=len(columns))
                if len(columns) > 1
                else tr("Remove {name}", name=self.document.scene.labels.column(columns.start))
            )
            remove = partial(structure.remove_columns, columns=columns)
            menu.addAction(button_text(title), partial(edit, tr("Remove columns"), remove))

    def _linked_cell(self) -> Cell:
        """The prediction that the cursor's cell belongs to."""
        row, column = self.view.current
        return row, column if self.view.cells.format.has_columns else self.state.selected[1]

    def _fill_menu(self, menu: QMenu) -> None:
        if self.view.cells.format.has_columns and len(self.state.axes) == 2:
            for axis, mark in enumerate(AXIS_MARKS):
                pick = partial(self.state.set_axis, axis, self.state.selected)
                menu.addAction(tr("Use as axis {mark}", mark=mark), pick)
            menu.addSeparator()
        self.view.offer_renaming(menu)
        self.offer_removals(menu)

    def _rename(self, column: int, name: str) -> None:
        self.document.edit(tr("Rename"), partial(name_class, column=column, name=name))
