"""The form in which a teacher writes an exercise."""

from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QApplication,
    QButtonGroup,
    QDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from lossviz.lessons.exercises import CHOICE_LETTERS, solution_of
from lossviz.lessons.facts import Facts
from lossviz.lessons.templates import computed
from lossviz.scene.lesson import Exercise, ExerciseKind, Reply
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief
from lossviz.ui.dialogs.simple import ask, paragraph, push_button
from lossviz.ui.lessons.fact_menu import insert_button
from lossviz.ui.widgets.controls import STRETCH, Segments, named, row, set_tone, toggle

# The tests of a choice that is always right, and never.
_RIGHT, _WRONG = "1", "0"


def _field(name: str, placeholder: str = "") -> QLineEdit:
    return named(QLineEdit(placeholderText=placeholder), name, placeholder)


class _ReplyRow(QWidget):
    """A choice, or a wrong answer that is foreseen."""

    def __init__(self, letter: str) -> None:
        super().__init__()
        self.right = toggle(tr("Correct"), tr("This is the correct choice."), lambda _: None)
        self.right.setObjectName(f"correct_{letter}")
        self.given = _field(f"reply_{letter}")
        self.why = _field(f"why_{letter}", tr("Why it is wrong"))
        self.test = _field(f"test_{letter}", tr("Correct when"))
        self.test.hide()
        self.setLayout(row((self.given, 2), self.right, (self.test, 2), (self.why, 3)))

    def show_reply(self, reply: Reply, is_choice: bool) -> None:
        self.given.setText(reply.text if is_choice else reply.test)
        self.why.setText(reply.why_wrong)
        self.right.setChecked(is_choice and reply.test == _RIGHT)
        self.test.setText(reply.test * (is_choice and reply.test not in (_RIGHT, _WRONG)))

    def reply(self, is_choice: bool, is_live: bool) -> Reply | None:
        given, why = self.given.text().strip(), self.why.text().strip()
        if not given:
            return None
        if not is_choice:
            return Reply(given, why)
        fixed = _RIGHT if self.right.isChecked() else _WRONG
        return Reply(self.test.text().strip() or _WRONG if is_live else fixed, why, given)


class ExerciseDialog(QDialog):
    # With the exercise, or None if it is removed; and the question.
    made = Signal(object, str)

    def __init__(
        self, parent: QWidget, old: Exercise | None, question: str, page: str, facts: Facts
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Exercise"))
        self._old, self._facts = old or Exercise("choice"), facts
        self._kind = Segments("exercise_kind", tr("How a student answers."))
        kinds = {"choice": tr("Choice"), "number": tr("Number"), "goal": tr("Goal")}
        self._kind.offer(kinds, self._old.kind)
        self._kind.chosen.connect(self._follow)
        tip = tr("Give each choice a condition, such as $loss < 1, in place of a fixed answer.")
        self._is_live = toggle(
            tr("Depends on the scene"), tip, lambda _: self._follow(), "live_choices"
        )
        self._question, self._answer = _field("question"), _field("exercise_answer")
        self._hint, self._explanation = _field("exercise_hint"), _field("explanation")
        self._rows = [_ReplyRow(letter) for letter in CHOICE_LETTERS]
        self._rights = QButtonGroup(self)
        self._status = paragraph(name="exercise_status")
        insert = insert_button(lambda: (page, facts), self._field_in_use)
        self._ok = push_button(tr("OK"), self._finish, is_default=True)
        remove = push_button(
            tr("Remove the exercise"), lambda: self.made.emit(None, question), self.accept
        )
        self._form = form = QFormLayout(self)
        form.addRow(tr("Kind"), row(self._kind, self._is_live, STRETCH, insert))
        form.addRow(tr("Question (the caption)"), self._question)
        form.addRow(tr("Answer"), self._answer)
        for letter, each in zip(CHOICE_LETTERS, self._rows, strict=True):
            form.addRow(letter, each)
            self._rights.addButton(each.right)
            each.right.clicked.connect(self._follow)
        form.addRow(tr("Hint"), self._hint)
        form.addRow(tr("Explanation"), self._explanation)
        form.addRow(self._status)
        form.addRow(row(remove, STRETCH, push_button(tr("Cancel"), self.reject), self._ok))
        remove.setVisible(old is not None)
        self._fill(question)
        for field in (self._answer, *(f for each in self._rows for f in (each.given, each.test))):
            field.textChanged.connect(self._follow)
        self._follow()
        self.resize(round(0.7 * parent.window().width()), self.sizeHint().height())
        self._question.setFocus()
        self._question.end(False)
        self._opened_with = self.exercise(), question

    def reject(self) -> None:
        if (self.exercise(), self._question.text()) == self._opened_with:
            super().reject()
        else:
            answers = {tr("Discard"): partial(self.done, QDialog.DialogCode.Rejected)}
            ask(self, tr("Discard your changes to this exercise?"), answers, tr("Keep editing"))

    def exercise(self) -> Exercise:
        kind = cast(ExerciseKind, self._kind.choice)
        replies = (each.reply(kind == "choice", self._is_live.isChecked()) for each in self._rows)
        return Exercise(
            kind,
            self._answer.text().strip() * (kind != "choice"),
            tuple(filter(None, replies)),
            self._hint.text().strip(),
            self._explanation.text().strip(),
            self._old.solution if kind == "goal" else None,
        )

    def _fill(self, question: str) -> None:
        old = self._old
        self._question.setText(question)
        self._answer.setText(old.answer)
        self._hint.setText(old.hint)
        self._explanation.setText(old.explanation)
        for each, reply in zip(self._rows, old.replies, strict=False):
            each.show_reply(reply, old.kind == "choice")
        self._is_live.setChecked(any(each.test.text() for each in self._rows))

    def _field_in_use(self) -> QLineEdit:
        focused = QApplication.focusWidget() or self.focusWidget()
        if isinstance(focused, QLineEdit) and self.isAncestorOf(focused):
            return focused
        return self._question if self._answer.isHidden() else self._answer

    def _follow(self) -> None:
        kind, is_live = self._kind.choice, self._is_live.isChecked()
        self._is_live.setVisible(kind == "choice")
        self._form.setRowVisible(self._answer, kind != "choice")
        example, reply = {
            "choice": ("", tr("A choice")),
            "number": (tr("A number or a formula, such as 2 * $loss"), tr("A usual wrong number")),
            "goal": (
                tr("A condition, such as $loss < 0.1"),
                tr("A usual wrong state, as a condition"),
            ),
        }[kind]
        self._answer.setPlaceholderText(example)
        for each in self._rows:
            each.given.setPlaceholderText(reply)
            each.right.setVisible(kind == "choice" and not is_live)
            each.test.setVisible(kind == "choice" and is_live)
        try:
            text, tone = self._checked(self.exercise()), "target"
        except InputError as error:
            text, tone = str(error), "advice"
        self._status.setText(text)
        set_tone(self._status, tone)
        self._ok.setEnabled(tone == "target")

    def _checked(self, exercise: Exercise) -> str:
        """What the exercise comes to on the present scene. Raises `InputError`."""
        tests = [computed(reply.test, self._facts) for reply in exercise.replies]
        if exercise.kind == "choice":
            if len(tests) < 2 or not any(tests):
                raise InputError(Message("Write two choices or more, and say which is correct."))
            right = (r.text for r, test in zip(exercise.replies, tests, strict=True) if test)
            return tr("The answer is {answer}.", answer=", ".join(right))
        if not exercise.answer:
            raise InputError(Message("Type the answer, or choose a live number."))
        if (value := computed(exercise.answer, self._facts)) is None:
            raise InputError(Message("The numbers on screen give no answer yet."))
        if exercise.kind == "number":
            return tr("The answer is {answer}.", answer=brief(value))
        if not {"<", ">", "≤", "≥", "＜", "＞"} & set(exercise.answer):
            raise InputError(Message("A goal compares two numbers, with < or >."))
        if value and exercise.answer != self._old.answer:
            raise InputError(Message("The numbers on screen reach this goal already."))
        scene = self._facts.evaluation and self._facts.evaluation.scene
        if scene and (value or solution_of(exercise, self._facts, scene)):
            return tr("A student has to drag until this holds.")
        return tr(
            "Gradient descent does not reach this goal. Reach it yourself, and press Keep as the "
            "answer."
        )

    def _finish(self) -> None:
        self.made.emit(self.exercise(), self._question.text())
        self.accept()
