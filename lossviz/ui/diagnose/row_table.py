"""A table of rows that is drawn only where it shows, so that millions scroll as fast as ten."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from lossviz.analysis.diagnosis.listing import Column
from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import named, tip_text
from lossviz.ui.widgets.grid import LEFT, NO_PARENT, PADDING, RIGHT, ROW_HEIGHT, Index, Role
from lossviz.ui.widgets.guard import guarded

# In ems.
_BAR_WIDTH = 3.4
_MEASURED_ROWS = 30


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.rows = np.arange(0)
        self.titles: list[str] = []

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        text = self.columns[index.column()].text(int(self.rows[index.row()]))
        return tip_text(text) if role == Role.ToolTipRole and text else text

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        if role == Role.TextAlignmentRole:
            return RIGHT if self.columns[section].is_number else LEFT
        return self.titles[section] if role == Role.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: "RowTable") -> None:
        super().__init__(table)
        self._table = table

    @guarded
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._table.paint_cell(painter, self._table.visualRect(index), index.row(), index.column())


class RowTable(QTableView):
    # With the row of the scene.
    opened = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        named(self, "row_list", tr("Rows"))
        self._theme, self._model = theme, _Model(self)
        # Each row's bar, as a share of the longest.
        self._bars: Array | None = None
        self._bar_width = 0
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setMinimumSectionSize(1)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)
        self.selectionModel().currentRowChanged.connect(self.viewport().update)

    def restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self._theme.px(ROW_HEIGHT + 0.1))
        self._share_width()

    def show_rows(
        self, columns: Sequence[Column], titles: list[str], rows: np.ndarray, bars: Array | None
    ) -> None:
        model, self._bars = self._model, bars
        model.beginResetModel()
        model.columns, model.titles, model.rows = columns, titles, rows
        model.endResetModel()
        self.scrollToTop()
        self._share_width()

    def point_at(self, row: int, scrolls: bool) -> None:
        places = np.flatnonzero(self._model.rows == row)
        self.setAutoScroll(scrolls)
        self.setCurrentIndex(self._model.index(int(places[0]) if len(places) else -1, 0))
        self.setAutoScroll(True)

    def paint_cell(self, painter: QPainter, box: QRect, place: int, across: int) -> None:
        theme, model = self._theme, self._model
        row, shown, pad = int(model.rows[place]), model.columns[across], theme.px(PADDING)
        if place == self.currentIndex().row():
            painter.fillRect(box, theme.palette.selection)
        box = box.adjusted(pad, 0, -pad, 0)
        if self._bars is not None and self._bar_width and across == len(model.columns) - 1:
            bar = QRect(0, 0, round(self._bars[row] * (self._bar_width - 2 * pad)), theme.px(0.7))
            bar.moveCenter(box.center())
            bar.moveLeft(box.left() + pad)
            painter.fillRect(bar, theme.palette.disabled)
        painter.setFont(theme.font())
        painter.setPen(getattr(theme.palette, shown.colour(row)))
        text = shown.text(row)
        if not shown.is_number:  # a name's end tells most, such as its index
            text = theme.metrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        painter.drawText(box, RIGHT if shown.is_number else LEFT, text)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentIndex())
        elif event.text():  # Qt would search every row for it
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _open(self, index: Index) -> None:
        if index.isValid():
            self.opened.emit(int(self._model.rows[index.row()]))

    def _share_width(self) -> None:
        """Numbers get all that they need. Names share the rest, and bars come last."""
        model, px, advance = self._model, self._theme.px, self._theme.metrics().horizontalAdvance
        if not model.columns:
            return
        step = len(model.rows) // _MEASURED_ROWS + 1
        rows = [*model.rows[:_MEASURED_ROWS].tolist(), *model.rows[::-step].tolist()]
        needs = np.array(
            [
                max([advance(title), *(advance(each.text(row)) for row in rows)])
                + px(2 * PADDING)
                + 3
                for each, title in zip(model.columns, model.titles, strict=True)
            ],
            float,
        )
        is_name, room = (
            np.array([not each.is_number for each in model.columns]),
            self.viewport().width(),
        )
        self._bar_width = px(_BAR_WIDTH) * (
            self._bars is not None and needs.sum() + px(_BAR_WIDTH) <= room
        )
        needs[-1] += self._bar_width
        while needs.sum() > room and (longest := needs * is_name).max() > px(3):
            needs[longest.argmax()] -= px(0.25) or 1
        needs += max(room - needs.sum(), 0) / len(needs)
        for place, width in enumerate(needs.tolist()):
            self.setColumnWidth(place, int(width))
