"""Takes a window to the whole of a screen, and back to how it was."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget


class FullScreen:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._remember()
        # A Wayland compositor places windows, and disconnects one that resizes while maximised.
        self._places_itself = not QGuiApplication.platformName().startswith("wayland")

    def enter(self, screen: QScreen) -> None:
        window = self._window
        self._remember()
        window.setScreen(screen)
        if self._places_itself:
            window.showNormal()
            window.setGeometry(screen.geometry())
        window.showFullScreen()

    def leave(self) -> None:
        window = self._window
        if self._places_itself:
            window.showNormal()
            window.restoreGeometry(self._geometry)
            return
        # Qt would go from full screen to maximised at the wrong size, so show the window anew.
        window.hide()
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(self._normal_size)
        window.setWindowState(self._state)
        window.show()

    def _remember(self) -> None:
        window = self._window
        self._geometry = window.saveGeometry()
        self._state, self._normal_size = window.windowState(), window.normalGeometry().size()
