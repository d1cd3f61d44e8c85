"""A table that feels like a spreadsheet."""

import math
from functools import partial
from itertools import product

from PySide6.QtCore import QKeyCombination, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from lossviz.files.tables.reading import is_one_cell
from lossviz.losses.kinds import CLASS
from lossviz.scene.table import Table
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import tr
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.class_list import ClassList
from lossviz.ui.tables.editor import CellDelegate, Move
from lossviz.ui.tables.item_models import TableEditor, TableFormat, TableModel
from lossviz.ui.tables.scrub import Scrub
from lossviz.ui.widgets.grid import ARROW_WIDTH, PADDING
from lossviz.ui.widgets.guard import guarded

_DROP_DOWN_KEYS = (
    QKeyCombination(Qt.KeyboardModifier.AltModifier, Qt.Key.Key_Down),
    QKeyCombination(Qt.Key.Key_F4),
)


class TableView(CellView):
    """Shows the `Table` that it is given, and sends each change to `edit`."""

    cells: TableModel
    # More than one cell: the text, and the corner to put it at.
    pasted = Signal(str, object)

    def __init__(self, name: str, state: ViewState, theme: Theme, edit: TableEditor) -> None:
        super().__init__(name, TableModel(edit), theme)
        self._state = state
        # Whether its cells are the predictions that the plots are drawn over.
        self.is_plotted = False
        self._scrub: Scrub | None = None
        delegate = self._delegate = CellDelegate(self)
        delegate.left.connect(self._leave_editor)
        delegate.pasted_block.connect(self._paste_over_editor)
        state.document.committing.connect(self._commit_editor)
        self.setItemDelegate(delegate)
        # Qt turns the input method on for every cell that can be edited.
        input_method = Qt.WidgetAttribute.WA_InputMethodEnabled
        self.moved.connect(lambda: self.setAttribute(input_method, delegate.takes_words))

    def show_table(self, table: Table, new: TableFormat, cursor: Cell | None = None) -> None:
        if table is not self.cells.table:
            self.cells.table = table
            self.show_new_contents()
        self._delegate.takes_words = not new.has_names and not self._theme.presenting
        self.show_format(new, cursor)

    def cut(self) -> None:
        self.copy()
        self._fill(tr("Cut"), "")

    def paste(self) -> None:
        text, (rows, columns) = QApplication.clipboard().text(), self.block()
        if not text.strip():
            return
        if is_one_cell(text):
            self._fill(tr("Paste"), text)
        else:
            self.pasted.emit(text, (rows.start, columns[0]))

    def offer_edits(self, menu: QMenu) -> None:
        menu.addAction(tr("Paste"), self.paste)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cut):
            self.cut()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._fill(tr("Clear"), "")
        elif self.cells.format.kind is CLASS and event.keyCombination() in _DROP_DOWN_KEYS:
            self._drop_down()
        else:
            super().keyPressEvent(event)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        can_scrub = is_left and self._scrubs_at(event)
        super().mousePressEvent(event)
        if is_left and self._is_on_arrow(event):
            self._drop_down()
        elif can_scrub:
            document, moved = self._state.document, [self.current] * self.is_plotted
            begin = partial(document.begin_gesture, cells=moved)
            self._scrub = Scrub(self.cells, self.current, event.position().toPoint(), begin)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._scrub and self._scrub.follow(event)):
            self._scrub = None
            super().mouseMoveEvent(event)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._scrub and self._scrub.has_begun:
            self._state.document.end_gesture()
        self._scrub = None
        super().mouseReleaseEvent(event)

    def cursor_at(self, event: QMouseEvent) -> Qt.CursorShape:
        return Qt.CursorShape.SizeHorCursor if self._scrubs_at(event) else super().cursor_at(event)

    def _is_on_arrow(self, event: QMouseEvent) -> bool:
        position = event.position().toPoint()
        index = self.indexAt(position)
        return (
            self.cells.format.kind is CLASS
            and index.isValid()
            and self.visualRect(index).right() - position.x()
            < self._theme.px(ARROW_WIDTH + PADDING)
        )

    def _drop_down(self) -> None:
        cell, box = self.current, self.visualRect(self.currentIndex())
        classes = ClassList(self, self.cells.format.labels)
        classes.chosen.connect(lambda index: self.cells.setData(self.cells.index(*cell), index))
        box.moveTopLeft(self.viewport().mapToGlobal(box.topLeft()))
        classes.open_at(box, self.cells.table.value(cell))

    def _scrubs_at(self, event: QMouseEvent) -> bool:
        """The selected cell scrubs, and with Alt any cell; elsewhere a drag selects a block."""
        index = self.indexAt(event.position().toPoint())
        with_alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        return (
            index.isValid()
            and math.isfinite(self.cells.table.value((index.row(), index.column())))
            and not self._is_on_arrow(event)
            and (with_alt or index == self.currentIndex())
        )

    def _commit_editor(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)

    def _paste_over_editor(self, editor: QWidget) -> None:
        self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)
        self.paste()

    def _leave_editor(self, editor: QWidget, move: Move) -> None:
        with self._state.batch():
            self.commitData(editor)
            self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)
            self.step(move)

    def _fill(self, label: str, text: str) -> None:
        if not self.refuses_block():
            self.cells.type_in(label, dict.fromkeys(product(*self.block()), text))


def row_removal_title(rows: range, labels: Labels) -> str:
    if len(rows) > 1:
        return tr("Remove {n} rows", n=len(rows))
    return tr("Remove row {row}", row=labels.short_row(rows.start))
