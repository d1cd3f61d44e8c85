"""Saving a scene or a lesson, never over changes that the user has not seen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lossviz.files.disk import Stamp, stamp_of
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask, tell
from lossviz.ui.state.tasks import run_task


def save_content(
    window: QWidget,
    content: Scene | Lesson,
    path: Path,
    known: Stamp | None,
    saved: Callable[[Stamp | None], object],
    save_as: Callable[[], object],
) -> None:
    """`known` is the file as it was when the content was last read from it or saved to it."""
    from lossviz.files.scenes.scene_file import save_file

    def write() -> None:
        run_task(
            window,
            tr("Saving {name}…", name=path.name),
            lambda _: save_file(content, path),
            lambda _: saved(stamp_of(path)),
            partial(tell, window),
        )

    if known is None or stamp_of(path) in (known, None):
        write()
        return
    question = tr(
        "Another window or program has changed {name}. Overwrite its changes?", name=path.name
    )
    ask(window, question, {tr("Save as…"): save_as, tr("Overwrite"): write}, tr("Cancel"))
