"""Asks what a text means where it can be read in more than one way."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QDialog, QPushButton, QTableView, QWidget

from lossviz.files.tables.sheet import Sheet
from lossviz.text.message import tr
from lossviz.ui.dialogs.sheet_view import SheetModel, sheet_view
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, column, label, row


def cancel_button(dialog: QDialog) -> QPushButton:
    cancel = QPushButton(tr("Cancel"), autoDefault=False)
    cancel.clicked.connect(dialog.reject)
    return cancel


class ReadingDialog(QDialog):
    """Each way to read an ambiguous text, side by side."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        question: str,
        readings: Mapping[str, tuple[Sheet, Callable[[], object]]],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Which is right?"))
        choices = row()
        for title, (sheet, choose) in readings.items():
            view, pick = sheet_view(theme), QPushButton(title, autoDefault=False)
            view.setModel(SheetModel(sheet, None, theme, view))
            view.setSelectionMode(QTableView.SelectionMode.NoSelection)
            pick.clicked.connect(partial(self._choose, choose))
            choices.addLayout(column(view, pick))
        text = label(question)
        text.setWordWrap(True)
        layout = column(text, choices, row(STRETCH, cancel_button(self)))
        layout.setContentsMargins(*[theme.em] * 4)
        self.setLayout(layout)
        self.resize(theme.px(21) * len(readings), theme.px(22))

    def _choose(self, choose: Callable[[], object]) -> None:
        self.accept()
        choose()
