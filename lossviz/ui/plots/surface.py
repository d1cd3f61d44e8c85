"""A map's landscape as a surface, to turn, to zoom and to drag the point on."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.plots.minimum_mark import name_minimum
from lossviz.ui.plots.plot import ARROW_KEYS, POINT_RADIUS
from lossviz.ui.plots.surface_picture import SurfacePicture
from lossviz.ui.style.palette import Palette
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import named
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.progressive_job import ProgressiveJob

# Quads along a side while it moves, and at rest.
_MOVING, _RESTING = 28, 72


class SurfacePlot(QWidget):
    """Another way to draw what `source` holds, which it only reads."""

    grabbed = Signal()
    dragged = Signal(float, float)
    released = Signal()

    def __init__(self, source: MapPlot) -> None:
        super().__init__()
        named(self, f"{source.objectName()}_surface", tr("Surface"))
        self.setToolTip(tr("Drag to rotate, scroll to zoom, or drag the point."))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.source, self._theme = source, source.theme
        self.turn, self.tilt, self.zoom = -0.6, 0.55, 1.0
        self._press: QPointF | None = None
        self._is_dragging = False
        self._quads, self._ground = _RESTING, QPixmap()
        self._seen = LastSeen[tuple[SurfacePicture | None, Palette, float]]()
        self._job = ProgressiveJob(self, self._set_quads)

    def follow(self) -> None:
        if self.isVisible() and self._has_changed():
            self._job.start(iter([_MOVING, _RESTING]))
        self.update()

    def position_of(self, point: Array) -> QPointF:
        picture = self._picture()
        return QPointF(*picture.pixels(point[None])[0]) if picture else QPointF(np.nan, np.nan)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        source, theme, picture = self.source, self._theme, self._picture()
        with QPainter(self) as painter:
            if picture and not theme.is_exporting:
                painter.drawPixmap(0, 0, self._cached(picture))
            else:
                painter.fillRect(self.rect(), theme.palette.card)
                if picture:
                    picture.draw(painter, theme, _RESTING)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if picture is None or source.point is None:
                source.draw_veil(painter, QRectF(self.rect()))
                return
            captions, palette = painting.Captions(painter, theme, picture.frame), theme.palette
            for points, colour, label in source.trails:
                painting.trail(painter, theme, captions, picture.pixels(points), colour, label)
            if np.isfinite(at := picture.pixels(source.point[None])[0]).all():
                foot, blue = picture.floor_under(source.point), palette.prediction
                painting.rule(painter, at, foot, blue, theme.line / 2, Qt.PenStyle.DashLine)
                painting.dot(painter, foot, 0.15 * theme.em, blue, blue)
                painting.dot(painter, at, POINT_RADIUS * theme.em, blue, palette.card)
                captions.avoid(at, POINT_RADIUS * theme.em)
            name_minimum(captions, theme, picture.map, picture.pixels)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, self._press = self.source.point, event.position()
        reach = 3 * POINT_RADIUS * self._theme.em
        self._is_dragging = (
            point is not None and (self.position_of(point) - self._press).manhattanLength() < reach
        )
        if self._is_dragging:
            self.grabbed.emit()

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging and (picture := self._picture()):
            self.dragged.emit(*self.source.rounded(picture.point_at(event.position())))
        elif self._press is not None:
            offset, self._press = event.position() - self._press, event.position()
            self._rotate(offset.x() / 150, offset.y() / 150)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragging, self._press, self._is_dragging = self._is_dragging, None, False
        if was_dragging:
            self.released.emit()

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom = min(max(self.zoom * 1.001 ** event.angleDelta().y(), 0.5), 4)
        self.follow()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := ARROW_KEYS.get(event.key()):
            self._rotate(way[0] / 10, -way[1] / 10)
        else:
            super().keyPressEvent(event)

    def _rotate(self, turn: float, tilt: float) -> None:
        self.turn, self.tilt = self.turn + turn, min(max(self.tilt + tilt, 0.05), 1.5)
        self.follow()

    def _set_quads(self, quads: int) -> None:
        self._quads, self._ground = quads, QPixmap()
        self.update()

    def _picture(self) -> SurfacePicture | None:
        source, frame = self.source, QRectF(self.rect())
        titles = [*(axis.title for axis in source.axes), source.height_title]
        view = self.turn, self.tilt, self.zoom, frame, self._theme.em
        return SurfacePicture(source.map, source.colours, titles, *view) if source.map else None

    def _has_changed(self) -> bool:
        return self._seen.changes_to(
            (self._picture(), self._theme.palette, self.devicePixelRatio())
        )

    def _cached(self, picture: SurfacePicture) -> QPixmap:
        if self._has_changed() or self._ground.isNull():
            self._ground = QPixmap(self.size() * self.devicePixelRatio())
            self._ground.setDevicePixelRatio(self.devicePixelRatio())
            self._ground.fill(self._theme.palette.card)
            with QPainter(self._ground) as painter:
                picture.draw(painter, self._theme, self._quads)
        return self._ground


def map_or_surface(plot: MapPlot) -> QStackedWidget:
    """The map, and then its surface. A drag on either comes out of the map's signals."""
    stack, surface = QStackedWidget(), SurfacePlot(plot)
    stack.addWidget(plot)
    stack.addWidget(surface)
    plot.redrawn.connect(surface.follow)
    surface.grabbed.connect(plot.grabbed)
    surface.dragged.connect(plot.dragged)
    surface.released.connect(plot.released)
    return stack
