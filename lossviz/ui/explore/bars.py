"""A row's predicted distribution beside its true one, and what their cross-entropy is made of."""

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QPainter

from lossviz.analysis.landscape.simplex import Split, has_distribution, split
from lossviz.text.message import tr
from lossviz.text.numbers import typeset
from lossviz.ui.plots import painting
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE, LEFT, SMALL_TEXT, fitted


class DistributionBars(PaintedPanel):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("Predicted and true distribution"))
        self.setObjectName("bars")
        self.setToolTip(
            tr("Cross-entropy is the target’s own entropy, plus the KL divergence from it.")
        )
        self.parts: Split | None = None

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        is_drawn = evaluation and has_distribution(evaluation.scene)
        self.parts = split(evaluation, self.state.selected[0]) if evaluation and is_drawn else None
        self.update()

    def paint(self, painter: QPainter) -> None:
        if self.parts is None:
            painting.veil(painter, self.theme, QRectF(self.rect()))
        else:
            foot = self.theme.px(6.6)
            self._draw_bars(painter, self.parts, self.rect().adjusted(0, 0, 0, -foot))
            self._draw_split(painter, self.parts, self.height() - foot + self.theme.px(0.6))

    def _key(
        self, painter: QPainter, y: int, entries: list[tuple[QColor, str]], down: bool
    ) -> None:
        x, px = 0, self.theme.px
        painter.setFont(self.theme.font())
        painter.setPen(self.theme.palette.text)
        for colour, text in entries:
            painter.fillRect(x, y + px(0.3), px(0.8), px(0.8), colour)
            painter.drawText(QRect(x + px(1.2), y, self.width(), px(1.4)), LEFT, text)
            width = painter.fontMetrics().horizontalAdvance(text) + px(2.4)
            x, y = (x, y + px(1.4)) if down else (x + width, y)

    def _draw_bars(self, painter: QPainter, parts: Split, box: QRect) -> None:
        theme, palette, px = self.theme, self.theme.palette, self.theme.px
        entries = [(palette.prediction, tr("predicted p")), (palette.target, tr("true y"))]
        self._key(painter, 0, entries, down=False)
        shown = self._pairs(parts, max(box.width() // px(5.4), 2))
        slot, line = box.width() / len(shown), px(1.3)
        base, tallest = box.bottom() - line, box.height() - 2 * line - px(1.8)
        painter.setFont(theme.font(SMALL_TEXT))
        for place, (name, predicted, true) in enumerate(shown):
            pair = [(predicted, palette.prediction), (true, palette.target)]
            for side, (share, colour) in enumerate(pair):
                height = float(np.clip(share, 0, 1)) * tallest
                left = (place + 0.06 + 0.45 * side) * slot
                bar = QRectF(left, base - height, 0.43 * slot, max(height, 1))
                painter.fillRect(bar, colour)
                painter.setPen(colour)
                above = QRectF(bar.center().x() - slot / 2, bar.top() - line, slot, line)
                painter.drawText(above, CENTRE, f"{share:.2f}" if 0 <= share < 10 else "…")
            painter.setPen(palette.text)
            text = fitted(name, int(slot), painter.fontMetrics())
            painter.drawText(QRectF(place * slot, base + 2, slot, line), CENTRE, text)

    def _pairs(self, parts: Split, most: int) -> list[tuple[str, float, float]]:
        """The largest classes by name and, if some do not fit, their sums as the last pair."""
        order = np.argsort(-np.maximum(parts.predicted, parts.true), kind="stable")
        shown, rest = np.split(order, [most if len(order) <= most else most - 1])
        labels = self.document.scene.labels
        pairs = [(labels.column(c), parts.predicted[c], parts.true[c]) for c in sorted(shown)]
        if len(rest):
            name = tr("{count:,} others", count=len(rest))
            pairs.append((name, parts.predicted[rest].sum(), parts.true[rest].sum()))
        return pairs

    def _draw_split(self, painter: QPainter, parts: Split, top: int) -> None:
        theme, palette, px = self.theme, self.theme.palette, self.theme.px
        total = parts.entropy + parts.divergence
        painter.setFont(theme.font(bold=True))
        painter.setPen(palette.text)
        heading = tr("cross-entropy {value}", value=typeset(total))
        painter.drawText(QRect(0, top, self.width(), px(1.4)), LEFT, heading)
        if 0 < total < np.inf and min(parts.entropy, parts.divergence) > -1e-9:
            # The scale holds still while the loss is of an ordinary size.
            unit, y = self.width() / max(total, 2.0), top + px(1.5)
            middle = parts.entropy * unit
            painter.fillRect(QRectF(0, y, middle, px(1.2)), palette.target)
            painter.fillRect(QRectF(middle, y, parts.divergence * unit, px(1.2)), palette.series[0])
        divergence = typeset(round(parts.divergence, 12))
        entries = [
            (palette.target, tr("= entropy of y {value}", value=typeset(parts.entropy))),
            (palette.series[0], tr("+ KL divergence {value}", value=divergence)),
        ]
        self._key(painter, top + px(3), entries, down=True)
