"""The state of a window: one Scene, its evaluation, the selection and the undo history."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.framing import default_axes
from lossviz.scene.history import History
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr

Edit = Callable[[Scene], Scene]


class Gesture(NamedTuple):
    """A drag in progress. Each of its edits starts again from `start`."""

    label: str
    start: Scene
    # The predictions that it moves, if that is all it does.
    cells: frozenset[Cell]


class Document(QObject):
    """Views read this and send edits. Exactly one of `evaluation` and `error` is set."""

    changed = Signal()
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
        self.evaluation: Evaluation | None = None
        self.error: InputError | None = None
        self.gesture: Gesture | None = None
        self.selected: Cell = (0, 0)
        self.axes: tuple[Cell, ...] = ()
        # The landscape axis that the next click on a cell will set.
        self.picking: int | None = None
        # Something to say until the next edit, and its tone.
        self.notice: tuple[Message, str] | None = None
        # Counts the times that plots were asked to fit the data afresh.
        self.fittings = 0
        # Results are hidden while a class guesses; `revealed` steps of the working show already.
        self.is_hidden, self.revealed = False, 0
        # The steps of a descent so far, until the next edit.
        self.trail: list[Evaluation] = []
        # Whether its rows may be removed; a model's rows belong with the other model's.
        self.owns_rows = True
        self._is_batching = False
        self._show(self.scene, afresh=True)

    @property
    def is_dragging(self) -> bool:
        """A descent is a gesture too, but no mouse holds a point that must stay under it."""
        return self.gesture is not None and not self.trail

    def edit(self, label: str, change: Edit, *, afresh: bool = False) -> None:
        """Apply one undoable change. `afresh` is for data that replaces what was there."""
        self.end_gesture()
        if afresh:  # what is half typed belongs to the old numbers
            self.committing.emit()
        before = self.scene
        try:
            after = change(before)
        except InputError as error:
            self.refuse(error.message)
            return
        if after != before or after.origin is not before.origin:
            # Recorded first: showing it can close an editor, whose own edit then comes after it.
            self.history.record(label, before, after)
            self._show(after, afresh)
            self.edited.emit()
        elif afresh or self.notice:
            self._show(before, afresh)

    def adjust(self, label: str, change: Edit) -> None:
        """For a slider: part of its drag if it has begun one, and otherwise an edit."""
        if self.gesture and self.gesture.label == label:
            self.continue_gesture(change)
        else:
            self.edit(label, change)

    def refuse(self, cause: Message) -> None:
        self.tell(cause, "error")

    def tell(self, news: Message, tone: str = "target") -> None:
        self.notice = news, tone
        self._announce()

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

    def begin_gesture(self, label: str, cells: Sequence[Cell] = ()) -> None:
        self.end_gesture()
        self.trail = []
        self.gesture = Gesture(label, self.scene, frozenset(cells))

    def continue_gesture(self, change: Edit) -> None:
        """A step that would make valid numbers invalid is skipped."""
        try:
            if self.gesture is None or (after := change(self.gesture.start)) == self.scene:
                return
        except InputError as error:
            self.refuse(error.message)
            return
        outcome = self._evaluate(after)
        if self.error or isinstance(outcome, Evaluation):
            self._adopt(after, outcome)

    def end_gesture(self) -> None:
        if (gesture := self.gesture) is None:
            return
        self.gesture = None
        if self.scene != gesture.start:
            self.history.record(gesture.label, gesture.start, self.scene)
            self.edited.emit()
        self._announce()

    def select(self, cell: Cell) -> None:
        if cell != self.selected and self.scene.predictions.has(cell):
            self.selected, self.notice = cell, None
            self._announce()

    def start_picking(self, axis: int | None) -> None:
        self.picking = axis
        self._announce()

    def set_axis(self, axis: int, cell: Cell) -> None:
        """Picking the other axis's cell swaps the two."""
        self.start_picking(None)
        if len(self.axes) == 2 and self.scene.predictions.has(cell):
            other = self.axes[axis] if cell == self.axes[1 - axis] else self.axes[1 - axis]
            axes = (cell, other) if axis == 0 else (other, cell)
            self.edit(tr("Pick an axis"), lambda scene: replace(scene, axes=axes))

    def go_to_row(self, row: int) -> None:
        if self.evaluation and len(axes := default_axes(self.evaluation, row)) == 2:
            self.edit(tr("Go to a row"), lambda scene: replace(scene, axes=axes), afresh=True)

    def hide_results(self, is_hidden: bool) -> None:
        self.is_hidden, self.revealed, self.notice = is_hidden, 0, None
        self._announce()

    def reveal_step(self) -> None:
        """One more step of the working. The last one is the loss, so it reveals everything."""
        steps = len(working(self.evaluation, range(1)).steps) if self.evaluation else 0
        if not self.is_hidden or self.revealed + 1 >= steps:
            self.hide_results(not self.is_hidden)
        else:
            self.revealed += 1
            self._announce()

    def commit(self) -> None:
        self.end_gesture()
        self.committing.emit()

    def refit(self) -> None:
        self.fittings += 1
        self._announce()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Let the views follow several changes in one go."""
        self._is_batching = True
        try:
            yield
        finally:
            self._is_batching = False
            self._announce()

    def _announce(self) -> None:
        if not self._is_batching:
            self.changed.emit()

    def _return_to(self, scene: Scene) -> None:
        self._show(scene, afresh=scene.origin is not self.scene.origin)
        self.edited.emit()

    def _show(self, scene: Scene, afresh: bool) -> None:
        self.trail = []
        self._adopt(scene, self._evaluate(scene), afresh)

    def _evaluate(self, scene: Scene) -> Evaluation | InputError:
        try:
            return Evaluation(scene, self.evaluation)
        except InputError as error:
            return error.with_traceback(None)

    def _adopt(self, scene: Scene, outcome: Evaluation | InputError, afresh: bool = False) -> None:
        chose_none = bool(self.scene.axes) and not scene.axes
        self.scene, self.notice = scene, None
        self.evaluation = outcome if isinstance(outcome, Evaluation) else None
        self.error = outcome if isinstance(outcome, InputError) else None
        rows, columns = scene.predictions.shape
        # Default axes are chosen once, or they would change as a rival class overtakes another.
        self.axes = scene.axes or (() if afresh or chose_none else self.axes)
        if len(self.axes) != min(rows * columns, 2) or not all(
            map(scene.predictions.has, self.axes)
        ):
            self.axes = default_axes(self.evaluation) if self.evaluation else ()
        if afresh:
            self.fittings += 1
            self.picking = None
            self.selected = self.axes[0] if self.axes else (0, 0)
        self.selected = min(self.selected[0], rows - 1), min(self.selected[1], columns - 1)
        self._announce()
