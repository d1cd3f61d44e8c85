"""The pages, each built when it is first shown."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lossviz.analysis.explain.diagnosing import opens_on_diagnosis
from lossviz.scene.lesson import Lesson
from lossviz.text.message import Message, tr
from lossviz.ui.explore.page import ExplorePage
from lossviz.ui.lessons.player import Player
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import column

if TYPE_CHECKING:
    from lossviz.ui.lessons.draft import Draft

PAGES = {
    "explore": Message("Explore"),
    "compare": Message("Compare"),
    "train": Message("Train"),
    "lessons": Message("Lessons"),
    "diagnose": Message("Diagnose"),
}


class PageStack(QWidget):
    # Another page is showing, or another view state on it.
    turned = Signal()

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__()
        # The user's own. A lesson's steps have others.
        self.own, self.theme = state, theme
        self._built: dict[str, Page] = {}
        self._slides: Page | None = None
        self._stack = column()
        self.setLayout(self._stack)
        self.name, self.has_draft = "explore", False
        self.current = self._page(self.name)
        theme.changed.connect(self._follow_theme)
        state.panel_wanted.connect(self.bring_up)

    @property
    def active(self) -> ViewState:
        """The one that is on screen."""
        return self.current.state

    @cached_property
    def player(self) -> Player:
        return Player(self)

    @cached_property
    def draft(self) -> "Draft":
        from lossviz.ui.lessons.draft import Draft

        self.has_draft = True
        return Draft(self.player)

    def turn_to(self, name: str) -> None:
        if name != self.name:
            self.name, left = name, self.active
            self._show()
            left.dismiss_notice()

    def bring_up(self, page: str, panel: str) -> None:
        self.turn_to(page)
        self.current.bring_up(panel)

    def open_fittingly(self) -> None:
        """Many rows open on Diagnose."""
        if opens_on_diagnosis(self.own.document.scene, self.own.document.error):
            self.turn_to("diagnose")

    def play(self, lesson: Lesson) -> None:
        """Raises `InputError` if it cannot be shown."""
        from lossviz.ui.lessons.panel_registry import playable

        self.player.playback.open(playable(lesson))
        self.turn_to("lessons")

    def rebuild(self) -> None:
        """Make every widget afresh, as a change of language needs. The states stay."""
        panel = self.current.views()[0][0]
        for page in self._built.values():
            page.deleteLater()
        self._built = {}
        self._show()
        self.current.bring_up(panel)

    def reset(self) -> None:
        document = self.current.document
        document.commit()
        document.load(tr("Reset"), self.current.as_opened(document.scene))

    def _follow_theme(self) -> None:
        if (self.theme.presenting and self.name != "lessons") != (self._slides is not None):
            self._show()

    def _show(self) -> None:
        self.current.document.commit()
        self.current.hide()
        if self._slides:
            self._slides.deleteLater()
        self.current, self._slides = self._page(self.name), None
        if self.theme.presenting and self.name != "lessons":
            from lossviz.ui.window.slides import SlidesPage

            self.current.hide()
            self.current = self._slides = SlidesPage(self.current)
            self._stack.addWidget(self.current)
        self.current.show()
        self.current.take_focus()
        self.turned.emit()

    def _page(self, name: str) -> Page:
        if name not in self._built:
            page = self._built[name] = self._new_page(name)
            page.followed.connect(self.turned)
            self._stack.addWidget(page)
        return self._built[name]

    def _new_page(self, name: str) -> Page:
        # Imported on first use, to keep the launch short.
        if name == "compare":
            from lossviz.ui.compare.page import ComparePage

            return ComparePage(self.own, self.theme)
        if name == "train":
            from lossviz.ui.train.page import TrainPage

            return TrainPage(self.own, self.theme)
        if name == "diagnose":
            from lossviz.ui.diagnose.page import DiagnosePage

            return DiagnosePage(self.own, self.theme)
        if name == "lessons":
            from lossviz.ui.lessons.page import LessonsPage

            return LessonsPage(self.player, self.draft, self.theme)
        return ExplorePage(self.own, self.theme)
