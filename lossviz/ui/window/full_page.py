"""A lesson's step as a page with all its controls, to follow a student's question."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.style_sheet import style_sheet
from lossviz.ui.style.theme import TEXT_SCALES, Theme
from lossviz.ui.widgets.controls import Line, button, column, row
from lossviz.ui.widgets.guard import guarded


class FullPage(Page):
    """Its theme is never a presenter's, which hides controls, but then has the largest text."""

    padding = 0, 0, 0
    finished = Signal()

    def __init__(
        self, state: ViewState, theme: Theme, make: Callable[[str, ViewState, Theme], Page]
    ) -> None:
        super().__init__(state, theme)
        self._make, self._own = make, Theme(self)
        note = Line()
        note.say(tr("Try anything here. The lesson stays as it was."))
        tip = tr("Return to the step (F9).")
        back = button(
            tr("Back to the lesson"), tip, lambda: self.finished.emit(), "outlined", "close_page"
        )
        self._bar = row(back, (note, 1))
        self._stack = column(self._bar)
        self.setLayout(self._stack)
        self._page: Page | None = None
        # The state outlives this page, and only a method is disconnected when the page goes.
        state.panel_wanted.connect(self.open_page)

    def open_page(self, name: str) -> Page:
        if self._page:
            self._page.hide()
            self._page.deleteLater()
        self.restyle()
        self._page = self._make(name, self.state, self._own)
        self._stack.addWidget(self._page, 1)
        self._page.show()
        self.mark_stale()
        return self._page

    def as_opened(self, scene: Scene) -> Scene:
        return scene.as_opened()

    def views(self) -> list[tuple[str, ...]]:
        return self._page.views() if self._page else []

    def turn(self, way: int) -> None:
        self.finished.emit()

    def refresh(self) -> None:
        self.main_table = self._page and self._page.main_table

    def restyle(self) -> None:
        own, theme = self._own, self.theme
        scale = TEXT_SCALES[-1] if theme.presenting else theme.text_scale
        own.take_looks(theme.is_dark, scale, self.window().size())
        if (sheet := style_sheet(own)) != self.styleSheet():
            self.setStyleSheet(sheet)
        self._bar.setContentsMargins(own.px(0.5), own.px(0.3), own.px(0.5), 0)
        self._bar.setSpacing(own.px(0.7))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()
