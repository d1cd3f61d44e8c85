"""The controls with which a teacher words, orders and saves the steps of their own lesson."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from lossviz.files import SUFFIX
from lossviz.lessons.captions import NAMES
from lossviz.lessons.playback import Playback
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import ask, choose_file
from lossviz.ui.lessons.draft import Draft
from lossviz.ui.lessons.panel_registry import PANELS
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.saving import save_content
from lossviz.ui.widgets.controls import button, column, menu_button, named, row, tip_text, toggle


class StepEditor(QWidget):
    """Shown under the teacher's own lesson."""

    def __init__(self, playback: Playback[ViewState], draft: Draft) -> None:
        super().__init__()
        self._playback, self._draft = playback, draft
        self._title = named(QLineEdit(), "lesson_title", tr("The lesson’s title"))
        self._title.setToolTip(self._title.accessibleName())
        self._title.textEdited.connect(
            lambda title: draft.reword(replace(playback.current.lesson, title=title))
        )
        self._caption = named(QLineEdit(), "step_caption", tr("Caption"))
        self._caption.setPlaceholderText(
            tr("Type this step’s caption. $loss stands for the live loss.")
        )
        names = ", ".join(f"${name}" for name in NAMES)
        self._caption.setToolTip(tip_text(tr("These stand for live numbers: {names}", names=names)))
        self._caption.textEdited.connect(lambda caption: self._change(caption=caption))
        self._hidden = toggle(
            tr("Hide results"),
            tr("Cover the results on this step, for the class to guess."),
            lambda hidden: self._change(hidden=hidden),
        )
        panels = menu_button(tr("Panels"), tr("Choose what this step shows."), self._list_panels)
        buttons = {
            "step_panels": panels,
            "step_hidden": self._hidden,
            "step_earlier": button(
                tr("Move up"), tr("Move this step one place earlier."), partial(draft.move, -1)
            ),
            "step_later": button(
                tr("Move down"), tr("Move this step one place later."), partial(draft.move, 1)
            ),
            "step_remove": button(tr("Remove"), tr("Remove this step."), self._ask_to_remove),
            "save_lesson": button(
                tr("Save…"),
                tr("Save the lesson as one file that a student can open."),
                self._save,
            ),
        }
        self.setFocusProxy(self._caption)
        self.setLayout(
            column(self._caption, row(self._title, *map(named, buttons.values(), buttons)))
        )

    def follow(self) -> None:
        step = self._playback.step
        for field, text in (
            (self._title, self._playback.current.lesson.title),
            (self._caption, step.caption),
        ):
            if field.text() != text:
                field.setText(text)
        self._hidden.setChecked(step.hidden)

    def save_to(self, path: Path) -> None:
        self._playback.state.document.commit()
        stamps, key = self._draft.saved_stamps, path.resolve()
        lesson, saved = self._playback.current.as_it_stands(), partial(stamps.__setitem__, key)
        save_content(self.window(), lesson, path, stamps.get(key), saved, self._save)

    def _change(self, **fields: Any) -> None:
        lesson = self._playback.current.lesson
        steps = list(lesson.steps)
        steps[self._playback.place] = replace(self._playback.step, **fields)
        self._draft.reword(replace(lesson, steps=tuple(steps)))

    def _list_panels(self, menu: QMenu) -> None:
        shown = self._playback.step.panels
        for name, kind in PANELS.items():
            panels = tuple(each for each in PANELS if (each in shown) != (each == name))
            action = menu.addAction(str(kind.title), partial(self._change, panels=panels or shown))
            action.setCheckable(True)
            action.setChecked(name in shown)

    def _ask_to_remove(self) -> None:
        ask(
            self,
            tr("Remove this step for good?"),
            {tr("Remove"): partial(self._draft.remove, self._playback.step.id)},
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
