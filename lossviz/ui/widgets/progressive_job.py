"""Runs a costly picture a little at a time, between input events."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QObject, QTimer

_REST_MS = 120


class ProgressiveJob(QObject):
    """A job yields pictures, each finer than the last, and None while it works on one."""

    def __init__(self, parent: QObject, show: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._show = show
        self._job: Iterator[Any] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._work)

    @property
    def is_done(self) -> bool:
        return self._job is None

    def start(self, job: Iterator[Any], at_once: bool = True) -> None:
        """Show the first picture `at_once`, and the others once input has paused."""
        self._job = job
        self._timer.start(_REST_MS)
        if at_once:
            self._show(next(picture for picture in job if picture is not None))

    def stop(self) -> None:
        self._job = None
        self._timer.stop()

    def finish(self) -> None:
        while self._job is not None:
            self._work()

    def _work(self) -> None:
        try:
            picture = next(self._job or iter(()))
        except StopIteration:
            self.stop()
            return
        self._timer.start(0)
        if picture is not None:
            self._show(picture)
