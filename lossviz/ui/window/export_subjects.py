"""What can be exported from the page that is showing."""

from dataclasses import replace
from functools import partial

from lossviz.files.built_in.lessons import lesson_named
from lossviz.lessons.exercises import Attempt
from lossviz.scene.lesson import Step
from lossviz.text.message import tr
from lossviz.ui.lessons.contents import numbered_title
from lossviz.ui.lessons.exporting import Deck, ExportedSlide, pictured_panels
from lossviz.ui.lessons.panel_registry import PANELS
from lossviz.ui.storage.export_dialog import ExportSubject
from lossviz.ui.window.page_stack import PageStack


def export_subjects(pages: PageStack) -> list[ExportSubject]:
    """The first is all that is on screen. The contents have nothing."""
    if (step := pages.on_screen()) is None:
        return []
    subjects = [ExportSubject(tr("The whole page"), partial(_sheet, pages, step))]
    if pages.shows_a_step:
        subjects = [
            ExportSubject(tr("This slide"), partial(_slide, pages, step)),
            ExportSubject(tr("The whole lesson"), partial(deck, pages), has_pages=True),
        ]
    for name in pictured_panels(step):
        alone = Step("", (name,), names=step.names, view=step.view)
        subjects.append(ExportSubject(str(PANELS[name].title), partial(_sheet, pages, alone)))
    return subjects


def deck(pages: PageStack) -> Deck:
    """A lesson of the course is as it was written, and any other as it stands."""
    playback = pages.player.playback
    opened, name = playback.current, playback.current.lesson.name
    lesson = lesson_named(name) if name else opened.as_it_stands()
    return Deck(lesson, numbered_title(playback.lessons, opened), pages.theme)


def _sheet(pages: PageStack, step: Step) -> ExportedSlide:
    sheet = ExportedSlide(pages.active, pages.theme, is_for_a_class=False)
    sheet.show_step(pages.active, step, Attempt())
    return sheet


def _slide(pages: PageStack, step: Step) -> ExportedSlide:
    playback = pages.player.playback
    opened, place, count = playback.current, playback.place, len(playback.current.lesson.steps)
    sheet = ExportedSlide(pages.active, pages.theme, is_for_a_class=True)
    sheet.show_heading(numbered_title(playback.lessons, opened), place, count)
    summary = opened.lesson.summary * (place == count - 1)
    sheet.show_step(pages.active, step, replace(opened.attempts[place]), summary)
    return sheet
