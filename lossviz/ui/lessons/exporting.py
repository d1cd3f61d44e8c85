"""Slides and figures as they go into a file: drawn off screen, with nothing to press."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QSlider, QToolButton, QWidget

from lossviz.lessons.exercises import Attempt, answer_text, solution_of
from lossviz.lessons.facts import Facts
from lossviz.lessons.playback import OpenLesson
from lossviz.lessons.templates import filled, for_paper
from lossviz.scene.lesson import Lesson, Step
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.lessons.capture import look_as
from lossviz.ui.lessons.panel_registry import PANELS, page_of
from lossviz.ui.lessons.prose import Prose
from lossviz.ui.lessons.readings import settings_of
from lossviz.ui.lessons.slide import Slide
from lossviz.ui.lessons.step_dots import StepDots
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.pictures import Exportable
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.widgets.controls import Line, column, put_away, row
from lossviz.ui.widgets.progressive_job import finish_jobs

# Panels that are only controls, and what stands for each in a file.
_CONTROLS = {
    "setup": ("value",),
    "run": ("standings",),
    "loss_list": ("losses",),
    "playback": (),
    "precision": (),
    "options": (),
}
_ANSWERS_A_PAGE = 4


def pictured_panels(step: Step) -> tuple[str, ...]:
    kept = (each for name in step.panels for each in _CONTROLS.get(name, (name,)))
    return tuple(dict.fromkeys(kept)) or ("value",)


def _readings(step: Step) -> list[str]:
    return [f"{label} = {value}" for label, value in step.readings or [(tr("Loss"), "$loss")]]


class ExportedSlide(Exportable):
    def __init__(self, state: ViewState, like: Theme, is_for_a_class: bool) -> None:
        super().__init__(like, is_for_a_class)
        self._title, self._dots = Line(), StepDots(self.theme, has_number=True)
        self._heading = QWidget()
        self._heading.setLayout(row((self._title, 1), self._dots))
        self._heading.hide()
        self.slide = Slide(state, self.theme, is_live=False)
        self._error = Line()
        self._stack = column(self._heading, self._error, (self.slide, 1))
        px = self.theme.px
        self._stack.setContentsMargins(px(1.4), px(0.6), px(1.4), px(0.8))
        self._stack.setSpacing(px(0.4))
        self.setLayout(self._stack)

    def show_heading(self, title: str, place: int, count: int) -> None:
        self._title.say(title)
        self._dots.show_place(place, count, frozenset())
        self._heading.show()

    def show_step(self, state: ViewState, step: Step, attempt: Attempt, summary: str = "") -> None:
        step = replace(step, panels=pictured_panels(step), is_plain=True, highlight="")
        step = replace(step, caption=for_paper(step.caption))
        self.slide.show_step(state, step, attempt, summary)
        self._error.say(state.document.error or "", "error")
        self._error.setVisible(state.document.error is not None)
        self.show()
        finish_jobs(state)
        is_a_strip = all(PANELS[name].is_bar for name in step.panels) and self._heading.isHidden()
        if is_a_strip and self.slide.host:
            self.setFixedHeight(self.slide.host.sizeHint().height() + self.theme.px(2))
        for kind in (QToolButton, QSlider, QComboBox):
            put_away(
                filter(QWidget.isVisible, self.slide.stage.findChildren(kind)), self.slide.stage
            )


class Deck(ExportedSlide):
    """A page for each step, and then the answers. Its states are its own."""

    def __init__(self, lesson: Lesson, title: str, like: Theme) -> None:
        self._owner = QWidget()
        self._opened = OpenLesson(lesson, partial(ViewState, parent=self._owner))
        super().__init__(self._opened.state(0), like, is_for_a_class=True)
        self._owner.setParent(self)
        self._owner.hide()
        self._name = title
        self.setWindowTitle(title)
        self._turn_to(0)

    def pages(self) -> Iterator[None]:
        steps = self._opened.lesson.steps
        for place in range(len(steps)):
            self._turn_to(place)
            yield
        answers = [self._answer(place) for place, step in enumerate(steps) if step.exercise]
        self.slide.hide()
        self._dots.hide()
        for first in range(0, len(answers), _ANSWERS_A_PAGE):
            page = self._answers_page(answers[first : first + _ANSWERS_A_PAGE])
            self._stack.addWidget(page, 1)
            page.show()
            yield
            page.hide()

    def _turn_to(self, place: int) -> None:
        lesson, state = self._opened.lesson, self._opened.state(place)
        step = lesson.steps[place]
        look_as(state, step, step.hidden, is_played=not step.exercise)
        self.show_heading(self._name, place, len(lesson.steps))
        is_last = place == len(lesson.steps) - 1
        self.show_step(state, step, Attempt(), lesson.summary * (is_last and not step.exercise))

    def _answer(self, place: int) -> tuple[str, str]:
        step, state = self._opened.lesson.steps[place], self._opened.state(place)
        assert step.exercise
        start, answer = state.document.scene, ""

        def facts() -> Facts:
            if page_of(step.panels) == "train":
                state.race.sync()
            finish_jobs(state)
            return facts_of(state, step)

        question = filled(for_paper(step.caption) or step.headline, facts(), step.hidden)
        with suppress(InputError):
            answer = answer_text(step.exercise, facts())
            if step.exercise.kind == "goal" and (
                solved := solution_of(step.exercise, facts(), start)
            ):
                state.document.edit("", lambda _: solved)
                answer = ", ".join(settings_of(step, solved) or _readings(step))
        lead = tr("The answer is {answer}.", answer=answer) if answer else ""
        if answer and step.exercise.kind == "goal":
            lead = tr("One solution has {answer}.", answer=answer)
        reply = filled(f"{lead} {step.exercise.explanation}", facts())
        state.document.undo()
        return tr("Step {step}: {question}", step=place + 1, question=question), reply

    def _answers_page(self, answers: list[tuple[str, str]]) -> QWidget:
        page = QWidget()
        large, stack = Magnified(self.theme, page), column()
        large.magnify(1.3)
        stack.setSpacing(large.px(0.3))

        def write(text: str, colour: str, size: float = 1, is_bold: bool = False) -> None:
            stack.addWidget(words := Prose(large, "", size, 2, is_bold))
            words.say(text, colour)

        write(tr("Answers"), "text", 1.45, is_bold=True)
        for question, reply in answers:
            stack.addSpacing(large.px(0.5))
            write(question, "muted")
            write(reply, "text", 1.1)
        stack.addStretch(1)
        write(self._opened.lesson.summary, "prediction", 1.1, is_bold=True)
        page.setLayout(stack)
        return page
