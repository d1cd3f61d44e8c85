"""Presenter mode: full screen on a chosen display, a pointer and a blank screen."""

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import (
    QCursor,
    QGuiApplication,
    QPainter,
    QPaintEvent,
    QPen,
    QScreen,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Cover
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.window.full_screen import FullScreen
from lossviz.ui.window.page_stack import PageStack
from lossviz.ui.window.typing_watcher import TypingWatcher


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
    def __init__(self, window: QMainWindow, pages: PageStack) -> None:
        super().__init__(window)
        self._window, self._pages, self._theme = window, pages, pages.theme
        # The name of the display to use; by default the last one plugged in.
        self._display = ""
        self._screen: QScreen | None = None
        self._full_screen = FullScreen(window)
        TypingWatcher(window)
        self._pointer = _Pointer(window, pages.theme)
        self._cover: Cover | None = None
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.screenRemoved.connect(self.lose_screen)

    def start(self) -> None:
        """A clicker's start button may send F5 again, so that never ends a presentation."""
        if not self._theme.presenting:
            self.toggle()

    def present_on(self, display: str) -> None:
        self._display = display
        self.toggle()

    def toggle(self) -> None:
        if self._theme.presenting:
            self._uncover()
            self._pointer.hide()
            self._full_screen.leave()
            self._pages.own.hide_results(False)  # H no longer brings them back
        else:
            screens = QGuiApplication.screens()
            self._screen = next(
                (each for each in screens if each.name() == self._display), screens[-1]
            )
            self._full_screen.enter(self._screen)
        self._window.menuBar().setHidden(not self._theme.presenting)
        self._theme.set_presenting(not self._theme.presenting)

    def lose_screen(self, screen: QScreen) -> None:
        if self._theme.presenting and screen is self._screen:
            self.toggle()

    def escape(self) -> None:
        if self._pages.current.has_enlarged and not self._cover:
            self.toggle_enlarged()
        elif self._pages.shows_full_page and not self._cover:
            self._pages.toggle_full_page()
        elif not self._uncover() and self._theme.presenting:
            self.toggle()

    def turn(self, way: int) -> None:
        if not self._uncover():
            self._pages.current.turn(way)

    def toggle_enlarged(self) -> None:
        self._pages.current.toggle_enlarged()

    def toggle_pointer(self) -> None:
        self._pointer.setVisible(self._pointer.isHidden())

    def toggle_cover(self, look: str, text: str = "") -> None:
        if not self._uncover():
            self._pages.current.setFocus()  # or typing would edit a cell unseen
            self._cover = Cover(self._window, look, text)
            self._cover.show()

    def _uncover(self) -> bool:
        cover, self._cover = self._cover, None
        if cover:
            cover.hide()
            cover.deleteLater()
        return cover is not None
