"""Starting Qt, and opening a window or drawing one into a file."""

import os
import sys

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    QSettings,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.main_window import MainWindow
from lossviz.ui.pictures import save_picture
from lossviz.ui.theme import TEXT_SCALES, Theme

# A window that its caller drops must still stay open.
_open_windows: set[MainWindow] = set()


class NoDisplayError(RuntimeError):
    pass


def open_window(scene: Scene, block: bool, present: bool = False) -> MainWindow:
    application = _application()
    window = MainWindow(scene)
    _remember_theme(window.theme)
    room = window.screen().availableGeometry().size()
    is_roomy = room.width() >= 1600 and room.height() >= 900
    window.resize(room * 0.9 if is_roomy else room)
    if not is_roomy:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    _open_windows.add(window)
    window.closed.connect(lambda: _open_windows.discard(window))
    window.show()
    if present:
        window.toggle_presenting()
    if block:
        loop = QEventLoop(application)
        window.closed.connect(loop.quit)
        loop.exec()
    return window


def export_window(scene: Scene, path: str) -> None:
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = _application()
    window = MainWindow(scene)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(1920, 1080)
    window.show()
    application.processEvents()
    save_picture(window, path)


def _application() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise NoDisplayError(_no_display(tr("DISPLAY is not set")))
    warnings: list[str] = []

    def leave_instead_of_aborting(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        warnings.append(text.partition("\n")[0].strip(". "))
        if kind == QtMsgType.QtFatalMsg:
            print(f"lossviz: {_no_display(warnings[0])}", file=sys.stderr, flush=True)
            os._exit(1)

    previous = qInstallMessageHandler(leave_instead_of_aborting)
    application = QApplication(["lossviz"])
    qInstallMessageHandler(previous)
    application.setStyle("Fusion")
    return application


def _no_display(cause: str) -> str:
    return tr(
        "there is no display to open a window on ({cause}); --export window.png needs none.",
        cause=cause,
    )


def _remember_theme(theme: Theme) -> None:
    settings = QSettings(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, "lossviz", "lossviz", theme
    )
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    theme.dark = bool(settings.value("dark", system_is_dark, bool))
    scale = settings.value("text_scale", 1.0, float)
    theme.text_scale = next((each for each in TEXT_SCALES if each == scale), 1.0)
    saved = {"dark": theme.dark, "text_scale": theme.text_scale}

    def save() -> None:
        # Only what the user changed, so that an untouched theme goes on following the system.
        for name, value in saved.items():
            if getattr(theme, name) != value:
                saved[name] = getattr(theme, name)
                settings.setValue(name, saved[name])

    theme.changed.connect(save)
