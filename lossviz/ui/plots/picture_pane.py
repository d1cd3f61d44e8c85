"""One pane of a picture: its axes, its marks, and the handles that can be dragged."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from lossviz.analysis.pictures.marks import Colour, Handle, Pane, Scale, Tiles, looks_the_same
from lossviz.losses.numerics import Array
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.mark_painter import MarkPainter, Pointing
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.palette import blend, rgb
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.grid import CENTRE, fitted
from lossviz.ui.widgets.guard import guarded

BLANK_PANE = Pane(Scale((0, 1), ticks=[]), Scale((0, 1), ticks=[]), [])
_TITLE_HEIGHT = 1.5


class PicturePane(Plot):
    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name, tr("Picture"), theme)
        self.box.setMouseEnabled(x=False, y=False)
        self.pane: Pane | None = None
        self.grips: list[Handle] = []
        self.tiles: Tiles | None = None
        self.is_veiled = self.is_slide = False
        self._pointing = Pointing("", (0, 0), 1.0)
        self._image: pg.ImageItem | None = None
        self.add_still(self._draw_backdrop)
        self.box.sigResized.connect(self._frame_pane)

    def restyle(self) -> None:
        super().restyle()
        self._frame_pane()

    def show_pane(self, pane: Pane, key: str, cell: Cell, steep: float) -> None:
        """With the selected cell, and the gradient that arrows are measured against."""
        old, self.pane = self.pane, pane
        self.grips = [mark for mark in pane.marks if isinstance(mark, Handle)]
        self.tiles = next((mark for mark in pane.marks if isinstance(mark, Tiles)), None)
        is_here = self.tiles or any(cell in grip.cells for grip in self.grips)
        pointing = Pointing(key, cell, steep) if is_here else Pointing("", (0, 0), steep)
        if old is None or _framing(old) != _framing(pane):
            self._frame_pane()
        elif (old.x.title, old.y.title) != (pane.x.title, pane.y.title):
            self.set_titles(pane.x.title, pane.y.title)
        elif old.title != pane.title:
            self.redraw(QRect(0, 0, self.width(), int(self.box.y()) - 1))
        if old is None or not looks_the_same(old.backdrop, pane.backdrop):
            self.redraw_still()
        if self.is_veiled or pointing != self._pointing or not looks_the_same(old, pane):
            self.is_veiled, self._pointing = False, pointing
            self._show_tiles()
            self.redraw_live()

    def veil(self) -> None:
        self.is_veiled, self.grips = True, []
        self.redraw_live()

    def handles(self) -> Sequence[Array]:
        """One that is out of the frame waits at its edge."""
        low, high = np.transpose(self.spans)
        return list(np.clip(np.reshape([grip.at for grip in self.grips], (-1, 2)), low, high))

    def handle_at(self, position: QPointF) -> int | None:
        painter, offset = MarkPainter(self, self._pointing), position - self.box.scenePos()
        misses = [painter.miss(grip, offset) for grip in self.grips]
        nearest = min(range(len(misses)), key=misses.__getitem__, default=None)
        return nearest if nearest is not None and misses[nearest] < 0.7 * self.theme.em else None

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.handle_at(event.position())
        is_switch = place is not None and self.grips[place].shape == "switch"
        super().mousePressEvent(event)
        if is_switch and event.button() == Qt.MouseButton.LeftButton:
            self.dragged.emit(0, 0)

    def _place(self, position: QPointF) -> None:
        if self.tiles and self.tiles.paint and not self.is_veiled:
            super()._place(position)

    def _reframe(self) -> None:
        super()._reframe()
        self._show_tiles()

    def _frame_pane(self) -> None:
        if (pane := self.pane) is None:
            return
        px, scales = self.theme.px, (pane.x, pane.y)
        top = px(_TITLE_HEIGHT * len(self._heading(pane)) or 0.5)
        bottom, left = (2 if scale.ticks != [] else px(0.6) for scale in scales)
        self.plotItem.layout.setContentsMargins(left, top, px(0.8), bottom)
        for axis, scale in zip(self.axes, scales, strict=True):
            axis.setVisible(scale.ticks != [])
        self.fixed_ticks, self._titles = [s.ticks for s in scales], [s.title for s in scales]
        spans = np.array([scale.span for scale in scales], dtype=np.float64)
        if pane.is_true_to_scale:
            size = np.maximum(self.frame.size().toTuple(), 1)
            halves = size * (np.diff(spans)[:, 0] / size).max() / 2
            spans = spans.mean(axis=1)[:, None] + halves[:, None] * (-1, 1)
        self.set_spans(*map(tuple, spans))
        self._reframe()

    def _heading(self, pane: Pane) -> list[Sequence[tuple[str, Colour]]]:
        """Its lines. The legend is beside the title if there is room."""
        title: list[tuple[str, Colour]] = [(pane.title, "text")]
        if not pane.legend:
            return [title] * bool(pane.title)
        needed = sum(map(self._word_width, [*title, *pane.legend])) + self.theme.px(2)
        return [[*title, *pane.legend]] if needed <= self.width() else [title, pane.legend]

    def _word_width(self, word: tuple[str, Colour]) -> int:
        return self.theme.metrics().horizontalAdvance(word[0]) + self.theme.px(0.7)

    @guarded
    def drawForeground(self, painter: QPainter, _: QRectF | QRect) -> None:
        if self.pane:
            self._draw_heading(painter, self.pane)

    def _draw_heading(self, painter: QPainter, pane: Pane) -> None:
        theme, room, height = self.theme, self.width(), self.theme.px(_TITLE_HEIGHT)
        painter.setFont(theme.font())
        for place, words in enumerate(self._heading(pane)):
            widths = [min(self._word_width(word), room) for word in words]
            left = min((self.box.x() + room - sum(widths)) / 2, room - sum(widths))
            for (text, colour), width in zip(words, widths, strict=True):
                painter.setPen(getattr(theme.palette, colour))
                box = QRectF(left, place * height, width, height)
                painter.drawText(box, CENTRE, fitted(text, width, theme.metrics()))
                left += width

    def _show_tiles(self) -> None:
        if self.tiles and self._image is None:
            self._image = pg.ImageItem(axisOrder="row-major")
            self._image.setParentItem(self.box)
        if self._image is None:
            return
        self.redraw_still()
        self._image.setVisible(self.tiles is not None)
        if tiles := self.tiles:
            card, (rows, columns) = self.theme.palette.card, tiles.values.shape
            full = blend(card, getattr(self.theme.palette, tiles.colour), 0.7)
            low, high = rgb(card), rgb(full)
            colours = low + tiles.values.clip(0, 1)[..., None] * (high - low)
            self._image.setImage(colours.astype(np.uint8), autoLevels=False)
            first, last = self.pixels(np.array([(0, 0), (columns, -rows)]))
            self._image.setRect(*first, *(last - first))

    def _draw_backdrop(self, painter: QPainter) -> None:
        if self.pane:
            MarkPainter(self, self._pointing).paint(painter, self.pane.backdrop)

    def live_area(self) -> QRect:
        """Over the axes too, so that a handle at the edge is whole."""
        return self.viewport().rect()

    def draw_live(self, painter: QPainter) -> None:
        if self.pane:
            marks, backdrop = self.pane.marks, self.pane.backdrop
            MarkPainter(self, self._pointing).paint(painter, marks, backdrop, self.is_slide)
        if self.is_veiled:
            painting.veil(painter, self.theme, self.plotItem.rect().translated(-self.box.pos()))


def _framing(pane: Pane) -> tuple[object, ...]:
    scales = [(each.span, each.ticks, bool(each.title)) for each in (pane.x, pane.y)]
    return scales, bool(pane.title), pane.legend, pane.is_true_to_scale
