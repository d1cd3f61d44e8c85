"""The names of rows and columns, renamed in place."""

from heapq import nlargest

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget

from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import CellModel
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.grid import HEADER_HEIGHT, PADDING, RIGHT, SMALL_TEXT, Index
from lossviz.ui.widgets.guard import guarded

_MOST_NAME_WIDTH, _MOST_NAMES_READ = 8, 2000


class Header(QHeaderView):
    # With the section, which must be in view by the time its editor opens.
    renaming = Signal(int)

    def __init__(
        self, orientation: Qt.Orientation, model: CellModel, theme: Theme, table: QWidget
    ) -> None:
        super().__init__(orientation)
        self._model, self._theme, self._table = model, theme, table
        self._is_of_rows = orientation == Qt.Orientation.Vertical
        self._editor: _NameEditor | None = None
        self._measured, self._width = LastSeen[tuple[Labels, tuple[int, int], int]](), 0
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.sectionDoubleClicked.connect(self.rename)

    def sizeHint(self) -> QSize:
        px, own = self._theme.px, self._model.format
        if self._is_of_rows and self._measured.changes_to((own.labels, own.shape, self._theme.em)):
            self._width = self._needed_width()
        return QSize(self._width, px(HEADER_HEIGHT))

    def _needed_width(self) -> int:
        px, own = self._theme.px, self._model.format
        labels, last, names = own.labels, max(own.shape[0] - 1, 0), own.labels.row_names
        sampled = range(len(names))[:: len(names) // _MOST_NAMES_READ + 1]
        rows = [0, last, *nlargest(20, sampled, key=lambda row: len(names[row]))]
        advance = self._theme.metrics(SMALL_TEXT).horizontalAdvance
        firsts, indices = zip(*map(labels.row_parts, rows), strict=True)
        name = min(max(map(advance, firsts)), px(_MOST_NAME_WIDTH - 0.6))
        # The last row has the longest index, unless it is named or begins a new item.
        index = max(advance(f" {each}") * bool(each) for each in indices)
        return max(px(0.7 + 0.58 * len(str(own.shape[0]))), name + index + px(0.6))

    @guarded
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme, metrics = self._theme, self._theme.metrics(SMALL_TEXT)
        painter.fillRect(rect, theme.palette.card)
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(theme.palette.muted)
        rect = rect.adjusted(0, 0, -theme.px(PADDING), 0)
        text, index = self._model.headerData(section, self.orientation()), ""
        if self._is_of_rows:  # a long name gives way to its index
            text, index = self._model.format.labels.row_parts(section)
            index = f" {index}" * bool(index)
        # The ends of a file's name tell it from the others.
        way = Qt.TextElideMode.ElideMiddle if self._is_of_rows else Qt.TextElideMode.ElideRight
        room = rect.width() - (metrics.horizontalAdvance(index) if index else 0)
        painter.drawText(rect, RIGHT, metrics.elidedText(text, way, room + 1) + index)

    def currentChanged(self, current: Index, previous: Index) -> None:
        """It does not show the current cell, so it need not be painted again."""

    def rename(self, section: int) -> None:
        if not self._model.can_rename(self.orientation()) or not 0 <= section < self.count():
            return
        self.renaming.emit(section)
        labels = self._model.format.labels
        if self._is_of_rows:
            # Over the table, since a header of bare numbers has no room for a name.
            editor = _NameEditor(labels.given_row_name(section), section, self._table)
        else:
            editor = _NameEditor(labels.given_name(section), section, self.viewport())
        editor.setAccessibleName(tr("Row name") if self._is_of_rows else tr("Class name"))
        editor.ended.connect(self._finish)
        self._finish(0)
        self._editor = editor
        self.place_editor()
        editor.show()
        editor.setFocus()

    def place_editor(self) -> None:
        if not (editor := self._editor):
            return
        start, size = self.sectionViewportPosition(editor.section), self.defaultSectionSize()
        if self._is_of_rows:
            width = min(self._theme.px(_MOST_NAME_WIDTH), self._table.width())
            editor.setGeometry(QRect(self.pos() + QPoint(0, start), QSize(width, size)))
        else:
            editor.setGeometry(start, 0, size, self.height())

    def _finish(self, step: int) -> None:
        editor, self._editor = self._editor, None
        if not editor:
            return
        if editor.isModified():
            self._model.setHeaderData(editor.section, self.orientation(), editor.text())
        editor.ended.disconnect(self._finish)
        if editor.hasFocus():
            self._table.setFocus()
        editor.hide()
        editor.deleteLater()
        if step:
            place = self.visualIndex(editor.section) + step
            self.rename(self.logicalIndex(place))


class _NameEditor(QLineEdit):
    # With the way to the next name to edit: 1, −1, or 0 for none.
    ended = Signal(int)

    def __init__(self, name: str, section: int, parent: QWidget) -> None:
        super().__init__(name, parent)
        self.section = section
        self.selectAll()

    def focusNextPrevChild(self, is_next: bool) -> bool:
        self.ended.emit(1 if is_next else -1)
        return True

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.ended.emit(0)
        else:
            super().keyPressEvent(event)
        event.accept()

    @guarded
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.ended.emit(0)
