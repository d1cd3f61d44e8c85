"""The typeset formula."""

from functools import lru_cache

import ziamath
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

# Qt reads only SVG 1.2 Tiny.
ziamath.config.svg2 = False
_TYPESET_SIZE = 24


@lru_cache(maxsize=256)
def _svg(latex: str, colour: str) -> bytes:
    svg = ziamath.Latex(latex, size=_TYPESET_SIZE, color=colour).svg()
    # Otherwise Qt outlines each letter in black when it exports vectors.
    return svg.replace("<path ", '<path stroke-width="0" ').encode()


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
        self.is_blank = False
        self._renderer = QSvgRenderer(self)

    def restyle(self) -> None:
        self.latex = ""
        self.setMinimumHeight(self.theme.px(3.3))

    def refresh(self) -> None:
        if (latex := formula(self.document.scene)) != self.latex:
            self.latex = latex
            self.setAccessibleDescription(latex)
            palette = self.theme.palette
            latex = coloured(latex, palette.prediction.name(), palette.target.name())
            self._renderer.load(QByteArray(_svg(latex, palette.text.name())))
            self.update()

    def usual_size(self) -> QSizeF:
        return self._renderer.viewBoxF().size() * (1.35 * self.theme.em / _TYPESET_SIZE)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.usual_size()
        if size.isEmpty() or self.is_blank:
            return
        size *= min(1, self.width() / size.width(), self.height() / size.height())
        box = QRectF(0, 0, size.width(), size.height())
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            self._renderer.render(painter, box)
