"""A table whose cursor is the selected cell, and whose rows and columns can be named."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from lossviz.analysis.evaluation.column_order import order_for_row
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene import structure
from lossviz.scene.entry import name_class, name_row
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableFormat
from lossviz.ui.tables.section import Section, View
from lossviz.ui.tables.view import row_removal_title
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import button_text


class LinkedSection(Section[View]):
    def __init__(self, state: ViewState, theme: Theme, view: View, tone: str) -> None:
        super().__init__(state, theme, view, tone)
        view.cells.has_renamable_rows = True
        view.chosen.connect(self._select)
        self._fitted = LastSeen[int]()
        view.menu_opening.connect(self._fill_menu)
        view.cells.renamed.connect(partial(self._rename, name_class))
        view.cells.row_renamed.connect(partial(self._rename, name_row))

    @property
    def key(self) -> str:
        """Of the scene's table that its cells belong to."""
        raise NotImplementedError

    def in_order(self, own: TableFormat) -> TableFormat:
        fits = own.has_names and own.shape[1] == self.document.scene.predictions.shape[1]
        return own._replace(order=self.state.order) if fits else own

    def wanted_cursor(self) -> Cell | None:
        """The selected cell, unless the user is on one that no prediction belongs to."""
        follows = self.document.scene.predictions.has(self._linked_cell())
        follows |= self._fitted.changes_to(self.state.fittings)
        return self.state.selected if follows or not self.view.hasFocus() else None

    def offer_removals(self, menu: QMenu) -> None:
        edit, (rows, columns) = self.document.edit, self.view.block()
        title = row_removal_title(rows, self.document.scene.labels)
        menu.addAction(
            button_text(title), partial(edit, title, partial(structure.remove_rows, rows=rows))
        )
        if self.view.cells.format.has_columns:
            title = (
                tr("Remove {n} columns", n=len(columns))
                if len(columns) > 1
                else tr("Remove {name}", name=self.document.scene.labels.column(columns[0]))
            )
            remove = partial(structure.remove_columns, columns=columns)
            menu.addAction(button_text(title), partial(edit, tr("Remove columns"), remove))

    def _select(self) -> None:
        (row, column), state = self._linked_cell(), self.state
        evaluation, place = self.document.evaluation, state.order.place_of(column)
        follows_place = self.view.is_arrowing or not self.view.cells.format.has_columns
        if follows_place and evaluation and place < len(state.order.leading):
            # From a row's target to the next row's, and not down a class that it has no use for.
            column = (
                column
                if row == state.selected[0]
                else order_for_row(evaluation, row).column_at(place)
            )
            state.select((row, column), self.key, keeps_place=False)
        else:
            state.select((row, column), self.key)

    def _linked_cell(self) -> Cell:
        """The prediction that the cursor's cell belongs to."""
        row, column = self.view.current
        return row, column if self.view.cells.format.has_columns else self.state.selected[1]

    def _fill_menu(self, menu: QMenu) -> None:
        if self.key == PREDICTIONS and len(self.state.axes) == 2:
            titles = (
                tr("Use as the landscape’s horizontal axis"),
                tr("Use as the landscape’s vertical axis"),
            )
            for axis, title in enumerate(titles):
                menu.addAction(title, partial(self.state.set_axis, axis, self.view.current))
            menu.addSeparator()
        self.view.offer_renaming(menu)
        self.offer_removals(menu)

    def _rename(self, rename: Callable[[Scene, int, str], Scene], place: int, name: str) -> None:
        self.document.edit(tr("Rename"), lambda scene: rename(scene, place, name))
