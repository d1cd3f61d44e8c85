import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

from tests.cases import REFERENCE

DISPLAY_NAMES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def lossviz(*arguments, **environment):
    bare = {name: value for name, value in os.environ.items() if name not in DISPLAY_NAMES}
    command = [sys.executable, "-m", "lossviz", *map(str, arguments)]
    return subprocess.run(
        command, env=bare | environment, capture_output=True, encoding="utf-8", timeout=120
    )


def test_export_needs_no_display(tmp_path):
    assert lossviz("--export", tmp_path / "window.png").returncode == 0
    picture = QImage(str(tmp_path / "window.png"))
    assert (picture.width(), picture.height()) == (1920, 1080)
    assert len({picture.pixel(x, 400) for x in range(1920)}) > 100


def test_a_picture_that_cannot_be_written_is_one_line(tmp_path):
    result = lossviz("--export", tmp_path / "missing" / "window.png")
    assert result.returncode == 1
    assert result.stderr.startswith("lossviz: Could not write")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "xcb"}])
def test_no_display_is_one_line(environment):
    result = lossviz(**environment)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert "no display" in line


def test_lessons_are_listed_by_name_and_exported(tmp_path):
    names = [line.split()[0] for line in lossviz("--list-lessons").stdout.splitlines()]
    assert len(names) == 20
    assert lossviz("--lesson", names[3], "--export", tmp_path / "a.pdf").returncode == 0
    assert b"/Count 8" in (tmp_path / "a.pdf").read_bytes()
    assert "--list-lessons" in lossviz("--lesson", "nope").stderr


def test_a_table_file_is_exported_as_guessed(tmp_path):
    (tmp_path / "a.csv").write_text("pred,target\n0,2\n3,3\n")
    assert lossviz(tmp_path / "a.csv", "--export", tmp_path / "a.svg").returncode == 0
    assert ">2.0000<" in (tmp_path / "a.svg").read_text(encoding="utf-8")


FAULTY = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLabel
from lossviz.__main__ import main
from lossviz.ui.window import application
from lossviz.ui.plots import painting

def end(window, timer, loss):
    timer.stop()
    print(loss.text())
    window.close()

def break_painting(window):
    painting.curve = lambda *_, **__: 1 / 0
    window.state.refit()
    timer = QTimer(window, interval=50)
    status, loss = (window.findChild(QLabel, name) for name in ("status", "loss_value"))
    timer.timeout.connect(lambda: "wrong" in status.text() and end(window, timer, loss))
    timer.start()

application.offer_recovery = break_painting
main()
"""


def test_an_unexpected_exception_is_logged_and_told_and_the_window_lives(tmp_path):
    output = subprocess.check_output([sys.executable, "-c", FAULTY], text=True, timeout=60)
    assert output.strip() == "0.9759"
    assert "ZeroDivisionError" in (tmp_path / "XDG_DATA_HOME/lossviz/faults.log").read_text()


REPORTING = """
import sys
from lossviz.__main__ import main
main()
assert not any("PySide" in name for name in sys.modules)
"""


@pytest.mark.parametrize(
    ("arguments", "loss"),
    [
        (["format-1.lossviz"], "1.7014"),
        (["files/score-named-y.csv"], "0.4194"),
        (["files/two-regressors.csv", "--predictions", "tree_pred", "--loss", "RMSE"], "2.3363"),
    ],
)
def test_a_report_loads_no_qt(arguments, loss):
    command = [
        sys.executable,
        "-c",
        REPORTING,
        REFERENCE / arguments[0],
        *arguments[1:],
        "--report",
    ]
    assert f": {loss}\n" in subprocess.check_output(command, text=True, timeout=60)


@pytest.mark.parametrize("options", [["--report"], ["--export", "never.png"]])
def test_the_command_refuses_a_file_with_two_readings(options):
    result = lossviz(REFERENCE / "more_files" / "two-outcomes.csv", *options)
    assert (result.returncode, result.stdout) == (1, "")
    assert "--predictions risk --targets died --loss bce" in result.stderr


def test_chinese_goes_whole_through_a_pipe_whose_own_encoding_lacks_it():
    result = lossviz("--list-lessons", "--language", "zh_CN", PYTHONIOENCODING="cp1252")
    assert "什么是损失" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_a_reader_that_stops_early_gets_no_traceback():
    command = [sys.executable, "-m", "lossviz", "--list-lessons"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_export_has_one_size_whatever_the_displays_scale(tmp_path):
    assert lossviz("--export", tmp_path / "a.png", QT_SCALE_FACTOR="1.5").returncode == 0
    assert QImage(str(tmp_path / "a.png")).size().toTuple() == (1920, 1080)
