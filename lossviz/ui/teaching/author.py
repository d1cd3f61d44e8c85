"""The teacher's own lesson. It is kept on disk as it grows, and saved as a file for students."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from lossviz.files import SUFFIX
from lossviz.files.captions import NAMES
from lossviz.scene.lesson import MOST_LESSON_STEPS, PANELS, Lesson, Step
from lossviz.text.errors import InputError
from lossviz.text.message import Message, tr
from lossviz.ui.controls import button, column, row, text_field, tip_text, toggle
from lossviz.ui.dialogs.simple import ask, choose_file, tell
from lossviz.ui.settings import data_folder
from lossviz.ui.teaching.player import Played, Player


class Draft(QObject):
    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._player = player
        self._path = data_folder() / f"my-lesson{SUFFIX}"
        self.played: Played | None = None
        self._timer = QTimer(self, singleShot=True, interval=700)
        self._timer.timeout.connect(self.keep)
        self._kept: Lesson | None = None
        if self._path.exists():
            self._reopen()

    def add(self, step: Step) -> None:
        lesson = self.played.as_it_stands() if self.played else Lesson(tr("My lesson"), ())
        if len(lesson.steps) < MOST_LESSON_STEPS:
            self.become(replace(lesson, steps=(*lesson.steps, step)), len(lesson.steps))

    def become(self, lesson: Lesson, place: int) -> None:
        lessons = self._player.lessons
        if self.played:
            lessons.remove(self.played)
            self.played.deleteLater()
        self.played = Played(lesson, self._player) if lesson.steps else None
        self._player.go_to(self.played or lessons[0], min(place, max(len(lesson.steps) - 1, 0)))
        self.keep_soon()

    def reword(self, lesson: Lesson) -> None:
        """A change that leaves the steps' scenes and order alone."""
        if self.played:
            self.played.lesson = lesson
            self._player.go_to(self.played, self._player.place)
            self.keep_soon()

    def keep_soon(self) -> None:
        self._timer.start()

    def keep(self) -> None:
        self._timer.stop()
        lesson = self.played.as_it_stands() if self.played else None
        if lesson == self._kept:
            return
        from lossviz.files.scene_file import save_file

        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if added := self._added_elsewhere():
                lesson = (
                    replace(lesson, steps=lesson.steps + added)
                    if lesson
                    else Lesson(tr("My lesson"), added)
                )
                self.become(lesson, self._player.place)
            if lesson:
                save_file(lesson, self._path)
            else:
                self._path.unlink(missing_ok=True)
            self._kept = lesson
        except (InputError, OSError) as error:
            self._player.document.refuse(
                Message("No copy of your unsaved work could be kept. {cause}", cause=error)
            )

    def _added_elsewhere(self) -> tuple[Step, ...]:
        """The steps that another window has put in the file since this one last wrote it."""
        from lossviz.files.scene_file import open_file

        stored = open_file(self._path) if self._path.exists() else None
        known = self._kept.steps if self._kept else ()
        return (
            tuple(s for s in stored.steps if s not in known) if isinstance(stored, Lesson) else ()
        )

    def _reopen(self) -> None:
        from lossviz.files.scene_file import open_file

        try:
            lesson = open_file(self._path)
        except InputError as error:
            # A draft that cannot be read is left as it is, and a new one starts beside it.
            self._player.document.refuse(error.message)
            self._path = self._path.with_stem("my-next-lesson")
            return
        if isinstance(lesson, Lesson):
            self._kept, self.played = lesson, Played(lesson, self._player)
            self._player.lessons.append(self.played)


class StepEditor(QWidget):
    """Shown under the teacher's own lesson."""

    def __init__(self, player: Player, draft: Draft) -> None:
        super().__init__()
        self._player, self._draft = player, draft
        self._title = text_field("lesson_title", tr("The lesson’s title"))
        self._title.setToolTip(self._title.accessibleName())
        self._title.textEdited.connect(
            lambda title: draft.reword(replace(player.current.lesson, title=title))
        )
        self._caption = text_field("step_caption", tr("Caption"))
        self._caption.setPlaceholderText(
            tr("Type this step’s caption. $loss stands for the live loss.")
        )
        self._caption.setToolTip(
            tip_text(
                tr(
                    "These stand for live numbers: {names}",
                    names=", ".join(f"${name}" for name in NAMES),
                )
            )
        )
        self._caption.textEdited.connect(lambda caption: self._change(caption=caption))
        self._hidden = toggle(
            tr("Hide results"),
            tr("Cover the results on this step, for the class to guess."),
            lambda hidden: self._change(hidden=hidden),
        )
        panels = button(tr("Panels"), tr("Choose what this step shows."))
        self._panels = QMenu(panels)
        self._panels.aboutToShow.connect(self._list_panels)
        panels.setMenu(self._panels)
        panels.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        buttons = {
            "step_panels": panels,
            "step_hidden": self._hidden,
            "step_earlier": button(
                tr("Move up"), tr("Move this step one place earlier."), partial(self._move, -1)
            ),
            "step_later": button(
                tr("Move down"), tr("Move this step one place later."), partial(self._move, 1)
            ),
            "step_remove": button(tr("Remove"), tr("Remove this step."), self._ask_to_remove),
            "save_lesson": button(
                tr("Save…"),
                tr("Save the lesson as one file that a student can open."),
                self._save,
                "primary",
            ),
        }
        for name, each in buttons.items():
            each.setObjectName(name)
        self.setLayout(column(self._caption, row(self._title, *buttons.values())))

    def follow(self) -> None:
        step = self._player.step
        for field, text in (
            (self._title, self._player.current.lesson.title),
            (self._caption, step.caption),
        ):
            if field.text() != text:
                field.setText(text)
        self._hidden.setChecked(step.hidden)

    def save_to(self, path: Path) -> None:
        from lossviz.files.scene_file import save_file

        try:
            save_file(self._player.current.as_it_stands(), path)
        except InputError as error:
            tell(self, error)

    def _change(self, **fields: Any) -> None:
        lesson = self._player.current.lesson
        steps = list(lesson.steps)
        steps[self._player.place] = replace(self._player.step, **fields)
        self._draft.reword(replace(lesson, steps=tuple(steps)))

    def _list_panels(self) -> None:
        self._panels.clear()
        shown = self._player.step.panels
        for name, title in PANELS.items():
            panels = tuple(each for each in PANELS if (each in shown) != (each == name))
            action = self._panels.addAction(
                str(title), partial(self._change, panels=panels or shown)
            )
            action.setCheckable(True)
            action.setChecked(name in shown)

    def _move(self, way: int | None) -> None:
        """No way at all removes the step."""
        lesson, place = self._player.current.as_it_stands(), self._player.place
        steps = list(lesson.steps)
        step = steps.pop(place)
        if way is not None:
            place = min(max(place + way, 0), len(steps))
            steps.insert(place, step)
        self._draft.become(replace(lesson, steps=tuple(steps)), place)

    def _ask_to_remove(self) -> None:
        ask(
            self,
            tr("Remove this step for good?"),
            {tr("Remove"): partial(self._move, None)},
            tr("Cancel"),
        )

    def _save(self) -> None:
        choose_file(
            self,
            tr("Save the lesson"),
            [tr("lossviz lessons (*.lossviz)")],
            self.save_to,
            Path(f"lesson{SUFFIX}"),
        )
