"""Runs a costly picture a little at a time, between input events."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtCore import QObject, QTimer

_REST_MS = 120


class ProgressiveJob(QObject):
    """A job yields pictures, each finer than the last, and None while it works on one."""

    def __init__(self, parent: QObject, show: Callable[[Any], None]) -> None:
        super().__init__(parent)
        self._show, self._interval = show, 0
        self._job: Iterator[Any] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)

    @property
    def is_done(self) -> bool:
        return self._job is None

    def start(self, job: Iterator[Any], at_once: bool = True, interval: int | None = None) -> None:
        """Show the first picture `at_once`, and the others once input has paused.

        With an `interval`, in milliseconds, it keeps to that from the start.
        """
        self._job, self._interval = job, interval or 0
        self._timer.start(_REST_MS if interval is None else interval)
        if at_once:
            self._show(next(picture for picture in job if picture is not None))

    def stop(self) -> None:
        self._job = None
        self._timer.stop()

    def finish(self) -> None:
        while self._job is not None:
            self._work()

    def _tick(self) -> None:
        self._work()

    def _work(self) -> None:
        try:
            picture = next(self._job or iter(()))
        except StopIteration:
            self.stop()
            return
        self._timer.start(self._interval)
        if picture is not None:
            self._show(picture)


def finish_jobs(root: QObject) -> None:
    """One job's picture can start another."""
    while jobs := [job for job in root.findChildren(ProgressiveJob) if not job.is_done]:
        for job in jobs:
            job.finish()
