"""Cells to look at, select and copy."""

from collections.abc import Sequence

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QTableView

from lossviz.analysis.evaluation.column_order import ColumnOrder
from lossviz.losses.kinds import Kind
from lossviz.scene.table import MOST_CELLS_AS_TEXT
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import Message, tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.editor import Move, spreadsheet_move
from lossviz.ui.tables.header import Header
from lossviz.ui.tables.item_models import CellModel, TableFormat
from lossviz.ui.tables.widths import needed_width
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import button_text
from lossviz.ui.widgets.grid import ROW_HEIGHT, Index, column_texts, outline, paint_cells
from lossviz.ui.widgets.guard import guarded

# In ems, for a table that is never fitted.
_USUAL_WIDTH = 5.3
_ROW_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_SHIFT = Qt.KeyboardModifier.ShiftModifier
# Focus that comes with a click, or only comes back, chooses no cell.
_PASSIVE_FOCUS = (
    Qt.FocusReason.MouseFocusReason,
    Qt.FocusReason.ActiveWindowFocusReason,
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
)


class CellView(QTableView):
    moved = Signal()
    # The user went to a cell: by a click, a key or the focus. Not for `go_to`.
    chosen = Signal()
    refused = Signal(object)
    # For its owner to add to.
    menu_opening = Signal(QMenu)

    def __init__(self, name: str, model: CellModel, theme: Theme) -> None:
        super().__init__()
        self.cells, self._theme = model, theme
        self.keeps_header = self._is_following = False
        # Whether the cursor is bold; None leaves that to the focus.
        self.is_prominent: bool | None = None
        # Whether its columns keep no room for longer numbers.
        self.is_tight = False
        # The name of the cursor's colour in the palette.
        self.tone = "prediction"
        self.order, self._is_extending = ColumnOrder(), False
        # Whether an arrow key is moving the cursor to another row just now.
        self.is_arrowing = False
        self._column_width = 0
        self._is_measured = False
        self._measured_for = LastSeen[tuple[tuple[int, int], Kind, Labels, int, int, bool]]()
        self.setObjectName(name)
        model.setParent(self)
        model.shown_number = self._shown_number
        self.names = Header(Qt.Orientation.Horizontal, model, theme, self)
        self.row_names = Header(Qt.Orientation.Vertical, model, theme, self)
        self.setHorizontalHeader(self.names)
        self.setVerticalHeader(self.row_names)
        self.setModel(model)
        self.names.renaming.connect(lambda column: self._visit((self.current[0], column)))
        self.row_names.renaming.connect(lambda row: self._visit((row, self.current[1])))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def current(self) -> Cell:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def show_format(self, new: TableFormat, cursor: Cell | None = None) -> None:
        cursor, old = cursor or self.current, self.cells.format
        if new != old:
            self.show_new_contents()
        if new.shape != old.shape:
            self._move_columns(ColumnOrder())
        self.cells.set_format(new)
        if new.order != self.order and not self._is_selecting_block(cursor):
            self._move_columns(new.order)
        is_plain_column = new.shape[1] == 1 and not new.labels.names
        self.names.setHidden(not self.keeps_header and (not new.has_names or is_plain_column))
        self._size_cells()
        if new.labels != old.labels:
            self.updateGeometries()
        self.go_to(cursor)

    def show_new_contents(self) -> None:
        self._is_measured = False
        self.viewport().update()

    def show_cursor(self, tone: str, is_prominent: bool | None) -> None:
        if (tone, is_prominent) != (self.tone, self.is_prominent):
            self.tone, self.is_prominent = tone, is_prominent
            self.viewport().update()

    def fit_columns(self, fittings: int) -> bool:
        """Says whether they changed. To hold still they only widen, until it is another table."""
        own, old = self.cells.format, self._column_width
        subject = own.shape, own.kind, own.labels, self._theme.em, fittings, self.is_tight
        if self._measured_for.changes_to(subject):
            self._column_width, self._is_measured = 0, False
        if not self._is_measured:
            corner = max(self.rowAt(0), 0), max(self.names.visualIndexAt(0), 0)
            needed = needed_width(self.cells, self._theme, *corner, self.is_tight)
            self._column_width, self._is_measured = max(self._column_width, needed), True
            self._size_cells()
        return self._column_width != old

    def go_to(self, cell: Cell) -> None:
        rows, columns = self.cells.format.shape
        cell = min(cell[0], rows - 1), min(cell[1], columns - 1)
        if (index := self.cells.index(*cell)) != self.currentIndex():
            was_following, self._is_following = self._is_following, True
            try:
                self._select(index)
            finally:
                self._is_following = was_following

    def content_size(self, most_rows: int, most_columns: int) -> QSize:
        """The size that shows this many rows and columns, or all if there are fewer."""
        rows, columns = self.cells.format.shape
        return QSize(
            (0 if self.row_names.isHidden() else self.row_names.sizeHint().width())
            + min(columns, most_columns) * self.names.defaultSectionSize()
            + 1,
            (0 if self.names.isHidden() else self.names.sizeHint().height())
            + min(rows, most_rows) * self.verticalHeader().defaultSectionSize()
            + 1,
        )

    def visible_rows(self) -> range:
        return _visible(self.verticalHeader(), self.viewport().height())

    def block(self) -> tuple[range, Sequence[int]]:
        """The selected rows, and columns as they stand on screen; whole rows in their own order."""
        selection = self.selectionModel().selection()
        parts = [selection.at(each) for each in range(selection.count())]
        row, column = self.current
        if not parts:
            return range(row, row + 1), range(column, column + 1)
        rows = range(min(p.top() for p in parts), max(p.bottom() for p in parts) + 1)
        span = range(min(p.left() for p in parts), max(p.right() for p in parts) + 1)
        spans = {range(p.left(), p.right() + 1) for p in parts}
        if not self.order.leading or sum(map(len, spans)) >= self.cells.format.shape[1]:
            return rows, span
        return rows, sorted(set().union(*spans), key=self.order.place_of)

    def columns_from(self, column: int, count: int) -> Sequence[int]:
        """Where so many pasted columns go: the inverse of `block`."""
        if self.order.leading and count >= self.cells.format.shape[1]:
            return range(count)
        first = self.order.place_of(column)
        return self.order.columns_at(range(first, first + count))

    def copy(self) -> None:
        if not self.refuses_block():
            texts = self.cells.texts(*self.block())
            QApplication.clipboard().setText("\n".join(map("\t".join, texts)))

    def refuses_block(self) -> bool:
        rows, columns = self.block()
        if is_too_large := len(rows) * len(columns) > MOST_CELLS_AS_TEXT:
            message = Message("Select at most {limit:,} cells for that.", limit=MOST_CELLS_AS_TEXT)
            self.refused.emit(message)
        return is_too_large

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, viewport = self._theme, self.viewport()
        with QPainter(viewport) as painter:
            painter.fillRect(event.rect(), theme.palette.card)
            rows = self.visible_rows()
            columns = self.order.columns_at(_visible(self.names, viewport.width()))
            if not rows or not columns:
                return
            looks = self.cells.looks(rows, columns, theme.palette)
            chosen_rows, chosen_columns = self.block()
            if len(chosen_rows) * len(chosen_columns) > 1:
                for row, cells in zip(rows, looks, strict=True):
                    for at, column in enumerate(columns):
                        if row in chosen_rows and column in chosen_columns:
                            cells[at] = cells[at]._replace(fill=theme.palette.selection)
            # Part of a number would read as another number.
            for edge in (0, -1) if len(columns) > 1 else ():
                box = self._box((0, columns[edge]))
                if box.left() < -1 or box.right() > viewport.width():
                    for cells in looks:
                        cells[edge] = cells[edge]._replace(content="", badge="")
            paint_cells(painter, theme, self._box((rows.start, columns[0])), looks)
            is_bold = self.hasFocus() if self.is_prominent is None else self.is_prominent
            colour = getattr(theme.palette, self.tone)
            outline(painter, self._box(self.current), colour, 1 + is_bold)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        # Qt aligns the last cell with the far edge, even if the table has since come to fit.
        for header in (self.names, self.verticalHeader()):
            header.setOffset(max(header.offset(), 0))
        self._place_editors()
        # Other rows may need other decimals.
        self.viewport().update()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self._place_editors()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.moved.emit()
            self._note_choice()
        self.viewport().update()

    @guarded
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in _PASSIVE_FOCUS:
            self._note_choice()

    def moveCursor(self, move: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        # Tab leaves the table at its ends, or the keyboard could never get out.
        rows, columns = self.cells.format.shape
        first, last = map(self.order.column_at, (0, columns - 1))
        ends = {Move.MoveNext: (rows - 1, last), Move.MovePrevious: (0, first)}
        if ends.get(move) == self.current:
            return QModelIndex()
        return super().moveCursor(move, modifiers)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text():
            self._note_choice()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_Space:  # typed, it would only empty the cell
            if event.modifiers() & _SHIFT:
                self.selectRow(self.current[0])
        elif (move := spreadsheet_move(event)) not in (Move.MoveUp, Move.MoveDown):
            self.is_arrowing = event.key() in _ROW_KEYS and not event.modifiers() & _SHIFT
            try:
                super().keyPressEvent(event)
            finally:
                self.is_arrowing = False
        else:
            self.step(move)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """Qt moves the cursor before it extends the selection. Columns must wait for that."""
        command = super().selectionCommand(index, event)
        self._is_extending = bool(command & QItemSelectionModel.SelectionFlag.Current)
        return command

    def keyboardSearch(self, search: str) -> None:
        """Typing never searches: that would ask Python for every cell of a large table."""

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if self.indexAt(event.position().toPoint()).isValid():
            self._note_choice()

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():
            self.viewport().setCursor(self.cursor_at(event))
        super().mouseMoveEvent(event)

    def cursor_at(self, event: QMouseEvent) -> Qt.CursorShape:
        return Qt.CursorShape.ArrowCursor

    @guarded
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())

    def show_menu(self, position: QPoint | None = None) -> None:
        """By default at the cursor."""
        menu, centre = self.menu(), self._box(self.current).center()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position or self.viewport().mapToGlobal(centre))

    def menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction(tr("Copy"), self.copy)
        self.offer_edits(menu)
        menu.addSeparator()
        self.menu_opening.emit(menu)
        return menu

    def offer_edits(self, menu: QMenu) -> None:
        """There are none for cells that are only looked at."""

    def offer_renaming(self, menu: QMenu) -> None:
        if not self.names.isHidden():
            column = self.current[1]
            title = tr("Rename {name}", name=self.cells.format.labels.column(column))
            menu.addAction(button_text(title), lambda: self.names.rename(column))
        if self.cells.has_renamable_rows:
            row = self.current[0]
            title = tr("Rename {name}", name=self.cells.format.labels.row(row))
            menu.addAction(button_text(title), lambda: self.row_names.rename(row))

    def step(self, move: Move) -> None:
        if (index := self.moveCursor(move, Qt.KeyboardModifier.NoModifier)).isValid():
            self._select(index)

    def _is_selecting_block(self, cursor: Cell) -> bool:
        rows, columns = self.block()
        is_one_row = len(rows) == 1 and len(columns) == self.cells.format.shape[1]
        is_block = self._is_extending or len(rows) * len(columns) > 1
        return cursor == self.current and is_block and not is_one_row

    def _move_columns(self, new: ColumnOrder) -> None:
        """Only the header's sections move, so the model's columns stay the table's."""
        header, old = self.names, self.order
        if new == old:
            return
        with QSignalBlocker(header):
            for column in sorted(old.leading, reverse=True):
                header.moveSection(header.visualIndex(column), column)
            for place, column in enumerate(new.leading):
                header.moveSection(header.visualIndex(column), place)
        self.order = new
        self.show_new_contents()
        header.viewport().update()
        if new.place_of(self.current[1]) < len(new.leading) or not self.hasFocus():
            self.horizontalScrollBar().setValue(0)
        self.scrollTo(self.currentIndex())

    def _note_choice(self) -> None:
        if not self._is_following:
            self.chosen.emit()

    def _visit(self, cell: Cell) -> None:
        self._select(index := self.cells.index(*cell))
        self.scrollTo(index)

    def _place_editors(self) -> None:
        for header in (self.horizontalHeader(), self.verticalHeader()):
            if isinstance(header, Header):
                header.place_editor()

    def _size_cells(self) -> None:
        px = self._theme.px
        width = self._column_width or px(_USUAL_WIDTH)
        for header, size in ((self.names, width), (self.row_names, px(ROW_HEIGHT))):
            if header.defaultSectionSize() != size:
                header.setDefaultSectionSize(size)

    def _shown_number(self, cell: Cell) -> str:
        """As it is painted, or would be beside the rows in view."""
        (row, column), palette = cell, self._theme.palette
        looks = [
            look
            for rows in (range(row, row + 1), self.visible_rows())
            if rows
            for (look,) in self.cells.looks(rows, range(column, column + 1), palette)
        ]
        return column_texts(looks, self.names.defaultSectionSize(), self._theme)[0]

    def _select(self, index: QModelIndex) -> None:
        self._is_extending = False
        self.selectionModel().setCurrentIndex(
            index, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )

    def _box(self, cell: Cell) -> QRect:
        return QRect(
            self.columnViewportPosition(cell[1]),
            self.rowViewportPosition(cell[0]),
            self.names.defaultSectionSize(),
            self.verticalHeader().defaultSectionSize(),
        )


def _visible(header: QHeaderView, length: int) -> range:
    size, offset = header.defaultSectionSize(), header.offset()
    return range(max(offset // size, 0), min((offset + length) // size + 1, header.count()))
