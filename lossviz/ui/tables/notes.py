"""The margin beside a table, with a few remarks on each row."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lossviz.analysis.evaluation.verdicts import Outcome
from lossviz.text.message import tr
from lossviz.ui.style.palette import Palette
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.widgets.grid import LEFT, ROW_HEIGHT, fitted
from lossviz.ui.widgets.guard import guarded

Note = tuple[str, QColor]


def verdict_note(outcome: Outcome, predicted: str, palette: Palette) -> Note:
    return {
        Outcome.RIGHT: (f"✓ {predicted}".strip(), palette.target),
        Outcome.WRONG: (f"✗ {predicted}".strip(), palette.error),
        Outcome.TIE: (tr("tie"), palette.advice),
        Outcome.IGNORED: (tr("ignored"), palette.muted),
    }[outcome]


class RowNotes(QWidget):
    def __init__(self, view: CellView, theme: Theme, notes: Callable[[int], list[Note]]) -> None:
        super().__init__()
        self.view, self.theme, self.notes = view, theme, notes
        self.setObjectName(f"{view.objectName()}_notes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setToolTip(
            tr("Σ is the row’s sum. ✓ and ✗ say whether its largest prediction is right.")
        )
        view.verticalScrollBar().valueChanged.connect(self._scrolled)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        view, theme = self.view, self.theme
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.palette.card)
            if not self.minimumWidth():
                return
            viewport = view.viewport().geometry()
            painter.setClipRect(0, viewport.top(), self.width(), viewport.height())
            painter.setFont(theme.font(0.92))
            metrics = theme.metrics(0.92)
            for row in view.visible_rows():
                x, y = theme.px(0.5), viewport.top() + view.rowViewportPosition(row)
                for text, colour in self.notes(row):
                    painter.setPen(colour)
                    box = QRect(x, y, self.width() - x, theme.px(ROW_HEIGHT))
                    painter.drawText(box, LEFT, fitted(text, box.width(), metrics))
                    x += metrics.horizontalAdvance(text) + theme.px(0.5)

    def _scrolled(self) -> None:
        self.update()
