"""The window: a document, a theme and the pages that show them."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMainWindow

from lossviz.files.report import Request
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.file_controller import FileController
from lossviz.ui.storage.recovery import wait_for_copies
from lossviz.ui.style.style_sheet import style_sheet
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.commands import Commands
from lossviz.ui.window.menu_bar import MenuBar
from lossviz.ui.window.page_stack import PageStack
from lossviz.ui.window.presenter import Presenter


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.state, self.theme = ViewState(scene, self), Theme(self)
        self.document = self.state.document
        self.theme.changed.connect(self._restyle)
        self.pages = PageStack(self.state, self.theme)
        self.setCentralWidget(self.pages)
        self.file_controller = FileController(self, self.state, self.pages.play)
        self.file_controller.restored.connect(self._show_own_document)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(files("lossviz_resources") / "icon.svg")))
        # Fits 1920 × 1080 at scale 2, less a title bar and a task bar.
        self.setMinimumSize(800, 460)
        self.resize(1280, 720)
        self.presenter = Presenter(self, self.pages)
        self.commands = Commands(
            self, self.pages, self.file_controller, self.presenter, self._rebuild
        )
        self.setMenuBar(MenuBar(self.commands))
        self.pages.current.take_focus()

    def open(self, path: Path) -> None:
        self.commands.open_request(Request(path))

    def keep_work(self) -> None:
        """Has all unsaved work on disk when it returns, for the program may be about to end."""
        self._commit_typing()
        self.file_controller.keep_copy()
        if self.pages.has_draft:
            self.pages.draft.keep()
        wait_for_copies()

    def setVisible(self, visible: bool) -> None:
        # Styled only now, when the size and the theme are known, since styling is slow.
        self.theme.fit(self.size())
        if not self.styleSheet():
            self._restyle()
        super().setVisible(visible)

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        self._commit_typing()
        if self.pages.has_draft and (failure := self.pages.draft.keep()):
            question = tr(
                "The last changes to your lesson could not be kept. {cause}", cause=failure
            )
            answers = {tr("Don’t save"): self._close_without_keeping}
            ask(self, question, answers, tr("Cancel"))
            event.ignore()
            return
        event.setAccepted(self.file_controller.allows_closing())
        if event.isAccepted():
            self.closed.emit()

    @guarded
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    @guarded
    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile())))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.theme.fit(event.size())

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        field = self.focusWidget()
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif isinstance(field, QLineEdit) and field.isModified():
            field.setModified(False)
            self.pages.active.dismiss_notice()  # any announcement makes the field show its value
        else:
            self.presenter.escape()

    def _rebuild(self) -> None:
        self.pages.rebuild()
        # Qt would hand the old bar's buttons on to the new one.
        if corner := self.menuBar().cornerWidget():
            self.menuBar().setCornerWidget(None)  # type: ignore[arg-type]
            corner.deleteLater()
        self.setMenuBar(MenuBar(self.commands))
        self.menuBar().setHidden(self.theme.presenting)

    def _commit_typing(self) -> None:
        self.pages.active.document.commit()
        if isinstance(field := self.focusWidget(), QLineEdit) and field.isModified():
            field.editingFinished.emit()

    def _close_without_keeping(self) -> None:
        self.pages.draft.give_up_changes()
        QTimer.singleShot(0, self, self.close)

    def _show_own_document(self) -> None:
        if self.pages.active is not self.state:
            self.pages.turn_to("explore")

    def _restyle(self) -> None:
        self.setPalette(self.theme.qt_palette())
        self.setStyleSheet(style_sheet(self.theme))
