"""Asks what a text means where it can be read in more than one way."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QTableView, QWidget

from lossviz.files.tables.sheet import Sheet
from lossviz.text.message import tr
from lossviz.ui.dialogs.sheet_view import SheetModel, sheet_view
from lossviz.ui.dialogs.simple import paragraph, push_button
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, column, row


class ReadingDialog(QDialog):
    """Each way to read an ambiguous text, side by side."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        question: str,
        readings: Mapping[str, list[Sheet]],
        take: Callable[[list[Sheet]], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Which is right?"))
        choices = row()
        for title, sheets in readings.items():
            view = sheet_view(theme)
            view.setModel(SheetModel(sheets[0], None, theme, view))
            view.setSelectionMode(QTableView.SelectionMode.NoSelection)
            choices.addLayout(column(view, push_button(title, self.accept, partial(take, sheets))))
        cancel = push_button(tr("Cancel"), self.reject)
        layout = column(paragraph(question), choices, row(STRETCH, cancel))
        layout.setContentsMargins(*[theme.em] * 4)
        self.setLayout(layout)
        self.resize(theme.px(21) * len(readings), theme.px(22))
