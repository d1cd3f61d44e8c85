import pytest
from PySide6.QtCore import QStandardPaths

from lossviz.files.built_in.examples import examples
from lossviz.scene.arguments import read_arguments
from lossviz.ui.state import tasks
from lossviz.ui.window.language import use_language
from tests.driver import Driver


@pytest.fixture(autouse=True)
def private_settings(qapp, tmp_path, monkeypatch):
    qapp.setStyle("Fusion")
    monkeypatch.setattr(
        QStandardPaths, "writableLocation", lambda _: str(tmp_path / "XDG_DATA_HOME")
    )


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
