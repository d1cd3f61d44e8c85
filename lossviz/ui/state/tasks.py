"""Long work off the interface's thread, with progress and a way to cancel."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from lossviz.files.disk import HeldWrites, stop_if_cancelled
from lossviz.files.tables.sheet import Progress
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.widgets.controls import label

# Work that ends sooner than this needs no dialog.
_PATIENCE = 0.25


class ProgressDialog(QProgressDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__("", tr("Cancel"), 0, 100, parent)
        self.setLabel(label(title))
        self.setWindowTitle("lossviz")
        self.setAutoReset(False)
        self.setMinimumDuration(2**30)
        self.rejected.connect(self.canceled)


def run_task(
    parent: QWidget,
    title: str,
    work: Callable[[Progress], Any],
    done: Callable[[Any], object],
    failed: Callable[[InputError], object],
) -> None:
    """`work` must not touch Qt. `done` or `failed` follows on the interface's thread.

    After Cancel neither does, and no file that `work` wrote replaces anything.
    """
    share, writes = 0.0, HeldWrites()

    def report(now: float) -> None:
        nonlocal share
        share = now
        stop_if_cancelled()

    def finish(future: Future[Any]) -> None:
        try:
            result = future.result()
            writes.commit()
        except InputError as error:
            failed(error)
        else:
            done(result)
        finally:
            writes.clean_up()

    worker = ThreadPoolExecutor(1)
    future = worker.submit(writes.run, lambda: work(report))
    worker.shutdown(wait=False)
    if wait([future], _PATIENCE).done:
        finish(future)
        return

    dialog = ProgressDialog(parent, title)
    timer = QTimer(dialog, interval=30)

    def end() -> None:
        timer.stop()
        dialog.hide()
        dialog.deleteLater()

    def cancel() -> None:
        writes.is_cancelled = True
        future.add_done_callback(lambda _: writes.clean_up())
        end()

    def poll() -> None:
        if future.done():
            end()
            finish(future)
        else:
            dialog.setValue(round(99 * min(share, 1)))

    dialog.canceled.connect(cancel)
    timer.timeout.connect(poll)
    timer.start()
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.show()
