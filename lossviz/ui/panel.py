"""The base of everything that shows the document."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from lossviz.losses.numerics import quietly
from lossviz.ui.controls import Cover
from lossviz.ui.document import Document
from lossviz.ui.guard import guarded
from lossviz.ui.theme import Theme


class Panel(QWidget):
    """Calls `restyle` and `refresh` as the theme and document change, but not while hidden."""

    # Whether a curtain covers it while the class guesses.
    shows_results = False

    def __init__(self, document: Document, theme: Theme, look: str = "") -> None:
        super().__init__()
        self.document = document
        self.theme = theme
        self._is_stale = self._is_unstyled = True
        self._curtain: Cover | None = None
        if look:
            self.setProperty("look", look)
            self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        document.changed.connect(self.mark_stale)
        theme.changed.connect(self._theme_changed)

    def follow(self, document: Document) -> None:
        self.document.changed.disconnect(self.mark_stale)
        self.document = document
        document.changed.connect(self.mark_stale)

    def refresh(self) -> None:
        """Show the document as it is now."""

    def restyle(self) -> None:
        """Take lengths and colours from the theme. `refresh` follows."""

    def pad(self, across: float, down: float, spacing: float) -> None:
        """Set the layout's margins and spacing, in ems."""
        if layout := self.layout():
            px = self.theme.px
            layout.setContentsMargins(px(across), px(down), px(across), px(down))
            layout.setSpacing(px(spacing))

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    @quietly
    def catch_up(self) -> None:
        if self._is_unstyled:
            self._is_unstyled, self._is_stale = False, True
            self.restyle()
        if self._is_stale:
            self._is_stale = False
            self.refresh()
            self._draw_curtain()

    def _draw_curtain(self) -> None:
        is_covered = self.shows_results and self.document.is_hidden
        if is_covered and self._curtain is None:
            self._curtain = Cover(self, "curtain", "?")
        if self._curtain:
            self._curtain.setVisible(is_covered)

    def _theme_changed(self) -> None:
        self._is_unstyled = True
        self.mark_stale()

    def mark_stale(self) -> None:
        self._is_stale = True
        if self.isVisible():
            self.catch_up()
