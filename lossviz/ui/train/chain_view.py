"""A chain rule as a row of stages, from the loss back to one weight."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.backpropagation import MOST_LINES, ChainLink
from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import named
from lossviz.ui.widgets.grid import LEFT, RIGHT
from lossviz.ui.widgets.guard import guarded

# In ems.
_TEXT, _LINE, _GAP = 0.9, 1.3, 1.0
_LONGEST = "−0.00000"


class ChainView(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        named(self, "backpropagation", tr("Chain rule"))
        self.setToolTip(
            tr("z is an output, a is a unit’s weighted sum, and h is the unit’s output.")
        )
        self._theme = theme
        self.summary, self.stages = "", list[ChainLink]()

    def show_chain(self, summary: str, stages: list[ChainLink]) -> None:
        self.summary, self.stages = summary, stages
        self.setFixedHeight(self._theme.px(_LINE) * (MOST_LINES + 5))
        self.setAccessibleDescription(summary)
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line, gap = self._theme, self._theme.px(_LINE), self._theme.px(_GAP)
        with QPainter(self) as painter:
            painter.fillRect(0, line // 4, self.width(), 1, theme.palette.border)
            columns, widths = self._fitting(gap)
            # A number is never cut short, so as a last resort everything shrinks.
            needed = max(sum(widths) - gap, self._advance(self.summary), 1)
            painter.scale(*[min(self.width() / needed, 1)] * 2)
            self._write(painter, QRect(0, line // 2, needed, line), self.summary, is_bold=True)
            left, spare = 0, max(self.width() - sum(widths), 0) // max(len(columns), 1)
            for stages, width in zip(columns, widths, strict=True):
                box = QRect(left, 2 * line, width - gap, line)
                for stage in stages:
                    box = self._draw_stage(painter, box, stage)
                left += width + min(spare, 2 * gap)

    def _advance(self, text: str) -> int:
        return self._theme.metrics(_TEXT, bold=True).horizontalAdvance(text)

    def _fitting(self, gap: int) -> tuple[list[list[ChainLink]], list[int]]:
        """Short of room, the last two stages share a column, and then lines lose their names."""
        stages = self.stages
        bare = [each._replace(lines=[("", text) for _, text in each.lines]) for each in stages]
        apart = max(len(stages) - 2, 1)
        for version, count in ((stages, len(stages)), (stages, apart), (bare, apart)):
            columns = [
                each for each in ([[s] for s in version[:count]] + [version[count:]]) if each
            ]
            widths = [max(map(self._width, column)) + gap for column in columns]
            if 0.9 * (sum(widths) - gap) <= self.width():
                break
        return columns, widths

    def _width(self, stage: ChainLink) -> int:
        """For the longest numbers, since they change as it plays and the columns must not."""
        texts = [
            f"{name}  {_LONGEST}{f' × {_LONGEST}' * ('×' in text)}" for name, text in stage.lines
        ]
        result = f"∂L/∂w = {_LONGEST}" * bool(stage.result)
        return max(map(self._advance, [f"→ {stage.title}", stage.rule, result, *texts]))

    def _draw_stage(self, painter: QPainter, box: QRect, stage: ChainLink) -> QRect:
        """Says where the next one under it would start."""
        title = str(stage.title) if stage.title is self.stages[0].title else f"→ {stage.title}"
        self._write(painter, box, title, is_bold=True)
        self._write(painter, box := _below(box), stage.rule, "muted")
        for name, text in stage.lines:
            self._write(painter, box := _below(box), text, way=RIGHT)
            self._write(painter, box, name, "muted")
        self._write(painter, box := _below(box), stage.result, "gradient", True, RIGHT)
        return _below(box).translated(0, box.height() // 2)

    def _write(
        self,
        painter: QPainter,
        box: QRect,
        text: str,
        colour: str = "text",
        is_bold: bool = False,
        way: int = LEFT,
    ) -> None:
        painter.setFont(self._theme.font(_TEXT, is_bold))
        painter.setPen(getattr(self._theme.palette, colour))
        painter.drawText(box, way, text)


def _below(box: QRect) -> QRect:
    return box.translated(0, box.height())
