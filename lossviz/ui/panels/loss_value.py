"""The loss, in large figures."""

from PySide6.QtCore import Qt

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.scene.pages import Precision
from lossviz.text.message import tr
from lossviz.text.numbers import fixed
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    label,
    row,
)


class LossValue(Panel):
    needs_curtain = False
    padding = 0, 0, 0.5

    def __init__(self, state: ViewState, theme: Theme, name: str = "loss_value") -> None:
        super().__init__(state, theme)
        self._caption = label(tone="muted")
        self._value = label(look="value", name=name)
        self._value.setAccessibleDescription(tr("The loss"))
        self._value.setToolTip(tr("The loss L for the numbers in the tables."))
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self._caption, self._value))

    def show_value(self, evaluation: Evaluation | None) -> None:
        text = "?" if self.state.is_hidden else fixed(evaluation.value) if evaluation else "—"
        caption = tr("Sum") if evaluation and evaluation.loss.keeps_terms else tr("Loss")
        # Beside a working that computes otherwise, it says which of the two it is.
        is_other = evaluation and evaluation.scene.pages.working != Precision()
        self._caption.setText(tr("Exact") if is_other else caption)
        # A fixed size spares the window a new layout for each new number.
        width = self.theme.metrics(2.9, bold=True).horizontalAdvance("0" * max(len(text), 6)) + 2
        if self.document.gesture:
            width = max(width, self._value.width())
        self._value.setFixedSize(width, self.theme.px(3.3))
        self._value.setText(text)
