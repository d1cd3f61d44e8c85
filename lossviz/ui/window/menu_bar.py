"""The menu bar, with the page tabs and the commonest commands beside it."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu, QMenuBar, QToolButton, QWidget

from lossviz.files.built_in.examples import examples
from lossviz.text import language
from lossviz.text.message import tr
from lossviz.ui.explore.code import copy_latex, copy_pytorch
from lossviz.ui.state.document import Document
from lossviz.ui.storage.settings import recent_files
from lossviz.ui.tables.menu import add_column, add_row
from lossviz.ui.widgets.controls import Segments, button, button_text, row, tip_text
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.commands import Commands
from lossviz.ui.window.language import chinese_fonts
from lossviz.ui.window.page_stack import PAGES

if TYPE_CHECKING:
    from lossviz.ui.window.main_window import MainWindow

Standard = QKeySequence.StandardKey


class MenuBar(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._do = window, Commands(window)
        self._actions: dict[str, QAction] = {}
        # The buttons sit in the bar's corner, which a native menu bar would drop.
        self.setNativeMenuBar(False)
        self._fill_file(self.addMenu(tr("&File")))
        self._fill_edit(self.addMenu(tr("&Edit")))
        self._fill_examples(self.addMenu(tr("E&xamples")))
        self._fill_view(self.addMenu(tr("&View")))
        menu = self.addMenu(tr("&Help"))
        self._add(menu, "tips", tr("&Mouse and keys"), self._do.show_tips, Standard.HelpContents)
        self._add(menu, "about", tr("&About lossviz"), self._do.show_about)

        self._tabs = Segments("pages", tr("Choose a page."))
        self._tabs.chosen.connect(window.pages.turn_to)
        buttons = [
            _button(self._actions[name], "flat")
            for name in ("undo", "redo", "reset", "smaller", "larger")
        ]
        self._spare = buttons[2:]
        self._corner = QWidget()
        self._corner.setLayout(
            row(self._tabs, *buttons, _button(self._actions["present"], "primary"))
        )
        self._corner.setContentsMargins(0, 3, 6, 3)
        self._watched: Document | None = None
        window.pages.turned.connect(self._follow_page)
        window.theme.changed.connect(self._show_state)
        window.theme.changed.connect(self._fold)
        self._follow_page()
        self.setCornerWidget(self._corner)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fold()
        super().resizeEvent(event)

    def _fold(self) -> None:
        """The menus have these commands too, so they give way first."""
        for each in self._spare:
            each.setVisible(self._window.width() >= self._window.theme.px(84))

    def _fill_file(self, menu: QMenu) -> None:
        do, files = self._do, self._window.file_controller
        self._add(menu, "open", tr("&Open…"), do.open, Standard.Open)
        recent = menu.addMenu(tr("Open &recent"))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        self._add(menu, "restore", tr("Restore &unsaved work…"), do.restore)
        self._add(menu, "save", tr("&Save"), files.save, Standard.Save)
        self._add(menu, "save_as", tr("Save &as…"), files.save_as, Standard.SaveAs, "Ctrl+Shift+S")
        self._add(menu, "add_step", tr("Add this view to my &lesson"), do.add_step, "Ctrl+L")
        menu.addSeparator()
        self._add(menu, "export_csv", tr("Export the &numbers…"), do.export_numbers)
        self._add(menu, "export", tr("&Export a picture…"), do.export_picture, "Ctrl+E")
        menu.addSeparator()
        self._add(menu, "quit", tr("&Quit"), self._window.close, Standard.Quit, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        window, focused = self._window, self._do.focused
        self._add(menu, "undo", tr("&Undo"), lambda: window.active.undo(), Standard.Undo)
        self._add(
            menu,
            "redo",
            tr("&Redo"),
            lambda: window.active.redo(),
            Standard.Redo,
            "Ctrl+Y",
            "Ctrl+Shift+Z",
        )
        reset = self._add(menu, "reset", tr("Re&set"), window.pages.reset, "Ctrl+R")
        reset.setToolTip(tr("Go back to this page’s numbers as they were opened."))
        menu.addSeparator()
        self._add(menu, "cut", tr("Cu&t"), lambda: (own := focused()) and own.cut(), Standard.Cut)
        self._add(
            menu, "copy", tr("&Copy"), lambda: (own := focused()) and own.copy(), Standard.Copy
        )
        self._add(
            menu, "paste", tr("&Paste"), lambda: (own := focused()) and own.paste(), Standard.Paste
        )
        self._add(
            menu,
            "copy_pytorch",
            tr("Copy as P&yTorch"),
            lambda: copy_pytorch(window.active),
            "Ctrl+Shift+C",
        )
        self._add(
            menu,
            "copy_latex",
            tr("Copy as &LaTeX"),
            lambda: copy_latex(window.active),
            "Ctrl+Shift+L",
        )
        menu.addSeparator()
        self._add(menu, "add_row", tr("Add a row"), lambda: add_row(window.active))
        self._add(menu, "add_column", tr("Add a column"), lambda: add_column(window.active))
        self._add(
            menu, "cell_menu", tr("More for this cell…"), self._do.show_cell_menu, "Shift+F10"
        )

    def _fill_examples(self, menu: QMenu) -> None:
        self._add(menu, "own_example", tr("The chosen loss’s own example"), self._do.open_example)
        group = ""
        for name, example in examples().items():
            if group != (group := str(example.group)):
                menu.addSeparator()
                menu.addAction(button_text(group)).setEnabled(False)
            self._add(
                menu,
                f"example_{name}",
                "    " + button_text(example.title),
                partial(self._do.open_example, example.scene),
            )

    def _fill_view(self, menu: QMenu) -> None:
        window, theme = self._window, self._window.theme
        for number, (name, title) in enumerate(PAGES.items(), 1):
            self._add(menu, name, str(title), partial(window.pages.turn_to, name), f"Ctrl+{number}")
        menu.addSeparator()
        self._add(
            menu, "dark", tr("&Dark theme"), lambda: theme.set_dark(not theme.dark), "Ctrl+D"
        ).setCheckable(True)
        self._add(
            menu,
            "larger",
            tr("&Larger text"),
            partial(theme.step_text_scale, 1),
            Standard.ZoomIn,
            "Ctrl+=",
        ).setIconText("A+")
        self._add(
            menu,
            "smaller",
            tr("&Smaller text"),
            partial(theme.step_text_scale, -1),
            Standard.ZoomOut,
        ).setIconText("A−")
        self._add(
            menu, "usual_size", tr("&Usual text size"), partial(theme.set_text_scale, 1.0), "Ctrl+0"
        )
        other = "en" if language.code == "zh_CN" else "zh_CN"
        # Each is written in its own language, for someone who cannot read the other.
        switch = self._add(menu, "language", "English", partial(self._do.switch_language, other))
        if other == "zh_CN":
            menu.aboutToShow.connect(
                lambda: switch.setText("简体中文" if chinese_fonts() else "Chinese")
            )
        menu.addSeparator()
        self._add(menu, "refit", tr("&Fit the plots"), lambda: window.active.refit(), "Ctrl+F")
        self._add(
            menu,
            "hide",
            tr("&Hide the results"),
            lambda: window.active.hide_results(not window.active.is_hidden),
            "Ctrl+Shift+H",
        ).setCheckable(True)
        self._add(
            menu,
            "reveal",
            tr("Reveal a step of the &working"),
            lambda: window.active.reveal_step(),
            "Ctrl+Shift+W",
        )
        present = self._add(
            menu, "present", tr("&Present"), window.presenter.start, "F5", "Shift+F5"
        )
        present.setToolTip(tr("Full screen, for a projector. K lists the keys, and Esc leaves."))
        displays = menu.addMenu(tr("Present &on"))
        displays.aboutToShow.connect(partial(self._list_displays, displays))

    def _add(
        self, menu: QMenu, name: str, text: str, run: Callable[[], object], *keys: str | Standard
    ) -> QAction:
        action = self._actions[name] = QAction(text, self)
        action.setObjectName(f"{name}_action")
        action.setIconText(re.sub(r"\(&.\)|&", "", text))
        action.triggered.connect(lambda: run())
        bindings = [
            each.toString()
            for key in keys
            for each in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        ]
        # A key that is listed twice counts as ambiguous, and does nothing.
        action.setShortcuts([QKeySequence(each) for each in dict.fromkeys(bindings)])
        menu.addAction(action)
        # On the pages too, since the bar is hidden while presenting.
        self._window.pages.addAction(action)
        return action

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(button_text(path), partial(self._window.open, path))
        if menu.isEmpty():
            menu.addAction(tr("No files yet")).setEnabled(False)

    def _list_displays(self, menu: QMenu) -> None:
        menu.clear()
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            title = f"{number}: {screen.name()}  {screen.size().width()} × {screen.size().height()}"
            menu.addAction(button_text(title), partial(self._do.present_on, screen.name()))

    def _follow_page(self) -> None:
        if self._watched:
            self._watched.changed.disconnect(self._show_state)
            self._watched.edited.disconnect(self._show_state)
        self._watched = self._window.active
        self._watched.changed.connect(self._show_state)
        self._watched.edited.connect(self._show_state)
        self._tabs.offer(PAGES, self._window.pages.name)
        # These act on the tables of Explore, which the other two pages do not show.
        for name in ("copy_pytorch", "copy_latex", "add_row", "add_column", "export_csv"):
            self._actions[name].setEnabled(self._window.pages.name in ("explore", "lessons"))
        self._show_state()

    def _show_state(self) -> None:
        document = self._window.active
        # A paused descent is not in the history yet, and can be undone all the same.
        self._actions["undo"].setEnabled(document.history.can_undo or document.gesture is not None)
        self._actions["redo"].setEnabled(document.history.can_redo)
        for name, label in zip(("undo", "redo"), document.history.next_labels(), strict=True):
            self._actions[name].setToolTip(tip_text(label) if label else "")
        self._actions["hide"].setChecked(document.is_hidden)
        self._actions["dark"].setChecked(self._window.theme.dark)


def _button(action: QAction, look: str) -> QToolButton:
    made = button("", "", look=look)
    made.setDefaultAction(action)
    return made
