"""The heading of the tables: their size, and the buttons that change it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from lossviz.analysis.explain.summary import size_text
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene import structure
from lossviz.scene.layout import Shape
from lossviz.scene.tensors import with_class_axis
from lossviz.text.message import tr
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    STRETCH,
    Line,
    Selector,
    button,
    column,
    label,
    menu_button,
    named,
    row,
)


def add_row(state: ViewState) -> None:
    state.document.edit(tr("Add a row"), structure.add_row)
    state.select((state.document.scene.predictions.shape[0] - 1, state.selected[1]))


def add_column(state: ViewState) -> None:
    state.document.edit(tr("Add a column"), structure.add_column)


class SizeBar(Panel):
    """The buttons are at the top left, the one place that stays put as the tables grow."""

    needs_curtain = False
    padding = 0, 0, 0.3

    def __init__(
        self, state: ViewState, theme: Theme, offer_removals: Callable[[QMenu], None]
    ) -> None:
        super().__init__(state, theme)
        tip = tr("Add a row to every table.")
        add = button(tr("+ Row"), tip, lambda: add_row(state), "link", "add_row")
        tip = tr("Add a column to the predictions.")
        self._add_column = button("", tip, lambda: add_column(state), "link", "add_column")
        tip = tr("Remove the selected row or column.")
        remove = named(menu_button(tr("− Remove"), tip, offer_removals, "link"), "remove")
        self._size = Line("caption", "tables_size")
        self._size.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        tip = tr("The tensor’s axis that the table’s columns run along. Softmax works along it.")
        self._axis, self._axis_title = Selector("class_axis", tip, tr("Class axis")), label()
        self._axis.chosen.connect(self._choose_axis)
        self._axis_line = QWidget()
        self._axis_line.setLayout(row(self._axis_title, self._axis, STRETCH))
        self._line = row(add, self._add_column, remove, (self._size, 1))
        self.setLayout(column(self._line, self._axis_line))
        self._shown = LastSeen[tuple[Shape, Shape | None, bool]]()

    def restyle(self) -> None:
        self._line.setSpacing(self.theme.px(0.3))
        self._axis_title.setContentsMargins(0, 0, self.theme.px(0.5), 0)

    def refresh(self) -> None:
        scene = self.document.scene
        shape, are_classes = scene.tensor_shape, scene.labels.are_classes
        if self._shown.changes_to((scene.predictions.shape, shape, are_classes)):
            self._add_column.setText(tr("+ Class") if are_classes else tr("+ Column"))
            self._size.say(size_text(scene, PREDICTIONS))
            self._axis_title.setText(tr("Class axis") if are_classes else tr("Columns’ axis"))
            self._axis.offer(
                {
                    axis: tr("{axis}, of length {length:,}", axis=axis, length=length)
                    for axis, length in enumerate(shape or ())
                }
            )
            self._axis_line.setVisible(shape is not None)
        if shape and scene.layout:
            self._axis.show_choice(scene.layout.axis)

    def _choose_axis(self, axis: int) -> None:
        change = partial(with_class_axis, axis=axis)
        self.document.edit(tr("Change the class axis"), change, afresh=True)
