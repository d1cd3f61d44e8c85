"""The `lossviz` command."""

import argparse
import io
import signal
import sys
from dataclasses import replace
from pathlib import Path

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.files.report import Request, content_of, report
from lossviz.losses.search import loss_called
from lossviz.text import VERSION, language
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.window.display import NoDisplayError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe's own has no Chinese
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = _parser()
    arguments = parser.parse_args()
    names_columns = arguments.predictions or arguments.targets
    if not arguments.file and (arguments.report or names_columns or arguments.loss):
        parser.error("--report, --predictions, --targets and --loss need a FILE")
    try:
        request = _request(arguments) if arguments.file else None
        if request and request.is_scene:
            if names_columns:
                parser.error("--predictions and --targets are for table files")
            if request.loss and not (arguments.report or arguments.export):
                parser.error("for a scene, --loss needs --report or --export")
        if arguments.list_lessons or arguments.report:
            language.use(arguments.language or "en")
            if sys.platform != "win32":  # end quietly when `head` has read enough
                signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            print(report(request) if request and arguments.report else _lesson_list())
        else:
            _open_window(arguments, request)
    except InputError as error:
        sys.exit(f"lossviz: {error}")
    except NoDisplayError as error:
        sys.exit(f"lossviz: {error.for_command()}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lossviz", description="See what a loss function does.")
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a scene, a lesson or a table to import")
    add("--report", action="store_true", help="print FILE's loss and advice, with no window")
    add("--predictions", metavar="A,B", help="the columns or the array that hold predictions")
    add("--targets", metavar="C", help="the columns or the array that hold targets")
    add("--loss", metavar="NAME", help="by default, the one that suits the numbers")
    add("--lesson", metavar="NAME", help="open a lesson, by name or number")
    add("--list-lessons", action="store_true", help="name the lessons and exit")
    add("--present", action="store_true", help="start in presenter mode")
    add("--language", choices=language.LANGUAGES, help="by default, the system's")
    add("--export", type=Path, metavar="PICTURE", help="write .png, .pdf, .svg or .gif and exit")
    add("--version", action="version", version=f"lossviz {VERSION}")
    return parser


def _request(arguments: argparse.Namespace) -> Request:
    request = Request(arguments.file, arguments.predictions, arguments.targets)
    if not arguments.loss:
        return request
    loss, options = loss_called(arguments.loss)
    keyed = {loss.described(name).key: value for name, value in options.items()}
    return replace(request, loss=loss.name, options=keyed)


def _lesson_list() -> str:
    titles = {name: lesson_named(name).title for name in lesson_names()}
    return "\n".join(f"{name:<22}{tr(title)}" for name, title in titles.items())


def _open_window(arguments: argparse.Namespace, request: Request | None) -> None:
    # Python cannot run its own handler for Ctrl+C while Qt waits for events.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from lossviz.ui.window.application import export_window, leave_at_once, run
    except ImportError as error:
        sys.exit(tr("lossviz: Qt cannot start: {cause}", cause=error))
    chosen = lesson_named(arguments.lesson) if arguments.lesson else None
    if arguments.export:
        content = chosen or (content_of(request) if request else None)
        export_window(content, arguments.export, arguments.present, arguments.language)
        leave_at_once(0)
    else:
        _allow_open_files()
        run(request, chosen, arguments.present, arguments.language)


def _allow_open_files() -> None:
    """Each copy of unsaved work holds a lock file open, and macOS starts with room for 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, 8192)), most))


if __name__ == "__main__":
    main()
