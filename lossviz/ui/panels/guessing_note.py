"""Beside a class loss: what guessing would give, and the perplexity."""

import math

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.guessing import YardstickCache, Yardsticks, has_yardsticks
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.grid import LEFT, SMALL_TEXT

_LINE_HEIGHT, _INDENT = 1.3, 0.6


def _lines(found: Yardsticks) -> list[str]:
    value = brief(found.guessing)
    lines = [
        tr("Guessing: ln {classes} = {value}", classes=found.classes, value=value)
        if found.is_ln_of_classes
        else tr("Guessing: {value}", value=value)
    ]
    if math.isfinite(found.ln_perplexity) and math.isinf(found.perplexity):
        return [*lines, tr("Perplexity: over {value}", value=brief(1e308))]
    if math.isnan(found.perplexity):
        return lines
    return [*lines, tr("Perplexity: {value}", value=brief(found.perplexity))]


class GuessingNote(PaintedPanel):
    """Its size follows only the number of classes, so that no new value causes a new layout."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, name: str = "guessing") -> None:
        super().__init__(state, theme, title=tr("Guessing and perplexity"))
        self.setObjectName(name)
        self.setToolTip(
            tr(
                "Guessing is this loss when every class gets the same probability. Perplexity is "
                "exp of the mean cross-entropy, without weights or smoothing: the model is as "
                "unsure as a guess among that many classes."
            )
        )
        self.lines: list[str] = []
        self._cache = YardstickCache()
        self._shown = LastSeen[Evaluation | None]()
        self._sized = LastSeen[tuple[int, int, bool]]()

    def show_scene(self, scene: Scene, evaluation: Evaluation | None, room: float) -> int:
        """It is left out if it is wider than `room`. Returns the width that it takes."""
        theme, classes = self.theme, scene.predictions.shape[1]
        if self._sized.changes_to((classes, theme.em, theme.presenting)):
            # exp(20) is about the longest number that `brief` writes.
            widest = _lines(Yardsticks(classes, math.log(classes), 20))
            width = max(map(theme.metrics(SMALL_TEXT).horizontalAdvance, widest))
            self.setFixedSize(width + theme.px(_INDENT), 2 * theme.px(_LINE_HEIGHT))
        is_wanted = has_yardsticks(scene) and self.width() <= room
        if is_wanted == self.isHidden() and not self.document.gesture:
            self.setVisible(is_wanted)
        is_blank = self.state.is_hidden or self.isHidden()
        if self._shown.changes_to(evaluation := None if is_blank else evaluation):
            found = evaluation and self._cache.measure(evaluation)
            self.lines = _lines(found) if found else []
            self.setAccessibleDescription("\n".join(self.lines))
            self.update()
        return 0 if self.isHidden() else self.width()

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self.theme.font(SMALL_TEXT))
        painter.setPen(self.theme.palette.muted)
        left, height = self.theme.px(_INDENT), self.height() // 2
        for place, line in enumerate(self.lines):
            painter.drawText(QRect(left, place * height, self.width(), height), LEFT, line)
