"""The `lossviz` command."""

import argparse
import signal
import sys
from pathlib import Path

from lossviz.files import SUFFIX
from lossviz.files.examples import FIRST_EXAMPLE, examples
from lossviz.files.lessons import lesson_named, lesson_names
from lossviz.scene.lesson import Lesson
from lossviz.scene.scene import Scene
from lossviz.text import VERSION, language
from lossviz.text.errors import InputError
from lossviz.text.message import tr


def main() -> None:
    arguments = _parser().parse_args()
    if arguments.list_lessons:
        language.use(arguments.language or "en")
        for lesson in map(lesson_named, lesson_names()):
            print(f"{lesson.name:<22}{lesson.shown(lesson.title)}")
        return
    # Python cannot run its own handler for Ctrl+C while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from lossviz.ui.application import NoDisplayError, export_window, run
    except ImportError as error:
        sys.exit(tr("lossviz: Qt cannot start: {cause}", cause=error))
    try:
        chosen = lesson_named(arguments.lesson) if arguments.lesson else None
        if arguments.export:
            content = chosen or (_content_of(arguments.file) if arguments.file else None)
            export_window(content, arguments.export, arguments.present, arguments.language)
        else:
            run(arguments.file, chosen, arguments.present, arguments.language)
    except (InputError, NoDisplayError) as error:
        sys.exit(f"lossviz: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lossviz", description="See what a loss function does.")
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a scene, a lesson or a table to import")
    add("--lesson", metavar="NAME", help="open a lesson, by name or number")
    add("--list-lessons", action="store_true", help="name the lessons and exit")
    add("--present", action="store_true", help="start in presenter mode")
    add("--language", choices=language.LANGUAGES, help="by default, the system's")
    add("--export", type=Path, metavar="PICTURE", help="write .png, .pdf, .svg or .gif and exit")
    add("--version", action="version", version=f"lossviz {VERSION}")
    return parser


def _content_of(path: Path) -> Scene | Lesson:
    """With nobody to ask, a table's columns are taken as guessed."""
    from lossviz.files.importing import imported
    from lossviz.files.scene_file import open_file
    from lossviz.files.tables.columns import guess_uses
    from lossviz.files.tables.reading import sheets_in_file

    if path.suffix.lower() == SUFFIX:
        return open_file(path)
    sheets = sheets_in_file(path)
    return imported(examples()[FIRST_EXAMPLE].scene, sheets, guess_uses(sheets))


if __name__ == "__main__":
    main()
