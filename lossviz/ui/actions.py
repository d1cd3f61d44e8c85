"""The menus, their shortcuts, and the buttons beside them."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from lossviz.files.examples import examples
from lossviz.files.results_csv import export_results
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.controls import button, button_text, row
from lossviz.ui.dialogs.simple import choose_file, tell
from lossviz.ui.panels.code import copy_latex, copy_pytorch
from lossviz.ui.panels.status import use_example
from lossviz.ui.pictures import save_picture
from lossviz.ui.settings import recent_files
from lossviz.ui.tables import menu as table_commands
from lossviz.ui.tables.view import TableView
from lossviz.ui.tasks import run_task

if TYPE_CHECKING:
    from lossviz.ui.main_window import MainWindow

Standard = QKeySequence.StandardKey


class Actions(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        document, theme, bar = window.document, window.theme, window.menuBar()
        # The buttons sit in the bar's corner, which a native menu bar would drop.
        bar.setNativeMenuBar(False)

        menu = bar.addMenu(tr("&File"))
        self._add(menu, "open", tr("&Open…"), self._open, Standard.Open)
        self._recent = menu.addMenu(tr("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "save", tr("&Save"), window.keeper.save, Standard.Save)
        self._add(
            menu, "save_as", tr("Save &as…"), window.keeper.save_as, Standard.SaveAs, "Ctrl+Shift+S"
        )
        menu.addSeparator()
        self._add(menu, "export_csv", tr("Export the &numbers…"), self._export_numbers)
        self._add(menu, "export", tr("&Export a picture…"), self._export, "Ctrl+E")
        self._add(menu, "quit", tr("&Quit"), window.close, Standard.Quit, "Ctrl+Q")

        menu = bar.addMenu(tr("&Edit"))
        self._undo = self._add(menu, "undo", tr("&Undo"), document.undo, Standard.Undo)
        self._redo = self._add(
            menu, "redo", tr("&Redo"), document.redo, Standard.Redo, "Ctrl+Y", "Ctrl+Shift+Z"
        )
        reset = self._add(menu, "reset", tr("Re&set"), document.reset, "Ctrl+R")
        reset.setToolTip(tr("Go back to the numbers as they were opened."))
        menu.addSeparator()
        self._add(menu, "cut", tr("Cu&t"), lambda: self._focused().cut(), Standard.Cut)
        self._add(menu, "copy", tr("&Copy"), lambda: self._focused().copy(), Standard.Copy)
        self._add(menu, "paste", tr("&Paste"), lambda: self._focused().paste(), Standard.Paste)
        self._add(
            menu,
            "copy_pytorch",
            tr("Copy as P&yTorch"),
            partial(copy_pytorch, document),
            "Ctrl+Shift+C",
        )
        self._add(
            menu, "copy_latex", tr("Copy as &LaTeX"), partial(copy_latex, document), "Ctrl+Shift+L"
        )
        menu.addSeparator()
        self._add(menu, "add_row", tr("Add a row"), partial(table_commands.add_row, document))
        self._add(
            menu, "add_column", tr("Add a column"), partial(table_commands.add_column, document)
        )

        self._list_examples(bar.addMenu(tr("E&xamples")))

        menu = bar.addMenu(tr("&View"))
        self._dark = self._add(
            menu, "dark", tr("&Dark theme"), lambda: theme.set_dark(not theme.dark), "Ctrl+D"
        )
        self._dark.setCheckable(True)
        larger = self._add(
            menu,
            "larger",
            tr("&Larger text"),
            partial(theme.step_text_scale, 1),
            Standard.ZoomIn,
            "Ctrl+=",
        )
        smaller = self._add(
            menu,
            "smaller",
            tr("&Smaller text"),
            partial(theme.step_text_scale, -1),
            Standard.ZoomOut,
        )
        self._add(
            menu, "usual_size", tr("&Usual text size"), partial(theme.set_text_scale, 1.0), "Ctrl+0"
        )
        menu.addSeparator()
        self._add(menu, "refit", tr("&Fit the plots"), document.refit, "Ctrl+F")
        self._present = self._add(
            menu, "present", tr("&Present"), window.toggle_presenting, "F5", Standard.FullScreen
        )
        self._present.setToolTip(tr("Full screen, with large type and thick lines. Esc leaves."))

        menu = bar.addMenu(tr("&Help"))
        self._add(menu, "tips", tr("&Mouse and keys"), self._show_tips, Standard.HelpContents)
        self._add(menu, "about", tr("&About lossviz"), self._show_about)

        smaller.setIconText("A−")
        larger.setIconText("A+")
        self._corner = QWidget()
        buttons = [
            _button(each, "flat") for each in (self._undo, self._redo, reset, smaller, larger)
        ]
        self._corner.setLayout(row(*buttons, _button(self._present, "primary")))
        self._corner.setContentsMargins(0, 3, 6, 3)
        bar.setCornerWidget(self._corner)
        for action, possible in (
            (self._undo, document.history.canUndoChanged),
            (self._redo, document.history.canRedoChanged),
        ):
            action.setEnabled(False)
            possible.connect(action.setEnabled)
        theme.changed.connect(self._show_theme)

    def _add(
        self, menu: QMenu, name: str, text: str, run: Callable[[], object], *keys: str | Standard
    ) -> QAction:
        action = QAction(text, self._window)
        action.setObjectName(f"{name}_action")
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
        return action

    def _list_examples(self, menu: QMenu) -> None:
        own = partial(use_example, self._window.document)
        self._add(menu, "own_example", tr("The chosen loss’s own example"), own)
        group = ""
        for name, example in examples().items():
            if group != (group := str(example.group)):
                menu.addSeparator()
                menu.addAction(button_text(group)).setEnabled(False)
            load = partial(self._window.document.load, tr("Open an example"), example.scene)
            self._add(menu, f"example_{name}", "    " + button_text(example.title), load)

    def _focused(self) -> TableView | QLineEdit:
        widget = self._window.focusWidget()
        return widget if isinstance(widget, TableView | QLineEdit) else self._window.first_table

    def _show_theme(self) -> None:
        theme = self._window.theme
        self._dark.setChecked(theme.dark)
        self._present.setIconText(tr("Leave") if theme.presenting else tr("Present"))

    def _open(self) -> None:
        filters = [
            tr("Scenes and tables (*.lossviz *.csv *.tsv *.txt *.xlsx *.npy *.npz)"),
            tr("All files (*)"),
        ]
        choose_file(self._window, tr("Open"), filters, self._window.open)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(button_text(path), partial(self._window.open, path))
        if self._recent.isEmpty():
            self._recent.addAction(tr("No files yet")).setEnabled(False)

    def _export_numbers(self) -> None:
        window, evaluation = self._window, self._window.document.evaluation
        if evaluation is None:
            window.document.refuse(Message("Fix the marked input first; there are no results yet."))
            return

        def write(path: Path) -> None:
            title, work = (
                tr("Saving {name}…", name=path.name),
                partial(export_results, evaluation, path),
            )
            run_task(window, title, work, lambda _: None, partial(tell, window))

        choose_file(
            window, tr("Export the numbers"), [tr("CSV (*.csv)")], write, Path("results.csv")
        )

    def _export(self) -> None:
        filters = [tr("PNG (*.png)")]
        choose_file(
            self._window, tr("Export a picture"), filters, self._save_picture, Path("lossviz.png")
        )

    def _save_picture(self, path: Path) -> None:
        try:
            save_picture(self._window, str(path))
        except InputError as error:
            self._window.document.refuse(error.message)

    def _show_tips(self) -> None:
        tips = [
            tr("Type in any cell. Tab, Enter and the arrow keys move on."),
            tr("Select a number, then drag it sideways to change it. Shift makes it finer."),
            tr("Double-click a column’s name to rename it. Right-click a cell for more."),
            tr("Drag the blue point on any plot, or click where it should go. Scroll to zoom."),
            tr("To change an axis of the landscape, click Pick ① or Pick ② and then a cell."),
        ]
        tell(self._window, "\n\n".join(tips))

    def _show_about(self) -> None:
        text = tr("lossviz {version}\nSee what a loss function does.", version=version("lossviz"))
        tell(self._window, text)


def _button(action: QAction, look: str) -> QToolButton:
    made = button("", "", look=look)
    made.setDefaultAction(action)
    return made
