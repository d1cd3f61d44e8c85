"""The `lossviz` command."""

import argparse
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from lossviz.files import SUFFIX
from lossviz.files.examples import FIRST_EXAMPLE, examples
from lossviz.files.tables.columns import guess_uses
from lossviz.files.tables.reading import sheets_in_file
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr


def main() -> None:
    parser = argparse.ArgumentParser("lossviz", description=tr("See what a loss function does."))
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help=tr("a saved scene, or a table to import")
    )
    parser.add_argument(
        "--export",
        metavar="PICTURE",
        help=tr("draw the window into a file and exit; needs no display"),
    )
    parser.add_argument(
        "--present", action="store_true", help=tr("start full screen, in large type")
    )
    parser.add_argument("--version", action="version", version=f"lossviz {version('lossviz')}")
    arguments = parser.parse_args()
    # Python cannot run its own handler for Ctrl+C while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from lossviz.ui.application import NoDisplayError, export_window, run
    except ImportError as error:
        sys.exit(tr("lossviz: Qt cannot start: {cause}", cause=error))
    try:
        if arguments.export:
            export_window(_scene_in(arguments.file), arguments.export)
        else:
            run(arguments.file, arguments.present)
    except (InputError, NoDisplayError) as error:
        sys.exit(f"lossviz: {error}")


def _scene_in(path: Path | None) -> Scene:
    """With nobody to ask, a table's columns are taken as guessed."""
    from lossviz.files.importing import imported
    from lossviz.files.scene_file import open_scene

    scene = examples()[FIRST_EXAMPLE].scene
    if path is None:
        return scene
    if path.suffix.lower() == SUFFIX:
        return open_scene(path)
    sheets = sheets_in_file(path)
    return imported(scene, sheets, guess_uses(sheets))


if __name__ == "__main__":
    main()
