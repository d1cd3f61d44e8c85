"""The panel that holds the working, the chain rule and the code. It can fold into one line."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from lossviz.text.message import tr
from lossviz.ui.explore.code import CodePanel
from lossviz.ui.explore.precision_bar import PrecisionBar
from lossviz.ui.explore.working_steps import ChainRuleView, StepsView
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Segments, button, column, named, row

# By their names in lessons.
WORKING_PAGES = ("working", "chain_rule", "code")


class WorkingPanel(Panel):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", title=tr("Working"))
        self._is_foldable = self._was_opened = False
        self._revealed = LastSeen[int]()
        self._pages = QStackedWidget()
        pages = [make(state, theme) for make in (StepsView, ChainRuleView, CodePanel)]
        for page in pages:
            self._pages.addWidget(page)
        self._titles = {index: page.accessibleName() for index, page in enumerate(pages)}
        tip = tr("Choose what this panel explains.")
        self.tabs = Segments("working_tabs", tip, as_tabs=True)
        self.tabs.offer(self._titles, 0)
        self.tabs.chosen.connect(self.open_page)
        self._hide = button(
            tr("Hide"), tr("Fold this panel away."), self._close, name="hide_working"
        )
        side = column(self.tabs, STRETCH, self._hide)
        side.setSpacing(0)
        self._precision = PrecisionBar(state, theme)
        self._inside = row(side, column((self._pages, 1), self._precision))
        self._body = QWidget()
        self._body.setLayout(self._inside)
        self._openers = [
            button(title, tip, partial(self.open_page, index), "link")
            for index, title in (self._titles | {0: tr("Show the working")}).items()
        ]
        self._line = row(*self._openers, STRETCH)
        self._handle = named(QWidget(), "working_drawer")
        self._handle.setLayout(self._line)
        self.setLayout(column(self._handle, self._body))
        self._arrange()

    def set_foldable(self, is_foldable: bool) -> None:
        """A foldable panel is a drawer, which is closed until it is asked for."""
        if is_foldable != self._is_foldable:
            self._is_foldable = is_foldable
            self._arrange()

    def restyle(self) -> None:
        self._inside.setSpacing(self.theme.px(0.7))
        self._line.setSpacing(self.theme.px(1))
        self._arrange()

    def refresh(self) -> None:
        revealed = self.state.revealed
        if self._revealed.changes_to(revealed) and revealed and self._is_foldable:
            self.open_page(0)

    def open_page(self, index: int) -> None:
        had_focus = any(each.hasFocus() for each in self._openers)
        self._pages.setCurrentIndex(index)
        self._precision.setVisible(index == 0)
        self.tabs.offer(self._titles, index)
        self._was_opened |= self._is_foldable
        self._arrange()
        if had_focus:
            self._hide.setFocus()

    def _close(self) -> None:
        had_focus, self._was_opened = self._hide.hasFocus(), False
        self._arrange()
        if had_focus:
            self._openers[self._pages.currentIndex()].setFocus()

    def _arrange(self) -> None:
        is_closed = self._is_foldable and not self._was_opened
        self.pad(0.45, 0.1 if is_closed else 0.45, 0)
        self._hide.setVisible(self._is_foldable)
        self._handle.setVisible(is_closed)
        self._body.setVisible(not is_closed)
