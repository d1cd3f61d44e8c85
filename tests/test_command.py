import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

DISPLAY_NAMES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def lossviz(*arguments, **environment):
    bare = {name: value for name, value in os.environ.items() if name not in DISPLAY_NAMES}
    command = [sys.executable, "-m", "lossviz", *map(str, arguments)]
    return subprocess.run(
        command, env=bare | environment, capture_output=True, text=True, timeout=60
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
