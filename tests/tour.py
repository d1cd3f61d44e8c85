"""`python -m tests.tour FOLDER` opens every page on the real display, and then presents each.

It saves what it saw, and prints any text that is clipped, overlapping or too small.
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from lossviz.files.built_in.examples import FIRST_EXAMPLE, examples
from lossviz.files.built_in.lessons import lesson_named
from lossviz.ui.window.application import open_window
from lossviz.ui.window.display import DisplayTrial
from lossviz.ui.window.page_stack import PAGES
from tests.driver import Driver
from tests.ui.legibility import faults


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    app = Driver.of(open_window(examples()[FIRST_EXAMPLE].scene, False, DisplayTrial()))
    window = app.window
    print(QApplication.platformName(), "at scale", window.devicePixelRatioF())
    for mode in ("window", "presenting"):
        app.idle(1200)
        print(mode, window.size().toTuple(), "on", window.screen().name(), flush=True)
        for page in (*PAGES, "slide"):
            window.pages.play(lesson_named("4")) if page == "slide" else app.trigger(page)
            app.rest()
            window.grab().save(str(folder / f"{mode}-{page}.png"))
            if found := faults(window, window.height() / 40 * window.theme.presenting):
                print(" ", page, found, flush=True)
        window.pages.player.playback.show_contents()
        window.presenter.toggle()
    app.idle(1200)
    print("back to", window.size().toTuple(), "on", window.screen().name())
    app.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["LOSSVIZ_HOME"]:
        main(Path(sys.argv[1]))
