"""The pages, each built when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lossviz.text.message import Message, tr
from lossviz.ui.explore.page import ExplorePage
from lossviz.ui.state.document import Document
from lossviz.ui.state.page import Page
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import column

PAGES = {
    "explore": Message("Explore"),
    "compare": Message("Compare"),
    "train": Message("Train"),
    "lessons": Message("Lessons"),
}


class PageStack(QWidget):
    # Another page is showing, or another document on it.
    turned = Signal()

    def __init__(
        self, document: Document, theme: Theme, make_lessons: Callable[[], Page], name: str
    ) -> None:
        super().__init__()
        self._document, self._theme, self._make_lessons = document, theme, make_lessons
        self._built: dict[str, Page] = {}
        self._slides: Page | None = None
        self._stack = column()
        self.setLayout(self._stack)
        self.name = name
        self.current = self._page(name)
        theme.changed.connect(self._follow_theme)
        self._follow_theme()

    def turn_to(self, name: str) -> None:
        if name != self.name:
            self.name = name
            self._show()

    def reset(self) -> None:
        document = self.current.document
        document.commit()
        document.load(tr("Reset"), self.current.as_opened(document.scene))

    def _follow_theme(self) -> None:
        if (self._theme.presenting and self.name != "lessons") != (self._slides is not None):
            self._show()

    def _show(self) -> None:
        self.current.document.commit()
        self.current.hide()
        if self._slides:
            self._slides.deleteLater()
        self.current, self._slides = self._page(self.name), None
        if self._theme.presenting and self.name != "lessons":
            from lossviz.ui.window.slides import SlidesPage

            self.current.hide()
            self.current = self._slides = SlidesPage(self.current)
            self._stack.addWidget(self.current)
        self.current.show()
        self.current.take_focus()
        self.turned.emit()

    def _page(self, name: str) -> Page:
        # Imported on first use, to keep the launch short.
        if name in self._built:
            return self._built[name]
        if name == "compare":
            from lossviz.ui.compare.page import ComparePage

            page: Page = ComparePage(self._document, self._theme)
        elif name == "train":
            from lossviz.ui.train.page import TrainPage

            page = TrainPage(self._document, self._theme)
        else:
            page = (
                self._make_lessons()
                if name == "lessons"
                else ExplorePage(self._document, self._theme)
            )
        page.changed_document.connect(self.turned)
        self._built[name] = page
        self._stack.addWidget(page)
        return page
