"""Lines, arrows, dots and labels in pixel coordinates, drawn in the ways that Qt is fast at."""

import math
from collections.abc import Sequence

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import Message, tr
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme

Point = Sequence[float] | Array
# A line that turns back more often than this is a zigzag.
_MOST_REVERSALS = 40
# Fewer hairlines than this take less time to draw than to simplify.
_MOST_UNSIMPLIFIED = 1500
_CENTRED = int(Qt.AlignmentFlag.AlignCenter)
# Kept, since making thousands of QPointF takes longer than painting them.
_CORNERS = PrimitiveArray(QPointF, 2)


@quietly
def segments(painter: QPainter, ends: Array, colour: QColor, width: float) -> None:
    """Draw (n, 4) segments. With flat caps Qt is nine times as fast as with round ones."""
    lines = PrimitiveArray(QLineF, 4)
    along = ends[:, 2:] - ends[:, :2]
    lengths = np.hypot(*along.T)
    is_drawn = (lengths > 0) & (lengths < np.inf)
    lines.resize(count := int(is_drawn.sum()))
    if not count:
        return
    placed = lines.ndarray()
    placed[:] = ends[is_drawn]
    if width > 1:  # they overlap a little, or the joints would show
        overlap = along[is_drawn] * (0.4 / lengths[is_drawn, None])
        placed[:, :2] -= overlap
        placed[:, 2:] += overlap
    painter.setPen(QPen(colour, max(width, 1), c=Qt.PenCapStyle.FlatCap))
    painter.drawLines(*lines.drawargs())


def quads(painter: QPainter, corners: Array, colours: Sequence[int], outlined: bool) -> None:
    """Fill (n, 4, 2) corners, in order."""
    _CORNERS.resize(4 * len(corners))
    _CORNERS.ndarray()[:] = corners.reshape(-1, 2)
    points = _CORNERS.instances()
    painter.setPen(Qt.PenStyle.NoPen)
    for place, colour in enumerate(map(QColor, colours)):
        painter.setBrush(colour)
        if outlined:
            painter.setPen(colour)
        painter.drawConvexPolygon(points[4 * place : 4 * place + 4])


def curve(
    painter: QPainter, points: Array, colour: QColor, width: float, may_zigzag: bool = True
) -> None:
    """A line through (n, 2) points, broken at NaN."""
    # Where a restless run zigzags, a thick line would be a blot.
    start, stop = zigzag(points) if width > 2 and may_zigzag else (0, 0)
    parts = [(points[: start + 1], width), (points[start : stop + 1], 2), (points[stop:], width)]
    for stretch, thickness in parts if stop else [(points, width)]:
        kept = thinned(stretch) if thickness > 2 else stretch
        if thickness <= 2 and len(stretch) > _MOST_UNSIMPLIFIED:
            kept = _simplified(stretch)
        segments(painter, np.concatenate([kept[:-1], kept[1:]], axis=1), colour, thickness)


def dashes(points: Array, dash: float, gap: float) -> Array:
    """(n, 4) segments. Each dash is straight, which is far faster than Qt's own along a curve."""
    points = points[np.isfinite(points).all(axis=1)]
    if len(points) < 2:
        return np.empty((0, 4))
    travelled = np.append(0, np.hypot(*(points[1:] - points[:-1]).T).cumsum())
    starts = np.arange(0, travelled[-1], dash + gap)
    ends = [np.interp(at, travelled, axis) for at in (starts, starts + dash) for axis in points.T]
    return np.transpose(ends)


def zigzag(points: Array) -> tuple[int, int]:
    """The first and last point at which a line visibly turns back, if it often does."""
    reversals: list[int] = []
    for steps in (points[1:] - points[:-1]).T:
        visible = np.flatnonzero(np.abs(steps) > 1)
        reversals += visible[1:][np.diff(steps[visible] > 0)].tolist()
    return (min(reversals), max(reversals)) if len(reversals) > _MOST_REVERSALS else (0, 0)


def thinned(points: Array) -> Array:
    """The same line on screen, through fewer points."""
    return _simplified(_spaced(points))


def _spaced(points: Array) -> Array:
    """About one point for each pixel travelled, where a run creeps or trembles on the spot."""
    if len(points) < 500:  # too few to repay the work
        return points
    lengths = np.hypot(*np.diff(points, axis=0).T)
    is_kept = np.diff(np.floor(np.cumsum(np.fmin(lengths, 1))), prepend=0) > 0
    # A point stays if a long step or a break follows it.
    return points[np.concatenate([[True], is_kept[:-1] | ~(lengths[1:] < 1), [True]])]


@quietly
def _simplified(points: Array) -> Array:
    """Drop the points that bend the line by less than about a tenth of a pixel."""
    if len(points) < 3:
        return points
    across, down = (points[1:] - points[:-1]).T
    lengths, angles = np.hypot(across, down), np.arctan2(across, down)
    turns = np.abs((angles[1:] - angles[:-1] + np.pi) % (2 * np.pi) - np.pi)
    around = (lengths[:-1] + lengths[1:]) / 2
    # A chord strays by about length × turn / 8. Corners stay, and no chord grows long.
    need = np.where(turns < 0.03, np.sqrt(turns * around) + around / 60, 1)
    spent = np.floor(np.fmin(need, 1).cumsum() + 1e-6)
    is_kept = np.ones(len(points), bool)
    is_kept[1], is_kept[2:-1] = spent[0] > 0, spent[1:] > spent[:-1]
    return points[is_kept]


def rule(
    painter: QPainter,
    start: Point,
    end: Point,
    colour: QColor,
    width: float = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    if all(map(math.isfinite, ends := (*start, *end))):
        painter.setPen(QPen(colour, width, style, Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(*ends))


def arrow_field(
    painter: QPainter, centres: Array, vectors: Array, colour: QColor, width: float
) -> None:
    lengths = np.hypot(*vectors.T)[:, None]
    tails, tips = centres - vectors / 2, centres + vectors / 2
    back = vectors * np.minimum(0.45, 4.2 * width / lengths.clip(1e-9))
    side = back[:, ::-1] * (0.5, -0.5)
    starts = np.vstack([tails, tips - back + side, tips - back - side])
    segments(painter, np.hstack([starts, np.tile(tips, (3, 1))]), colour, width)


def bold_arrow(
    painter: QPainter, start: Point, vector: Point, colour: QColor, width: float
) -> None:
    tail, along = QPointF(*start), QPointF(*vector)
    head = along * min(4.2 * width / (math.hypot(*vector) or 1), 0.7)
    side, tip = QPointF(head.y() / 2, -head.x() / 2), tail + along
    rule(painter, start, (tip - head * 0.8).toTuple(), colour, width)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawConvexPolygon([tip, tip - head + side, tip - head - side])


def dot(
    painter: QPainter, centre: Point, radius: float, fill: QColor, rim: QColor, rim_width: float = 0
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for size, colour in ((radius + (rim_width or max(1.5, radius / 4)), rim), (radius, fill)):
        painter.setBrush(colour)
        painter.drawEllipse(QPointF(*centre), size, size)


class Captions:
    """Places text on a plot: beside a point, inside the frame, clear of earlier text."""

    def __init__(self, painter: QPainter, theme: Theme, frame: QRectF, backed: bool = True) -> None:
        self._is_backed = backed
        self._painter = painter
        self._theme = theme
        self._frame = frame.adjusted(2, 2, -2, -2)
        self._taken: list[QRectF] = []
        # The left, top, right and bottom of each piece of the lines that words must not be cut by.
        self._lines: list[Array] = []

    def avoid(self, centre: Point, radius: float) -> None:
        self.keep_clear(QRectF(centre[0] - radius, centre[1] - radius, 2 * radius, 2 * radius))

    def keep_clear(self, box: QRectF) -> None:
        self._taken.append(box)

    def back_over(self, line: Array) -> None:
        """Words that this line crosses are backed, even if the others are not."""
        line = np.linspace(line[0], line[1], 40) if len(line) == 2 else line
        pieces = line[:-1], line[1:]
        self._lines.append(np.hstack([np.minimum(*pieces), np.maximum(*pieces)]))

    def write(self, text: str, at: Point, side: Point, colour: QColor, bold: bool = False) -> None:
        """`side` is the preferred direction from `at`, such as (1, −1) for up and right."""
        theme, painter = self._theme, self._painter
        text, box = self.reserve(text, at, side, bold)
        if self._is_backed or (self._lines and self._is_crossed(box)):
            painter.fillRect(box.toRect(), translucent(theme.palette.card, 0.85))
        painter.setFont(theme.font(0.9, bold))
        painter.setPen(colour)
        painter.drawText(box, _CENTRED, text)

    def _is_crossed(self, box: QRectF) -> bool:
        pad = 0.25 * self._theme.em
        low, high = np.add(box.topLeft().toTuple(), pad), np.add(box.bottomRight().toTuple(), -pad)
        return any(((at[:, :2] < high) & (at[:, 2:] > low)).all(1).any() for at in self._lines)

    def reserve(self, text: str, at: Point, side: Point, bold: bool) -> tuple[str, QRectF]:
        """The text as it fits, and its place."""
        metrics, pad, frame = self._theme.metrics(0.9, bold), self._theme.em * 0.25, self._frame
        room, lines = int(frame.width() - 2 * pad), text.split("\n")
        if (width := max(map(metrics.horizontalAdvance, lines))) > room:
            words = text.split()
            halves = " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
            lines = [metrics.elidedText(h, Qt.TextElideMode.ElideRight, room) for h in halves if h]
            width = max(map(metrics.horizontalAdvance, lines))
        wide, height = width + 2 * pad, metrics.height() * len(lines) + 2
        (left, top), (across, down) = map(float, at), map(float, side)
        options = [(across, down), (across, -down), (-across, down), (-across, -down)]

        def placed(x: float, y: float) -> QRectF:
            x = min(left - wide / 2 + x * (wide / 2 + pad), frame.right() - wide)
            y = min(top - height / 2 + y * (height / 2 + 1), frame.bottom() - height)
            return QRectF(max(x, frame.left()), max(y, frame.top()), wide, height)

        boxes = (placed(x, y * far) for far in (1, 3, 5) for x, y in options)
        is_clear = (box for box in boxes if not any(map(box.intersects, self._taken)))
        self._taken.append(next(is_clear, placed(across, down)))
        return "\n".join(lines), self._taken[-1]


def trail(
    painter: QPainter, theme: Theme, captions: Captions, points: Array, colour: QColor, label: str
) -> None:
    """Where a run has been, with a dot where it is."""
    curve(painter, points, colour, 0.8 * theme.line)
    if label and len(points) and np.isfinite(points[-1]).all():
        dot(painter, points[-1], 0.35 * theme.em, colour, theme.palette.card)
        side = np.array([1, 1 if len(points) > 1 else -1])  # a path leaves its start downward
        captions.write(label, points[-1] + 0.2 * theme.em * side, side, colour, bold=True)


def veil(painter: QPainter, theme: Theme, frame: QRectF, cause: Message | None = None) -> None:
    """Grey out a picture that no longer matches the tables."""
    painter.fillRect(frame, translucent(theme.palette.card, 0.88))
    text, centre = (
        str(cause or tr("Waiting for valid input")),
        (frame.center().x(), frame.center().y()),
    )
    Captions(painter, theme, frame).write(text, centre, (0, 0), theme.palette.muted)
