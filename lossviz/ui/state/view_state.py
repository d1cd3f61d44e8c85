"""How a document is being looked at. None of this is saved, and none of it is undone."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from lossviz.analysis.evaluation.column_order import ColumnOrder, is_wide, order_for_row
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.validation import first_gap
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.following import axes_with
from lossviz.analysis.landscape.framing import default_axes, opening_row
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import Message, tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.race_state import RaceState
from lossviz.ui.widgets.change import LastSeen

if TYPE_CHECKING:
    from lossviz.ui.state.diagnosis_state import DiagnosisState


class Offer(NamedTuple):
    """A button on the status line, so that nothing stands in the way."""

    text: Message
    accept: Callable[[], object]
    look: str = "link"


class ViewState(QObject):
    """Views read this and call its methods."""

    # This or its document.
    changed = Signal()
    # Something happened that shows on this page and panel.
    panel_wanted = Signal(str, str)

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(scene, self)
        self.selected: Cell = (0, 0)
        # The table of real numbers that the selected cell is in.
        self.selected_key = PREDICTIONS
        # The landscape's cells: the scene's own while the selection is in their rows.
        self.axes: tuple[Cell, ...] = ()
        # Of the columns, for the selected row. An edit leaves it, so that nothing jumps.
        self.order = ColumnOrder()
        self._ordered_for = LastSeen[tuple[int, tuple[int, int]]]()
        # A lesson's own words for the tables, the runs or the losses.
        self.names: tuple[str, ...] = ()
        # Counts the times that plots were asked to fit the data afresh.
        self.fittings = 0
        # Results are hidden while a class guesses; `revealed` steps of the working show already.
        self.is_hidden, self.revealed = False, 0
        # These three last until the next edit: something to say with its tone, something to offer,
        # and the steps of a descent.
        self.notice: tuple[Message, str] | None = None
        self.offer: Offer | None = None
        self.trail: list[Evaluation] = []
        self._chosen_axes: tuple[Cell, ...] = ()
        self._is_batching = False
        self._follow_scene(afresh=True)
        self.document.changed.connect(self._follow_scene)
        self.document.unchanged.connect(self._follow_refusal)
        self.document.gesture_ended.connect(self._follow_selection)

    @cached_property
    def race(self) -> RaceState:
        return RaceState(self.document, lambda: self.is_hidden)

    @cached_property
    def diagnosis(self) -> "DiagnosisState":
        from lossviz.ui.state.diagnosis_state import DiagnosisState

        return DiagnosisState(self.document)

    def refuse(self, cause: Message) -> None:
        self.tell(cause, "error")

    def tell(self, news: Message, tone: str = "target") -> None:
        self.notice = news, tone
        self._announce()

    def dismiss_notice(self) -> None:
        self.notice = None
        self._announce()

    def set_offer(self, offer: Offer | None) -> None:
        self.offer = offer
        self._announce()

    def select(self, cell: Cell, key: str | None = None, keeps_place: bool = True) -> None:
        """By default in the same table as before. A label stands for its prediction.

        With `keeps_place`, its column stays where it is when a wide row's others are reordered.
        """
        key = self._real_key(key or self.selected_key)
        is_new = (cell, key) != (self.selected, self.selected_key)
        if is_new and self.document.scene.predictions.has(cell):
            if not keeps_place and cell[0] != self.selected[0]:
                self.order = ColumnOrder()
            self.selected, self.selected_key, self.notice = cell, key, None
            self._follow_selection()

    def set_axis(self, axis: int, cell: Cell) -> None:
        """The other axis stays as it was last chosen. Choosing its cell swaps the two."""
        before = self._chosen_axes or self.axes
        if len(before) == 2 and self.document.scene.predictions.has(cell):
            other = before[axis] if cell == before[1 - axis] else before[1 - axis]
            axes = (cell, other) if axis == 0 else (other, cell)
            with self.batch():
                self.select(cell)
                self.document.edit(tr("Choose an axis"), lambda scene: replace(scene, axes=axes))

    def go_to_row(self, row: int) -> None:
        if evaluation := self.document.evaluation:
            with self.batch():
                self.order = ColumnOrder()
                self._ordered_for.forget()
                self.select(default_axes(evaluation, row)[0], PREDICTIONS)
                self._follow_selection()

    def open_row(self, row: int) -> None:
        """On Explore. A row that has NaN opens at that cell."""
        scene = self.document.scene
        with self.batch():
            if self.document.evaluation:
                self.go_to_row(row)
            else:
                key, column = first_gap(scene, row)
                self.select((row, column), key, keeps_place=False)
            self.panel_wanted.emit("explore", "")

    def show_trail(self, trail: list[Evaluation]) -> None:
        self.trail = trail
        self._announce()

    def hide_results(self, is_hidden: bool, revealed: int = 0) -> None:
        self.is_hidden, self.revealed, self.notice = is_hidden, revealed, None
        self._announce()

    def toggle_hiding(self) -> None:
        self.hide_results(not self.is_hidden)

    def reveal_step(self) -> None:
        """One more step of the working. The last one is the loss, so it reveals everything."""
        evaluation = self.document.evaluation
        steps = len(working(evaluation, range(1)).steps) if evaluation else 0
        if not self.is_hidden or self.revealed + 1 >= steps:
            self.toggle_hiding()
        else:
            self.revealed += 1
            self._announce()
        self.panel_wanted.emit("explore", "working")

    def use_names(self, names: tuple[str, ...]) -> None:
        self.names = names
        self._announce()

    def named(self, usual: Sequence[str]) -> list[str]:
        """A lesson's words, as far as it has any."""
        return [*self.names[: len(usual)], *usual[len(self.names) :]]

    def refit(self) -> None:
        self.fittings += 1
        self._announce()

    def discard(self) -> None:
        self.deleteLater()

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Let the views follow several changes in one go."""
        self._is_batching = True
        try:
            yield
        finally:
            self._is_batching = False
            self._announce()

    def _real_key(self, key: str) -> str:
        scene = self.document.scene
        return key if key in scene.roles and scene.kind(key).is_real else PREDICTIONS

    def _fit_table(self, axes: tuple[Cell, ...]) -> bool:
        table = self.document.scene.predictions
        return len(axes) == min(table.values.size, 2) and all(map(table.has, axes))

    def _announce(self) -> None:
        if not self._is_batching:
            self.changed.emit()

    def _follow_refusal(self, cause: Message | None) -> None:
        if cause:
            self.refuse(cause)
        elif self.notice:
            self.dismiss_notice()

    def _follow_scene(self, afresh: bool) -> None:
        document, scene, evaluation = self.document, self.document.scene, self.document.evaluation
        self.notice = self.offer = None
        if document.is_dragging or not document.gesture:
            self.trail = []
        rows, columns = scene.predictions.shape
        chosen = scene.axes if self._fit_table(scene.axes) else ()
        if afresh or chosen != self._chosen_axes:
            self.axes = self._chosen_axes = chosen
        # Default axes are chosen once, or they would change as a rival class overtakes another.
        if not self._fit_table(self.axes):
            self.axes = default_axes(evaluation, opening_row(evaluation)) if evaluation else ()
        if afresh:
            self.order = ColumnOrder()
            self._ordered_for.forget()
            self.fittings += 1
            self.selected = self.axes[0] if self.axes else (0, 0)
        self.selected_key = PREDICTIONS if afresh else self._real_key(self.selected_key)
        self.selected = min(self.selected[0], rows - 1), min(self.selected[1], columns - 1)
        self._follow_selection()

    def _follow_selection(self) -> None:
        document, row = self.document, self.selected[0]
        if document.evaluation and not document.is_dragging:
            if row in dict(self._chosen_axes):
                self.axes = self._chosen_axes
            elif self.selected_key == PREDICTIONS or row not in dict(self.axes):
                self.axes = axes_with(document.evaluation, self.axes, self.selected)
        self._follow_order()
        self._announce()

    def _follow_order(self) -> None:
        scene, evaluation = self.document.scene, self.document.evaluation
        (row, column), shape = self.selected, scene.predictions.shape
        if not is_wide(scene) or max(self.order.leading, default=0) >= shape[1]:
            self.order = ColumnOrder()
            self._ordered_for.forget()
        if (
            evaluation
            and not self.document.is_dragging
            and self._ordered_for.changes_to((row, shape))
        ):
            old, self.order = self.order.leading, order_for_row(evaluation, row)
            if column in old:  # the cell that was clicked stays under the mouse
                self.order = self.order.keeping(column, old.index(column))
