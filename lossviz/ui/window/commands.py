"""What the menu items do, where that takes more than one call."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, TypeVar

from PySide6.QtWidgets import QLineEdit, QMainWindow, QWidget

from lossviz.analysis.evaluation.switching import own_example
from lossviz.files.built_in.examples import example_names
from lossviz.files.report import Request
from lossviz.files.results_csv import export_results
from lossviz.lessons.wording import renamed
from lossviz.scene.scene import Scene
from lossviz.text import VERSION
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.new_tables import NewTablesDialog
from lossviz.ui.dialogs.simple import choose_file, present, tell
from lossviz.ui.state.document import Document
from lossviz.ui.state.tasks import run_task
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.export_dialog import ExportDialog
from lossviz.ui.storage.file_controller import FileController
from lossviz.ui.storage.importer import Importer
from lossviz.ui.storage.settings import settings
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.window.language import NO_FONT, use_language
from lossviz.ui.window.page_stack import PageStack
from lossviz.ui.window.presenter import Presenter

T = TypeVar("T")


@dataclass(frozen=True)
class Commands:
    window: QMainWindow
    pages: PageStack
    files: FileController
    presenter: Presenter
    # Makes every widget afresh.
    rebuild: Callable[[], object]

    def on_state(self, act: Callable[[ViewState], T]) -> Callable[[], T]:
        """A command that acts on whichever state is then on screen."""
        return lambda: act(self.pages.active)

    def on_document(self, act: Callable[[Document], T]) -> Callable[[], T]:
        return lambda: act(self.pages.active.document)

    def on_focus(self, method: Literal["cut", "copy", "paste", "show_menu"]) -> Callable[[], None]:
        """A command that acts on the field or table with the focus, or else on the main table."""

        def run() -> None:
            widget: QWidget | None = self.window.focusWidget()
            if not isinstance(widget, CellView | QLineEdit):
                widget = self.pages.current.main_table
            if widget and widget.isVisible() and (act := getattr(widget, method, None)):
                act()

        return run

    def has_tables(self) -> bool:
        """Compare and Train do not show the tables that some commands act on."""
        return self.pages.name in ("explore", "lessons") and self.has_view()

    def has_view(self) -> bool:
        """The lessons' contents show no scene."""
        return self.pages.name != "lessons" or not self.pages.player.playback.shows_contents

    def open_request(self, request: Request, skips_preview: bool = False) -> None:
        if not request.is_scene and self.pages.current.take_file(request.path):
            return
        if self.pages.name != "train":
            self.pages.turn_to("explore")
        if request.is_scene:
            self.files.open(request.path)
        else:
            Importer(self.window, self.pages.own, self.pages.theme).open(request, skips_preview)

    def ask_for_new(self) -> None:
        document = self.pages.own.document
        document.commit()

        def load(scene: Scene) -> None:
            self.pages.turn_to("explore")
            document.load(tr("New tables"), scene)

        dialog = NewTablesDialog(self.window, document.scene)
        dialog.made.connect(load)
        present(dialog)

    def choose_and_open(self) -> None:
        suffixes = "lossviz csv tsv txt jsonl json xlsx npy npz safetensors parquet"
        patterns = " ".join(f"*.{suffix}" for suffix in suffixes.split())
        filters = [
            tr("Scenes, lessons and tables ({patterns})", patterns=patterns),
            tr("All files (*)"),
        ]
        choose_file(self.window, tr("Open"), filters, lambda path: self.open_request(Request(path)))

    def save(self) -> None:
        if not self.pages.current.save_lesson(asks_for_name=False):
            self.files.save()

    def save_as(self) -> None:
        if not self.pages.current.save_lesson(asks_for_name=True):
            self.files.save_as()

    def restore(self) -> None:
        if not self.files.offer_copies():
            tell(self.window, tr("There is no unsaved work to restore."))

    def open_example(self, example: Scene | None = None) -> None:
        document = self.pages.own.document
        self.pages.turn_to("explore")
        # An origin of its own, or it would pass for the same example as saved earlier.
        fresh = (example or own_example(document.scene)).as_origin()
        scene = replace(fresh, pages=document.scene.pages)
        document.load(tr("Open an example"), scene)

    def add_step(self) -> None:
        if (step := self.pages.on_screen()) is None:
            return
        try:
            self.pages.draft.add(step)
        except InputError as error:
            tell(self.window, error)
        else:
            self.pages.bring_up("lessons", "caption")

    def export_numbers(self) -> None:
        window, evaluation = self.window, self.pages.active.document.evaluation
        if evaluation is None:
            self.pages.active.refuse(
                Message("Fix the marked input first; there are no results yet.")
            )
            return

        def write(path: Path) -> None:
            title, work = (
                tr("Saving {name}…", name=path.name),
                partial(export_results, evaluation, path),
            )
            run_task(window, title, work, lambda _: None, partial(tell, window))

        choose_file(window, tr("Export the numbers"), ["CSV (*.csv)"], write, Path("results.csv"))

    def export_picture(self) -> None:
        from lossviz.ui.window.export_subjects import export_subjects

        if subjects := export_subjects(self.pages):
            present(ExportDialog(self.window, subjects))

    def switch_language(self, code: str) -> None:
        self.pages.active.document.commit()
        own, names = self.pages.own, example_names()
        if not use_language(code):
            tell(self.window, NO_FONT)
            return
        if (scene := own.document.scene).is_untouched_example:
            offer = own.offer
            own.document.reword(renamed(scene, lambda name: str(names.get(name, name))))
            own.set_offer(offer)
        settings().setValue("language", code)
        self.pages.theme.forget_fonts()
        self.rebuild()

    def show_tips(self) -> None:
        tips = [
            tr("Type in any cell. Tab, Enter and the arrow keys move on."),
            tr("Select a number, then drag it sideways to change it. Shift makes it finer."),
            tr("Double-click a row’s or column’s name to rename it. Right-click a cell for more."),
            tr("Drag the blue point on any plot, or click where it should go."),
            tr("Scroll to zoom a landscape, or the curves beside it."),
            tr("On a plot, the arrow keys move the point, and Space picks the next one."),
            tr("Paste a printed tensor or spreadsheet cells, or drop a file on the window."),
        ]
        tell(self.window, "\n\n".join(tips))

    def show_about(self) -> None:
        tell(self.window, tr("lossviz {version}\nSee what a loss function does.", version=VERSION))
