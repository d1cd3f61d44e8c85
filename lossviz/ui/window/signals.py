"""Keeps the windows' work before a signal ends the program, and then passes the signal on."""

import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType

from PySide6.QtCore import QEventLoop, QSocketNotifier, QThread, QTimer

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class SignalWatch:
    """In force from its making until `stop`. With a `loop`, whoever runs it calls `pass_on`."""

    def __init__(self, keep: Callable[[], object], loop: QEventLoop | None = None) -> None:
        self._keep, self._loop = keep, loop
        self._process = os.getpid()
        self._received: list[int] = []
        self._is_keeping = False
        self._previous = {
            int(number): handler
            for number in _SIGNALS
            if (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None)
            and threading.current_thread() is threading.main_thread()
        }
        if not self._previous:
            return
        for number in self._previous:
            signal.signal(number, self._receive)
        # Python runs no handler while Qt waits for events, so the signal also wakes Qt.
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        self._notifier = QSocketNotifier(self._reader.fileno(), QSocketNotifier.Type.Read)
        self._notifier.activated.connect(self._wake)
        self._previous_fd = signal.set_wakeup_fd(self._writer.fileno(), warn_on_full_buffer=False)
        if self._previous_fd != -1 and loop is None:
            # The caller's own event loop goes on running, and needs its wake-up.
            signal.set_wakeup_fd(self._previous_fd)

    def stop(self) -> None:
        """Puts back the handlers from before, unless the caller has set others since."""
        if not self._previous:
            return
        for number, handler in self._previous.items():
            if signal.getsignal(number) == self._receive:
                signal.signal(number, handler)
        if (now := signal.set_wakeup_fd(self._previous_fd)) != self._writer.fileno():
            signal.set_wakeup_fd(now)
        self._notifier.setEnabled(False)
        self._reader.close()
        self._writer.close()

    def pass_on(self, frame: FrameType | None = None) -> bool:
        """Whether a signal had come. Raises what its handler does, as `KeyboardInterrupt`."""
        if not self._received or self._is_keeping:
            return False
        self._is_keeping = True
        try:
            # A forked child has the handlers, but not the windows.
            if os.getpid() == self._process:
                self._keep()
        finally:
            self._is_keeping = False
            while self._received:
                number = self._received.pop(0)
                if callable(handler := self._previous[number]):
                    handler(number, frame)
                else:
                    signal.signal(number, handler)
                    signal.raise_signal(number)
        return True

    def _receive(self, number: int, frame: FrameType | None) -> None:
        # This may interrupt an edit or a paint, so it waits for Qt's loop if one is turning.
        can_wait = QThread.currentThread().loopLevel() > 0 and number not in self._received
        self._received.append(number)
        if can_wait and os.getpid() == self._process:
            QTimer.singleShot(0, self._loop.quit if self._loop else self.pass_on)
        else:
            self.pass_on(frame)

    def _wake(self) -> None:
        numbers = self._reader.recv(4096)
        with suppress(OSError):
            os.write(self._previous_fd, numbers)
