"""The loss at each pixel of the selected image. A click selects a pixel."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import percentile_span
from lossviz.analysis.pictures.pixels import Images, PixelLosses, images_of, pixel_title, pooled
from lossviz.losses.numerics import Array
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.text.ticks import linear_ticks
from lossviz.ui.plots import painting
from lossviz.ui.plots.canvas import Canvas
from lossviz.ui.plots.colour_scale import ColourBar, ColourScale
from lossviz.ui.plots.plot import ARROW_KEYS
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, column, label, row
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.turners import Turners


class PixelPlot(Canvas):
    """Pixel (y, x) is the unit square around (x, −y)."""

    # With the pixel.
    picked = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__("pixels", tr("The loss at each pixel"), theme)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.box.setMouseEnabled(x=False, y=False)
        self.values, self.colours = np.zeros((1, 1)), ColourScale()
        # None veils the image.
        self.selected: Cell | None = None
        self._step, self._margins, self._is_centring = 1, np.zeros(2), False
        self._image = pg.ImageItem(axisOrder="row-major", levels=(0, 1))
        self._image.setParentItem(self.box)
        self.bar = ColourBar(self, self._image)
        self.box.sigResized.connect(self._frame_image)

    def restyle(self) -> None:
        super().restyle()
        self.bar.restyle()
        self._set_margins()

    def show_values(self, values: Array, colours: ColourScale) -> None:
        is_resized, self.values, self.colours = values.shape != self.values.shape, values, colours
        self.bar.show_scale(colours, "")
        if is_resized:
            self._frame_image()
        else:
            self._colour_image()

    def select(self, pixel: Cell | None) -> None:
        self.selected = pixel
        self.redraw_live()

    def draw_live(self, painter: QPainter) -> None:
        palette = self.theme.palette
        if self.selected is None:
            painting.veil(painter, self.theme, self.frame)
            return
        (y, x), side = self.selected, max(self.scale[0], 0.7 * self.theme.em)
        box = QRectF(0, 0, side, side)
        box.moveCenter(QPointF(*self.pixels((x, -y))))
        for colour, width in ((palette.card, 5), (palette.text, 2)):
            painter.setPen(QPen(colour, width))
            painter.drawRect(box)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        offset = event.position() - self.position_of((-0.5, 0.5))
        y, x = (math.floor(each / self.scale[0]) for each in (offset.y(), offset.x()))
        height, width = self.values.shape
        if event.buttons() & Qt.MouseButton.LeftButton and 0 <= y < height and 0 <= x < width:
            # Where several pixels share one of the screen's, it is the worst that shows.
            top, left = y - y % self._step, x - x % self._step
            square = self.values[top : top + self._step, left : left + self._step]
            down, across = divmod(int(np.nan_to_num(square, nan=-np.inf).argmax()), square.shape[1])
            self.picked.emit((top + down, left + across))

    mouseMoveEvent = mouseDoubleClickEvent = mousePressEvent

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """pyqtgraph never saw the press."""

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := ARROW_KEYS.get(event.key())) and self.selected:
            wanted = np.add(self.selected, (-way[1], way[0]))
            self.picked.emit(tuple(wanted.clip(0, np.subtract(self.values.shape, 1)).tolist()))
        else:
            event.ignore()

    def _centre_frame(self) -> bool:
        """Margins take up what the image's shape leaves over. Says whether the frame changed."""
        room = np.maximum(np.add(self.frame.size().toTuple(), 2 * self._margins), 1)
        shape, before = np.array(self.values.shape[::-1]), self.frame
        wanted = np.floor((room - shape * (room / shape).min()) / 2)
        if np.abs(wanted - self._margins).max() > self.theme.em / 2 and not self._is_centring:
            self._margins, self._is_centring = wanted, True
            self._set_margins()
            self.plotItem.layout.activate()
            self._is_centring = False
        return self.frame != before

    def _set_margins(self) -> None:
        (x, y), edge = self._margins, self.theme.px(0.55)
        self.plotItem.layout.setContentsMargins(2 + x, edge + y, 2 + x, 2 + y)

    def _frame_image(self) -> None:
        if self._centre_frame():
            return
        (height, width), size = self.values.shape, np.maximum(self.frame.size().toTuple(), 1)
        wide, tall = size * max(width / size[0], height / size[1])
        for axis, (length, way) in enumerate(((width, 1), (height, -1))):
            most = min(length / (wide, tall)[axis] * size[axis] / (3.5 * self.theme.em), length)
            ticks = linear_ticks(0, max(length - 1, 1), max(most, 2))
            whole = [at for at, _ in ticks if at == int(at) and at < length]
            self.fixed_ticks[axis] = [(way * at, str(int(at))) for at in whole]
        self.set_spans((-0.5, wide - 0.5), (0.5 - tall, 0.5))
        self._reframe()
        self._colour_image()

    def _colour_image(self) -> None:
        shown, self._step = pooled(self.values, round(max(self.values.shape) * self.scale[0]))
        self._image.setImage(self.colours.shares(shown).clip(0, 1), autoLevels=False)
        size = np.multiply(shown.shape[::-1], self._step * self.scale[0])
        self._image.setRect(*self.pixels((-0.5, 0.5)), *size)
        self.redraw_still()


class PixelMap(Panel):
    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._title, self._reading = Line("title", "pixel_title"), Line("caption", "pixel_reading")
        self._shown = label(tone="muted", name="pixel_image")
        self._turners = Turners(
            "image",
            self._shown,
            self._turn,
            (tr("Show the image before this one."), tr("Show the image after this one.")),
        )
        self.plot = PixelPlot(theme)
        self.plot.picked.connect(self._pick)
        self._heading = row((self._title, 1), *self._turners.widgets)
        self.setLayout(column(self._heading, self._reading, (self.plot, 1)))
        self._images: Images | None = None
        self._losses, self._image = PixelLosses(), 0
        self._drawn, self._blanked = LastSeen[tuple[Evaluation, int]](), LastSeen[int]()

    def restyle(self) -> None:
        self._heading.setSpacing(self.theme.px(0.4))
        self._reading.setFixedHeight(self.theme.px(1.4))
        self.plot.restyle()
        self._drawn.forget()

    def refresh(self) -> None:
        evaluation, cell = self.document.evaluation, self.state.selected
        self._images = images = images_of(self.document.scene)
        if evaluation is None or images is None:
            if self._blanked.changes_to(self.state.fittings):  # other data's image would mislead
                self.plot.show_values(np.full((1, 1), np.nan), ColourScale())
                self._name_image(1)
                self._drawn.forget()
            self.plot.select(None)
            self._reading.say("")
            return
        self._image = images.image_of(cell[0])
        self._blanked.changes_to(self.state.fittings)
        if self._drawn.changes_to((evaluation, self._image)):
            values = self._losses.of(evaluation, images, self._image)
            is_held = self.document.is_dragging
            self.plot.show_values(values, self.plot.colours if is_held else _colours(values))
            self._name_image(images.count)
            self._title.say(pixel_title(evaluation), tone="")
        self.plot.select(pixel := images.pixel_of(cell))
        value, labels = self.plot.values[pixel], evaluation.scene.labels
        self._reading.say(
            tr(
                "{place}: {value}. Click a pixel to select it.",
                place=labels.row(cell[0]) if images.are_rows else labels.cell(cell),
                value=tr("ignored") if np.isnan(value) else brief(value),
            )
        )

    def _name_image(self, count: int) -> None:
        place = tr("Image {image:,} of {count:,}", image=self._image + 1, count=count)
        self._shown.setText(place)
        self._turners.show_range(range(self._image, self._image + 1), count)

    def _pick(self, pixel: Cell, image: int | None = None) -> bool:
        images = self._images
        image = self._image if image is None else image
        if images is None or (row := images.row_at(image, pixel)) is None:
            return False
        if images.are_rows and self.document.scene.labels.are_classes:
            self.state.go_to_row(row)
        else:
            self.state.select((row, self.state.selected[1] if images.are_rows else pixel[1]))
        return True

    def _turn(self, way: int) -> None:
        images, pixel = self._images, self.plot.selected
        if images and pixel and not self._pick(pixel, self._image + way):
            rows = images.rows_of(self._image)
            self.state.go_to_row(
                min(max(rows.stop if way > 0 else rows.start - 1, 0), images.rows - 1)
            )


def _colours(values: Array) -> ColourScale:
    """From 0, so that an image with no bad pixel does not look as if it had some."""
    is_finite = np.isfinite(values)
    ends = [extreme(values, initial=0, where=is_finite) for extreme in (np.min, np.max)]
    return ColourScale(*percentile_span(np.array(ends), 0) if any(ends) else (0, 1))
