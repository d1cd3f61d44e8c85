"""From heights to colours, and the bar that explains them."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QImage, QPainter

from lossviz.analysis.landscape.framing import distinct, percentile_span, suits
from lossviz.losses.numerics import Array, quietly
from lossviz.text.ticks import Ticks, linear_ticks, log_ticks
from lossviz.ui.plots.axis import Axis
from lossviz.ui.plots.canvas import Canvas, Layer
from lossviz.ui.style.palette import Palette

_CONTOURS = 12


@dataclass(frozen=True)
class ColourScale:
    low: float = 0
    high: float = 1
    is_log: bool = False

    @classmethod
    @quietly
    def fitted(cls, heights: Array, log: bool) -> "ColourScale":
        """Logarithmic only if asked for and no height is negative."""
        stride = max(len(heights) // 50, 1)
        sample = heights[::stride, ::stride]
        positive = sample[np.isfinite(sample) & (sample > 0)]
        if log and positive.size and not (sample < 0).any():
            low, high = percentile_span(np.log(positive), 0.2)
            low, high = np.exp(distinct(*np.clip([low, high], -340, 340))).tolist()
            return cls(low, high, is_log=True)
        return cls(*percentile_span(sample, 1))

    def suits(self, better: "ColourScale") -> bool:
        """Whether a map that `better` fits still shows its shape in this scale."""
        low, high = self.shares(np.array([better.low, better.high]))
        is_cut_off = low < -0.03 or high > 1.15
        return self.is_log == better.is_log and not is_cut_off and suits((0, 1), (low, high))

    @quietly
    def shares(self, heights: Array) -> Array:
        """0 at the bottom of the scale and 1 at the top."""
        if self.is_log:
            return np.log(heights.clip(0) / self.low) / np.log(self.high / self.low)
        return (heights - self.low) * (1 / (self.high - self.low))

    def levels(self) -> Array:
        shares = (np.arange(_CONTOURS) + 0.5) / _CONTOURS
        if self.is_log:
            return self.low * (self.high / self.low) ** shares
        return self.low + shares * (self.high - self.low)

    def ticks(self, most: float) -> Ticks:
        """Positions are shares of the bar."""
        ticks = (log_ticks if self.is_log else linear_ticks)(self.low, self.high, most)
        return [(float(self.shares(np.array(value))), text) for value, text in ticks]


@quietly
def heat_image(shares: Array, palette: Palette) -> QImage:
    """The first row of `shares` is the bottom of the picture."""
    indices = np.multiply(shares[::-1], 254, dtype=np.float32)
    # NaN survives the clip, and only then loses to 255.
    np.fmin(indices.clip(0, 254, out=indices), 255, out=indices)
    pixels = palette.heat_colours.take(indices.astype(np.uint8))
    height, width = pixels.shape
    return QImage(pixels.data, width, height, QImage.Format.Format_RGB32).copy()


class ColourBar:
    def __init__(self, plot: Canvas) -> None:
        self._plot = plot
        self._scale, self._title = ColourScale(), ""
        self._strip = pg.GraphicsWidget()
        self._layer = Layer(self._strip, self._draw)
        self.axis = Axis("right", plot.theme)
        self.axis.setRange(0, 1)
        plot.cache(self._layer)
        plot.cache(self.axis)
        plot.plotItem.layout.addItem(self._strip, 2, 3)
        plot.plotItem.layout.addItem(self.axis, 2, 4)
        plot.box.sigResized.connect(self._label)

    def restyle(self) -> None:
        theme = self._plot.theme
        self.axis.update()
        self.set_visible(self.axis.isVisible())
        self._plot.plotItem.layout.setContentsMargins(2, theme.px(0.55), 2, theme.px(0.3))
        self._layer.update()
        self._label()

    def set_visible(self, visible: bool) -> None:
        self._layer.setVisible(visible)
        self._strip.setFixedWidth(self._plot.theme.px(1.6 if visible else 0.9))
        self.axis.setVisible(visible)

    def show_scale(self, scale: ColourScale, title: str) -> None:
        if (scale, title) != (self._scale, self._title):
            self._scale, self._title = scale, title
            self._label()

    def _label(self) -> None:
        theme, height = self._plot.theme, self._plot.frame.height()
        ticks = self._scale.ticks(height / (2.8 * theme.em))
        self.axis.show_scale(ticks, self._title)

    def _draw(self, painter: QPainter) -> None:
        theme = self._plot.theme
        strip = self._strip.rect().adjusted(theme.px(0.8), 0, 0, 0)
        painter.drawImage(strip, heat_image(np.linspace(0, 1, 255)[:, None], theme.palette))
        painter.setPen(theme.palette.border)
        painter.drawRect(strip)
