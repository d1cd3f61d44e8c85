"""A heat map with contours, downhill arrows, a colour bar and a point."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter

from lossviz.analysis.landscape.framing import steep_slope
from lossviz.analysis.landscape.maps import ARROWS, Map
from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import Message, tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.colour_scale import ColourBar, ColourScale
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.minimum_mark import draw_minimum, name_minimum
from lossviz.ui.plots.plot import POINT_RADIUS, Plot
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme


class MapPlot(Plot):
    redrawn = Signal()

    def __init__(self, name: str, title: str, theme: Theme) -> None:
        super().__init__(name, title, theme)
        self.pans = True
        self.box.setMouseEnabled(x=True, y=True)
        self.map: Map | None = None
        self.colours = ColourScale()
        self._image = pg.ImageItem(axisOrder="row-major", levels=(0, 1))
        self._image.setParentItem(self.box)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.bar = ColourBar(self, self._image)
        # The gradient at the point.
        self.slope = np.zeros(2)
        self.arrow_name = "−∇L"
        # The size of gradient that every arrow is measured against.
        self._steep = 1.0
        # The axis along which the curves beside this map run, if they do.
        self.cut: int | None = None
        self.trails: Sequence[Series] = ()
        self.hint = ""
        self.veil_text: Message | None = None
        # Whether the map is of another scene, and so is not shown even through the veil.
        self.is_foreign = False
        self.height_title = tr("loss")
        self.add_still(self._draw_ground)

    def restyle(self) -> None:
        super().restyle()
        self.box.setBackgroundColor(self.theme.palette.window)
        self.bar.restyle()

    def show_map(self, new: Map, colours: ColourScale) -> None:
        """The arrows keep their scale for as long as the colours keep theirs."""
        if colours is not self.colours:
            self._steep = steep_slope(new.arrow_slopes)
        self.map, self.colours = new, colours
        self.bar.show_scale(colours, self.height_title)
        self._image.setImage(colours.shares(new.heights).clip(0, 1), autoLevels=False)
        self._place_image()
        self.redraw_still()
        self.redrawn.emit()

    def show_point(self, point: Array | None, trails: Sequence[Series] = ()) -> None:
        """None veils the map."""
        self.point, self.trails = point, trails
        self.redraw_live()
        self.redrawn.emit()

    def _reframe(self) -> None:
        super()._reframe()
        self._place_image()

    def _place_image(self) -> None:
        if shown := self.map:
            first, last = self.pixels(np.transpose(shown.spans))
            # Samples sit at the centres of the picture's pixels.
            pixel = (last - first) / (len(shown.xs) - 1)
            self._image.setRect(*(first - pixel / 2), *(last - first + pixel))

    def _draw_ground(self, painter: QPainter) -> None:
        palette, shown = self.theme.palette, self.map
        if shown is None:
            return
        width = 2 if self.theme.presenting else 1
        contours = self.pixels(shown.contours(self.colours.levels()))
        painting.curve(painter, contours, translucent(palette.text, 0.55 / width**0.8), width)
        self._draw_arrows(painter, shown)
        draw_minimum(painter, self.theme, shown, self.pixels)

    def _draw_arrows(self, painter: QPainter, shown: Map) -> None:
        directions, sizes = self._downhill(shown.arrow_slopes)
        shares = np.minimum(sizes, 1) ** 0.7
        longest = 0.72 * min(self.frame.width(), self.frame.height()) / ARROWS
        centres, vectors = self.pixels(shown.arrow_points), directions * (longest * shares[:, None])
        colour = translucent(self.theme.palette.text, 0.5)
        painting.arrow_field(painter, centres, vectors, colour, 2 if self.theme.presenting else 1.5)

    @quietly
    def _downhill(self, slopes: Array) -> tuple[Array, Array]:
        """For (n, 2) gradients: the way down on screen, or NaN, and how steep it is."""
        sizes, scale = np.hypot(*slopes.T), self.scale
        ways = -slopes / sizes[:, None] * (scale / np.abs(scale).max())
        return ways / np.hypot(*ways.T)[:, None], sizes / self._steep

    @quietly
    def _arrow(self) -> Array:
        """In pixels: in proportion to a small gradient, and growing ever more slowly."""
        (direction,), (size,) = self._downhill(self.slope[None])
        longest = min(11 * self.theme.em, 0.45 * min(self.frame.width(), self.frame.height()))
        return direction * longest / (1 + 1 / size)

    def draw_veil(self, painter: QPainter, frame: QRectF) -> None:
        if self.is_foreign:
            painter.fillRect(frame, self.theme.palette.card)
        painting.veil(painter, self.theme, frame, self.veil_text)

    def draw_live(self, painter: QPainter) -> None:
        if self.point is None:
            self.draw_veil(painter, self.frame)
            return
        theme, palette, captions = self.theme, self.theme.palette, self.captions(painter)
        for points, colour, label in self.trails:
            painting.trail(painter, theme, captions, self.pixels(points), colour, label)
        if self.cut is not None:
            self.draw_cut(painter, self.cut, self.point)
        if self.map:
            name_minimum(captions, theme, self.map, self.pixels)
        centre, arrow = self.pixels(self.point), self._arrow()
        length = np.hypot(*arrow)
        if has_arrow := self.holds(self.point) and length > 2:
            # From the point's rim, so that a short arrow shows too.
            tail = centre + arrow / length * POINT_RADIUS * theme.em
            painting.bold_arrow(painter, tail, arrow, palette.gradient, 1.2 * theme.line)
        self.draw_point(painter)
        side = np.where(arrow < 0, -1.0, 1.0)
        if has_arrow:
            captions.write(self.arrow_name, tail + arrow, side, palette.gradient, bold=True)
        if self.hint and self.holds(self.point):
            at = centre - side * 0.6 * theme.em
            captions.write(self.hint, at, -side, palette.prediction, bold=True)
