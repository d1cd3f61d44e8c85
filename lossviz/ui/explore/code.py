"""The PyTorch program for what is on screen."""

from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSizePolicy

from lossviz.analysis.explain.formula import formula
from lossviz.analysis.explain.snippet import snippet
from lossviz.text.message import Message, tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, button, column, row

_MOST_CELLS_SHOWN = 60


def copy_pytorch(document: Document) -> None:
    if document.evaluation:
        code = snippet(document.evaluation, tells_value=not document.is_hidden)
        QApplication.clipboard().setText(code)
        document.tell(Message("The PyTorch code is on the clipboard."))


def copy_latex(document: Document) -> None:
    QApplication.clipboard().setText(formula(document.scene))
    document.tell(Message("The formula is on the clipboard, as LaTeX."))


class CodePanel(Panel):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self.setAccessibleName(tr("Code"))
        self._text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._text.setObjectName("code")
        self._text.setAccessibleName(tr("PyTorch code"))
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._copy = button(
            tr("Copy as PyTorch"),
            tr("Copy this program, with every number."),
            partial(copy_pytorch, document),
        )
        latex = button(tr("Copy as LaTeX"), tr("Copy the formula."), partial(copy_latex, document))
        layout = row(self._text, column(self._copy, latex, STRETCH))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0, 0, 0.4)

    def refresh(self) -> None:
        evaluation, bar = self.document.evaluation, self._text.verticalScrollBar()
        self._copy.setEnabled(evaluation is not None)
        position = bar.value()
        self._text.setPlainText(snippet(evaluation, _MOST_CELLS_SHOWN) if evaluation else "")
        bar.setValue(position)
