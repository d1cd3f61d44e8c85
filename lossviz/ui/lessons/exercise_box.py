"""An exercise beside the picture: the ways to answer it, and what is said of the answer."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lossviz.lessons.exercises import (
    CHOICE_LETTERS,
    Attempt,
    Verdict,
    answer_text,
    judge_choice,
    judge_goal,
    judge_number,
    right_choices,
    solution_of,
)
from lossviz.lessons.facts import Facts
from lossviz.lessons.templates import filled
from lossviz.scene.lesson import Exercise, Step
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.lessons.choice_button import ChoiceButton
from lossviz.ui.lessons.prose import Prose
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, Item, button, column, number_field, put_away, row


class ExerciseBox(QWidget):
    # With whether the student found the answer.
    settled = Signal(bool)
    changed = Signal()

    def __init__(
        self, state: ViewState, theme: Theme, step: Step, attempt: Attempt, is_live: bool
    ) -> None:
        super().__init__()
        assert step.exercise
        self._state, self._theme, self._step, self._is_live = state, theme, step, is_live
        self._exercise: Exercise = step.exercise
        self.attempt, kind = attempt, step.exercise.kind
        letters = CHOICE_LETTERS[: len(step.exercise.replies) * (kind == "choice")]
        self._choices = [ChoiceButton(theme, letter) for letter in letters]
        for place, choice in enumerate(self._choices):
            choice.clicked.connect(partial(self._give, place))
        self._field = number_field("answer", tr("Your answer"))
        self._field.setPlaceholderText(tr("Your answer"))
        self._field.setText(attempt.given if isinstance(attempt.given, str) else "")
        self._field.returnPressed.connect(self._check)
        check = button(tr("Check"), tr("Check the number."), self._check, "outlined", "check")
        self._hint = button(tr("Hint"), tr("Show a hint."), self._show_hint, "link", "hint")
        self._show = button(
            tr("Show the answer"),
            tr("While you present, Next does this too."),
            self.show_answer,
            "link",
            "show_answer",
        )
        self._again = button(
            tr("Start again"), tr("Go back to the question."), self._start_again, "link", "again"
        )
        self._feedback = Prose(theme, "feedback", 0.95, 6)
        self._check_button = check
        self._stack, self._line = column(), row()
        self._stack.setSpacing(0)
        self.setLayout(self._stack)

    def lay_out(self, is_across: bool) -> None:
        """In a column beside the picture, or in a strip above it."""
        typed: list[Item] = [(self._field, 1), self._check_button]
        if is_across:
            links = self._hint, self._show, self._again
            self._line = row(*((each, 2) for each in self._choices), *typed, *links, STRETCH)
            self._stack.addLayout(self._line)
            self._stack.addWidget(self._feedback)
            self._feedback.keep_room(self._is_live)
        else:
            asking = row(self._hint, STRETCH, self._show)
            self._line = column(
                *self._choices, row(*typed), asking, self._feedback, row(self._again, STRETCH)
            )
            self._stack.addLayout(self._line)
        is_typed = self._exercise.kind == "number" and self._is_live
        put_away([self._field, self._check_button] * (not is_typed), self)
        put_away([self._hint, self._show, self._again] * (not self._is_live), self)

    def show_facts(self, facts: Facts) -> None:
        attempt, exercise, document = self.attempt, self._exercise, self._state.document
        self._line.setSpacing(self._theme.px(0.35))
        if attempt.scene is not document.scene:  # they were for other numbers
            attempt.given, attempt.scene = None, document.scene
            attempt.shows_hint &= exercise.kind != "goal"
        try:
            verdict = self._verdict(facts)
            text, colour = self._said(verdict, facts)
            right = right_choices(exercise, facts) if self._choices else []
        except InputError as error:
            verdict, text, colour, right = None, str(error), "error", []
        if verdict and verdict.is_right and not attempt.is_settled and not document.gesture:
            self._settle(is_solved=True)
            return
        self._feedback.say(filled(text, facts, self._state.is_hidden), colour)
        for place, (choice, reply) in enumerate(zip(self._choices, exercise.replies, strict=False)):
            is_judged = place == attempt.given or (attempt.shows_answer and place in right)
            choice.show_choice(filled(reply.text, facts), place in right if is_judged else None)
        is_answered = attempt.shows_answer or bool(verdict and verdict.is_right)
        self._hint.setVisible(bool(exercise.hint) and not is_answered and not attempt.shows_hint)
        self._again.setVisible(is_answered or self._has_moved)
        self._show.setVisible(not is_answered)

    def show_answer(self) -> None:
        attempt, document = self.attempt, self._state.document
        attempt.given, attempt.shows_answer, attempt.shows_hint = None, True, False
        self._settle(is_solved=False)
        if self._exercise.kind == "goal":
            with suppress(InputError):  # the box says what is wrong with the goal
                facts, start = facts_of(self._state, self._step), document.scene.as_opened()
                if solution := solution_of(self._exercise, facts, start):
                    document.edit(tr("Show the answer"), lambda _: solution)

    @property
    def _has_moved(self) -> bool:
        scene = self._state.document.scene
        return scene != scene.as_opened()

    def _verdict(self, facts: Facts) -> Verdict | None:
        given, exercise = self.attempt.given, self._exercise
        if exercise.kind == "goal":
            verdict = judge_goal(exercise, facts, self._state.document.scene)
            return verdict if self._has_moved else None
        if isinstance(given, str):
            return judge_number(exercise, facts, given)
        return None if given is None else judge_choice(exercise, facts, given)

    def _said(self, verdict: Verdict | None, facts: Facts) -> tuple[str, str]:
        attempt, exercise = self.attempt, self._exercise
        is_right, why = verdict or (False, "")
        answer = answer_text(exercise, facts) if exercise.kind == "number" else ""
        lead = tr("The answer is {answer}.", answer=answer) if answer else ""
        if attempt.shows_answer and (is_right or not verdict):
            return f"{lead} {exercise.explanation}", "text"
        if is_right:
            return f"✓ {lead or tr('Correct.')} {exercise.explanation}", "target"
        if not self._is_live:
            return "", "text"
        if attempt.shows_hint:
            return exercise.hint, "advice"
        if verdict is None or self._state.document.is_dragging:
            return "", "text"
        if exercise.kind == "goal":
            return why, "advice"
        return f"✗ {why or tr('That is not the answer.')}", "error"

    def _give(self, answer: int | str) -> None:
        self._state.document.commit()
        attempt = self.attempt
        attempt.given, attempt.scene, attempt.shows_hint = answer, self._state.document.scene, False
        self.changed.emit()

    def _check(self) -> None:
        self._field.setModified(False)
        self._give(self._field.text())

    def _show_hint(self) -> None:
        self.attempt.shows_hint = True
        self.changed.emit()

    def _settle(self, is_solved: bool) -> None:
        was_settled, self.attempt.is_settled = self.attempt.is_settled, True
        self.settled.emit(is_solved and not was_settled)

    def _start_again(self) -> None:
        self._state.document.edit(tr("Start again"), Scene.as_opened)
        vars(self.attempt).update(vars(Attempt()))
        self._field.clear()
        self._state.hide_results(self._step.hidden, self._step.view.revealed * self._step.hidden)
        self.changed.emit()
