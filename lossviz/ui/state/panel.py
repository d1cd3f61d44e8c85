"""The base of everything that shows the document."""

from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from lossviz.losses.numerics import quietly
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import put_away
from lossviz.ui.widgets.curtain import Curtain
from lossviz.ui.widgets.guard import guarded


class Panel(QWidget):
    """Calls `restyle` and `refresh` as the theme and state change, but not while hidden."""

    # While the results are hidden, a curtain replaces it. A panel may say False only if it shows
    # just inputs and other panels, or masks its own results.
    needs_curtain = True
    # In ems: the margins across and down, and the spacing.
    padding: tuple[float, float, float] | None = None
    refreshes_on_resize = is_plain = False
    # The table that takes a paste while no other has the focus.
    main_table: QWidget | None = None

    def __init__(self, state: ViewState, theme: Theme, look: str = "", title: str = "") -> None:
        super().__init__()
        self.state, self.document, self.theme = state, state.document, theme
        self._is_stale = self._is_unstyled = True
        self._curtain: Curtain | None = None
        self.setAccessibleName(title)
        if look:
            self.setProperty("look", look)
            self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        state.changed.connect(self.mark_stale)
        theme.changed.connect(self._theme_changed)

    def follow(self, state: ViewState) -> None:
        with suppress(RuntimeError):  # a discarded state has let go already
            self.state.changed.disconnect(self.mark_stale)
        self.state, self.document = state, state.document
        state.changed.connect(self.mark_stale)

    def refresh(self) -> None:
        """Show the document as it is now."""

    def restyle(self) -> None:
        """Take lengths and colours from the theme. `refresh` follows."""

    def trimmings(self) -> Sequence[QWidget]:
        """The titles, hints and controls that a slide does without."""
        return ()

    def make_plain(self) -> None:
        """Once, before it is first shown."""
        self.is_plain = True
        put_away(self.trimmings(), self)

    def pad(self, across: float, down: float, spacing: float) -> None:
        """Set the layout's margins and spacing, in ems."""
        if layout := self.layout():
            px = self.theme.px
            layout.setContentsMargins(px(across), px(down), px(across), px(down))
            layout.setSpacing(px(spacing))

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.refreshes_on_resize and not self._curtain:
            self.refresh()

    @quietly
    def catch_up(self) -> None:
        is_covered = self.needs_curtain and self.state.is_hidden
        if self._curtain and not is_covered:
            self._curtain.remove()
            self._curtain, self._is_unstyled = None, True
        if self._is_unstyled:
            self._is_unstyled, self._is_stale = False, True
            if self.padding:
                self.pad(*self.padding)
            self.restyle()
        if is_covered:
            self._curtain = self._curtain or Curtain(self)
            self._curtain.hide_contents()
        elif self._is_stale:
            self._is_stale = False
            self.refresh()

    def _theme_changed(self) -> None:
        self._is_unstyled = True
        self.mark_stale()

    def mark_stale(self) -> None:
        self._is_stale = True
        if self.isVisible():
            self.catch_up()


class PaintedPanel(Panel):
    """It has no children, and paints on a card's colour."""

    def __init__(self, state: ViewState, theme: Theme, look: str = "", title: str = "") -> None:
        super().__init__(state, theme, look, title)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.theme.palette.card)
            self.paint(painter)


class Card(Panel):
    """A frame around other panels and controls."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, title: str = "") -> None:
        super().__init__(state, theme, "card", title)
