"""From starting the `lossviz` command to its first finished paint."""

import subprocess
import sys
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


def first_paint():
    start = time.time()
    return float(subprocess.check_output([sys.executable, "-c", LAUNCH])) - start


def cases():
    return {"launch: first paint": lambda: [first_paint() for _ in range(5)]}
