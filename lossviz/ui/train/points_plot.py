"""The training points, over what a network predicts: regions, a field of numbers, or curves."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.label_places import CurveCells, nearest_place
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.grid import CENTRE
from lossviz.ui.widgets.guard import guarded

# pyqtgraph's symbol for each class, and the same as a character.
SYMBOLS = dict(
    zip(("o", "s", "t1", "d", "t", "star", "+", "h", "t2", "t3"), "●■▲◆▼★✚⬢▶◀", strict=True)
)
_NOWHERE = np.empty((0, 2))


@lru_cache(16)
def _styles(size: float, *colours: int) -> tuple[list[QPen], list[QBrush]]:
    """The first colour is the ground's. The scatter item knows a style only by its identity."""
    rims = [
        pg.mkPen(QColor(colour), width=max(size / 6, 1.2) if place else 1)
        for place, colour in enumerate(colours)
    ]
    return rims, [QBrush(QColor(colour)) for colour in colours]


class Points(NamedTuple):
    rows: np.ndarray
    positions: Array
    # For each point, an index into the colours and into the symbols.
    kinds: np.ndarray
    shapes: np.ndarray
    is_hollow: np.ndarray
    colours: Sequence[QColor]


class PointsPlot(Plot):
    """A click adds a point, a drag moves one, and a right click or Delete removes one."""

    # With the point's row.
    removed = Signal(int)
    relabelled = Signal(int)

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name, tr("What it predicts"), theme)
        self.box.setMouseEnabled(x=True, y=True)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.points: Points | None = None
        self.boundary = _NOWHERE
        self.lines: Sequence[Series] = ()
        self.has_threshold = False
        # A point's share of the room that each has, in a crowd.
        self.fullness = 0.3
        # Positions of the costly points, of the batch, and of the selected point.
        self.ringed = self.lit = self.selected = _NOWHERE
        self._handles: list[Array] = []
        self._held_before = False
        self._looks = LastSeen[tuple[float, list[int], bytes]]()
        self._image = pg.ImageItem(axisOrder="row-major")
        self._image.setParentItem(self.box)
        self._image.hide()
        self.add_still(self._draw_ground)
        self._scatter = pg.ScatterPlotItem(antialias=True)
        self._scatter.setParentItem(self.box)

    @property
    def held_row(self) -> int | None:
        if self.points is None or self.held is None or self.held >= len(self._handles):
            return None
        return int(self.points.rows[self.held])

    def show_points(self, points: Points) -> None:
        self.points, self._handles = points, list(points.positions)
        self._place_points()

    def show_ground(self, colours: np.ndarray | None, boundary: Array = _NOWHERE) -> None:
        """`colours` is an RGB image of the whole frame, from the bottom row up."""
        if colours is None and not self._image.isVisible():
            return
        self.boundary = boundary
        self._image.setVisible(colours is not None)
        if colours is not None:
            self._image.setImage(colours, autoLevels=False)
            # Samples sit at the centres of its pixels.
            size, counts = np.array(self.frame.size().toTuple()), np.array(colours.shape[1::-1])
            (wide, tall), (dx, dy) = size, size / (counts - 1)
            self._image.setRect(-dx / 2, tall + dy / 2, wide + dx, -tall - dy)
        self.redraw_still()

    def handles(self) -> Sequence[Array]:
        return self._handles

    @quietly
    def handle_at(self, position: QPointF) -> int | None:
        """Points stand close together, and a click between them must add one."""
        if self.points is None or not self._handles:
            return None
        offsets = self.pixels(self.points.positions) - (position - self.box.scenePos()).toTuple()
        distances = np.hypot(*offsets.T)
        nearest = int(distances.argmin())
        return nearest if distances[nearest] <= self._size * 0.6 + 3 else None

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self._scatter.setExportMode(self.is_exporting, {"antialias": True})
        super().paintEvent(event)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.handle_at(event.position())
        self._held_before = place is not None
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.RightButton and place is not None and self.points:
            self.removed.emit(int(self.points.rows[place]))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        place = self.handle_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton or place is None:
            self.mousePressEvent(event)
        elif self._held_before and self.points:  # and not just added by the first click
            self.relabelled.emit(int(self.points.rows[place]))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.held_row
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and row is not None:
            self.held = None
            self.removed.emit(row)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and row is not None:
            self.relabelled.emit(row)
        else:
            super().keyPressEvent(event)

    def draw_live(self, painter: QPainter) -> None:
        theme, palette, size = self.theme, self.theme.palette, self._size
        if self.lines and self.has_threshold:
            y, muted = self.pixels((0, 0.5))[1], palette.muted
            painting.rule(painter, (0, y), (self.frame.width(), y), muted, 1, Qt.PenStyle.DashLine)
            self._name_threshold(painter, y)
        for place, line in enumerate(self.lines, 1):
            # Each is thinner than the one under it, in case they coincide.
            width = theme.line * (0.85 + 0.4 * (len(self.lines) - place))
            painting.curve(painter, self.pixels(line.points), line.colour, width)
        for positions, pen, radius in (
            (self.lit, QPen(palette.lit, 0.4 * size), 0.8 * size),
            (self.ringed, QPen(palette.text, 1.5), 1.15 * size),
            (self.selected, QPen(palette.prediction, theme.line), 0.85 * size),
        ):
            painter.setPen(pen)
            for x, y in self.pixels(positions[np.isfinite(positions).all(axis=1)]).tolist():
                painter.drawEllipse(QPointF(x, y), radius, radius)
        self._name_lines(painter)

    @property
    def _size(self) -> float:
        """Of a point, in pixels: smaller in a crowd."""
        room = self.frame.width() * self.frame.height() / max(len(self._handles), 1)
        return round(min(max(self.fullness * room**0.5, 4), 0.8 * self.theme.em))

    def _reframe(self) -> None:
        super()._reframe()
        self._place_points()

    def _place_points(self) -> None:
        if (points := self.points) is None:
            return
        card, size = self.theme.palette.card, self._size
        colours, xs_and_ys = (
            [c.rgb() for c in (card, *points.colours)],
            self.pixels(points.positions).T,
        )
        looks = size, colours, np.array([points.kinds, points.shapes, points.is_hollow]).tobytes()
        if self._looks.changes_to(looks):
            (rims, fills), kinds, symbols = _styles(size, *colours), points.kinds + 1, list(SYMBOLS)
            self._scatter.setData(
                *xs_and_ys,
                size=size,
                symbol=[symbols[shape] for shape in points.shapes.tolist()],
                pen=[rims[kind] for kind in (kinds * points.is_hollow).tolist()],
                brush=[fills[kind] for kind in (kinds * ~points.is_hollow).tolist()],
            )
        else:  # `setData` would look up each point's style again
            self._scatter.prepareGeometryChange()
            self._scatter.data["x"], self._scatter.data["y"] = xs_and_ys
            self._scatter.bounds = [None, None]
        self.redraw_still()

    def _draw_ground(self, painter: QPainter) -> None:
        if not self._image.isVisible():
            self.draw_grid(painter)
        boundary, theme = self.pixels(self.boundary), self.theme
        painting.curve(painter, boundary, theme.palette.text, 0.6 * theme.line, may_zigzag=False)

    def _name_threshold(self, painter: QPainter, y: float) -> None:
        theme, text = self.theme, tr("threshold")
        curves = [self.pixels(line.points) for line in self.lines]
        cells = CurveCells(curves, self.frame.size(), theme.em / 2)
        size, rule = QSizeF(theme.metrics(0.9).size(0, text)), QRectF(0, y, self.frame.width(), 1)
        painter.setFont(theme.font(0.9))
        painter.setPen(theme.palette.muted)
        painter.drawText(nearest_place(cells, size, 0, y, [rule]), CENTRE, text)

    def _name_lines(self, painter: QPainter) -> None:
        """In a row along the top, where they cannot cover a line's shape."""
        captions, x = self.captions(painter), 0.0
        for line in self.lines:
            if line.label:
                captions.write(line.label, (x, 0), (1, 1), line.colour, bold=True)
                x += self.theme.metrics(0.9, True).horizontalAdvance(line.label) + self.theme.em
