"""How each of a picture's marks looks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from lossviz.analysis.pictures.marks import (
    Area,
    Dots,
    Handle,
    Inscription,
    Mark,
    Point,
    Square,
    Stroke,
    Tag,
    Tiles,
)
from lossviz.text.labels import Cell
from lossviz.ui.plots import painting
from lossviz.ui.plots.canvas import Canvas
from lossviz.ui.style.palette import blend, translucent
from lossviz.ui.widgets.grid import CENTRE

# In ems.
_RADII = {"dot": 0.4, "ring": 0.52, "cross": 0.45, "grip": 0.3}
_STYLES = {"dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}


class Pointing(NamedTuple):
    """The selected cell, and the gradient that arrows are measured against."""

    key: str
    cell: Cell
    steep: float


class MarkPainter:
    def __init__(self, canvas: Canvas, pointing: Pointing) -> None:
        self._canvas, self._pointing = canvas, pointing
        self._theme, self._em, self._frame = canvas.theme, canvas.theme.em, canvas.frame
        (self._left, _), (_, self._top) = canvas.spans
        self._across, self._down = canvas.scale.tolist()

    def paint(
        self,
        painter: QPainter,
        marks: Sequence[Mark],
        under: Sequence[Mark] = (),
        is_slide: bool = False,
    ) -> None:
        """Shapes, then handles, then words, which keep clear of those `under` them."""
        captions = painting.Captions(painter, self._theme, self._frame, backed=False)
        for tag in (mark for mark in under if isinstance(mark, Tag)):
            captions.reserve(tag.text, *self._beside(tag), tag.is_bold)
        for mark in (*under, *marks) if is_slide else ():
            if isinstance(mark, Stroke):
                captions.back_over(self._canvas.pixels(mark.points))
        tags = [(mark, *self._beside(mark)) for mark in marks if isinstance(mark, Tag)]
        painter.save()
        painter.setClipRect(self._frame, Qt.ClipOperation.IntersectClip)
        for mark in marks:
            if isinstance(mark, Area):
                self._area(painter, mark)
            elif isinstance(mark, Stroke):
                self._stroke(painter, mark)
            elif isinstance(mark, Dots):
                self._dots(painter, mark)
            elif isinstance(mark, Inscription):
                self._inscription(painter, mark)
            elif isinstance(mark, Tiles):
                self._tiles(painter, mark)
            elif isinstance(mark, Square):
                at, side = self._square(painter, mark)
                tags.insert(0, (Tag(mark.text, at, is_bold=True), at, side))
        painter.restore()
        handles = [mark for mark in marks if isinstance(mark, Handle)]
        arrows = {self._pixel(each.at): self._arrow(painter, captions, each) for each in handles}
        for handle in handles:
            self._handle(painter, captions, handle)
        for tag, at, side in tags:
            # Words on the same side as an arrow stand beyond its tip.
            x, y = arrows.get(self._pixel(tag.at), (0, 0))
            if x * side[0] + y * side[1] > 0.9 * math.hypot(x, y) * math.hypot(*side):
                at = at[0] + x, at[1] + y
            if tag.text:
                captions.write(tag.text, at, side, self._colour(tag.colour), tag.is_bold)

    def miss(self, handle: Handle, position: QPointF) -> float:
        """How far a position is from a handle. A ring around a dot is held by its rim."""
        if handle.shape == "switch":
            return 0 if self._switch_box(handle).contains(position) else math.inf
        distance = math.dist(self._pixel(handle.at), position.toTuple())
        beyond = distance - _RADII[handle.shape] * self._em
        return max(beyond, 1e-3) if handle.shape == "ring" else beyond

    def _colour(self, role: str) -> QColor:
        return getattr(self._theme.palette, role)

    def _pixel(self, at: Point) -> Point:
        """Within the frame."""
        x, y = (float(at[0]) - self._left) * self._across, (float(at[1]) - self._top) * self._down
        return min(self._frame.width(), max(0, x)), min(self._frame.height(), max(0, y))

    def _beside(self, tag: Tag) -> tuple[Point, Point]:
        (x, y), (across, down), step = self._pixel(tag.at), tag.side, tag.distance * self._em
        step /= math.hypot(across, down) or 1
        return (x + across * step, y + down * step), tag.side

    def _area(self, painter: QPainter, area: Area) -> None:
        corners = self._canvas.pixels(area.points)
        colour = translucent(self._colour(area.colour), area.opacity)
        if not np.isfinite(corners).all():
            return
        # Its edges are pale or have a line along them, and smoothing them is slow.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(arrayToQPath(*corners.T, finiteCheck=False), colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _stroke(self, painter: QPainter, stroke: Stroke) -> None:
        points, colour = self._canvas.pixels(stroke.points), self._colour(stroke.colour)
        width = max(stroke.weight * self._theme.line, 1)
        style = _STYLES.get(stroke.style, Qt.PenStyle.SolidLine)
        if len(points) == 2:
            start, end = points.tolist()
            painting.rule(painter, start, end, colour, width, style)
        elif stroke.style == "solid":
            painting.curve(painter, points, colour, width, may_zigzag=False)
        else:
            # A part that is far off the screen would have thousands of dashes.
            points = points.clip(-self._em, np.add(self._frame.size().toTuple(), self._em))
            dash = width * (1 if stroke.style == "dotted" else 4)
            painting.segments(painter, painting.dashes(points, dash, 2 * width), colour, width)

    def _dots(self, painter: QPainter, dots: Dots) -> None:
        """The more there are, the smaller and paler."""
        centres = self._canvas.pixels(dots.points[np.isfinite(dots.points).all(axis=1)])
        crowding = min(len(centres) / 300, 1) ** 0.5 if len(centres) > 10 else 0
        radius = (0.3 - 0.14 * crowding) * self._em
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(self._colour(dots.colour), 1 - 0.55 * crowding))
        for x, y in centres.tolist():
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _inscription(self, painter: QPainter, words: Inscription) -> None:
        box = QRectF(0, 0, self._across, -self._down)
        box.moveCenter(QPointF(*self._pixel(words.at)))
        width = self._theme.metrics().horizontalAdvance(words.text)
        size = min(0.88 * box.width() / width, 0.85 * box.height() / self._em, 0.9)
        painter.setFont(self._theme.font(max(round(size, 1), 0.4)))
        painter.setPen(self._colour(words.colour))
        painter.drawText(box, CENTRE, words.text)

    def _square(self, painter: QPainter, square: Square) -> tuple[Point, Point]:
        """Says where its words go: inside, or else above, clear of the next square."""
        x, top = self._pixel((square.x, max(square.heights)))
        side = self._pixel((square.x, min(square.heights)))[1] - top
        painter.fillRect(
            QRectF(x, top, side, side).toRect(), translucent(self._colour("text"), 0.13)
        )
        is_roomy = (
            side > self._theme.metrics(0.9, True).horizontalAdvance(square.text) + 2 * self._em
        )
        if is_roomy:
            return (x + 0.6 * self._em, top + side / 2), (1, 0)
        return (x + 0.3 * self._em, top - 0.2 * self._em), (1, -1)

    def _tiles(self, painter: QPainter, tiles: Tiles) -> None:
        palette, (rows, columns), size = self._theme.palette, tiles.values.shape, self._across
        left, top = self._pixel((0, 0))
        for row in range(rows + 1):
            painter.fillRect(
                QRectF(left, top + row * size, columns * size, 1).toRect(), palette.border
            )
        for column in range(columns + 1):
            painter.fillRect(
                QRectF(left + column * size, top, 1, rows * size).toRect(), palette.border
            )
        key, cell, steep = self._pointing
        if key == tiles.key:
            row, column = np.subtract(cell, tiles.corner).tolist()
            painter.setPen(QPen(palette.text, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(left + column * size, top + row * size, size, size))
        if tiles.pulls is not None:
            pulls = np.where(tiles.pulls, tiles.pulls, np.nan).ravel()
            centres = (np.indices((rows, columns)).reshape(2, -1).T[:, ::-1] + 0.5) * size + (
                left,
                top,
            )
            lengths = (
                -np.sign(pulls) * min(size, 3 * self._em) * 0.8 / (1 + 0.5 * steep / np.abs(pulls))
            )
            vectors = lengths[:, None] * (0, 1)
            painting.arrow_field(painter, centres, vectors, palette.gradient, 2.2)

    def _arrow(self, painter: QPainter, captions: painting.Captions, handle: Handle) -> Point:
        """Says how far it reaches from the rim."""
        x, y = (math.copysign(1e100, each) if math.isinf(each) else each for each in handle.pull)
        steepness = math.hypot(x, y) / self._pointing.steep
        if not steepness > 2e-3:
            return 0, 0
        # A pane that is not true to scale has pulls along one axis only.
        way = QPointF(x, -y) / math.hypot(x, y)
        arrow = way * self._em * (0.45 + 3.6 * steepness / (1 + steepness))
        is_on_rim = handle.aside == (0, 0)
        offset = way * _RADII[handle.shape] if is_on_rim else QPointF(*handle.aside)
        tail, palette = QPointF(*self._pixel(handle.at)) + offset * self._em, self._theme.palette
        colour = palette.gradient
        if not handle.is_learned:
            colour = blend(palette.card, colour, 0.5)
        painting.bold_arrow(painter, tail.toTuple(), arrow.toTuple(), colour, self._theme.line)
        for share in (0.4, 0.85):
            captions.avoid((tail + arrow * share).toTuple(), 0.2 * self._em)
        return arrow.toTuple() if is_on_rim else (0, 0)

    def _handle(self, painter: QPainter, captions: painting.Captions, handle: Handle) -> None:
        palette, colour, centre = (
            self._theme.palette,
            self._colour(handle.colour),
            self._pixel(handle.at),
        )
        if handle.shape == "switch":
            box = self._switch_box(handle)
            painter.setPen(colour)
            painter.setBrush(palette.card)
            painter.drawRoundedRect(box, 0.3 * self._em, 0.3 * self._em)
            painter.setFont(self._theme.font(0.9))
            painter.drawText(box, CENTRE, handle.text)
            captions.keep_clear(box)
            return
        radius, line = _RADII[handle.shape] * self._em, self._theme.line
        captions.avoid(centre, 0.7 * radius)
        if handle.key == self._pointing.key and self._pointing.cell in handle.cells:
            halo = translucent(colour, 0.22)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(halo)
            painter.drawEllipse(
                QPointF(*centre), radius + 0.35 * self._em, radius + 0.35 * self._em
            )
        x, y = centre
        if handle.shape == "dot":
            painting.dot(painter, centre, radius, colour, palette.card)
        elif handle.shape == "ring":
            painting.dot(painter, centre, radius * 0.8, palette.card, colour, line)
        elif handle.shape == "grip":
            painter.fillRect(QRectF(x - radius, y - radius, 2 * radius, 2 * radius), colour)
        else:
            for lean in (radius, -radius):
                painting.rule(
                    painter, (x - radius, y - lean), (x + radius, y + lean), colour, 1.5 * line
                )

    def _switch_box(self, handle: Handle) -> QRectF:
        """It starts at its point."""
        (x, y), em = self._pixel(handle.at), self._em
        width = self._theme.metrics(0.9).horizontalAdvance(handle.text) + em
        return QRectF(x + 0.5 * em, max(y - 0.72 * em, 1), width, 1.44 * em)
