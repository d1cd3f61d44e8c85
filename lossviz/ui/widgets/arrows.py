"""The small arrows in cells. They are strokes, since a font's are often coloured emoji."""

from PySide6.QtCore import QLineF, QPointF, QRect
from PySide6.QtGui import QPainter, QPen

from lossviz.text.labels import AXIS_MARKS
from lossviz.ui.style.theme import Theme


def paint_drop_down_arrow(painter: QPainter, theme: Theme, box: QRect) -> None:
    size = 0.26 * theme.em
    tip = QPointF(box.right() - 0.7 * theme.em, box.center().y() + 0.8 * size)
    _stroke(painter, QPen(theme.palette.muted, size / 2.5), _arrowhead(tip, QPointF(0, size)))


def paint_axis_mark(painter: QPainter, theme: Theme, mark: str, box: QRect) -> None:
    centre = QPointF(box.left() + 0.6 * theme.em, box.center().y() + 1)
    half = (QPointF(0.34, 0) if mark == AXIS_MARKS[0] else QPointF(0, 0.42)) * theme.em
    step = half * (0.19 * theme.em / half.manhattanLength())
    lines = [QLineF(centre - half, centre + half)]
    lines += _arrowhead(centre + half, step) + _arrowhead(centre - half, -step)
    _stroke(painter, QPen(theme.palette.prediction, theme.em / 12), lines)


def _arrowhead(tip: QPointF, forward: QPointF) -> list[QLineF]:
    side = QPointF(forward.y(), -forward.x())
    return [QLineF(tip, tip - forward + side), QLineF(tip, tip - forward - side)]


def _stroke(painter: QPainter, pen: QPen, lines: list[QLineF]) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    painter.drawLines(lines)
    painter.restore()
