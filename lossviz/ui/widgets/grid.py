"""Paints blocks of cells in one pass, for the tables and for the working."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLine, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from lossviz.text.numbers import typeset, with_signs
from lossviz.ui.style.theme import Theme

ROW_HEIGHT = 1.6
HEADER_HEIGHT = 1.3
SMALL_TEXT = 0.86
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
    badge: str = ""
    is_faulty: bool = False


def paint_cells(
    painter: QPainter, theme: Theme, first: QRect, rows: Sequence[Sequence[CellLook]]
) -> None:
    """`first` is the top-left cell; every cell has its size."""
    if not rows or not rows[0]:
        return
    palette, pad = theme.palette, theme.px(0.35)
    left, top, width, height = first.x(), first.y(), first.width(), first.height()
    painter.setFont(theme.font())
    painter.setPen(palette.text)
    metrics = painter.fontMetrics()
    faulty = []
    for down, cells in enumerate(rows):
        y = top + down * height
        for across, cell in enumerate(cells):
            x, room = left + across * width, width - 2 * pad
            if cell.is_faulty:
                faulty.append(QRect(x, y, width, height))
            if fill := (palette.error_fill if cell.is_faulty else cell.fill):
                painter.fillRect(x, y, width, height, fill)
            if cell.badge:
                painter.setPen(palette.prediction)
                painter.drawText(QRect(x + pad // 2 + 1, y, width, height), LEFT, cell.badge)
                painter.setPen(palette.text)
                room -= theme.px(0.8)
            text = fitted(cell.content, room, metrics)
            painter.drawText(QRect(x, y, width - pad, height), RIGHT, text)

    right, bottom = left + width * len(rows[0]), top + height * len(rows)
    painter.setPen(palette.border)
    painter.drawLines(
        [QLine(left, y, right, y) for y in range(top, bottom + 1, height)]
        + [QLine(x, top, x, bottom) for x in range(left, right + 1, width)]
    )
    for box in faulty:
        outline(painter, box, palette.error, 2, Qt.PenStyle.DotLine)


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


def fitted(content: float | str, room: int, metrics: QFontMetrics) -> str:
    """A number loses decimals to fit and is never cut off, which would read as another number."""
    if isinstance(content, str):
        return metrics.elidedText(content, Qt.TextElideMode.ElideRight, room)
    text, digits = typeset(content), 7
    while digits and len(text) > 6 and metrics.horizontalAdvance(text) > room:
        text, digits = with_signs(f"{content:.{digits}g}"), digits - 1
    return text
