"""A step's caption, with live numbers and terms that explain themselves."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QToolTip

from lossviz.text.glossary import PATTERN, TERMS, term_at
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import term_tip


class Caption(QLabel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.setObjectName("caption")
        self.setProperty("look", "lesson")
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.linkHovered.connect(self._explain)

    def say(self, text: str) -> None:
        def linked(match: re.Match[str]) -> str:
            style = f"color: {self._theme.palette.text.name()}; text-decoration: none"
            return f'<a href="{TERMS.index(term_at(match))}" style="{style}">{match[0]}</a>'

        self.setAccessibleName(text)
        self.setText(PATTERN.sub(linked, html.escape(text, quote=False)))

    def _explain(self, place: str) -> None:
        QToolTip.showText(QCursor.pos(), term_tip(TERMS[int(place)]) if place else "", self)
