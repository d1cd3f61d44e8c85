"""The `lossviz` command."""

import argparse
import signal
import sys
from importlib.metadata import version

from lossviz.files.examples import FIRST_EXAMPLE, examples
from lossviz.text.errors import InputError
from lossviz.text.message import tr


def main() -> None:
    parser = argparse.ArgumentParser("lossviz", description=tr("See what a loss function does."))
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
        from lossviz.ui.application import NoDisplayError, export_window, open_window
    except ImportError as error:
        sys.exit(tr("lossviz: Qt cannot start: {cause}", cause=error))
    scene = examples()[FIRST_EXAMPLE].scene
    try:
        if arguments.export:
            export_window(scene, arguments.export)
        else:
            open_window(scene, block=True, present=arguments.present)
    except (InputError, NoDisplayError) as error:
        sys.exit(f"lossviz: {error}")


if __name__ == "__main__":
    main()
