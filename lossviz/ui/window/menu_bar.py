"""Turns the records of `actions.py` into menus, with the page tabs and a few buttons beside."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QMenuBar, QToolButton, QWidget

from lossviz.text.message import tr
from lossviz.ui.state.document import Gesture
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Segments, button, row, set_style
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.actions import Action, Submenu, menus, presenter_keys
from lossviz.ui.window.commands import Commands
from lossviz.ui.window.page_stack import PAGES


class MenuBar(QMenuBar):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        pages = self._pages = commands.pages
        self._actions: dict[str, tuple[Action, QAction]] = {}
        # The buttons sit in the bar's corner, which a native menu bar would drop.
        self.setNativeMenuBar(False)
        for title, items in menus(commands).items():
            menu = self.addMenu(title)
            for item in items:
                if isinstance(item, Action):
                    menu.addAction(action := self._register(item))
                    if item.late_text:
                        menu.aboutToShow.connect(partial(_set_text, action, item.late_text))
                elif item:
                    submenu = menu.addMenu(item.text)
                    submenu.aboutToShow.connect(partial(_refill, submenu, item))
                else:
                    menu.addSeparator()
        for item in presenter_keys(commands):
            self._register(item)

        self._tabs = Segments("pages", tr("Choose a page."))
        self._tabs.chosen.connect(pages.turn_to)
        buttons = [self._button(name) for name in ("undo", "redo", "reset", "smaller", "larger")]
        self._spare = buttons[2:]
        self._present = self._button("present")
        self._corner = QWidget()
        self._corner.setLayout(row(self._tabs, *buttons, self._present))
        self._corner.setContentsMargins(0, 3, 6, 3)
        self._watched: ViewState | None = None
        self._gesture = LastSeen[Gesture | None]()
        pages.turned.connect(self._follow_page)
        pages.theme.changed.connect(self._show_state)
        pages.theme.changed.connect(self._fold)
        self._follow_page()
        self.setCornerWidget(self._corner)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()
        super().resizeEvent(event)

    def _fold(self) -> None:
        """The menus have these commands too, so they give way first."""
        for each in self._spare:
            each.setVisible(self.window().width() >= self._pages.theme.px(84))

    def _register(self, record: Action) -> QAction:
        action = _qt_action(record, self)
        self._actions[record.name] = record, action
        # On the pages too, since the bar is hidden while presenting.
        self._pages.addAction(action)
        return action

    def _button(self, name: str) -> QToolButton:
        made = button("", "", look="flat")
        made.setDefaultAction(self._actions[name][1])
        return made

    def _follow_page(self) -> None:
        if self._watched:
            self._watched.changed.disconnect(self._show_state)
        self._watched = self._pages.active
        self._watched.changed.connect(self._show_state)
        self._tabs.offer(PAGES, self._pages.name)
        self._show_state()

    def _show_state(self) -> None:
        document = self._pages.active.document
        if not self._gesture.changes_to(document.gesture) and document.is_dragging:
            return
        # A page has one filled button: Next, Play, an offer that asks to be, or else Present.
        page, offer = self._pages.name, self._pages.active.offer
        has_own_button = page == "train" or self._pages.shows_a_step
        gives_way = has_own_button or (page == "explore" and offer and offer.look == "primary")
        set_style(self._present, "look", "outlined" if gives_way else "primary")
        for record, action in self._actions.values():
            if record.is_enabled:
                action.setEnabled(record.is_enabled())
            if record.is_checked:
                action.setChecked(record.is_checked())
            if record.tip:
                action.setToolTip(record.tip())


def _set_text(action: QAction, text: Callable[[], str]) -> None:
    action.setText(text())


def _refill(menu: QMenu, record: Submenu) -> None:
    menu.clear()
    menu.addActions([_qt_action(item, menu) for item in record.items()])


def _qt_action(record: Action, parent: QWidget) -> QAction:
    action = QAction(
        record.text, parent, checkable=bool(record.is_checked), enabled=bool(record.run)
    )
    action.setObjectName(f"{record.name}_action")
    action.setIconText(record.short or re.sub(r"\(&.\)|&", "", record.text))
    if run := record.run:
        action.triggered.connect(lambda: run())
    bindings = [
        each.toString()
        for key in record.keys
        for each in ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key))
    ]
    # A key that is listed twice counts as ambiguous, and does nothing.
    action.setShortcuts([QKeySequence(each) for each in dict.fromkeys(bindings)])
    return action
