"""The window: a document, a theme and the pages that show them."""

from collections.abc import Callable
from functools import cached_property, partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow

from lossviz.files.report import Request
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.explore.status import StatusLine
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.player import Player
from lossviz.ui.state.document import Document
from lossviz.ui.state.page import Page
from lossviz.ui.storage.file_controller import FileController
from lossviz.ui.storage.importer import Importer
from lossviz.ui.storage.recovery import wait_for_copies
from lossviz.ui.style.style_sheet import style_sheet
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.menu_bar import MenuBar
from lossviz.ui.window.page_stack import PageStack
from lossviz.ui.window.presenter import Presenter


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        # The user's own. A lesson's steps have others.
        self.document = Document(scene, self)
        self.theme = Theme(self)
        self.theme.changed.connect(self._restyle)
        self.file_controller = FileController(self, self.document)
        self.file_controller.lesson_opened.connect(self.play)
        self.file_controller.restored.connect(self._show_own_document)
        self._draft: Draft | None = None
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(files("lossviz_resources") / "icon.svg")))
        # Fits 1920 × 1080 at scale 2, less a title bar and a task bar.
        self.setMinimumSize(800, 460)
        self.resize(1280, 720)
        self.presenter = Presenter(self)
        self.build("explore")

    def build(self, page: str) -> None:
        """Make every widget afresh, as a change of language needs. The documents stay."""
        self.pages = PageStack(self.document, self.theme, self._lessons_page, page)
        self.pages.turned.connect(self.presenter.enable_keys)
        self.setCentralWidget(self.pages)
        # Qt would hand the old bar's buttons on to the new one.
        if corner := self.menuBar().cornerWidget():
            self.menuBar().setCornerWidget(None)  # type: ignore[arg-type]
            corner.deleteLater()
        self.setMenuBar(MenuBar(self))
        self.menuBar().setHidden(self.theme.presenting)
        self.pages.current.take_focus()

    @property
    def active(self) -> Document:
        """The document that is on screen."""
        return self.pages.current.document

    @cached_property
    def player(self) -> Player:
        return Player(self)

    @property
    def draft(self) -> Draft:
        self._draft = self._draft or Draft(self.player)
        return self._draft

    def open(self, path: Path) -> None:
        self.open_request(Request(path))

    def open_request(self, request: Request, skips_preview: bool = False) -> None:
        self.pages.turn_to("explore")
        if request.is_scene:
            self.file_controller.open(request.path)
            return
        importer = Importer(self, self.document, self.theme)
        importer.compared.connect(self._show_models)
        importer.guessed.connect(self._offer)
        importer.open(request, skips_preview)

    def play(self, lesson: Lesson) -> None:
        self.player.open(lesson)
        self.pages.turn_to("lessons")

    def keep_work(self) -> None:
        """Has all unsaved work on disk when it returns, for the program may be about to end."""
        self._commit_typing()
        self.file_controller.keep_copy()
        if self._draft:
            self._draft.keep()
        wait_for_copies()

    def offer_first_lesson(self) -> None:
        self._offer(
            tr("New here? Start lesson 1"), partial(self.pages.turn_to, "lessons"), "primary"
        )

    def setVisible(self, visible: bool) -> None:
        # Styled only now, when the size and the theme are known, since styling is slow.
        self.theme.fit(self.size())
        if not self.styleSheet():
            self._restyle()
        super().setVisible(visible)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._commit_typing()
        if self._draft and (failure := self._draft.keep()):
            question = tr(
                "The last changes to your lesson could not be kept. {cause}", cause=failure
            )
            answers = {tr("Don’t save"): partial(self._close_without_keeping, self._draft)}
            ask(self, question, answers, tr("Cancel"))
            event.ignore()
            return
        event.setAccepted(self.file_controller.allows_closing())
        if event.isAccepted():
            self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile())))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.theme.fit(event.size())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        field = self.focusWidget()
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif isinstance(field, QLineEdit) and field.isModified():
            field.setModified(False)
            self.active.start_picking(None)  # any announcement makes the field show its value
        elif self.active.picking is not None:
            self.active.start_picking(None)
        else:
            self.presenter.escape()

    def _offer(self, text: str, accept: Callable[[], object], look: str = "link") -> None:
        """As a button on the status line, so that nothing stands in the way."""
        if status := self.findChild(StatusLine):
            status.offer(text, accept, look)

    def _show_models(self) -> None:
        self.pages.turn_to("compare")
        self.pages.current.bring_up("models")

    def _commit_typing(self) -> None:
        self.active.commit()
        if isinstance(field := self.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def _close_without_keeping(self, draft: Draft) -> None:
        draft.give_up_changes()
        QTimer.singleShot(0, self, self.close)

    def _show_own_document(self) -> None:
        if self.active is not self.document:
            self.pages.turn_to("explore")

    def _lessons_page(self) -> Page:
        from lossviz.ui.lessons.page import LessonsPage

        return LessonsPage(self.player, self.draft, self.theme)

    def _restyle(self) -> None:
        self.setPalette(self.theme.qt_palette())
        self.setStyleSheet(style_sheet(self.theme))
