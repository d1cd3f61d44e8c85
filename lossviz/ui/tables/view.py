"""A table that feels like a spreadsheet."""

import math
from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QWidget

from lossviz.files.tables.reading import is_one_cell
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.storage.importer import Importer
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.editor import CellDelegate, Move, spreadsheet_move
from lossviz.ui.tables.header import Header
from lossviz.ui.tables.menu import table_menu
from lossviz.ui.tables.models import SceneModel, TableModel
from lossviz.ui.tables.scrub import Scrub
from lossviz.ui.widgets.grid import ROW_HEIGHT, Index, outline, paint_cells
from lossviz.ui.widgets.guard import guarded

_CLASS_WIDTH = 7.5


class TableView(QTableView):
    def __init__(self, model: TableModel, theme: Theme) -> None:
        super().__init__()
        self.table = model
        self.document = model.document
        self._theme = theme
        self.keeps_header = False
        self._scrub: Scrub | None = None
        delegate = self._delegate = CellDelegate(self)
        self.setObjectName(model.key)
        model.setParent(self)
        self.names = Header(Qt.Orientation.Horizontal, model, theme)
        self.setHorizontalHeader(self.names)
        self.setVerticalHeader(Header(Qt.Orientation.Vertical, model, theme))
        self.setModel(model)
        self.names.sectionDoubleClicked.connect(self.names.rename)
        delegate.left.connect(self._leave_editor)
        delegate.pasted_block.connect(self._paste_over_editor)
        self.document.committing.connect(self._commit_editor)
        self.setItemDelegate(delegate)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def refresh(self) -> None:
        model, px = self.table, self._theme.px
        row, column = self._current()
        model.sync()
        self._delegate.takes_words = not model.has_names and not self._theme.presenting
        self.names.setHidden(
            not self.keeps_header and (not model.has_names or self._is_plain_column())
        )
        for header, size in (
            (
                self.names,
                px(_CLASS_WIDTH if not model.has_columns else 6.3 if model.marks_axes else 5.3),
            ),
            (self.verticalHeader(), px(ROW_HEIGHT)),
        ):
            if header.defaultSectionSize() != size:
                header.setDefaultSectionSize(size)
        # The cursor follows the selected prediction, unless it is on a cell that has none.
        if self.document.scene.predictions.has(self._linked((row, column))) or not self.hasFocus():
            row, column = self.document.selected
        index = model.index(min(row, model.shape[0] - 1), min(column, model.shape[1] - 1))
        if index != self.currentIndex():
            self.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        self.viewport().update()

    def content_size(self, most_rows: int, most_columns: int) -> QSize:
        """The size that shows this many rows and columns, or all if there are fewer."""
        rows, columns = self.table.shape
        return QSize(
            self.verticalHeader().sizeHint().width()
            + min(columns, most_columns) * self.names.defaultSectionSize()
            + 1,
            (0 if self.names.isHidden() else self.names.sizeHint().height())
            + min(rows, most_rows) * self.verticalHeader().defaultSectionSize()
            + 1,
        )

    def visible_rows(self) -> range:
        return _visible(self.verticalHeader(), self.viewport().height())

    def block(self) -> tuple[range, range]:
        """The selected rows and columns."""
        selection = self.selectionModel().selection()
        parts = [selection.at(each) for each in range(selection.count())]
        row, column = self._current()
        if not parts:
            return range(row, row + 1), range(column, column + 1)
        return (
            range(min(p.top() for p in parts), max(p.bottom() for p in parts) + 1),
            range(min(p.left() for p in parts), max(p.right() for p in parts) + 1),
        )

    def copy(self) -> None:
        QApplication.clipboard().setText("\n".join(map("\t".join, self.table.texts(*self.block()))))

    def cut(self) -> None:
        self.copy()
        self._fill(tr("Cut"), "")

    def paste(self) -> None:
        text, (rows, columns) = QApplication.clipboard().text(), self.block()
        if not text.strip() or not isinstance(self.table, SceneModel):
            return
        if is_one_cell(text):
            self._fill(tr("Paste"), text)
        else:
            importer = Importer(self.window(), self.document, self._theme)
            importer.paste(
                text,
                self.table.key,
                (rows.start, columns.start),
                is_alone=not self.table.marks_axes,
            )

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, viewport = self._theme, self.viewport()
        with QPainter(viewport) as painter:
            painter.fillRect(event.rect(), theme.palette.card)
            rows, columns = self.visible_rows(), _visible(self.names, viewport.width())
            if not rows or not columns:
                return
            looks = self.table.looks(rows, columns, theme.palette)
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
            paint_cells(painter, theme, self._box((rows.start, columns.start)), looks)
            is_bold = self.hasFocus() or self.table.key == PREDICTIONS
            outline(painter, self._box(self._current()), theme.palette.prediction, 1 + is_bold)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        # Qt aligns the last cell with the far edge, even if the table has since come to fit.
        for header in (self.names, self.verticalHeader()):
            header.setOffset(max(header.offset(), 0))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, self._delegate.takes_words)
        if current.isValid():
            self.document.select(self._linked(self._current()))
        self.viewport().update()

    def moveCursor(self, move: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        # Tab leaves the table at its ends, or the keyboard could never get out.
        rows, columns = self.table.shape
        ends = {Move.MoveNext: (rows - 1, columns - 1), Move.MovePrevious: (0, 0)}
        if ends.get(move) == self._current():
            return QModelIndex()
        return super().moveCursor(move, modifiers)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        standard = QKeySequence.StandardKey
        commands: dict[QKeySequence.StandardKey, Callable[[], None]] = {
            standard.Copy: self.copy,
            standard.Cut: self.cut,
            standard.Paste: self.paste,
        }
        if command := next((run for key, run in commands.items() if event.matches(key)), None):
            command()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._fill(tr("Clear"), "")
        elif (move := spreadsheet_move(event)) in (Move.MoveUp, Move.MoveDown):
            if self.document.picking is None:
                self._step(move)
            else:
                self.document.set_axis(self.document.picking, self.document.selected)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Typing never searches: that would ask Python for every cell of a large table."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        can_scrub = event.button() == Qt.MouseButton.LeftButton and self._scrubs_at(event)
        super().mousePressEvent(event)
        if self.document.picking is not None and self.indexAt(point).isValid():
            self.document.set_axis(self.document.picking, self._linked(self._current()))
        elif can_scrub:
            self._scrub = Scrub(self.document, self.table.key, self._current(), point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._scrub and self._scrub.follow(event):
            return
        self._scrub = None
        if not event.buttons():
            shapes = Qt.CursorShape
            usual = shapes.SizeHorCursor if self._scrubs_at(event) else shapes.ArrowCursor
            picking = self.document.picking is not None
            self.viewport().setCursor(shapes.PointingHandCursor if picking else usual)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._scrub:
            self._scrub.finish()
            self._scrub = None
        super().mouseReleaseEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.show_menu(event.globalPos())

    def show_menu(self, position: QPoint) -> None:
        menu = table_menu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position)

    def _current(self) -> Cell:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def _linked(self, cell: Cell) -> Cell:
        """The prediction that a cell of this table belongs to."""
        return cell if self.table.has_columns else (cell[0], self.document.selected[1])

    def _is_plain_column(self) -> bool:
        return self.table.shape[1] == 1 and not self.document.scene.class_names

    def _box(self, cell: Cell) -> QRect:
        return QRect(
            self.columnViewportPosition(cell[1]),
            self.rowViewportPosition(cell[0]),
            self.names.defaultSectionSize(),
            self.verticalHeader().defaultSectionSize(),
        )

    def _scrubs_at(self, event: QMouseEvent) -> bool:
        """The selected cell scrubs, and with Alt any cell; elsewhere a drag selects a block."""
        index = self.indexAt(event.position().toPoint())
        if not isinstance(self.table, SceneModel) or not index.isValid():
            return False
        value = self.document.scene.tables[self.table.key].value((index.row(), index.column()))
        with_alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
        return math.isfinite(value) and (with_alt or index == self.currentIndex())

    def _commit_editor(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)

    def _paste_over_editor(self, editor: QWidget) -> None:
        self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)
        self.paste()

    def _leave_editor(self, editor: QWidget, move: Move) -> None:
        with self.document.batch():
            self.commitData(editor)
            self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)
            self._step(move)

    def _step(self, move: Move) -> None:
        index = self.moveCursor(move, Qt.KeyboardModifier.NoModifier)
        if index.isValid():
            self.selectionModel().setCurrentIndex(
                index, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )

    def _fill(self, label: str, text: str) -> None:
        if isinstance(self.table, SceneModel):
            rows, columns = self.block()
            self.table.type_in(label, {(row, column): text for row in rows for column in columns})


def _visible(header: QHeaderView, length: int) -> range:
    size, offset = header.defaultSectionSize(), header.offset()
    return range(max(offset // size, 0), min((offset + length) // size + 1, header.count()))
