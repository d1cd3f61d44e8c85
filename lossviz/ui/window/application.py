"""Starting Qt, and opening a window or drawing one into a file."""

import gc
import os
import sys
from pathlib import Path
from typing import NoReturn

from PySide6.QtCore import (
    QEventLoop,
    QLoggingCategory,
    QMessageLogContext,
    Qt,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication, QDialog

from lossviz.files.built_in.examples import FIRST_EXAMPLE, examples
from lossviz.files.built_in.lessons import lesson_named
from lossviz.files.report import Request
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.state.view_state import Offer
from lossviz.ui.storage.pictures import film, playback_of, save_picture
from lossviz.ui.storage.settings import remember_theme, settings
from lossviz.ui.widgets.progressive_job import finish_jobs
from lossviz.ui.window.display import DisplayTrial, NoDisplayError
from lossviz.ui.window.faults import catch_faults
from lossviz.ui.window.language import NO_FONT, use_language, wanted_language
from lossviz.ui.window.main_window import MainWindow
from lossviz.ui.window.signals import SignalWatch

# A window that its caller drops must still stay open.
open_windows: set[MainWindow] = set()
# In force while any window is open that no call is waiting for.
_watches: list[SignalWatch] = []


def open_window(scene: Scene, block: bool, trial: DisplayTrial) -> MainWindow:
    with trial.passed():
        if QApplication.instance() is None:
            _start_qt()
            use_language(wanted_language())
    window = _new_window(scene)
    if block:
        _wait_for(window)
    if open_windows:
        _watch_signals()
    if not block and (shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()):
        # IPython runs Qt's events between prompts only once it is asked to.
        shell.enable_gui("qt")
    return window


def run(
    request: Request | None, lesson: Lesson | None, present: bool, language: str | None
) -> None:
    """The `lossviz` command: it ends when its last window closes."""
    application = _start_qt()
    has_font = use_language(language or wanted_language())
    window = _new_window(examples()[FIRST_EXAMPLE].scene)
    catch_faults(_tell_everyone)
    _watch_signals()
    if request:
        window.commands.open_request(request, skips_preview=True)
    if lesson:
        window.pages.play(lesson)
    if present:
        window.presenter.toggle()
    if not has_font:
        window.pages.active.refuse(NO_FONT)
    elif not (request or lesson or present) and not settings().value("greeted"):
        settings().setValue("greeted", True)
        _greet(window)
    if not (lesson or present):  # a class is waiting
        QTimer.singleShot(0, window, lambda: offer_recovery(window))
    gc.freeze()  # or a full collection would walk every module, in the middle of some drag
    application.exec()


def export_window(
    content: Scene | Lesson | None, path: Path, present: bool, language: str | None
) -> None:
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = _start_qt()
    # Without a screen Qt remarks on each window-manager feature that it lacks.
    QLoggingCategory.setFilterRules("default.warning=false")
    if not use_language(language or wanted_language()):
        print(f"lossviz: {NO_FONT}", file=sys.stderr)
    window = MainWindow(content if isinstance(content, Scene) else examples()[FIRST_EXAMPLE].scene)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(1920, 1080)
    window.pages.open_fittingly()
    window.show()
    if isinstance(content, Lesson):
        window.pages.player.remembers = False
        window.pages.play(content)
    if present:
        window.theme.set_presenting(True)
    application.processEvents()
    from lossviz.ui.window.export_subjects import deck, export_subjects

    pages = window.pages
    if path.suffix.lower() == ".gif":
        for _ in content.steps[1:] if isinstance(content, Lesson) else ():
            if not playback_of(window) or pages.active.is_hidden:
                pages.player.playback.advance(1)
                finish_jobs(window)
        for _ in film(export_subjects(pages)[0].make(), window, path):
            application.processEvents()
    else:
        is_lesson = isinstance(content, Lesson)
        save_picture(deck(pages) if is_lesson else export_subjects(pages)[0].make(), path)


def leave_at_once(status: int) -> NoReturn:
    """After an export. On Windows, Qt's own threads can crash while Python takes Qt apart."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)


def offer_recovery(window: MainWindow) -> None:
    offer = window.file_controller.offer_copies
    if isinstance(preview := QApplication.activeModalWidget(), QDialog):
        preview.finished.connect(lambda: QTimer.singleShot(0, window, offer))
    else:
        offer()


def _greet(window: MainWindow) -> None:
    def start() -> None:
        window.state.set_offer(None)
        window.pages.play(lesson_named("1"))

    def withdraw_from_a_class() -> None:
        if window.theme.presenting and window.state.offer is offer:
            window.state.set_offer(None)

    offer = Offer(Message("New here? Start lesson 1"), start, "primary")
    window.state.set_offer(offer)
    window.theme.changed.connect(withdraw_from_a_class)


def _wait_for(window: MainWindow) -> None:
    """The caller's own exception hook and signal handlers are back when this ends."""
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    _stop_watching()
    hook, watch = sys.excepthook, SignalWatch(_keep_all_work, loop)
    catch_faults(_tell_everyone)
    try:
        loop.exec()
        # A handler that returns lets the window go on.
        while watch.pass_on() and window in open_windows:
            loop.exec()
    finally:
        sys.excepthook = hook
        watch.stop()


def _watch_signals() -> None:
    if not _watches:
        _watches.append(SignalWatch(_keep_all_work))


def _stop_watching() -> None:
    if _watches:
        _watches.pop().stop()


def _keep_all_work() -> None:
    for window in list(open_windows):
        window.keep_work()


def _tell_everyone(cause: Message) -> None:
    for window in open_windows:
        window.pages.active.refuse(cause)


def _new_window(scene: Scene) -> MainWindow:
    window = MainWindow(scene)
    window.pages.open_fittingly()
    remember_theme(window.theme)
    room = window.screen().availableGeometry().size()
    is_roomy = room.width() >= 1600 and room.height() >= 900
    window.resize(room * 0.9 if is_roomy else room)
    if not is_roomy:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    open_windows.add(window)
    application = _start_qt()
    application.commitDataRequest.connect(window.keep_work)

    def forget() -> None:
        if window in open_windows:
            open_windows.remove(window)
            application.commitDataRequest.disconnect(window.keep_work)
        if not open_windows:
            _stop_watching()

    window.closed.connect(forget)
    window.show()
    window.pages.prepare_pages()
    return window


def _start_qt() -> QApplication:
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise NoDisplayError(tr("DISPLAY is not set"))
    warnings: list[str] = []

    def leave_instead_of_aborting(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        warnings.append(text)
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"lossviz: {NoDisplayError(warnings[0]).for_command()}", file=sys.stderr, flush=True
            )
            os._exit(1)

    previous = qInstallMessageHandler(leave_instead_of_aborting)
    application = QApplication(["lossviz"])
    qInstallMessageHandler(previous)
    application.setStyle("Fusion")
    return application
