"""Starting Qt, and opening a window or drawing one into a file."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    Qt,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication

from lossviz.files.examples import FIRST_EXAMPLE, examples
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import Counted, tr
from lossviz.ui.dialogs.simple import ask
from lossviz.ui.main_window import MainWindow
from lossviz.ui.pictures import save_picture
from lossviz.ui.recovery import abandoned
from lossviz.ui.settings import remember_theme

# A window that its caller drops must still stay open.
open_windows: set[MainWindow] = set()


class NoDisplayError(RuntimeError):
    pass


def open_window(scene: Scene, block: bool) -> MainWindow:
    _application()
    window = _new_window(scene)
    if block:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        loop.exec()
    return window


def run(path: Path | None, present: bool) -> None:
    """The `lossviz` command: it ends when its last window closes."""
    application = _application()
    window = _new_window(examples()[FIRST_EXAMPLE].scene)
    if path:
        window.open(path)
    if present:
        window.toggle_presenting()
    QTimer.singleShot(0, window, lambda: offer_recovery(window))
    application.exec()


def _new_window(scene: Scene) -> MainWindow:
    window = MainWindow(scene)
    remember_theme(window.theme)
    room = window.screen().availableGeometry().size()
    is_roomy = room.width() >= 1600 and room.height() >= 900
    window.resize(room * 0.9 if is_roomy else room)
    if not is_roomy:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    open_windows.add(window)
    window.closed.connect(lambda: open_windows.discard(window))
    window.show()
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


def offer_recovery(window: MainWindow) -> None:
    if not (found := abandoned()):
        return
    from lossviz.files.recovery_file import read_recovery

    def restore() -> None:
        for recovery in found:
            try:
                scene = read_recovery(recovery.path)
            except InputError as error:
                window.document.refuse(error.message)
                continue
            is_free = window.document.scene.is_untouched_example
            home = window if is_free else _new_window(examples()[FIRST_EXAMPLE].scene)
            home.keeper.restore(scene, recovery)

    def discard() -> None:
        for recovery in found:
            recovery.discard()
            recovery.release()

    question = Counted(
        "A scene was not saved last time. Restore it?",
        "{n} scenes were not saved last time. Restore them?",
        len(found),
    )
    ask(window, str(question), {tr("Restore"): restore, tr("Discard"): discard}, tr("Later"))
