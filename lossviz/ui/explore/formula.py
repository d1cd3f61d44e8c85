"""The typeset formula."""

from PySide6.QtCore import QByteArray, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from lossviz.analysis.explain.formula import coloured, formula
from lossviz.text.message import tr
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.maths import INKS, TYPESET_SIZE, typeset_svg


class FormulaView(Panel):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Formula"))
        self.setObjectName("typeset_formula")
        self.setToolTip(
            tr("The loss with its present options. z is a logit, p a prediction and y a target.")
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.latex = ""
        self._renderer = QSvgRenderer(self)

    def restyle(self) -> None:
        self.latex = ""
        self.setMinimumHeight(self.theme.px(3.3))

    def refresh(self) -> None:
        if (latex := formula(self.document.scene)) != self.latex:
            self.latex = latex
            self.setAccessibleDescription(latex)
            palette = self.theme.palette
            colours = palette.text.name(), palette.prediction.name(), palette.target.name()
            self._renderer.load(QByteArray(typeset_svg(coloured(latex, *INKS[1:]), colours)))
            self.update()

    def usual_size(self) -> QSizeF:
        return self._renderer.viewBoxF().size() * (1.35 * self.theme.em / TYPESET_SIZE)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.usual_size()
        if size.isEmpty():
            return
        room = max(self.width() - self.theme.px(1.6), 1)  # or its neighbours read as part of it
        size *= min(1, room / size.width(), self.height() / size.height())
        box = QRectF(0, 0, size.width(), size.height())
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            self._renderer.render(painter, box)
