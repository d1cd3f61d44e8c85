"""Takes a window to the whole of a screen, and back to how it was."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_LONGEST_WAIT_MS = 1000


class FullScreen(QObject):
    """On Wayland the compositor places the window, and each change of state awaits its answer.

    It disconnects a window that has any size but the one it was given while maximised.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._is_wayland = QGuiApplication.platformName().startswith("wayland")
        self._requests: list[Callable[[], None]] = []
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._send_next)
        self._remember()

    def enter(self, screen: QScreen) -> None:
        if not self._wait.isActive():
            self._remember()
        self._request(partial(self._fill, screen))

    def leave(self) -> None:
        self._request(self._window.showNormal, self._restore)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowStateChange and event.spontaneous():
            watched.removeEventFilter(self)
            self._wait.start(0)
        return False

    def _request(self, *requests: Callable[[], None]) -> None:
        self._requests = list(requests)
        if not self._wait.isActive():
            self._send_next()

    def _send_next(self) -> None:
        window = self._window
        while self._requests and not self._wait.isActive():
            before = window.windowState()
            self._requests.pop(0)()
            if self._is_wayland and window.windowState() != before:
                window.windowHandle().installEventFilter(self)
                self._wait.start(_LONGEST_WAIT_MS)

    def _remember(self) -> None:
        window = self._window
        self._geometry = window.saveGeometry()
        self._was_maximised, self._size = window.isMaximized(), window.normalGeometry().size()

    def _fill(self, screen: QScreen) -> None:
        window = self._window
        window.setScreen(screen)
        if not self._is_wayland:
            window.showNormal()
            window.setGeometry(screen.geometry())
        window.showFullScreen()

    def _restore(self) -> None:
        window = self._window
        if not self._is_wayland:
            window.restoreGeometry(self._geometry)
            return
        window.resize(self._size)
        window.update()  # the frame's return blanks a window whose size is unchanged
        if self._was_maximised:
            window.showMaximized()
