"""One scene, its evaluation and its undo history."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.evaluation.evaluation import Evaluation, try_evaluating
from lossviz.scene.history import History, Label
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell

Edit = Callable[[Scene], Scene]


class Gesture(NamedTuple):
    """A drag in progress. Each of its edits starts again from `start`."""

    label: Label
    start: Scene
    # The predictions that it moves, if that is all it does.
    cells: frozenset[Cell]
    # A descent is a gesture too, but no mouse holds a point that must stay under it.
    is_played: bool
    # It only shows the way to `start`, which is where it ends however it is cut short.
    is_arrival: bool = False


class Document(QObject):
    """Views read this and send edits. Exactly one of `evaluation` and `error` is set."""

    # With whether other data replaced what was there.
    changed = Signal(bool)
    # An edit changed nothing. With the cause, if it was refused.
    unchanged = Signal(object)
    gesture_ended = Signal()
    # After each step of the history, and so not during a drag.
    edited = Signal()
    # Asks editors to hand over what is half typed.
    committing = Signal()
    # With the scene that is about to be loaded in place of this one.
    loading = Signal(object)

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History()
        self.scene = scene.as_origin()
        self.evaluation, self.error = try_evaluating(self.scene)
        # So that mending a bad cell computes one row again, and not all of them.
        self._last_valid: Evaluation | None = None
        self.gesture: Gesture | None = None

    @property
    def is_dragging(self) -> bool:
        return self.gesture is not None and not self.gesture.is_played

    def edit(self, label: str, change: Edit, *, afresh: bool = False) -> None:
        """Apply one undoable change. `afresh` is for data that replaces what was there."""
        self.end_gesture()
        if afresh:  # what is half typed belongs to the old numbers
            self.committing.emit()
        before = self.scene
        try:
            after = change(before)
        except InputError as error:
            self.unchanged.emit(error.message)
            return
        if after != before or after.origin is not before.origin:
            # Recorded first: showing it can close an editor, whose own edit then comes after it.
            self.history.record(label, before, after)
            self._show(after, afresh)
            self.edited.emit()
        elif afresh:
            self._show(before, afresh)
        else:
            self.unchanged.emit(None)

    def adjust(self, label: str, change: Edit) -> None:
        """For a slider: part of its drag if it has begun one, and otherwise an edit."""
        if self.gesture and self.gesture.label == label:
            self.continue_gesture(change)
        else:
            self.edit(label, change)

    def reword(self, scene: Scene) -> None:
        """The same numbers under other names, which is no edit."""
        opened = self.scene.origin
        origin = opened and replace(
            opened, class_names=scene.class_names, row_names=scene.row_names
        )
        self._show(
            replace(scene, origin=origin) if self.history.count() else scene.as_origin(), False
        )

    def load(self, label: str, scene: Scene) -> None:
        self.loading.emit(scene)
        self.edit(label, lambda _: scene, afresh=True)

    def undo(self) -> None:
        self.end_gesture()
        if self.history.can_undo:
            self._return_to(self.history.undo(self.scene))

    def redo(self) -> None:
        self.end_gesture()
        if self.history.can_redo:
            self._return_to(self.history.redo(self.scene))

    def begin_gesture(
        self, label: Label, cells: Sequence[Cell] = (), is_played: bool = False
    ) -> None:
        self.end_gesture()
        self.gesture = Gesture(label, self.scene, frozenset(cells), is_played)

    def begin_arrival(self) -> Gesture:
        self.end_gesture()
        self.gesture = Gesture("", self.scene, frozenset(), is_played=True, is_arrival=True)
        return self.gesture

    def continue_gesture(self, change: Edit) -> None:
        """A step that would make valid numbers invalid is skipped."""
        try:
            if self.gesture is None or (after := change(self.gesture.start)) == self.scene:
                return
        except InputError as error:
            self.unchanged.emit(error.message)
            return
        evaluation, fault = try_evaluating(after, self.evaluation)
        if self.error or evaluation:
            self.scene, self.evaluation, self.error = after, evaluation, fault
            self.changed.emit(False)

    def end_gesture(self) -> None:
        if (gesture := self.gesture) is None:
            return
        self.gesture = None
        if gesture.is_arrival:
            self._show(gesture.start, afresh=False)
        elif self.scene != gesture.start:
            self.history.record(gesture.label, gesture.start, self.scene)
            self.edited.emit()
        self.gesture_ended.emit()

    def commit(self) -> None:
        self.end_gesture()
        self.committing.emit()

    def _return_to(self, scene: Scene) -> None:
        self._show(scene, afresh=scene.origin is not self.scene.origin)
        self.edited.emit()

    def _show(self, scene: Scene, afresh: bool) -> None:
        self.scene = scene
        self._last_valid = self.evaluation or self._last_valid
        self.evaluation, self.error = try_evaluating(scene, self._last_valid)
        self._last_valid = None if self.evaluation else self._last_valid
        self.changed.emit(afresh)
