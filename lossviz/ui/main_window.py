"""The window: a document, a theme and the page that shows them."""

from importlib.resources import files
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from lossviz.files import SUFFIX
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.scene import Scene
from lossviz.ui.actions import Actions
from lossviz.ui.document import Document
from lossviz.ui.importer import Importer
from lossviz.ui.keeper import Keeper
from lossviz.ui.pages.explore import ExplorePage
from lossviz.ui.style_sheet import style_sheet
from lossviz.ui.tables.view import TableView
from lossviz.ui.theme import Theme


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.document = Document(scene, self)
        self.theme = Theme(self)
        self.theme.changed.connect(self._restyle)
        self.keeper = Keeper(self, self.document)
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(files("lossviz_resources") / "icon.svg")))
        self.setMinimumSize(800, 600)
        self.setCentralWidget(ExplorePage(self.document, self.theme))
        Actions(self)
        self._state_before_presenting = self.windowState()
        self.resize(1280, 720)
        self.first_table = cast(TableView, self.findChild(TableView, PREDICTIONS))
        self.first_table.setFocus()

    def setVisible(self, visible: bool) -> None:
        # Styled only now, when the size and the theme are known, since styling is slow.
        self.theme.fit(self.size())
        if not self.styleSheet():
            self._restyle()
        super().setVisible(visible)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            self.keeper.open(path)
        else:
            Importer(self, self.document, self.theme).open(path)

    def toggle_presenting(self) -> None:
        if self.theme.presenting:
            self.setWindowState(self._state_before_presenting)
        else:
            self._state_before_presenting = self.windowState()
            self.showFullScreen()
        self.theme.set_presenting(not self.theme.presenting)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.keeper.allows_closing())
        if event.isAccepted():
            self.closed.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(Path(next(u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.theme.fit(event.size())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.document.picking is not None:
            self.document.start_picking(None)
        elif self.theme.presenting:
            self.toggle_presenting()

    def _restyle(self) -> None:
        self.setPalette(self.theme.qt_palette())
        self.setStyleSheet(style_sheet(self.theme))
