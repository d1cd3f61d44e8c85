"""A bar for each row's loss."""

import math

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from lossviz.analysis.evaluation.row_notes import bar_rows
from lossviz.losses.numerics import Array
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.text.ticks import linear_ticks
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE, LEFT, RIGHT, SMALL_TEXT, fitted
from lossviz.ui.widgets.guard import guarded

# In ems.
_LINE_HEIGHT, _AXIS_WIDTH = 1.3, 4.8
_LEAST_BAR, _MOST_LABEL = 0.3, 7


class RowBars(PaintedPanel):
    chosen = Signal(int)

    def __init__(self, state: ViewState, theme: Theme, name: str) -> None:
        super().__init__(state, theme, title=tr("Loss by row"))
        self.setObjectName(name)
        self.setToolTip(tr("Click a bar to go to its row."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.labels = Labels(0, False)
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

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._left) / (self.width() - self._left)
        self._go_to(math.floor(share * len(self.rows)))

    @guarded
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
        line, width = theme.px(_LINE_HEIGHT), (self.width() - self._left) / len(losses)
        head, foot = 2.2 * line, 2 * line
        room, bottom = self.height() - head - foot, self.height() - foot

        def height_of(values: Array) -> list[float]:
            heights = head + (high - values.clip(2 * low, 2 * high) / 2) / (high - low) * room
            return list(heights.tolist())

        (zero,) = height_of(np.zeros(1))
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(palette.muted)
        has_scale = 1e-300 < high - low < 1e307
        ticks = linear_ticks(2 * low, 2 * high, room / (2 * line)) if has_scale else [(0, "0")]
        heights = height_of(np.array([value for value, _ in ticks]))
        self._paint_axes(painter, {y: text for y, (_, text) in zip(heights, ticks, strict=True)})
        numbers = self.rows.tolist()
        every = -(-min(self._label_width(numbers), self.width()) // max(int(width), 1))
        metrics, label_room = theme.metrics(SMALL_TEXT), int(every * width - theme.px(0.3))
        names = [fitted(self._name(number), label_room, metrics) for number in numbers]
        values = list(map(brief, losses.tolist()))
        has_values = bool(values) and self._all_fit(values, width)
        for place, top in enumerate(height_of(losses)):
            left = self._left + (place + 0.1) * width
            bar = QRectF(left, min(top, zero - 1), 0.8 * width, max(abs(zero - top), 1))
            is_selected = numbers[place] == self._selected
            painter.fillRect(bar, palette.prediction if is_selected else palette.disabled)
            box = QRect(round(bar.center().x()) - self.width(), bottom, 2 * self.width(), line)
            if place % every == every // 2:
                painter.setPen(palette.muted)
                painter.drawText(box, CENTRE, names[place])
            if has_values:
                box.moveBottom(round(bar.top()))
                painter.setPen(palette.text)
                painter.drawText(box, CENTRE, values[place])

    @property
    def _left(self) -> int:
        return self.theme.px(_AXIS_WIDTH)

    def _all_fit(self, texts: list[str], width: float) -> bool:
        advance = self.theme.metrics(SMALL_TEXT).horizontalAdvance
        return all(advance(text) + self.theme.px(0.3) <= width for text in texts)

    def _paint_axes(self, painter: QPainter, ticks: dict[float, str]) -> None:
        theme, left, line = self.theme, self._left, self.theme.px(_LINE_HEIGHT)
        width = self.width() - left
        for y, text in ticks.items():
            painter.fillRect(left, round(y), width, 1, theme.palette.grid)
            painter.drawText(QRect(0, round(y - line / 2), left - theme.px(0.3), line), RIGHT, text)
        title = self._remark(len(self.rows)) or tr("row")
        painter.drawText(QRect(left, self.height() - line, width, line), CENTRE, title)
        painter.save()
        painter.rotate(-90)
        painter.drawText(QRect(-self.height(), 0, self.height(), line), CENTRE, tr("loss"))
        painter.rotate(90)
        painter.setFont(theme.font(bold=True))
        painter.setPen(theme.palette.text)
        painter.drawText(QRect(0, 0, self.width(), line), LEFT, self.accessibleName())
        painter.restore()

    def _choose_rows(self) -> None:
        if not len(self._losses):
            self.rows = np.arange(0)
        elif (
            not self.document.gesture or not len(self.rows) or self.rows.max() >= len(self._losses)
        ):
            room = self.width() - self._left
            self.rows = bar_rows(self._losses, max(room // self.theme.px(_LEAST_BAR), 1))
        self.update()

    def _remark(self, bars: int) -> str:
        """Says so if some rows have no bar."""
        rows = len(self._losses)
        if bars == rows:
            return ""
        return tr("{rows:,} rows; each bar is the worst of its neighbours", rows=rows)

    def _name(self, row: int) -> str:
        name, index = self.labels.row_parts(row)
        is_own = self.labels.given_row_name(row) or not self.labels.indexing
        return name if is_own or not index else index

    def _label_width(self, rows: list[int]) -> int:
        advance, px = self.theme.metrics(SMALL_TEXT).horizontalAdvance, self.theme.px
        widest = max(advance(self._name(row)) for row in rows[:: len(rows) // 20 + 1])
        return min(widest + px(0.7), px(_MOST_LABEL))

    def _go_to(self, place: int) -> None:
        if 0 <= place < len(self.rows):
            self.chosen.emit(int(self.rows[place]))
