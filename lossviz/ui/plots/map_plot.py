"""A heat map with contours, downhill arrows, a colour bar and a point."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from lossviz.analysis.maps import ARROWS, Map
from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import tr
from lossviz.ui.palette import translucent
from lossviz.ui.plots import ink
from lossviz.ui.plots.colour_scale import ColourBar, ColourScale, heat_image
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.plot import Plot
from lossviz.ui.theme import Theme


class MapPlot(Plot):
    redrawn = Signal()

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        super().__init__(name, title, theme, pans=True)
        self.map: Map | None = None
        self.colours = ColourScale()
        self.bar = ColourBar(self)
        # The gradient at the point.
        self.slope = np.zeros(2)
        # The axis along which the curves beside this map run, if they do.
        self.cut: int | None = None
        self.trails: Sequence[Series] = ()
        self.hint = ""
        self.veil = ""
        self._ground = self.add_layer(self._draw_ground, cached=True)
        self._marks = self.add_layer(self._draw_marks)

    def restyle(self) -> None:
        super().restyle()
        self.bar.restyle()

    def show_map(self, new: Map, colours: ColourScale, title: str) -> None:
        self.map, self.colours = new, colours
        self.bar.show_scale(colours, title)
        self._ground.update()
        self.redrawn.emit()

    def redraw(self) -> None:
        self._marks.update()
        self.redrawn.emit()

    def _draw_ground(self, painter: QPainter) -> None:
        palette, shown = self.theme.palette, self.map
        painter.fillRect(self.frame, palette.window)
        if shown is None:
            return
        corners = self.pixels(np.array([[shown.xs[0], shown.ys[-1]], [shown.xs[-1], shown.ys[0]]]))
        size = len(shown.xs)
        painter.setRenderHints(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        # Samples sit at the centres of the picture's pixels, so half a pixel is left off each edge.
        painter.drawImage(
            QRectF(QPointF(*corners[0]), QPointF(*corners[1])),
            heat_image(self.colours.shares(shown.heights), palette),
            QRectF(0.5, 0.5, size - 1, size - 1),
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = 2 if self.theme.presenting else 1
        contours = self.pixels(shown.contours(self.colours.levels()))
        ink.curve(painter, contours, translucent(palette.text, 0.55 / width**0.8), width)
        self._draw_arrows(painter, shown)
        if shown.best is not None:
            ink.curve(painter, self.pixels(shown.best), palette.target, self.theme.line)

    def _draw_arrows(self, painter: QPainter, shown: Map) -> None:
        vectors = self._downhill(shown.arrow_slopes)
        lengths = np.hypot(*vectors.T)
        sloping = np.isfinite(lengths) & (lengths > 0)
        if not sloping.any():
            return
        vectors, lengths = vectors[sloping], lengths[sloping]
        # Measured against a steep arrow and not the steepest, which may stand beside a pole.
        shares = np.minimum(lengths / np.sort(lengths)[int(0.85 * len(lengths))], 1) ** 0.7
        longest = 0.72 * min(self.frame.width(), self.frame.height()) / ARROWS
        ink.arrow_field(
            painter,
            self.pixels(shown.arrow_points[sloping]),
            vectors / lengths[:, None] * (longest * shares[:, None]),
            translucent(self.theme.palette.text, 0.5),
            2 if self.theme.presenting else 1.5,
        )

    @quietly
    def _downhill(self, slopes: Array) -> Array:
        """The way that descent moves on screen, at a length that cannot overflow."""
        scale = self.scale()
        largest = np.abs(slopes[np.isfinite(slopes)]).max(initial=1e-300)
        return -slopes / largest * (scale / np.abs(scale).max().clip(1e-300))

    def _draw_marks(self, painter: QPainter) -> None:
        if self.veil:
            self.draw_veil(painter, self.veil)
            return
        if self.point is None:
            return
        theme, palette, frame = self.theme, self.theme.palette, self.frame
        captions = self.captions(painter)
        for trail in self.trails:
            ink.trail(
                painter, theme, captions, self.pixels(trail.points), trail.colour, trail.label
            )
        x, y = centre = self.pixels(self.point)
        if self.cut is not None:
            start = (0, y) if self.cut == 0 else (x, 0)
            end = (frame.width(), y) if self.cut == 0 else (x, frame.height())
            ink.rule(painter, start, end, palette.prediction, theme.line / 2, Qt.PenStyle.DashLine)
        downhill = self._downhill(self.slope)
        length = np.hypot(*downhill)
        has_arrow = self.holds(self.point) and 0 < length < np.inf
        direction = downhill / length if has_arrow else np.array([1.0, 1.0])
        if has_arrow:
            ink.bold_arrow(
                painter, centre, direction * 4 * theme.em, palette.gradient, 1.2 * theme.line
            )
        self.draw_point(painter)
        side = np.where(direction < 0, -1.0, 1.0)
        if has_arrow:
            captions.write(
                "−∇L", centre + direction * 4 * theme.em, side, palette.gradient, bold=True
            )
        if self.hint and self.holds(self.point):
            captions.write(
                self.hint, centre - side * 0.6 * theme.em, -side, palette.prediction, bold=True
            )
        if self.map and self.map.best is not None:
            best = self.map.best[np.isfinite(self.map.best).all(axis=1)]
            if len(best):
                at = self.pixels(best[len(best) * 4 // 5])
                captions.write(tr("best prediction"), at, (-1, -1), palette.target, bold=True)
