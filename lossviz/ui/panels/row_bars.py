"""A bar for each row's loss."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from lossviz.analysis.evaluation.row_notes import bar_rows
from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE, LEFT, RIGHT, SMALL_TEXT
from lossviz.ui.widgets.guard import guarded


class RowBars(PaintedPanel):
    chosen = Signal(int)

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Loss by row"))
        self.setObjectName("row_losses")
        self.setToolTip(tr("Click a bar to go to its row."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.worst_first = True
        # For bars that have no card of their own to name them.
        self.shows_title = False
        self.rows = np.arange(0)
        self._losses, self._selected = np.zeros(0), 0
        # Other losses that the scale must hold, so that two charts can be compared.
        self._beside = np.zeros(0)

    def show_losses(self, losses: Array | None, selected: int, beside: Array | None = None) -> None:
        self._losses, self._beside = (
            np.zeros(0) if each is None else each for each in (losses, beside)
        )
        self._selected = selected
        self._choose_rows()

    def losses(self) -> Array:
        return self._losses[self.rows]

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._choose_rows()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go_to(int(event.position().x() / self.width() * len(self.rows)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if event.key() not in steps:
            super().keyPressEvent(event)
            return
        places = np.flatnonzero(self.rows == self._selected)
        self._go_to(int(places[0]) + steps[event.key()] if len(places) else 0)

    def paint(self, painter: QPainter) -> None:
        theme, palette = self.theme, self.theme.palette
        if not len(losses := self.losses()):
            return
        scaled = np.append(losses, self._beside)
        finite = scaled[np.isfinite(scaled)]
        low, high = finite.min(initial=0) / 2, finite.max(initial=1e-300) / 2
        line, width = theme.px(1.2), self.width() / len(losses)
        remark = self._remark(len(losses))
        head = line * bool(remark or self.shows_title)
        room = self.height() - line - head
        tops = head + (high - losses.clip(2 * low, 2 * high) / 2) / (high - low) * room
        zero = head + high / (high - low) * room
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(palette.muted)
        painter.drawText(QRect(0, 0, self.width(), line), RIGHT, remark)
        if self.shows_title and not remark:
            painter.drawText(QRect(0, 0, self.width(), line), LEFT, self.accessibleName())
        every = -(-self._label_width() // max(int(width), 1))
        for place, (number, top) in enumerate(zip(self.rows.tolist(), tops.tolist(), strict=True)):
            bar = QRectF(
                place * width + 0.1 * width,
                min(top, zero - 1),
                0.8 * width,
                max(abs(zero - top), 1),
            )
            is_selected = number == self._selected
            painter.fillRect(bar, palette.prediction if is_selected else palette.disabled)
            if place % every == every // 2:
                box = QRect(round(bar.center().x()) - 100, self.height() - line, 200, line)
                painter.drawText(box, CENTRE, str(number + 1))

    def _choose_rows(self) -> None:
        if not len(self._losses):
            self.rows = np.arange(0)
        elif (
            not self.document.gesture or not len(self.rows) or self.rows.max() >= len(self._losses)
        ):
            room = self._label_width() if self.worst_first else self.theme.px(0.3)
            self.rows = bar_rows(self._losses, max(self.width() // room, 1), self.worst_first)
        self.update()

    def _remark(self, bars: int) -> str:
        """Says so if some rows have no bar."""
        rows = len(self._losses)
        if bars == rows:
            return ""
        if self.worst_first:
            return tr("the worst {count} of {rows:,} rows", count=bars, rows=rows)
        return tr("{rows:,} rows; each bar is the worst of its neighbours", rows=rows)

    def _label_width(self) -> int:
        return self.theme.px(0.7 + 0.56 * len(str(len(self._losses))))

    def _go_to(self, place: int) -> None:
        if 0 <= place < len(self.rows):
            self.chosen.emit(int(self.rows[place]))
