"""From starting the `lossviz` command to its first finished paint."""

import os
import subprocess
import sys
import tempfile
import time

LAUNCH = """
import os, time
from PySide6.QtCore import QTimer
from lossviz.__main__ import main
from lossviz.ui.window.main_window import MainWindow

def report():
    print(time.time(), flush=True)
    os._exit(0)

MainWindow.paintEvent = lambda *_: QTimer.singleShot(0, report)
main()
"""


def first_paint(environment):
    start = time.time()
    return float(subprocess.check_output([sys.executable, "-c", LAUNCH], env=environment)) - start


def first_paints():
    """With the bytecode that an install has, which the first launch writes."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        return [first_paint(environment) for _ in range(8)][1:]


def cases():
    return {"launch: first paint": first_paints}
