"""`python -m tests.thumbnails` draws the contents page's pictures from the lessons themselves."""

import os
from dataclasses import replace

from PIL import Image
from PySide6.QtWidgets import QApplication

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.scene.lesson import Lesson
from lossviz.text.language import LANGUAGES
from lossviz.ui.lessons.exporting import Deck
from lossviz.ui.storage.pictures import picture
from lossviz.ui.style.theme import Theme
from lossviz.ui.window.language import use_language
from tests.messages import RESOURCES

# For each lesson, the step whose picture stands for it, from 1.
STEPS = [4, 2, 2, 2, 4, 1, 3, 2, 4, 2, 5, 3, 5, 2, 1, 5, 2, 3, 4, 1]
# A picture this small needs far larger marks than a slide does.
DRAWN, SAVED = (1320, 672), (550, 280)


def draw(name, place, code):
    lesson = lesson_named(name)
    scenes = (step.scene for step in lesson.steps[place::-1])
    step = replace(lesson.steps[place], scene=next(filter(None, scenes)), hidden=False)
    step = replace(step, headline="", caption="", readings=(), sliders=(), exercise=None)
    deck = Deck(Lesson("", (step,), name), "", Theme(QApplication.instance()))
    deck.slide.setFixedSize(*DRAWN)
    whole = picture(deck)
    image = whole.copy(deck.slide.geometry())
    size, pixels = image.size().toTuple(), bytes(image.constBits())
    small = Image.frombuffer("RGB", size, pixels, "raw", "BGRX", image.bytesPerLine(), 1)
    path = RESOURCES / "thumbnails" / f"{name}.{code}.png"
    small.resize(SAVED, Image.Resampling.LANCZOS).quantize(128).save(path, optimize=True)


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    for code in LANGUAGES:
        use_language(code)
        for name, step in zip(lesson_names(), STEPS, strict=True):
            draw(name, step - 1, code)
