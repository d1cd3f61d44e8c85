"""Work that nobody is waiting for, kept out of the way of whatever moves on screen."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QApplication, QWidget

from lossviz.ui.widgets.progressive_job import ProgressiveJob

# Shorter than the blink of a text cursor, or a field with the focus would hold it up for ever.
_STILL_MS = 300


class IdleJob(ProgressiveJob):
    """It does a piece only once the window has painted nothing for a while."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, lambda _: None)
        self._owner = parent

    def begin(self, job: Iterator[None]) -> None:
        self._owner.window().installEventFilter(self)
        self.start(job, at_once=False, interval=1)
        self._timer.start(_STILL_MS)

    def stop(self) -> None:
        self._owner.window().removeEventFilter(self)
        super().stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            self._timer.start(_STILL_MS)
        return False

    def _tick(self) -> None:
        if QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._work()
        else:
            self._timer.start(_STILL_MS)
