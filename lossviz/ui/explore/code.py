"""The PyTorch program for what is on screen."""

from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QSizePolicy

from lossviz.analysis.explain.formula import formula
from lossviz.analysis.explain.snippet import snippet
from lossviz.scene.table import MOST_CELLS_AS_TEXT
from lossviz.text.message import Message, tr
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, button, column, named, row

_MOST_CELLS_SHOWN = 60


def copy_pytorch(state: ViewState) -> None:
    if evaluation := state.document.evaluation:
        code = snippet(evaluation, MOST_CELLS_AS_TEXT, tells_value=not state.is_hidden)
        QApplication.clipboard().setText(code)
        if evaluation.problem.inputs.size > MOST_CELLS_AS_TEXT:
            news = Message("The PyTorch code is on the clipboard, without its largest tables.")
            state.tell(news, "advice")
        else:
            state.tell(Message("The PyTorch code is on the clipboard."))


def copy_latex(state: ViewState) -> None:
    QApplication.clipboard().setText(formula(state.document.scene))
    state.tell(Message("The formula is on the clipboard, as LaTeX."))


class CodePanel(Panel):
    padding = 0, 0, 0.4

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Code"))
        self._text = named(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "code", tr("PyTorch code")
        )
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._copy = button(
            tr("Copy as PyTorch"),
            tr("Copy this program, with every number."),
            partial(copy_pytorch, state),
        )
        latex = button(tr("Copy as LaTeX"), tr("Copy the formula."), partial(copy_latex, state))
        self.setLayout(row((self._text, 1), column(self._copy, latex, STRETCH)))

    def refresh(self) -> None:
        evaluation, bar = self.document.evaluation, self._text.verticalScrollBar()
        self._copy.setEnabled(evaluation is not None)
        position = bar.value()
        self._text.setPlainText(snippet(evaluation, _MOST_CELLS_SHOWN) if evaluation else "")
        bar.setValue(position)
