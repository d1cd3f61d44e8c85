"""A map's landscape in three dimensions: shaded quads, painted back to front without OpenGL."""

import math
from itertools import product

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QStackedWidget, QWidget

from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import tr
from lossviz.text.ticks import linear_ticks
from lossviz.ui.plots import painting
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.plots.plot import ARROW_KEYS, POINT_RADIUS
from lossviz.ui.style.palette import translucent
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.progressive_job import ProgressiveJob

# Quads along a side while it moves, and at rest.
_MOVING, _RESTING = 28, 72
# The box is 1 × 1 and this tall.
_HEIGHT = 0.6
_LIGHT = np.array([-0.35, -0.45, 0.82])


class SurfacePlot(QWidget):
    """Shows whatever `source` does, and drags its point through the same signals."""

    def __init__(self, source: MapPlot) -> None:
        super().__init__()
        self.setObjectName(f"{source.objectName()}_surface")
        self.setAccessibleName(tr("Surface"))
        self.setToolTip(tr("Drag to rotate, scroll to zoom, or drag the point."))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._source, self._theme = source, source.theme
        self.turn, self.tilt, self.zoom = -0.6, 0.55, 1.0
        self._press: QPointF | None = None
        self._is_dragging = False
        self._quads = _RESTING
        self._corners = PrimitiveArray(QPointF, 2)
        self._picture: QPixmap | None = None
        self._pictured: object = None
        self._detail = (0, 0.0)
        self._job = ProgressiveJob(self, self._set_quads)
        source.redrawn.connect(self.follow)

    def follow(self) -> None:
        if self.isVisible() and self._state() != self._pictured:
            self._job.start(iter([_MOVING, _RESTING]))
        self.update()

    def position_of(self, point: Array) -> QPointF:
        return QPointF(*self._on_surface(point[None])[0])

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._theme.is_exporting:
                self._draw_ground(painter)
            else:
                painter.drawPixmap(0, 0, self._cached_ground())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_marks(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, self._press = self._source.point, event.position()
        reach = 3 * POINT_RADIUS * self._theme.em
        self._is_dragging = (
            point is not None and (self.position_of(point) - self._press).manhattanLength() < reach
        )
        if self._is_dragging:
            self._source.grabbed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self._drag_to(event.position())
        elif self._press is not None:
            offset, self._press = event.position() - self._press, event.position()
            self._rotate(offset.x() / 150, offset.y() / 150)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragging, self._press, self._is_dragging = self._is_dragging, None, False
        if was_dragging:
            self._source.released.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom = min(max(self.zoom * 1.001 ** event.angleDelta().y(), 0.5), 4)
        self.follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := ARROW_KEYS.get(event.key()):
            self._rotate(way[0] / 10, -way[1] / 10)
        else:
            super().keyPressEvent(event)

    def _rotate(self, turn: float, tilt: float) -> None:
        self.turn, self.tilt = self.turn + turn, min(max(self.tilt + tilt, 0.05), 1.5)
        self.follow()

    def _set_quads(self, quads: int) -> None:
        self._quads = quads
        self.update()

    def _state(self) -> object:
        source, theme = self._source, self._theme
        titles = [axis.title for axis in (*source.axes, source.bar.axis)]
        return (
            source.map,
            source.colours,
            titles,
            self.turn,
            self.tilt,
            self.zoom,
            self.size(),
            theme.em,
            theme.palette,
        )

    def _cached_ground(self) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if (
            self._picture is None
            or self._pictured != self._state()
            or self._detail != (self._quads, ratio)
        ):
            self._pictured, self._detail = self._state(), (self._quads, ratio)
            self._picture = QPixmap(self.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            with QPainter(self._picture) as painter:
                self._draw_ground(painter)
        return self._picture

    def _project(self, u: Array | float, v: Array | float, height: Array | float) -> Array:
        """From the unit box to (x, y, depth), along a new last axis."""
        across = (u - 0.5) * math.cos(self.turn) - (v - 0.5) * math.sin(self.turn)
        depth = (u - 0.5) * math.sin(self.turn) + (v - 0.5) * math.cos(self.turn)
        up = (height - 0.5) * _HEIGHT * math.cos(self.tilt) + depth * math.sin(self.tilt)
        em = self._theme.em
        size = self.zoom * max(
            min((self.width() - 6 * em) / 1.45, (self.height() - 2 * em) / 1.35), 1
        )
        x, y = self.width() / 2 + em + across * size, self.height() / 2 - em / 2 - up * size
        return np.stack(np.broadcast_arrays(x, y, depth), axis=-1)

    @quietly
    def _heights(self, heights: Array) -> Array:
        return self._source.colours.shares(heights).clip(-0.05, 1.15)

    @quietly
    def _on_surface(self, points: Array) -> Array:
        """Pixels for (n, 2) points of the map; NaN for those that are off it."""
        if (shown := self._source.map) is None:
            return np.full(points.shape, np.nan)
        low, high = np.array([[shown.xs[0], shown.ys[0]], [shown.xs[-1], shown.ys[-1]]])
        shares = (points - low) / (high - low)
        shares[~((shares >= 0) & (shares <= 1)).all(axis=1)] = np.nan
        column, row = (np.nan_to_num(shares) * (len(shown.xs) - 1)).round().astype(int).T
        return self._project(shares[:, 0], shares[:, 1], self._heights(shown.heights[row, column]))[
            :, :2
        ]

    def _drag_to(self, position: QPointF) -> None:
        if (shown := self._source.map) is not None:
            grid = np.linspace(0, 1, len(shown.xs))
            seen = self._project(
                grid[None, ::2], grid[::2, None], self._heights(shown.heights[::2, ::2])
            )
            # Where one part hides another, the nearer is meant.
            misses = (
                np.hypot(seen[..., 0] - position.x(), seen[..., 1] - position.y())
                + 6 * seen[..., 2]
            )
            row, column = np.unravel_index(np.nan_to_num(misses, nan=np.inf).argmin(), misses.shape)
            self._source.dragged.emit(
                *self._source.rounded((shown.xs[2 * column], shown.ys[2 * row]))
            )

    @quietly
    def _draw_ground(self, painter: QPainter) -> None:
        palette, shown = self._theme.palette, self._source.map
        painter.fillRect(self.rect(), palette.card)
        if shown is None:
            return
        painter.setPen(palette.border)
        painter.setBrush(palette.window)
        painter.drawPolygon(
            [QPointF(*self._project(u, v, 0)[:2]) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        )
        kept = (
            np.linspace(0, len(shown.xs) - 1, min(self._quads + 1, len(shown.xs)))
            .round()
            .astype(int)
        )
        grid, heights = kept / kept[-1], self._heights(shown.heights[np.ix_(kept, kept)])
        vertices = self._project(grid[None], grid[:, None], heights)
        quads = np.stack(
            [vertices[:-1, :-1], vertices[:-1, 1:], vertices[1:, 1:], vertices[1:, :-1]], axis=2
        ).reshape(-1, 4, 3)
        order = np.argsort(-quads[:, :, 2].sum(axis=1))
        order = order[np.isfinite(quads[order]).all(axis=(1, 2))]
        colours = self._shaded(heights).ravel()[order].tolist()
        self._corners.resize(4 * len(order))
        self._corners.ndarray()[:] = quads[order, :, :2].reshape(-1, 2)
        corners = self._corners.instances()
        painter.setPen(Qt.PenStyle.NoPen)
        for place, colour in enumerate(map(QColor, colours)):
            painter.setBrush(colour)
            if self._theme.is_exporting:  # a viewer's antialiasing would show the seams
                painter.setPen(colour)
            painter.drawConvexPolygon(corners[4 * place : 4 * place + 4])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_lines(painter, vertices[..., :2])
        self._draw_axes(painter)

    def _shaded(self, heights: Array) -> np.ndarray:
        middle = (
            np.nan_to_num(heights[:-1, :-1] + heights[1:, 1:] + heights[1:, :-1] + heights[:-1, 1:])
            / 4
        )
        rise_v, rise_u = (np.nan_to_num(g) * _HEIGHT * len(middle) for g in np.gradient(middle))
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        normals = np.stack(
            [rise_v * sin - rise_u * cos, -rise_u * sin - rise_v * cos, np.ones_like(middle)],
            axis=-1,
        )
        light = 0.62 + 0.4 * (normals @ _LIGHT / np.linalg.norm(normals, axis=-1)).clip(0)
        base = self._theme.palette.heat_colours[(middle.clip(0, 1) * 254).astype(int)]
        lift = 28 * self._theme.is_dark  # the lowest colour would vanish into a dark card
        red, green, blue = (
            (((base >> shift & 255) + lift) * light).clip(0, 255).astype(np.uint32)
            for shift in (16, 8, 0)
        )
        return red << 16 | green << 8 | blue

    def _draw_lines(self, painter: QPainter, vertices: Array) -> None:
        rim = np.vstack([vertices[0], vertices[:, -1], vertices[-1, ::-1], vertices[::-1, 0]])
        painting.curve(painter, rim, translucent(self._theme.palette.text, 0.35), 1)

    def _draw_axes(self, painter: QPainter) -> None:
        source, theme = self._source, self._theme
        captions = painting.Captions(painter, theme, QRectF(self.rect()), backed=False)
        floor = {(u, v): self._project(u, v, 0) for u, v in product((0, 1), repeat=2)}
        near_u, near_v = min(floor, key=lambda corner: floor[corner][2])
        left_u, left_v = min(floor, key=lambda corner: floor[corner][0])
        edges = [
            (floor[0, near_v], floor[1, near_v]),
            (floor[near_u, 0], floor[near_u, 1]),
            (floor[left_u, left_v], self._project(left_u, left_v, 1)),
        ]
        for axis, span, edge in zip(
            (*source.axes, source.bar.axis), (*source.spans, None), edges, strict=True
        ):
            start, along = edge[0][:2], (edge[1] - edge[0])[:2]
            painting.rule(painter, start, start + along, theme.palette.muted)
            outward = (
                start + along / 2 - self._project(0.5, 0.5, 0)[:2] if span else np.array([-1.0, 0])
            )
            outward /= np.hypot(*outward)
            most = np.hypot(*along) / (2.6 * theme.em)
            ticks = source.colours.ticks(most)
            if span:
                ticks = [
                    ((at - span[0]) / (span[1] - span[0]), text)
                    for at, text in linear_ticks(*span, most)
                ]
            for share, text in ticks:
                if 0.04 < share < 0.96:
                    at = start + share * along
                    painting.rule(painter, at, at + outward * 4, theme.palette.muted)
                    captions.write(text, at + outward * 3, outward, theme.palette.muted)
            at = start + along / 2 + outward * 2.4 * theme.em if span else start + 1.05 * along
            captions.write(
                axis.title, at, (outward[0] / 2, 1) if span else (0, -1), theme.palette.text
            )

    def _draw_marks(self, painter: QPainter) -> None:
        source, theme = self._source, self._theme
        if source.veil:
            painting.veil(painter, theme, QRectF(self.rect()), source.veil)
            return
        captions = painting.Captions(painter, theme, QRectF(self.rect()))
        for trail in source.trails:
            painting.trail(
                painter, theme, captions, self._on_surface(trail.points), trail.colour, trail.label
            )
        if (
            source.point is not None
            and np.isfinite(centre := self._on_surface(source.point[None])[0]).all()
        ):
            painting.dot(
                painter,
                centre,
                POINT_RADIUS * theme.em,
                theme.palette.prediction,
                theme.palette.card,
            )


class MapOrSurface(QStackedWidget):
    """One landscape, as a map or as a surface."""

    def __init__(self, plot: MapPlot) -> None:
        super().__init__()
        self.plot = plot
        self.addWidget(plot)
        self.addWidget(SurfacePlot(plot))

    def show_as(self, view: str) -> None:
        self.setCurrentIndex(view == "surface")
