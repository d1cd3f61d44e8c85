"""An unexpected exception is logged and mentioned. The window and the scene carry on."""

import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from PySide6.QtCore import QTimer

from lossviz.text.message import Message
from lossviz.ui.storage.settings import data_folder


def catch_faults(tell: Callable[[Message], object]) -> None:
    path = data_folder() / "faults.log"
    quiet_until: dict[str, float] = {}

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        text = "".join(traceback.format_exception(kind, error, trace))
        # Telling the user repaints the window, which may raise the same fault again.
        where = "".join(text.splitlines()[-3:])
        if time.monotonic() < quiet_until.get(where, 0):
            return
        quiet_until[where] = time.monotonic() + 10
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{text}\n")
        message = Message(
            "Something went wrong, but your numbers are safe. The details are in {path}.", path=path
        )
        QTimer.singleShot(0, lambda: tell(message))

    sys.excepthook = report
