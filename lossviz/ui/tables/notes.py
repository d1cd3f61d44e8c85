"""The margin beside a table, with each row's sum and verdict."""

import math

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lossviz.analysis.evaluation.row_notes import has_sums, has_verdicts, row_total
from lossviz.analysis.evaluation.verdicts import Outcome, row_outcomes
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.style.palette import Palette
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.view import TableView
from lossviz.ui.widgets.grid import LEFT, ROW_HEIGHT, fitted
from lossviz.ui.widgets.guard import guarded


def verdict_note(outcome: Outcome, predicted: str, palette: Palette) -> tuple[str, QColor]:
    return {
        Outcome.RIGHT: (f"✓ {predicted}".strip(), palette.target),
        Outcome.WRONG: (f"✗ {predicted}".strip(), palette.error),
        Outcome.TIE: (tr("tie"), palette.advice),
        Outcome.IGNORED: (tr("ignored"), palette.muted),
    }[outcome]


class RowNotes(QWidget):
    def __init__(self, view: TableView, theme: Theme) -> None:
        super().__init__()
        self.view = view
        self.theme = theme
        self.setObjectName(f"{view.table.key}_notes")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setToolTip(
            tr("Σ is the row’s sum. ✓ and ✗ say whether its largest prediction is right.")
        )
        view.verticalScrollBar().valueChanged.connect(self._scrolled)

    def wanted_width(self) -> int:
        scene, model = self.view.document.scene, self.view.table
        verdict_width = 3.6 if model.has_columns else 8.5
        ems = 3.4 * has_sums(scene, model.key) + verdict_width * has_verdicts(scene, model.key)
        return self.theme.px(ems)

    def notes(self, row: int) -> list[tuple[str, QColor]]:
        document, key, palette = self.view.document, self.view.table.key, self.theme.palette
        notes = []
        if has_sums(document.scene, key):
            total, is_one = row_total(document.scene, key, row)
            if not math.isnan(total):
                shown = brief(round(total, 4))
                notes.append(("Σ 1", palette.muted) if is_one else (f"Σ {shown}", palette.advice))
        evaluation = None if document.is_hidden else document.evaluation
        if not evaluation or not has_verdicts(document.scene, key):
            return notes
        if (outcomes := row_outcomes(evaluation, slice(row, row + 1))) is not None:
            name = document.scene.labels.column(int(evaluation.problem.inputs[row].argmax()))
            if not self.view.table.has_columns:
                name = tr("predicts {name}", name=name)
            notes.append(verdict_note(Outcome(outcomes[0]), name, palette))
        return notes

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        view, theme = self.view, self.theme
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.palette.card)
            if not self.wanted_width():
                return
            viewport = view.viewport().geometry()
            painter.setClipRect(0, viewport.top(), self.width(), viewport.height())
            painter.setFont(theme.font(0.92))
            metrics = painter.fontMetrics()
            for row in view.visible_rows():
                x, y = theme.px(0.5), viewport.top() + view.rowViewportPosition(row)
                for text, colour in self.notes(row):
                    painter.setPen(colour)
                    box = QRect(x, y, self.width() - x, theme.px(ROW_HEIGHT))
                    painter.drawText(box, LEFT, fitted(text, box.width(), metrics))
                    x += metrics.horizontalAdvance(text) + theme.px(0.5)

    def _scrolled(self) -> None:
        self.update()
