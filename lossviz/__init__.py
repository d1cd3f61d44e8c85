"""See what a loss function does. Importing this package loads no Qt."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lossviz.api import evaluate, fit, landscape
from lossviz.files.tables.reading import parse_table, read_table
from lossviz.scene.arguments import read_arguments
from lossviz.text.errors import InputError

if TYPE_CHECKING:
    from lossviz.ui.window.main_window import MainWindow

__all__ = [
    "InputError",
    "evaluate",
    "export",
    "fit",
    "landscape",
    "parse_table",
    "read_table",
    "show",
]


def show(loss: Any, /, *tables: Any, block: bool = True, **options: Any) -> "MainWindow":
    """Open the window on these numbers and return it. Takes the arguments of `evaluate`."""
    scene = read_arguments(loss, tables, options)
    from lossviz.ui.window.display import DisplayTrial

    trial = DisplayTrial()
    from lossviz.ui.window.application import open_window

    return open_window(scene, block, trial)


def export(path: str | os.PathLike[str], loss: Any, /, *tables: Any, **options: Any) -> None:
    """Write the window's picture as .png, .pdf, .svg or .gif. It needs no display."""
    from lossviz.ui.window.export_process import export_apart

    export_apart(read_arguments(loss, tables, options), Path(path))
