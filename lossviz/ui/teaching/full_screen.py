"""Takes a window to the whole of a screen, and back to how it was."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget


class FullScreen(QObject):
    """A Wayland compositor places windows itself, and changes their state in its own time.

    It disconnects a window that has any size but the one it was given while maximised.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._is_wayland = QGuiApplication.platformName().startswith("wayland")
        self._is_leaving = False
        self._remember()

    def enter(self, screen: QScreen) -> None:
        window = self._window
        if not self._is_leaving:
            self._remember()
        self._is_leaving = False
        window.setScreen(screen)
        if not self._is_wayland:
            window.showNormal()
            window.setGeometry(screen.geometry())
        window.showFullScreen()

    def leave(self) -> None:
        self._window.showNormal()
        if self._is_wayland:
            self._is_leaving = True
            self._window.installEventFilter(self)
        else:
            self._window.restoreGeometry(self._geometry)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # the compositor has ended full screen
            self._window.removeEventFilter(self)
            QTimer.singleShot(0, self, self._restore)
        return False

    def _remember(self) -> None:
        window = self._window
        self._geometry = window.saveGeometry()
        self._was_maximised, self._size = window.isMaximized(), window.normalGeometry().size()

    def _restore(self) -> None:
        if self._is_leaving:
            self._is_leaving = False
            self._window.resize(self._size)
            if self._was_maximised:
                self._window.showMaximized()
