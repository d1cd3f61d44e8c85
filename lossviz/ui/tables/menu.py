"""What can be done with the selected cells of a table."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from lossviz.scene import structure
from lossviz.text.labels import AXIS_MARKS
from lossviz.text.message import tr
from lossviz.ui.state.document import Document
from lossviz.ui.tables.models import SceneModel
from lossviz.ui.widgets.controls import button_text

if TYPE_CHECKING:
    from lossviz.ui.tables.view import TableView


def add_row(document: Document) -> None:
    document.edit(tr("Add a row"), structure.add_row)
    document.select((document.scene.predictions.shape[0] - 1, document.selected[1]))


def add_column(document: Document) -> None:
    document.edit(tr("Add a column"), structure.add_column)


def table_menu(view: "TableView") -> QMenu:
    document, menu = view.document, QMenu(view)
    menu.addAction(tr("Copy"), view.copy)
    if isinstance(view.table, SceneModel):
        menu.addAction(tr("Paste"), view.paste)
    if view.table.marks_axes and view.table.has_columns and len(document.axes) == 2:
        menu.addSeparator()
        for axis, mark in enumerate(AXIS_MARKS):
            pick = partial(document.set_axis, axis, document.selected)
            menu.addAction(tr("Use as axis {mark}", mark=mark), pick)
    menu.addSeparator()
    if not view.names.isHidden():
        name = document.scene.labels.column(document.selected[1])
        rename = partial(view.names.rename, document.selected[1])
        menu.addAction(button_text(tr("Rename {name}", name=name)), rename)
    if document.owns_rows:
        add_removals(menu, view)
    return menu


def add_removals(menu: QMenu, view: "TableView") -> None:
    document = view.document
    rows, columns = view.block()
    title = (
        tr("Remove {n} rows", n=len(rows))
        if len(rows) > 1
        else tr("Remove row {row}", row=rows.start + 1)
    )
    menu.addAction(title, partial(document.edit, title, partial(structure.remove_rows, rows=rows)))
    if view.table.has_columns and view.table.marks_axes:
        name = document.scene.labels.column(columns.start)
        title = (
            tr("Remove {n} columns", n=len(columns))
            if len(columns) > 1
            else tr("Remove {name}", name=name)
        )
        remove = partial(structure.remove_columns, columns=columns)
        menu.addAction(button_text(title), partial(document.edit, tr("Remove columns"), remove))
