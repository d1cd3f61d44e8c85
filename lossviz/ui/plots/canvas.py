"""A pyqtgraph plot whose contents are painted in pixels."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGraphicsItem

from lossviz.analysis.landscape.framing import LARGEST
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.ticks import Ticks, exponent_ticks, linear_ticks
from lossviz.ui.plots import painting
from lossviz.ui.plots.axis import TICK_TEXT, Axis
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import named
from lossviz.ui.widgets.guard import guarded

# Points further out than this many pixels are drawn there; Qt drops a line to 1e300.
_FAR = 20_000


class _StillItem(pg.GraphicsObject):
    """Covers the plot's frame and paints through a function."""

    def __init__(self, box: pg.ViewBox, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self._bounds = QRectF()
        self.setParentItem(box)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        box.geometryChanged.connect(self._fill_box)

    def boundingRect(self) -> QRectF:
        return self._bounds

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter)

    def _fill_box(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self.parentItem().rect()


class Canvas(pg.PlotWidget):
    """Its pyqtgraph items are kept as one still picture, and `draw_live` paints over that.

    Left to itself, each QGraphicsView paints and flushes apart from the rest of the window.
    """

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        self._still, self._stale = QPixmap(), QRect()
        self._axis_mode = LastSeen[QGraphicsItem.CacheMode]()
        axes = {side: Axis(side, theme) for side in ("bottom", "left")}
        super().__init__(enableMenu=False, axisItems=axes)
        named(self, name, title)
        self.theme = theme
        # Whether heights are powers of ten.
        self.is_log = False
        self._titles = ["", ""]
        # For each axis, names in place of round numbers.
        self.fixed_ticks: list[Ticks | None] = [None, None]
        # The top left corner, and the pixels for each unit: negative upward, as pixels count down.
        self._corner, self.scale = np.zeros(2), np.ones(2)
        self.box = self.plotItem.getViewBox()
        self.box.disableAutoRange()
        far, near = 4 * LARGEST, 0.01 / LARGEST  # beyond them, the scale would overflow
        self.box.setLimits(xMin=-far, xMax=far, yMin=-far, yMax=far, minXRange=near, minYRange=near)
        self.box.sigRangeChanged.connect(self._reframe)
        self.box.sigResized.connect(self._reframe)
        self.plotItem.hideButtons()
        for side in ("top", "right"):  # or they follow every change of range, though hidden
            self.plotItem.getAxis(side).unlinkFromView()
        self.axes = list(axes.values())
        # With a colour bar's.
        self.all_axes = list(self.axes)
        self.box.sigResized.connect(self._drop_caches)
        self.box.geometryChanged.connect(self.redraw_all)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # of the background, which is one colour
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(1, 1)
        # An exported file gets lines and text, and not the pixels of the still picture.
        self.is_exporting = False

    def add_still(self, draw: Callable[[QPainter], None]) -> None:
        """What `draw` paints in the frame stays until `redraw_still`."""
        _StillItem(self.box, draw)

    def draw_live(self, painter: QPainter) -> None:
        """Paint what changes often. The origin is the frame's corner."""

    def live_area(self) -> QRect:
        return self.box.geometry().toAlignedRect()

    def redraw_live(self) -> None:
        self.viewport().update(self.live_area())

    def redraw_still(self) -> None:
        self.redraw(self.box.geometry().toAlignedRect().adjusted(-1, -1, 1, 1))

    def redraw_all(self) -> None:
        self.redraw(self.viewport().rect())

    def redraw(self, area: QRect) -> None:
        self._stale |= area
        self.viewport().update(area)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        modes = QGraphicsItem.CacheMode
        mode = modes.NoCache if self.is_exporting else modes.DeviceCoordinateCache
        if self._axis_mode.changes_to(mode):
            for axis in self.all_axes:
                axis.setCacheMode(mode)
        if self.is_exporting:
            super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if not self.is_exporting:
                painter.drawPixmap(0, 0, self._current_still())
            painter.setClipRect(self.live_area())
            painter.translate(self.box.pos())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_live(painter)

    def _current_still(self) -> QPixmap:
        whole, ratio = self.viewport().rect(), self.devicePixelRatioF()
        if (self._still.size(), self._still.devicePixelRatio()) != (whole.size() * ratio, ratio):
            self._still, self._stale = QPixmap(whole.size() * ratio), whole
            self._still.setDevicePixelRatio(ratio)
        if not self._stale.isEmpty():
            area, self._stale = self._stale & whole, QRect()
            with QPainter(self._still) as painter:
                painter.setRenderHints(self.renderHints())
                self.render(painter, QRectF(area), area)
        return self._still

    @property
    def spans(self) -> tuple[Interval, Interval]:
        (left, right), (bottom, top) = self.box.viewRange()
        return (left, right), (bottom, top)

    @property
    def frame(self) -> QRectF:
        return self.box.rect()

    def set_spans(self, x: Interval, y: Interval) -> None:
        if (tuple(x), tuple(y)) != self.spans:
            self.box.setRange(xRange=x, yRange=y, padding=0)

    def set_titles(self, x: str, y: str) -> None:
        if [x, y] != self._titles:
            self._titles = [x, y]
            for axis, title, length in zip(
                self.axes, (x, y), self.frame.size().toTuple(), strict=True
            ):
                axis.show_scale(axis.ticks, title, length)
            self.redraw_all()

    def restyle(self) -> None:
        theme = self.theme
        self.setBackground(theme.palette.card)
        bottom = 2 if self.axes[0].isVisible() else theme.px(0.55)
        self.plotItem.layout.setContentsMargins(2, theme.px(0.55), theme.px(0.8), bottom)
        for axis in self.axes:
            axis.restyle()
        self._reframe()

    def holds(self, point: Array) -> bool:
        return all(low <= at <= high for at, (low, high) in zip(point, self.spans, strict=True))

    def holds_all(self, points: Array) -> bool:
        return self.holds(points.min(axis=0)) and self.holds(points.max(axis=0))

    @quietly
    def pixels(self, points: Array | Interval) -> Array:
        return np.minimum(np.maximum((points - self._corner) * self.scale, -_FAR), _FAR)

    def position_of(self, point: Array | Interval) -> QPointF:
        """Where a point of the plot lies in the widget."""
        return self.box.scenePos() + QPointF(*self.pixels(point))

    def draw_cut(self, painter: QPainter, along: int, point: Array | Interval) -> None:
        """A dashed line through the point, along an axis."""
        ends = np.array([self.pixels(point)] * 2)
        ends[:, along] = 0, self.frame.height() if along else self.frame.width()
        colour, width = self.theme.palette.prediction, self.theme.line / 2
        painting.rule(painter, ends[0], ends[1], colour, width, Qt.PenStyle.DashLine)

    def draw_grid(self, painter: QPainter, marks_zero: bool = False) -> None:
        palette, frame, ((left, _), (_, top)) = self.theme.palette, self.frame.toRect(), self.spans
        across, down = self.scale.tolist()
        for value, _ in self.axes[0].ticks:
            painter.fillRect(round((value - left) * across), 0, 1, frame.height(), palette.grid)
        for value, _ in self.axes[1].ticks:
            colour = palette.muted if marks_zero and value == 0 else palette.grid
            painter.fillRect(0, round((value - top) * down), frame.width(), 1, colour)

    def _drop_caches(self) -> None:
        """Qt keeps part of the old picture of an item that overhung the view, even if updated."""
        for axis in self.all_axes:
            axis.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self._axis_mode.forget()

    def _reframe(self) -> None:
        theme, frame, (x_span, y_span) = self.theme, self.frame, self.spans
        self._corner, ends = np.array([x_span[0], y_span[1]]), (x_span[1], y_span[0])
        self.scale = frame.size().toTuple() / (ends - self._corner)
        metrics = theme.metrics(TICK_TEXT)
        x_ticks = linear_ticks(*x_span, frame.width() / (2.8 * theme.em))
        widest = max((metrics.horizontalAdvance(text) for _, text in x_ticks), default=0)
        if (widest + theme.em) * len(x_ticks) > frame.width():
            x_ticks = linear_ticks(*x_span, frame.width() / (widest + 1.5 * theme.em))
        for at, text in x_ticks[-1:]:  # part of a number, at the edge, would read as another
            room = self.width() - self.box.geometry().right() + (x_span[1] - at) * self.scale[0]
            if metrics.horizontalAdvance(text) / 2 > room:
                x_ticks = [*x_ticks[:-1], (at, "")]
        lines = frame.height() / theme.em
        most = max(lines / 2.3, min(lines / 1.2, 4))
        y_ticks = (exponent_ticks if self.is_log else linear_ticks)(*y_span, most)
        if names := self.fixed_ticks[0]:
            x_ticks = _in_a_row(names, metrics, frame.width() / len(names), theme.em / 2)
        if names := self.fixed_ticks[1]:
            y_ticks = _elided(names, metrics, 9 * theme.em)
        self.axes[0].show_scale(x_ticks, self._titles[0], frame.width())
        self.axes[1].show_scale(y_ticks, self._titles[1], frame.height())
        self.redraw_all()


def _in_a_row(ticks: Ticks, metrics: QFontMetrics, room: float, gap: float) -> Ticks:
    """Names that are too long to stand side by side take turns on two lines."""
    if (short := _elided(ticks, metrics, room - gap)) == ticks or len(ticks) < 2:
        return short
    longer = enumerate(_elided(ticks, metrics, 2 * room - gap))
    return [(at, "\n" * (place % 2) + name) for place, (at, name) in longer]


def _elided(ticks: Ticks, metrics: QFontMetrics, room: float) -> Ticks:
    way = Qt.TextElideMode.ElideMiddle
    return [(at, metrics.elidedText(name, way, int(room))) for at, name in ticks]
