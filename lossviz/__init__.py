"""See what a loss function does. Importing this package loads no Qt."""

from typing import TYPE_CHECKING, Any

from lossviz.api import evaluate, fit, landscape
from lossviz.files.tables.reading import parse_table, read_table
from lossviz.scene.arguments import read_arguments
from lossviz.text.errors import InputError

if TYPE_CHECKING:
    from lossviz.ui.window.main_window import MainWindow

__all__ = ["InputError", "evaluate", "fit", "landscape", "parse_table", "read_table", "show"]


def show(loss: str, /, *tables: Any, block: bool = True, **options: Any) -> "MainWindow":
    """Open the window on these numbers and return it. Takes the arguments of `evaluate`."""
    scene = read_arguments(loss, tables, options)
    from lossviz.ui.window.display import DisplayTrial

    trial = DisplayTrial()
    from lossviz.ui.window.application import open_window

    return open_window(scene, block, trial)
