"""From heights to colours, and the bar that explains them."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg

from lossviz.analysis.landscape.framing import distinct, percentile_span, suits
from lossviz.losses.numerics import Array, quietly
from lossviz.text.ticks import Ticks, linear_ticks, log_ticks
from lossviz.ui.plots.axis import Axis
from lossviz.ui.plots.canvas import Canvas

CONTOUR_SHARES = (np.arange(12) + 0.5) / 12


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
        if self.is_log:
            return self.low * (self.high / self.low) ** CONTOUR_SHARES
        return self.low + CONTOUR_SHARES * (self.high - self.low)

    def ticks(self, most: float) -> Ticks:
        """Positions are shares of the bar."""
        ticks = (log_ticks if self.is_log else linear_ticks)(self.low, self.high, most)
        return [(float(self.shares(np.array(value))), text) for value, text in ticks]


class ColourBar(pg.ColorBarItem):
    """Its axis runs from 0 to 1, and is labelled with the scale's heights."""

    def __init__(self, plot: Canvas, image: pg.ImageItem) -> None:
        super().__init__(values=(0, 1), interactive=False, colorMapMenu=False)
        self._plot, self._scale, self._title = plot, ColourScale(), ""
        self.axis = Axis("right", plot.theme)
        self.setAxisItems({"right": self.axis})
        self.axis.unlinkFromView()
        for side in ("left", "top", "bottom"):
            self.hideAxis(side)
        self.setImageItem(image, insert_in=plot.plotItem)
        plot.all_axes.append(self.axis)
        self.geometryChanged.connect(plot.redraw_all)
        plot.box.sigResized.connect(self._label)

    def restyle(self) -> None:
        theme = self._plot.theme
        self.setColorMap(theme.palette.heat_map)
        self.getViewBox().setBorder(theme.palette.border)
        self.layout.setContentsMargins(0, 0, 0, 0)
        self.layout.setColumnFixedWidth(1, theme.px(0.8))
        self._plot.plotItem.layout.setColumnFixedWidth(4, theme.px(0.8))
        self._plot.plotItem.layout.setContentsMargins(2, theme.px(0.55), 2, theme.px(0.3))
        self.axis.restyle()
        self._label()

    def show_scale(self, scale: ColourScale, title: str) -> None:
        if (scale, title) != (self._scale, self._title):
            self._scale, self._title = scale, title
            self._label()

    def _label(self) -> None:
        height = self._plot.frame.height()
        ticks = self._scale.ticks(height / (2.8 * self._plot.theme.em))
        self.axis.show_scale(ticks, self._title, height)
        self._plot.redraw_all()
