"""A row of small tables and sums with signs between them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QColor, QPainter

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.row_notes import window_around
from lossviz.scene.pages import Precision
from lossviz.text.labels import Cell, Labels
from lossviz.text.message import tr
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.grid import (
    CENTRE,
    HEADER_HEIGHT,
    LEFT,
    RIGHT,
    ROW_HEIGHT,
    SMALL_TEXT,
    CellLook,
    fitted,
    outline,
    paint_cells,
)

ROWS = 3
_TITLE_HEIGHT = 1.5
_CELL_WIDTH = 5.2
_LONGEST_TITLE = 7.5
_GAP = 1.7
_DOTS_WIDTH = 1.1
FOOTER_HEIGHT = 1.1
LINE_HEIGHT = _TITLE_HEIGHT + HEADER_HEIGHT + ROWS * ROW_HEIGHT + 0.2


class Grid(NamedTuple):
    title: str
    # Without any, it has one column, and its title may take the headers' line too.
    headers: Sequence[str]
    cells: Sequence[Sequence[CellLook]]
    selected: Cell | None = None
    row_labels: Sequence[str] = ()
    # What stands between this block and the one before.
    sign: str = "→"
    # Whether columns are left out on its left, and on its right.
    has_more: tuple[bool, bool] = (False, False)
    # Says which rows are left out. It may run on under the blocks that follow.
    footer: str = ""
    # How many rows' height each cell takes: a sum over the rows stands beside all of them.
    span: int = 1

    @property
    def rows(self) -> int:
        return len(self.cells) * self.span


class Sum(NamedTuple):
    title: str
    lines: Sequence[str]
    result: str
    colour: QColor
    sign: str = "→"
    remark: str = ""
    # What rounding did, under the result.
    harm: str = ""


WorkingBlock = Grid | Sum
_Subject = tuple[Labels, str, str | None, frozenset[str], Precision]
_Layout = tuple[QSize, int, int, int, bool]


class WorkingView(PaintedPanel):
    """Shows the fullest of a subclass's `versions` that fits, wrapping if there is height."""

    refreshes_on_resize = True

    def __init__(
        self, state: ViewState, theme: Theme, name: str, title: str, magnifies: bool
    ) -> None:
        super().__init__(state, theme, title=title)
        self.setObjectName(name)
        self.blocks: list[WorkingBlock] = []
        self.magnifies, self.zoom = magnifies, 1.0
        self._laid_out_for = LastSeen[tuple[_Subject, _Layout]]()
        self._first_try = 0
        self._boxes: list[QRect] = []

    def versions(self, evaluation: Evaluation) -> Iterator[Callable[[], Sequence[WorkingBlock]]]:
        """Ways to make the blocks, from the most complete to the most compact."""
        raise NotImplementedError

    def _places(self, total: int, count: int) -> range:
        """Of so many columns around the selected one, in the order in which they are shown."""
        return window_around(self.state.order.place_of(self.state.selected[1]), total, count)

    def restyle(self) -> None:
        self.setMinimumHeight(self.theme.px(LINE_HEIGHT))

    def refresh(self) -> None:
        self.blocks, self._boxes = [], []
        if evaluation := self.document.evaluation:
            # In a panel host, spare room goes into larger type.
            zooms = (1.8, 1.5, 1.25, 1.1, 1.0) if self.magnifies else (1.0,)
            tries = list(product(self.versions(evaluation), zooms))
            # While only numbers change, what did not fit before is not tried again.
            scene = evaluation.scene
            subject = (
                scene.labels,
                scene.loss,
                scene.activation,
                frozenset(scene.options),
                scene.pages.working,
            )
            layout = (
                self.size(),
                self.theme.em,
                len(tries),
                self.state.fittings,
                self.state.is_hidden,
            )
            first = 0 if self._laid_out_for.changes_to((subject, layout)) else self._first_try
            for place, (make, zoom) in enumerate(tries[first:], first):
                self._first_try, self.zoom = place, zoom
                self._arrange(make(), self.width() / zoom, self.height() / zoom)
                width = max(box.right() for box in self._boxes) + 1
                bottom = max(box.bottom() for box in self._boxes)
                if width * zoom <= self.width() and (zoom == 1 or bottom * zoom < self.height()):
                    break
            else:
                self.zoom = self.width() / width
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme = self.theme
        if not self.blocks:
            painter.setPen(theme.palette.muted)
            painter.drawText(
                self.rect(), CENTRE, tr("The working returns when the input is fixed.")
            )
            return
        painter.scale(self.zoom, self.zoom)
        for place, (block, box) in enumerate(zip(self.blocks, self._boxes, strict=True)):
            self._paint_block(painter, block, box, has_sign=place > 0)

    def _arrange(self, blocks: Sequence[WorkingBlock], across: float, down: float) -> None:
        px = self.theme.px
        heights = list(map(self._height, blocks))
        self.blocks, self._boxes = [], []
        labels: Sequence[str] = ()
        x = y = next_line = 0
        for place, block in enumerate(blocks):
            width = self._width(block)
            if x and x + width > across and next_line + max(heights[place:]) <= down:
                x, y = px(_GAP), next_line
                # Row labels hold until the next ones, and a new line repeats them.
                if isinstance(block, Grid) and not block.row_labels:
                    width = self._width(block := block._replace(row_labels=labels))
            if isinstance(block, Grid):
                labels = block.row_labels or labels
            self.blocks.append(block)
            self._boxes.append(QRect(x, y, width, heights[place]))
            x += width + px(_GAP)
            next_line = max(next_line, y + heights[place] + px(0.3))

    def _height(self, block: WorkingBlock) -> int:
        rows, footer = (
            (block.rows, block.footer)
            if isinstance(block, Grid)
            else (2.5 + bool(block.harm) / 2, "")
        )
        ems = LINE_HEIGHT - (ROWS - rows) * ROW_HEIGHT + FOOTER_HEIGHT * bool(footer)
        return self.theme.px(ems)

    def _width(self, block: WorkingBlock) -> int:
        if isinstance(block, Sum):
            # Whole ems, so that the layout holds still while digits change.
            widths = [
                *map(self._advance, block.lines),
                *(self._advance(each, SMALL_TEXT) for each in (block.remark, block.harm)),
            ]
            body = max(self._advance(block.result, 1.5, bold=True), *widths)
            body = -(-body // self.theme.em) * self.theme.em
            return max(body, self._advance(block.title, bold=True))
        px = self.theme.px
        body = max(len(block.headers), 1) * px(_CELL_WIDTH)
        if len(block.headers) == 1:
            body = max(body, min(self._advance(block.headers[0], SMALL_TEXT), px(10)) + px(0.4))
        body += px(_DOTS_WIDTH) * sum(block.has_more) + 1
        title = max(self._advance(line, bold=True) for line in self._title_lines(block))
        return max(body, title) + self._label_width(block)

    def _title_lines(self, block: WorkingBlock) -> list[str]:
        title, words = block.title, block.title.split(" ")
        if isinstance(block, Sum) or block.headers or len(words) == 1:
            return [title]
        if self._advance(title, bold=True) <= self.theme.px(_LONGEST_TITLE):
            return [title]
        halves = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
        return min(halves, key=lambda lines: max(map(len, lines)))

    def _label_width(self, grid: Grid) -> int:
        widest = max((self._advance(text, SMALL_TEXT) for text in grid.row_labels), default=0)
        return min(widest, self.theme.px(8)) + self.theme.px(0.5) if widest else 0

    def _advance(self, text: str, size: float = 1, bold: bool = False) -> int:
        return self.theme.metrics(size, bold).horizontalAdvance(text)

    def _paint_block(
        self, painter: QPainter, block: WorkingBlock, box: QRect, has_sign: bool
    ) -> None:
        theme, px = self.theme, self.theme.px
        top = box.top() + px(_TITLE_HEIGHT) + px(HEADER_HEIGHT)
        left = box.left() + (self._label_width(block) if isinstance(block, Grid) else 0)
        if has_sign:
            rows = next((each.rows for each in self.blocks if isinstance(each, Grid)), 1)
            painter.setFont(theme.font())
            painter.setPen(theme.palette.muted)
            gap = QRect(box.left() - px(_GAP), top, px(_GAP), rows * px(ROW_HEIGHT))
            painter.drawText(gap, CENTRE, block.sign)
        painter.setFont(theme.font(bold=True))
        painter.setPen(theme.palette.text)
        heading = QRect(left, box.top(), box.width(), px(_TITLE_HEIGHT))
        for text in self._title_lines(block):
            painter.drawText(heading, LEFT, text)
            heading.translate(0, px(1.2))
        if isinstance(block, Grid):
            before, after = (px(_DOTS_WIDTH) * each for each in block.has_more)
            left += before
            width = (box.right() - after - left) // len(block.cells[0])
            self._paint_grid(painter, block, QRect(left, top, width, px(ROW_HEIGHT)))
            return
        line = QRect(
            left, top - px(ROW_HEIGHT) * (len(block.lines) > 1), box.width(), px(ROW_HEIGHT)
        )
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(theme.palette.muted)
        painter.drawText(line.translated(0, -px(HEADER_HEIGHT)), LEFT, block.remark)
        painter.setFont(theme.font())
        painter.setPen(theme.palette.text)
        for text in block.lines:
            painter.drawText(line, LEFT, text)
            line.translate(0, line.height())
        painter.setFont(theme.font(1.5, bold=True))
        painter.setPen(block.colour)
        painter.drawText(line.adjusted(0, 0, 0, px(0.8)), LEFT, block.result)
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(theme.palette.error)
        painter.drawText(line.translated(0, px(1.85)), LEFT, block.harm)

    def _paint_grid(self, painter: QPainter, grid: Grid, first: QRect) -> None:
        theme, px = self.theme, self.theme.px
        painter.setFont(theme.font(SMALL_TEXT))
        painter.setPen(theme.palette.muted)
        metrics = theme.metrics(SMALL_TEXT)
        header = QRect(
            first.left(),
            first.top() - px(HEADER_HEIGHT),
            first.width() - px(0.35),
            px(HEADER_HEIGHT),
        )
        for text in grid.headers:
            painter.drawText(header, RIGHT, fitted(text, header.width(), metrics))
            header.translate(first.width(), 0)
        dots = px(_DOTS_WIDTH)
        for has_more, x in zip(grid.has_more, (first.left() - dots, header.left()), strict=True):
            for row in range(len(grid.cells) * has_more):
                y = first.top() + row * first.height()
                painter.drawText(QRect(x, y, dots, first.height()), CENTRE, "…")
        width = self._label_width(grid)
        left = first.left() - width - dots * grid.has_more[0]
        if grid.footer:
            length = self._advance(grid.footer, SMALL_TEXT) + 1
            x = min(left, int(self.width() / self.zoom) - length)
            y = first.top() + grid.rows * first.height()
            painter.drawText(QRect(x, y, length, px(HEADER_HEIGHT)), LEFT, grid.footer)
        side = QRect(left, first.top(), width - px(0.4), first.height())
        for text in grid.row_labels:
            painter.drawText(side, RIGHT, fitted(text, side.width(), metrics))
            side.translate(0, first.height())
        first.setHeight(first.height() * grid.span)
        paint_cells(painter, theme, first, grid.cells)
        if grid.selected:
            row, column = grid.selected
            box = first.translated(column * first.width(), row * first.height())
            outline(painter, box, theme.palette.prediction, 2)
