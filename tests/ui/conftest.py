import os
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QFont, QFontDatabase

from lossviz.files.built_in.examples import examples
from lossviz.scene.arguments import read_arguments
from lossviz.ui.state import tasks
from lossviz.ui.window.language import use_language
from tests.driver import Driver


@pytest.fixture(autouse=True, scope="session")
def usual_looks(qapp):
    qapp.setStyle("Fusion")
    if sys.platform == "win32":
        # Offscreen, Qt skips the collections that hold the Chinese fonts, and has no default.
        for file in Path(os.environ["QT_QPA_FONTDIR"]).glob("*.ttc"):
            QFontDatabase.addApplicationFont(str(file))
        qapp.setFont(QFont(["Segoe UI", "Noto Sans"], 9))


@pytest.fixture(autouse=True)
def patient_tasks(monkeypatch):
    """Or a busy machine would put a progress dialog in place of the one that a test awaits."""
    monkeypatch.setattr(tasks, "_PATIENCE", 60)


@pytest.fixture
def launch(qtbot, request):
    """Opens a scene, an example by its name, or the arguments of `evaluate`.

    A module's `FIRST_STEPS` are taken in every window that it opens.
    """
    opened = []

    def open_window(what="cross-entropy", *tables, size=(1280, 720), **options):
        if tables:
            what = read_arguments(what, tables, options)
        opened.append(Driver(examples()[what].scene if isinstance(what, str) else what, size))
        for step in getattr(request.module, "FIRST_STEPS", ()):
            step(opened[-1])
        return opened[-1]

    yield open_window
    for app in opened:
        app.close()


@pytest.fixture
def app(launch):
    return launch()


@pytest.fixture(autouse=True)
def in_english(qapp):
    use_language("en")
    yield
    use_language("en")
