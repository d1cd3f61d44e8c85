"""Long work off the interface's thread, with progress and a way to cancel."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from lossviz.files.disk import CancelledError
from lossviz.files.tables.sheet import Progress
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.controls import label

# Work that ends sooner than this needs no dialog.
_PATIENCE = 0.25


class ProgressDialog(QProgressDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__("", tr("Cancel"), 0, 100, parent)
        self.setLabel(label(title))
        self.setWindowTitle("lossviz")
        self.setAutoReset(False)
        self.setMinimumDuration(2**30)


def run_task(
    parent: QWidget,
    title: str,
    work: Callable[[Progress], Any],
    done: Callable[[Any], object],
    failed: Callable[[InputError], object],
) -> None:
    """`work` must not touch Qt. `done` or `failed` follows on the interface's thread."""
    share, is_cancelled = 0.0, False

    def report(now: float) -> None:
        nonlocal share
        share = now
        if is_cancelled:
            raise CancelledError

    def finish(future: Future[Any]) -> None:
        try:
            result = future.result()
        except InputError as error:
            failed(error)
        else:
            done(result)

    worker = ThreadPoolExecutor(1)
    future = worker.submit(work, report)
    worker.shutdown(wait=False)
    if wait([future], _PATIENCE).done:
        finish(future)
        return

    dialog = ProgressDialog(parent, title)
    timer = QTimer(dialog, interval=30)

    def end(cancel: bool) -> None:
        nonlocal is_cancelled
        is_cancelled = cancel
        timer.stop()
        dialog.hide()
        dialog.deleteLater()

    def poll() -> None:
        if future.done():
            end(cancel=False)
            finish(future)
        else:
            dialog.setValue(round(99 * min(share, 1)))

    dialog.canceled.connect(lambda: end(cancel=True))
    timer.timeout.connect(poll)
    timer.start()
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()
