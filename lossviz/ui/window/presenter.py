"""Presenter mode: full screen on a chosen display, and the keys that a teacher needs there."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import (
    QCursor,
    QGuiApplication,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QScreen,
    QShortcut,
)
from PySide6.QtWidgets import QWidget

from lossviz.text.message import Message, tr
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Cover
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.full_screen import FullScreen
from lossviz.ui.window.typing_watcher import TypingWatcher

if TYPE_CHECKING:
    from lossviz.ui.window.main_window import MainWindow

_KEYS = {
    "→ ↓ Page Down": Message("The next step, or view"),
    "← ↑ Page Up": Message("The previous step, or view"),
    "H": Message("Hide or show the results"),
    "W": Message("Reveal the working, one step at a time"),
    "Z": Message("Fill the screen with the panel under the mouse"),
    "P": Message("A large pointer"),
    "B .": Message("Blank the screen"),
    "K ?": Message("This list"),
    "Ctrl+1 … 4": Message("Explore, Compare, Train, Lessons"),
    "Esc": Message("Cancel an edit, and then leave"),
}


class _Pointer(QWidget):
    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self.setObjectName("pointer")
        self._theme = theme
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._follow)
        self.hide()

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.raise_()
        self._timer.start() if visible else self._timer.stop()

    def _follow(self) -> None:
        box = QRect(0, 0, 4 * self._theme.em, 4 * self._theme.em)
        box.moveCenter(self.window().mapFromGlobal(QCursor.pos()))
        self.setGeometry(box)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        colour, width = self._theme.palette.error, round(self._theme.line)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour, width))
            painter.setBrush(translucent(colour, 0.12))
            painter.drawEllipse(self.rect().adjusted(width, width, -width, -width))


class Presenter(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._theme = window, window.theme
        # The name of the display to use; by default the last one plugged in.
        self.display = ""
        self._screen: QScreen | None = None
        self._full_screen = FullScreen(window)
        TypingWatcher(window)
        self._pointer = _Pointer(window, window.theme)
        self._cover: Cover | None = None
        keys: dict[str, Callable[[], object]] = {
            "Right Down": lambda: self._turn(1),
            "Left Up": lambda: self._turn(-1),
            "H": lambda: window.active.hide_results(not window.active.is_hidden),
            "W": lambda: window.active.reveal_step(),
            "Z": self._enlarge,
            "P": lambda: self._pointer.setVisible(self._pointer.isHidden()),
            "B .": lambda: self._toggle_cover("blank", ""),
            "K ?": lambda: self._toggle_cover("keys", _key_list()),
        }
        self._keys = [self._shortcut(names, run) for names, run in keys.items()]
        self._clicker = [
            self._shortcut("PgDown", lambda: self._turn(1)),
            self._shortcut("PgUp", lambda: self._turn(-1)),
        ]
        QShortcut(QKeySequence.StandardKey.FullScreen, window).activated.connect(self.toggle)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenRemoved.connect(self.lose_screen)

    def start(self) -> None:
        """A clicker's start button may send F5 again, so that never ends a presentation."""
        if not self._theme.presenting:
            self.toggle()

    def toggle(self) -> None:
        if self._theme.presenting:
            self._uncover()
            self._pointer.hide()
            self._full_screen.leave()
        else:
            screens = QGuiApplication.screens()
            self._screen = next(
                (each for each in screens if each.name() == self.display), screens[-1]
            )
            self._full_screen.enter(self._screen)
        self._window.menuBar().setHidden(not self._theme.presenting)
        self._theme.set_presenting(not self._theme.presenting)
        self.enable_keys()

    def enable_keys(self) -> None:
        """Outside a lesson or a presentation, Page Down scrolls a table as usual."""
        for key in self._keys:
            key.setEnabled(self._theme.presenting)
        for key in self._clicker:
            key.setEnabled(self._theme.presenting or self._window.pages.name == "lessons")

    def lose_screen(self, screen: QScreen) -> None:
        if self._theme.presenting and screen is self._screen:
            self.toggle()

    def escape(self) -> None:
        host = self._window.pages.current.host
        if host and host.enlarged and not self._cover:
            host.toggle_enlarged()
        elif not self._uncover() and self._theme.presenting:
            self.toggle()

    def _shortcut(self, names: str, run: Callable[[], object]) -> QShortcut:
        shortcut = QShortcut(self._window)
        shortcut.setKeys([QKeySequence(name) for name in names.split()])
        shortcut.activated.connect(run)
        shortcut.setEnabled(False)
        return shortcut

    def _turn(self, way: int) -> None:
        if not self._uncover():
            self._window.pages.current.turn(way)

    def _enlarge(self) -> None:
        if host := self._window.pages.current.host:
            host.toggle_enlarged()

    def _toggle_cover(self, look: str, text: str) -> None:
        if not self._uncover():
            self._window.pages.current.setFocus()  # or typing would edit a cell unseen
            self._cover = Cover(self._window, look, text)
            self._cover.show()

    def _uncover(self) -> bool:
        cover, self._cover = self._cover, None
        if cover:
            cover.hide()
            cover.deleteLater()
        return cover is not None


def _key_list() -> str:
    rows = "".join(
        f"<tr><td align=right><b>{keys}</b></td><td>{meaning}</td></tr>"
        for keys, meaning in _KEYS.items()
    )
    return f"<h2 align=center>{tr('Keys')}</h2><table align=center cellpadding=8>{rows}</table>"
