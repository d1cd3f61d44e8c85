"""The bar across the top: what is computed, its formula and its value."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from lossviz.text.message import tr
from lossviz.ui.explore.formula import FormulaView
from lossviz.ui.panels.guessing_note import GuessingNote
from lossviz.ui.panels.loss_value import LossValue
from lossviz.ui.panels.selectors import Selectors
from lossviz.ui.panels.status_line import StatusLine
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    column,
    explained,
    label,
    row,
    short_title,
)


class SetupBar(Panel):
    needs_curtain = False
    padding = 0.8, 0.35, 0.1
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", title=tr("Formula and loss"))
        self._formula, self._selectors = (
            FormulaView(state, theme),
            Selectors(state, theme, self.document.edit),
        )
        self._value, self._status = (
            LossValue(state, theme),
            StatusLine(state, theme, self.document.edit, is_main=True),
        )
        self._guessing = GuessingNote(state, theme)
        self._result = QWidget()
        self._result.setLayout(row((self._formula, 1), self._value, self._guessing))
        self._top = row()
        self._top.addWidget(self._selectors, 0, Qt.AlignmentFlag.AlignLeft)
        self._top.addWidget(self._result, 1)
        self.setLayout(column(self._top, self._status))

    def refresh(self) -> None:
        document = self.document
        self._selectors.show_scene(document.scene)
        self._value.show_value(document.evaluation)
        self._status.show_scene(document.scene, document.evaluation, document.error)
        # A formula that would have to shrink too far goes under the selectors.
        self._formula.catch_up()
        room = self.width() - self.theme.px(19)
        room -= self._guessing.show_scene(document.scene, document.evaluation, room)
        room -= self._selectors.sizeHint().width()
        fits = room >= 0.72 * self._formula.usual_size().width()
        direction = QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        spacing = self.theme.px(0.8 if fits else 0.1)
        if (direction, spacing) != (self._top.direction(), self._top.spacing()):
            self._top.setDirection(direction)
            self._top.setSpacing(spacing)


class ValueBar(Panel):
    """What is computed and its value, with nothing to choose."""

    needs_curtain = False
    padding = 0.8, 0.3, 0
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", title=tr("Formula and loss"))
        self._name = label(look="title")
        self._formula, self._value = FormulaView(state, theme), LossValue(state, theme)
        self._guessing = GuessingNote(state, theme)
        self._line = row(self._name, (self._formula, 1), self._value, self._guessing)
        self._lines = column(self._line)
        self.setLayout(self._lines)

    def trimmings(self) -> Sequence[QWidget]:
        return [self._guessing]

    def restyle(self) -> None:
        self._line.setSpacing(self.theme.px(0.8))

    def refresh(self) -> None:
        scene = self.document.scene
        self._value.show_value(self.document.evaluation)
        self._name.setText(scene.activation_function.before(short_title(scene.loss_type.title)))
        self._name.setToolTip(explained(self._name.text(), with_text=False))
        # A formula that would be too small for the back row gets a line of its own.
        self._formula.catch_up()
        room = self.width() - self._name.sizeHint().width() - self.theme.px(20)
        spare = room - 0.75 * self._formula.usual_size().width()
        self._guessing.show_scene(scene, self.document.evaluation, room if spare < 0 else spare)
        now, wanted = (self._line, self._lines) if spare < 0 else (self._lines, self._line)
        if now.indexOf(self._formula) >= 0:
            now.removeWidget(self._formula)
            wanted.insertWidget(1, self._formula, 1)
            self._line.setStretch(0, spare < 0)
