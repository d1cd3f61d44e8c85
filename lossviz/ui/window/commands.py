"""What the menu items do, where that takes more than one call."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from lossviz.analysis.evaluation.switching import own_example
from lossviz.files.results_csv import export_results
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.lesson import Step
from lossviz.scene.scene import Scene
from lossviz.text import VERSION
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.simple import choose_file, present, tell
from lossviz.ui.state.tasks import run_task
from lossviz.ui.storage.export_dialog import ExportDialog
from lossviz.ui.storage.settings import settings
from lossviz.ui.tables.view import TableView
from lossviz.ui.window.language import NO_FONT, use_language

if TYPE_CHECKING:
    from lossviz.ui.window.main_window import MainWindow


class Commands:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window

    def focused(self) -> TableView | QLineEdit | None:
        """What cut, copy and paste act on: the focus, or else the first table on screen."""
        widget = self._window.focusWidget()
        if isinstance(widget, TableView | QLineEdit):
            return widget
        tables = [each for each in self._window.findChildren(TableView) if each.isVisible()]
        return next((each for each in tables if each.table.key == PREDICTIONS), None)

    def show_cell_menu(self) -> None:
        if isinstance(table := self.focused(), TableView):
            table.show_menu(
                table.viewport().mapToGlobal(table.visualRect(table.currentIndex()).center())
            )

    def open(self) -> None:
        patterns = "*.lossviz *.csv *.tsv *.txt *.jsonl *.json *.xlsx *.npy *.npz"
        filters = [
            tr("Scenes, lessons and tables ({patterns})", patterns=patterns),
            tr("All files (*)"),
        ]
        choose_file(self._window, tr("Open"), filters, self._window.open)

    def restore(self) -> None:
        if not self._window.file_controller.offer_copies():
            tell(self._window, tr("There is no unsaved work to restore."))

    def open_example(self, example: Scene | None = None) -> None:
        document = self._window.document
        self._window.pages.turn_to("explore")
        # An origin of its own, or it would pass for the same example as saved earlier.
        fresh = (example or own_example(document.scene)).as_origin()
        scene = replace(fresh, pages=document.scene.pages)
        document.load(tr("Open an example"), scene)

    def add_step(self) -> None:
        window, document = self._window, self._window.active
        document.commit()
        views = window.pages.current.views()
        step = Step("", views[0], document.scene, cell=document.selected, hidden=document.is_hidden)
        try:
            window.draft.add(step)
        except InputError as error:
            tell(window, error)
            return
        window.pages.turn_to("lessons")
        if caption := window.findChild(QLineEdit, "step_caption"):
            caption.setFocus()

    def export_numbers(self) -> None:
        window, evaluation = self._window, self._window.active.evaluation
        if evaluation is None:
            window.active.refuse(Message("Fix the marked input first; there are no results yet."))
            return

        def write(path: Path) -> None:
            title, work = (
                tr("Saving {name}…", name=path.name),
                partial(export_results, evaluation, path),
            )
            run_task(window, title, work, lambda _: None, partial(tell, window))

        choose_file(window, tr("Export the numbers"), ["CSV (*.csv)"], write, Path("results.csv"))

    def export_picture(self) -> None:
        present(ExportDialog(self._window, self._window.theme))

    def present_on(self, display: str) -> None:
        self._window.presenter.display = display
        self._window.presenter.toggle()

    def switch_language(self, code: str) -> None:
        window = self._window
        window.active.commit()
        if not use_language(code):
            tell(window, NO_FONT)
            return
        settings().setValue("language", code)
        window.theme.forget_fonts()
        window.build(window.pages.name)

    def show_tips(self) -> None:
        tips = [
            tr("Type in any cell. Tab, Enter and the arrow keys move on."),
            tr("Select a number, then drag it sideways to change it. Shift makes it finer."),
            tr("Double-click a column’s name to rename it. Right-click a cell for more."),
            tr("Drag the blue point on any plot, or click where it should go. Scroll to zoom."),
            tr("On a plot, the arrow keys move the point, and Space picks the next one."),
            tr("Paste a printed tensor or spreadsheet cells, or drop a file on the window."),
        ]
        tell(self._window, "\n\n".join(tips))

    def show_about(self) -> None:
        tell(self._window, tr("lossviz {version}\nSee what a loss function does.", version=VERSION))
