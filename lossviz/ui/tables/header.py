"""Row numbers and class names, the latter renamed in place."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QLineEdit

from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import CellModel
from lossviz.ui.widgets.grid import HEADER_HEIGHT, RIGHT, SMALL_TEXT, fitted
from lossviz.ui.widgets.guard import guarded


class Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, model: CellModel, theme: Theme) -> None:
        super().__init__(orientation)
        self._model = model
        self._theme = theme
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)

    def sizeHint(self) -> QSize:
        digits = len(str(self._model.format.shape[0]))
        return QSize(self._theme.px(0.7 + 0.58 * digits), self._theme.px(HEADER_HEIGHT))

    @guarded
    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        theme = self._theme
        painter.fillRect(rect, theme.palette.card)
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(theme.palette.muted)
        rect = rect.adjusted(0, 0, -theme.px(0.35), 0)
        text = self._model.headerData(section, self.orientation())
        painter.drawText(rect, RIGHT, fitted(text, rect.width(), painter.fontMetrics()))

    def rename(self, section: int) -> None:
        if not self._model.is_renamable:
            return
        editor = _NameEditor(self._model, section, self)
        editor.setGeometry(
            self.sectionViewportPosition(section), 0, self.sectionSize(section), self.height()
        )
        editor.show()
        editor.setFocus()


class _NameEditor(QLineEdit):
    def __init__(self, model: CellModel, section: int, header: Header) -> None:
        super().__init__(model.format.labels.given_name(section), header.viewport())
        self._model = model
        self._section = section
        self._table = header.parentWidget()
        self.setAccessibleName(tr("Class name"))
        self.selectAll()
        self.editingFinished.connect(self._finish)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self._finish()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._model.setHeaderData(self._section, Qt.Orientation.Horizontal, self.text())
        if self.hasFocus() and self._table:
            self._table.setFocus()
        self.hide()
        self.deleteLater()
