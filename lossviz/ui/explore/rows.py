"""A bar for each row's loss. Clicking one takes the whole window to that row."""

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent

from lossviz.analysis.evaluation.row_notes import bar_rows
from lossviz.losses.numerics import Array
from lossviz.text.message import Message, tr
from lossviz.text.numbers import typeset
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, column, row, toggle
from lossviz.ui.widgets.grid import CENTRE, RIGHT, SMALL_TEXT
from lossviz.ui.widgets.guard import guarded

# With fewer rows than this, the tables show them all at a glance.
LEAST_ROWS = 6


class RowBars(Panel):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self.setObjectName("row_losses")
        self.setAccessibleName(tr("Loss by row"))
        self.setToolTip(tr("Click a bar to go to its row."))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.worst_first = True
        self.rows = np.arange(0)
        # Another chart whose scale this one shares.
        self.peer: RowBars | None = None

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        losses = evaluation.row_losses if evaluation else None
        if losses is None:
            self.rows = np.arange(0)
        elif not self.document.gesture or not len(self.rows):
            room = self._label_width() if self.worst_first else self.theme.px(0.3)
            self.rows = bar_rows(losses, max(self.width() // room, 1), self.worst_first)
        self.update()
        if self.peer:
            self.peer.update()

    def losses(self) -> Array:
        evaluation = self.document.evaluation
        if evaluation is None or evaluation.row_losses is None:
            return np.zeros(0)
        return evaluation.row_losses[self.rows[self.rows < len(evaluation.row_losses)]]

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._go_to(int(event.position().x() / self.width() * len(self.rows)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        if event.key() not in steps:
            super().keyPressEvent(event)
            return
        places = np.flatnonzero(self.rows == self.document.selected[0])
        self._go_to(int(places[0]) + steps[event.key()] if len(places) else 0)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, palette = self.theme, self.theme.palette
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), palette.card)
            if not len(losses := self.losses()):
                return
            scaled = np.append(losses, self.peer.losses()) if self.peer else losses
            finite = scaled[np.isfinite(scaled)]
            low, high = finite.min(initial=0) / 2, finite.max(initial=1e-300) / 2
            line, width = theme.px(1.2), self.width() / len(losses)
            remark = self._remark(len(losses))
            head = line * bool(remark)
            room = self.height() - line - head
            tops = head + (high - losses.clip(2 * low, 2 * high) / 2) / (high - low) * room
            zero = head + high / (high - low) * room
            painter.setFont(theme.font(SMALL_TEXT))
            painter.setPen(palette.muted)
            painter.drawText(QRect(0, 0, self.width(), line), RIGHT, remark)
            every = -(-self._label_width() // max(int(width), 1))
            for place, (number, top) in enumerate(
                zip(self.rows.tolist(), tops.tolist(), strict=True)
            ):
                bar = QRectF(
                    place * width + 0.1 * width,
                    min(top, zero - 1),
                    0.8 * width,
                    max(abs(zero - top), 1),
                )
                is_selected = number == self.document.selected[0]
                painter.fillRect(bar, palette.prediction if is_selected else palette.disabled)
                if place % every == every // 2:
                    box = QRect(round(bar.center().x()) - 100, self.height() - line, 200, line)
                    painter.drawText(box, CENTRE, str(number + 1))

    def _remark(self, bars: int) -> str:
        """Says so if some rows have no bar."""
        rows = self.document.scene.predictions.shape[0]
        if bars == rows:
            return ""
        if self.worst_first:
            return tr("the worst {count} of {rows:,} rows", count=bars, rows=rows)
        return tr("{rows:,} rows; each bar is the worst of its neighbours", rows=rows)

    def _label_width(self) -> int:
        return self.theme.px(0.7 + 0.56 * len(str(self.document.scene.predictions.shape[0])))

    def _go_to(self, place: int) -> None:
        if 0 <= place < len(self.rows):
            self.document.go_to_row(int(self.rows[place]))


class RowsCard(Panel):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, "card")
        self.setAccessibleName(tr("Loss by row"))
        self._title = Line("title")
        self._bars = RowBars(document, theme)
        order = toggle(
            tr("Worst first"),
            tr(
                "Show the worst rows first. Otherwise rows are in order, and a bar is the worst "
                "of its neighbours."
            ),
            self._set_order,
        )
        order.setObjectName("worst_first")
        order.setChecked(True)
        heading = row(self._title, order)
        heading.setStretch(0, 1)
        layout = column(heading)
        layout.addWidget(self._bars, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0.7, 0.35, 0.2)
        self.setFixedHeight(self.theme.px(8.2))

    def refresh(self) -> None:
        evaluation, number = self.document.evaluation, self.document.selected[0]
        title = tr("Loss by row")
        if evaluation and evaluation.row_losses is not None:
            message = (
                Message("Loss of row {row}: {value}")
                if evaluation.loss.per_row or evaluation.problem.inputs.shape[1] == 1
                else Message("Row {row}’s losses sum to {value}")
            )
            title = str(
                message.filled(row=number + 1, value=typeset(evaluation.row_losses[number]))
            )
        self._title.say(title, tone="")

    def _set_order(self, worst_first: bool) -> None:
        self._bars.worst_first = worst_first
        self._bars.refresh()
