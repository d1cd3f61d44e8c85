"""The controls with which a teacher words, orders and saves the steps of their own lesson."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from lossviz.files import SUFFIX
from lossviz.files.disk import Stamp
from lossviz.lessons.facts import Facts
from lossviz.lessons.playback import Playback
from lossviz.lessons.templates import computed, unknown_name
from lossviz.scene.lesson import Exercise, Lesson
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.dialogs.simple import ask, choose_file, present
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.exercise_dialog import ExerciseDialog
from lossviz.ui.lessons.fact_menu import insert_button
from lossviz.ui.lessons.panel_menu import PanelMenu
from lossviz.ui.lessons.panel_registry import page_of
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.saving import save_content
from lossviz.ui.widgets.controls import button, column, named, row, toggle


class StepEditor(QWidget):
    """Shown under the teacher's own lesson."""

    def __init__(self, playback: Playback[ViewState], draft: Draft) -> None:
        super().__init__()
        self._playback, self._draft = playback, draft
        self._title = _field("lesson_title", tr("The lesson’s title"))
        self._title.textEdited.connect(lambda title: self._reword(title=title))
        self._summary = _field("lesson_summary", tr("The lesson in one line, for its last step"))
        self._summary.textEdited.connect(lambda summary: self._reword(summary=summary))
        self._headline = _field("step_headline", tr("Headline"))
        self._headline.textEdited.connect(lambda headline: self._change(headline=headline))
        self._caption = _field(
            "step_caption", tr("Caption. $loss is the live loss, and \\(x^2\\) is maths.")
        )
        self._caption.textEdited.connect(lambda caption: self._change(caption=caption))
        for field in (self._headline, self._caption):
            field.editingFinished.connect(partial(self._check_names, field))
        self._hidden = toggle(
            tr("Hide results"),
            tr("Cover the results on this step, for the class to guess."),
            self._hide_results,
        )
        self._plain = toggle(
            tr("Plain"),
            tr("Show the panels large, without their titles, hints and buttons."),
            lambda is_plain: self._change(is_plain=is_plain),
        )
        panels = button(tr("Panels"), tr("Choose what this step shows."))
        panels.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        panels.setMenu(PanelMenu(panels, playback, self._change))
        self._solution = button(
            tr("Keep as the answer"),
            tr("Reach the goal yourself, and then keep that for Show the answer."),
            self._keep_solution,
        )
        buttons = {
            "step_panels": panels,
            "step_plain": self._plain,
            "step_hidden": self._hidden,
            "step_exercise": button(
                tr("Exercise…"), tr("Ask a question that checks itself."), self._edit_exercise
            ),
            "step_solution": self._solution,
            "step_earlier": button(
                tr("Move up"), tr("Move this step one place earlier."), partial(draft.move, -1)
            ),
            "step_later": button(
                tr("Move down"), tr("Move this step one place later."), partial(draft.move, 1)
            ),
            "step_remove": button(tr("Remove"), tr("Remove this step."), self._ask_to_remove),
        }
        tip = tr("Save the lesson as one file that a student can open.")
        save = button(tr("Save…"), tip, self.choose_name, name="save_lesson")
        insert = insert_button(self._subject, self._field_in_use)
        self.setFocusProxy(self._caption)
        self.setLayout(
            column(
                row((self._headline, 2), (self._caption, 3), insert),
                row(
                    *map(named, buttons.values(), buttons),
                    (self._title, 1),
                    (self._summary, 1),
                    save,
                ),
            )
        )

    def follow(self) -> None:
        step, lesson = self._playback.step, self._playback.current.lesson
        for field, text in (
            (self._title, lesson.title),
            (self._summary, lesson.summary),
            (self._headline, step.headline),
            (self._caption, step.caption),
        ):
            if field.text() != text:
                field.setText(text)
                field.setCursorPosition(0)
        self._hidden.setChecked(step.hidden)
        self._plain.setChecked(step.is_plain)
        self._solution.setVisible(step.exercise is not None and step.exercise.kind == "goal")

    def save(self) -> None:
        if self._draft.saved_stamps:
            self.save_to(list(self._draft.saved_stamps)[-1])
        else:
            self.choose_name()

    def choose_name(self) -> None:
        name = [Path(f"lesson{SUFFIX}"), *self._draft.saved_stamps][-1]
        kinds = [tr("lossviz lessons (*.lossviz)")]
        choose_file(self, tr("Save the lesson"), kinds, self.save_to, name)

    def save_to(self, path: Path) -> None:
        self._playback.state.document.commit()
        stamps, key = self._draft.saved_stamps, path.resolve()

        def saved(stamp: Stamp | None) -> None:
            stamps.pop(key, None)  # the last one is where Save goes
            stamps[key] = stamp
            self._playback.state.tell(Message("The lesson is saved as {name}.", name=path.name))

        lesson = self._playback.current.as_it_stands()
        save_content(self.window(), lesson, path, stamps.get(key), saved, self.choose_name)

    def _subject(self) -> tuple[str, Facts]:
        step = self._playback.step
        return page_of(step.panels), facts_of(self._playback.state, step)

    def _field_in_use(self) -> QLineEdit:
        return self._headline if self.window().focusWidget() is self._headline else self._caption

    def _check_names(self, field: QLineEdit) -> None:
        if error := unknown_name(field.text()):
            self._playback.state.tell(error, "advice")

    def _reword(self, **fields: Any) -> None:
        self._draft.reword(replace(self._playback.current.lesson, **fields))

    def _changed(self, lesson: Lesson, **fields: Any) -> Lesson:
        steps, place = list(lesson.steps), self._playback.place
        steps[place] = replace(steps[place], **fields)
        return replace(lesson, steps=tuple(steps))

    def _change(self, **fields: Any) -> None:
        self._draft.reword(self._changed(self._playback.current.lesson, **fields))

    def _hide_results(self, hidden: bool) -> None:
        self._change(hidden=hidden)
        self._playback.state.hide_results(hidden)

    def _edit_exercise(self) -> None:
        self._playback.state.document.commit()
        step = self._playback.step
        dialog = ExerciseDialog(self, step.exercise, step.caption, *self._subject())
        dialog.made.connect(self._set_exercise)
        present(dialog)

    def _set_exercise(self, exercise: Exercise | None, question: str) -> None:
        """The step starts from the numbers on screen, unless those reach its goal."""
        playback, fields = self._playback, dict[str, Any](exercise=exercise, caption=question)
        if not self._reaches(exercise):
            fields["scene"] = playback.state.document.scene.as_origin()
        self._draft.restart_step(self._changed(playback.current.as_it_stands(), **fields))

    def _reaches(self, exercise: Exercise | None) -> bool:
        with suppress(InputError):
            is_goal = exercise and exercise.kind == "goal"
            return bool(exercise and is_goal and computed(exercise.answer, self._subject()[1]))
        return False

    def _keep_solution(self) -> None:
        playback, exercise = self._playback, self._playback.step.exercise
        playback.state.document.commit()
        if exercise and self._reaches(exercise):
            solved = replace(exercise, solution=playback.state.document.scene)
            self._draft.restart_step(
                self._changed(playback.current.as_it_stands(), exercise=solved)
            )
            playback.state.tell(Message("Show the answer now moves to those numbers."))
        else:
            playback.state.refuse(Message("First drag until the goal is reached."))

    def _ask_to_remove(self) -> None:
        ask(
            self,
            tr("Remove this step for good?"),
            {tr("Remove"): partial(self._draft.remove, self._playback.step.id)},
            tr("Cancel"),
        )


def _field(name: str, purpose: str) -> QLineEdit:
    field = named(QLineEdit(placeholderText=purpose), name, purpose)
    field.setToolTip(purpose)
    return field
