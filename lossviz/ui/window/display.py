"""Whether Qt can start. It ends the process where it cannot, so another process tries first."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lossviz.text.message import tr

# It stays connected until its input closes, since an X server resets when its last client leaves.
_TRIAL = """
import os, sys
sys.path[:] = sys.argv[1:]
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication

def note(kind, context, text, warnings=[]):
    warnings.append(text.splitlines()[0] if text else "")
    if kind == QtMsgType.QtFatalMsg:
        os.write(1, f"failed: {warnings[0]}".encode())
        os._exit(1)

qInstallMessageHandler(note)
application = QGuiApplication(["lossviz"])
os.write(1, b"started\\n")
os.read(0, 1)
os._exit(0)
"""


class NoDisplayError(RuntimeError):
    def __init__(self, cause: str) -> None:
        self._cause = cause.partition("\n")[0].strip(". ")
        text = tr(
            "There is no display to open a window on ({cause}). With the same arguments, "
            'print(lossviz.evaluate(…)) gives the report and lossviz.export("loss.png", …) the '
            "picture. In a notebook, a result shows as a table.",
            cause=self._cause,
        )
        super().__init__(text)

    def for_command(self) -> str:
        return tr(
            "there is no display to open a window on ({cause}); --export window.png needs none.",
            cause=self._cause,
        )


class DisplayTrial:
    """Starts at once and loads no Qt, so that it runs while the window's code is imported."""

    def __init__(self) -> None:
        core = sys.modules.get("PySide6.QtCore")
        is_running = core is not None and core.QCoreApplication.instance() is not None
        has_python = sys.executable and not getattr(sys, "frozen", False)
        self._process = None
        if has_python and not is_running:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-c", _TRIAL, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )

    @contextmanager
    def passed(self) -> Iterator[None]:
        """Raises `NoDisplayError`, or else Qt may be started inside."""
        if self._process is None:
            yield
            return
        with self._process as process:
            for line in process.stdout or ():
                if line.startswith(b"failed: "):
                    raise NoDisplayError(line.removeprefix(b"failed: ").decode())
                if line == b"started\n":
                    break
            yield
