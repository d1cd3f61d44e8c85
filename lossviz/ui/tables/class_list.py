"""The list that drops down from a cell that holds a class."""

from PySide6.QtCore import QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListView, QWidget

from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.widgets.controls import column, named
from lossviz.ui.widgets.guard import guarded

_MOST_ROWS = 12


class ClassList(QFrame):
    chosen = Signal(int)

    def __init__(self, table: QWidget, labels: Labels) -> None:
        super().__init__(table, Qt.WindowType.Popup)
        self.setProperty("look", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # Or a second click on the arrow would close the list and open it again.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._names = QStringListModel([*map(labels.indexed, range(labels.columns))], self)
        self._list = named(QListView(), "class_list", tr("Class"))
        self._list.setUniformItemSizes(True)
        self._list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setModel(self._names)
        self._list.clicked.connect(self._choose)
        self.setLayout(column(self._list))

    def open_at(self, cell: QRect, present: float) -> None:
        """Below `cell`, which is in the screen's coordinates, or above it where that is full."""
        self.ensurePolished()
        rows, screen = self._names.rowCount(), self.screen().availableGeometry()
        height = min(rows, _MOST_ROWS) * self._list.sizeHintForRow(0) + 2 * self.frameWidth()
        width = max(cell.width(), min(self._list.sizeHintForColumn(0), 3 * cell.width()))
        width += self._list.verticalScrollBar().sizeHint().width() + 2 * self.frameWidth()
        top = cell.bottom() if cell.bottom() + height <= screen.bottom() else cell.top() - height
        self.setFixedSize(width, height)
        self.move(min(cell.left(), screen.right() - width), top)
        self.show()
        self._list.setCurrentIndex(self._names.index(int(present) if 0 <= present < rows else 0))
        self._list.setFocus()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        self.close()
        self.chosen.emit(self._list.currentIndex().row())
