"""Signals, logging out and a display that has gone, each in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from lossviz.files.scenes.recovery_file import read_recovery
from lossviz.files.scenes.scene_file import open_file

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")

PRELUDE = """
import os, signal, sys, time
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView
import lossviz
from lossviz.ui.window import application

def half_type():
    (window,) = application.open_windows
    window.findChild(QAction, "add_step_action").trigger()
    window.pages.turn_to("explore")
    table = window.findChild(QTableView, "predictions")
    table.edit(table.currentIndex())
    QTest.keyClicks(table.indexWidget(table.currentIndex()), "42")
    print("ready", flush=True)
"""
COMMAND = """
from lossviz.__main__ import main
application.offer_recovery = lambda window: half_type()
main()
"""
BLOCKING = """
qt = QApplication([])
QTimer.singleShot(0, half_type)
lossviz.show("mse", [0], [0])
"""
NOT_BLOCKING = """
lossviz.show("mse", [0], [0], block=False)
half_type()
time.sleep(60)
"""
OWN_HANDLER = """
def own(number, frame):
    print("heard", flush=True)
    (window,) = application.open_windows
    window.document.undo()
    QTimer.singleShot(0, window.close)

signal.signal(signal.SIGTERM, own)
before = [signal.getsignal(each) for each in signal.Signals]
"""
RESTORED = """
print(before == [signal.getsignal(each) for each in signal.Signals], signal.set_wakeup_fd(-1))
"""


def signalled(script, number):
    # A test run in the background inherits ignored signals.
    defaults = "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    defaults += "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
    command = [sys.executable, "-c", PRELUDE + defaults + script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "ready\n"
            child.send_signal(number)
            return child.wait(30), child.stdout.read()
        finally:
            child.kill()


@pytest.mark.parametrize("script", [COMMAND, BLOCKING, NOT_BLOCKING], ids=["run", "show", "return"])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_keeps_the_work_and_still_ends_the_program(tmp_path, script, name):
    number = signal.Signals[name]
    assert signalled(script, number)[0] == -number
    folder = tmp_path / "XDG_DATA_HOME/lossviz"
    (copy,) = folder.glob("unsaved/*.npz")
    assert 42 in read_recovery(copy).predictions.values
    assert len(open_file(folder / "my-lesson.lossviz").steps) == 1


def test_the_callers_handler_is_called_and_put_back():
    script = OWN_HANDLER + BLOCKING + RESTORED
    assert signalled(script, signal.SIGTERM) == (0, "heard\nTrue -1\n")


LOGOUT = """
from PySide6.QtGui import QSessionManager
lossviz.show("mse", [0], [0], block=False)
half_type()
qt = QApplication.instance()
manager = next(each for each in qt.children() if isinstance(each, QSessionManager))
qt.commitDataRequest.emit(manager)
os._exit(0)
"""


def test_logging_out_keeps_the_work(tmp_path):
    subprocess.run([sys.executable, "-c", PRELUDE + LOGOUT], check=True, timeout=60)
    (copy,) = tmp_path.glob("XDG_DATA_HOME/lossviz/unsaved/*.npz")
    assert read_recovery(copy).predictions.values.item() == 42


STALE = """
import os, lossviz
try:
    lossviz.show("mse", [0], [0], block=False)
except RuntimeError as error:
    print(error)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
print(lossviz.show("mse", [0], [2], block=False).document.evaluation.value)
"""


@pytest.mark.parametrize("platform", ["xcb", "wayland", "no-such-plugin"])
def test_show_raises_without_a_display_and_works_later(tmp_path, platform):
    gone = str(tmp_path / "gone")
    environment = {"QT_QPA_PLATFORM": platform, "DISPLAY": gone, "WAYLAND_DISPLAY": gone}
    output = subprocess.check_output(
        [sys.executable, "-c", STALE], env=os.environ | environment, text=True, timeout=60
    )
    refusal, value = output.splitlines()
    assert "no display" in refusal
    assert value == "4.0"


def test_more_copies_can_be_locked_than_a_mac_allows_at_first():
    script = """
import os, resource
from lossviz.__main__ import main
from lossviz.ui.storage.recovery import Recovery
from lossviz.ui.window import application

def claim(window):
    copies = [Recovery() for _ in range(300)]
    copies[0].path.parent.mkdir(parents=True, exist_ok=True)
    print(sum(each.claim() for each in copies), flush=True)
    os._exit(0)

resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
application.offer_recovery = claim
main()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert result.stdout == b"300\n"
