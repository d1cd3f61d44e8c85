"""The pages, each built when it is first shown, or before that while the window is idle."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lossviz.analysis.explain.diagnosing import opens_on_diagnosis
from lossviz.scene.lesson import Lesson, Step
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.explore.page import ExplorePage
from lossviz.ui.lessons.player import Player
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import column
from lossviz.ui.widgets.idle_job import IdleJob
from lossviz.ui.window.rehearsal import rehearse

if TYPE_CHECKING:
    from lossviz.ui.lessons.draft import Draft

PAGES = {
    "explore": Message("Explore"),
    "compare": Message("Compare"),
    "train": Message("Train"),
    "lessons": Message("Lessons"),
    "diagnose": Message("Diagnose"),
}
# With more cells than this, a page that nobody has asked for is built but not filled.
_FEW_CELLS = 10_000


class PageStack(QWidget):
    # Another page is showing, or another view state on it.
    turned = Signal()

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__()
        # The user's own. A lesson's steps have others.
        self.own, self.theme = state, theme
        self._built: dict[str, Page] = {}
        # How each page looked before it was discarded, until it is made again.
        self._views: dict[str, Step] = {}
        # It stands in for the page: its slides, or a lesson's step with all its controls.
        self._stand_in: Page | None = None
        # The scene of the step that was last opened so, and what has become of it since.
        self._tried: tuple[Scene, ViewState] | None = None
        self._preparing = IdleJob(self)
        # Those that were built ahead of time, and have not been shown yet.
        self._unseen: set[str] = set()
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

    @property
    def shows_full_page(self) -> bool:
        return self.name == "lessons" and self._stand_in is not None

    @property
    def shows_a_step(self) -> bool:
        is_here = self.name == "lessons" and not self._stand_in
        return is_here and not self.player.playback.shows_contents

    @cached_property
    def player(self) -> Player:
        return Player(self)

    @cached_property
    def draft(self) -> "Draft":
        from lossviz.ui.lessons.draft import Draft

        self.has_draft = True
        return Draft(self.player)

    def prepare_pages(self) -> None:
        self._preparing.begin(self._prepared_pages())

    def turn_to(self, name: str) -> None:
        if name != self.name or self.shows_full_page:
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

    def on_screen(self) -> Step | None:
        """None for the lessons' contents."""
        from lossviz.ui.lessons.capture import captured
        from lossviz.ui.lessons.page import LessonsPage

        page = self.current
        return page.on_screen() if isinstance(page, LessonsPage) else captured(page)

    def toggle_full_page(self) -> None:
        from lossviz.ui.lessons.capture import look_as, show_like
        from lossviz.ui.lessons.panel_registry import page_of
        from lossviz.ui.window.full_page import FullPage

        if self.shows_full_page:
            self._show()
        elif self.shows_a_step and (step := self.on_screen()) and step.scene:
            scene = self.active.document.scene
            if not self._tried or self._tried[0] is not scene:
                if self._tried:
                    self._tried[1].discard()
                self._tried = scene, ViewState(scene, self)
            look_as(self._tried[1], replace(step, names=()), is_hidden=False)
            self.current.hide()
            self.current = self._stand_in = page = FullPage(
                self._tried[1], self.theme, self._new_page
            )
            page.finished.connect(self._show)
            self._stack.addWidget(page)
            page.show()
            show_like(page.open_page(page_of(step.panels)), step)
            page.take_focus()
            self.turned.emit()

    def rebuild(self) -> None:
        """Make every widget afresh, as a change of language needs. The states and views stay."""
        from lossviz.ui.lessons.capture import captured

        self._preparing.stop()
        slide = self._stand_in.views()[0] if self._stand_in and self.name != "lessons" else ()
        was_full_page = self.shows_full_page
        for name, page in self._built.items():
            if name not in self._unseen and (name != "lessons" or self.shows_a_step):
                self._views[name] = captured(page)
            page.deleteLater()
        self._built = {}
        self.current.hide()
        for opened in self.player.playback.lessons if self.has_draft else ():
            opened.translate()
        self._show()
        for _ in self.current.views() if slide else ():
            if self.current.views()[0] != slide:
                self.current.turn(1)
        if was_full_page:
            self.toggle_full_page()

    def reset(self) -> None:
        document = self.current.document
        document.commit()
        document.load(tr("Reset"), self.current.as_opened(document.scene))

    def _follow_theme(self) -> None:
        if self.name != "lessons" and self.theme.presenting != (self._stand_in is not None):
            self._show()

    def _show(self) -> None:
        self.current.document.commit()
        self.current.hide()
        if self._stand_in:
            self._stand_in.deleteLater()
        if self.name in self._unseen:
            self._unseen.remove(self.name)
            self._bring_up_to_date(self.name)
        self.current, self._stand_in = self._page(self.name), None
        if view := self._views.pop(self.name, None):
            from lossviz.ui.lessons.capture import show_like

            self.current.show()
            show_like(self.current, view)
        if self.theme.presenting and self.name != "lessons":
            from lossviz.ui.window.slides import SlidesPage

            self.current.hide()
            self.current = self._stand_in = SlidesPage(self.current)
            self._stack.addWidget(self.current)
        self.current.show()
        self.current.take_focus()
        self.turned.emit()

    def _prepared_pages(self) -> Iterator[None]:
        for name in PAGES:
            import_module(f"lossviz.ui.{name}.page")  # this takes as long as building it
            yield
            if name in self._built or name in self._views or self.theme.presenting:
                continue
            self._unseen.add(name)
            (page := self._page(name)).hide()
            page.resize(self.size())
            yield
            pieces = rehearse(page)
            while self._is_light and name in self._unseen and next(pieces, True) is None:
                yield

    def _bring_up_to_date(self, name: str) -> None:
        """A page that was built ahead of time opens as if it had been built now."""
        if name == "train":
            self.own.race.go_to_opening_step()
        elif name == "lessons":
            self.draft.keep()  # another window may have added steps

    @property
    def _is_light(self) -> bool:
        scene = self.own.document.scene
        return scene.predictions.values.size <= _FEW_CELLS and not scene.pages.training

    def _page(self, name: str) -> Page:
        if name not in self._built:
            page = self._built[name] = self._new_page(name, self.own, self.theme)
            page.followed.connect(self.turned)
            self._stack.addWidget(page)
        return self._built[name]

    def _new_page(self, name: str, state: ViewState, theme: Theme) -> Page:
        # Imported on first use, to keep the launch short.
        if name == "compare":
            from lossviz.ui.compare.page import ComparePage

            return ComparePage(state, theme)
        if name == "train":
            from lossviz.ui.train.page import TrainPage

            return TrainPage(state, theme)
        if name == "diagnose":
            from lossviz.ui.diagnose.page import DiagnosePage

            return DiagnosePage(state, theme)
        if name == "lessons":
            from lossviz.ui.lessons.page import LessonsPage

            page = LessonsPage(self.player, self.draft, theme)
            page.full_page_wanted.connect(self.toggle_full_page)
            return page
        return ExplorePage(state, theme)
