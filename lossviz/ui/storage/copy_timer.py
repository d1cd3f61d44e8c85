"""When to write a copy of work that is being edited."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_REST_MS, _LONGEST_MS = 700, 2000


class CopyTimer(QObject):
    """Calls `keep` once edits pause, and every two seconds while they do not."""

    def __init__(self, parent: QObject, keep: Callable[[], object]) -> None:
        super().__init__(parent)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._deadline = QTimer(self, singleShot=True, interval=_LONGEST_MS)
        for timer in (self._rest, self._deadline):
            timer.timeout.connect(self.stop)
            timer.timeout.connect(keep)

    def note_edit(self) -> None:
        self._rest.start()
        if not self._deadline.isActive():
            self._deadline.start()

    def stop(self) -> None:
        self._rest.stop()
        self._deadline.stop()
