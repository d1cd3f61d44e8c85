"""Paints blocks of cells in one pass, for the tables and for the working."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLine, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from lossviz.text.numbers import decimals_needed, in_column, with_signs
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.arrows import paint_axis_mark, paint_drop_down_arrow

ROW_HEIGHT = 1.6
HEADER_HEIGHT = 1.3
SMALL_TEXT = 0.86
# In ems: beside a cell's text, for its badge, and for the arrow of its drop-down.
PADDING, BADGE_WIDTH, ARROW_WIDTH = 0.35, 0.7, 1.2
RIGHT = int(
    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
)
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine)
CENTRE = int(Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine)
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
NO_PARENT = QModelIndex()


class CellLook(NamedTuple):
    content: float | str
    fill: QColor | None = None
    # One of `AXIS_MARKS`.
    badge: str = ""
    is_faulty: bool = False
    has_arrow: bool = False


def paint_cells(
    painter: QPainter, theme: Theme, first: QRect, rows: Sequence[Sequence[CellLook]]
) -> None:
    """`first` is the top-left cell; every cell has its size."""
    if not rows or not rows[0]:
        return
    palette, pad = theme.palette, theme.px(PADDING)
    left, top, width, height = first.x(), first.y(), first.width(), first.height()
    painter.setFont(theme.font())
    painter.setPen(palette.text)
    if theme.is_exporting:  # a picture has no menus
        rows = [[cell._replace(has_arrow=False) for cell in cells] for cells in rows]
    marked = []
    for across, cells in enumerate(zip(*rows, strict=True)):
        for down, text in enumerate(column_texts(cells, width, theme)):
            cell, x, y = cells[down], left + across * width, top + down * height
            if fill := (palette.error_fill if cell.is_faulty else cell.fill):
                painter.fillRect(x, y, width, height, fill)
            if cell.is_faulty or cell.badge or cell.has_arrow:
                marked.append((cell, QRect(x, y, width, height)))
            end = width - pad - (theme.px(ARROW_WIDTH) if cell.has_arrow else 0)
            painter.drawText(QRect(x, y, end, height), RIGHT, text)

    right, bottom = left + width * len(rows[0]), top + height * len(rows)
    painter.setPen(palette.border)
    painter.drawLines(
        [QLine(left, y, right, y) for y in range(top, bottom + 1, height)]
        + [QLine(x, top, x, bottom) for x in range(left, right + 1, width)]
    )
    for cell, box in marked:
        _paint_marks(painter, theme, cell, box)


def column_texts(cells: Sequence[CellLook], width: int, theme: Theme) -> list[str]:
    """What the cells of one column show, if it is this wide."""
    decimals = decimals_needed(c.content for c in cells if not isinstance(c.content, str))
    room, metrics = width - 2 * theme.px(PADDING), theme.metrics()
    badge, arrow = theme.px(BADGE_WIDTH), theme.px(ARROW_WIDTH)
    return [
        fitted(c.content, room - badge * bool(c.badge) - arrow * c.has_arrow, metrics, decimals)
        for c in cells
    ]


def _paint_marks(painter: QPainter, theme: Theme, cell: CellLook, box: QRect) -> None:
    if cell.is_faulty:
        outline(painter, box, theme.palette.error, 2, Qt.PenStyle.DotLine)
    if cell.badge:
        paint_axis_mark(painter, theme, cell.badge, box)
    if cell.has_arrow:
        paint_drop_down_arrow(painter, theme, box)


def outline(
    painter: QPainter,
    cell: QRect,
    colour: QColor,
    width: int,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    painter.setPen(QPen(colour, width, style, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(cell.adjusted(1, 1, -1, -1))


def fitted(content: float | str, room: int, metrics: QFontMetrics, decimals: int = 4) -> str:
    """A number loses decimals to fit and is never cut off, which would read as another number."""
    if isinstance(content, str):
        if metrics.horizontalAdvance(content) < room:
            return content
        return metrics.elidedText(content, Qt.TextElideMode.ElideRight, room)
    text, digits = in_column(content, decimals), 7
    while digits and len(text) > 4 and metrics.horizontalAdvance(text) > room:
        text, digits = with_signs(f"{content:.{digits}g}"), digits - 1
    return text
