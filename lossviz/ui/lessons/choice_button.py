"""One choice of an exercise."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from lossviz.ui.lessons.prose import Prose
from lossviz.ui.style.palette import blend
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import row
from lossviz.ui.widgets.grid import CENTRE
from lossviz.ui.widgets.guard import guarded

_LETTER_WIDTH = 1.7


class ChoiceButton(QAbstractButton):
    def __init__(self, theme: Theme, letter: str) -> None:
        super().__init__()
        self.setObjectName(f"choice_{letter}")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._theme, self._letter = theme, letter
        # None until it has been judged.
        self.is_right: bool | None = None
        self._words = Prose(theme, "", 1, 2)
        self._words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._row = row(self._words)
        self.setLayout(self._row)

    def show_choice(self, text: str, is_right: bool | None) -> None:
        px = self._theme.px
        self._row.setContentsMargins(px(_LETTER_WIDTH), px(0.4), px(0.3), px(0.4))
        self._words.say(text)
        self.setAccessibleName(f"{self._letter} {text}")
        if is_right != self.is_right:
            self.is_right = is_right
            self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, palette = self._theme, self._theme.palette
        mark, colour = {
            None: (self._letter, palette.prediction if self.hasFocus() else palette.border),
            True: ("✓", palette.target),
            False: ("✗", palette.error),
        }[self.is_right]
        fill = blend(palette.card, colour, 0.1)
        if self.is_right is None:
            fill = palette.selection if self.underMouse() else palette.card
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour, 2))
            painter.setBrush(fill)
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), theme.em / 4, theme.em / 4)
            painter.setFont(theme.font(bold=self.is_right is not None))
            painter.setPen(palette.muted if self.is_right is None else colour)
            painter.drawText(QRectF(0, 0, theme.px(_LETTER_WIDTH), self.height()), CENTRE, mark)
