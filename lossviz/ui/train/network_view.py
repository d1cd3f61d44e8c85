"""A network's units, each showing what it responds to, and the lines between them."""

from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.backpropagation import Flow, Parameter, short
from lossviz.analysis.training.regions import unit_responses
from lossviz.losses.numerics import Array
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.plot import ARROW_KEYS
from lossviz.ui.style.palette import blend, rgb, translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.point_looks import class_colours
from lossviz.ui.widgets.controls import named
from lossviz.ui.widgets.grid import CENTRE, LEFT, RIGHT, fitted
from lossviz.ui.widgets.guard import guarded

# Samples along a side of a unit's picture.
SIDE = 24
_MOST_INPUTS, _THICKNESSES, _TEXT = 12, 6, 0.88


class NetworkView(QWidget):
    """A click on a line chooses its weight, and one on a unit its bias."""

    chosen = Signal(object)
    # With a hidden layer, and the units to add.
    resized_layer = Signal(int, int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        named(self, "network", tr("Network"))
        self.setToolTip(
            tr("Each square shows a unit’s output across the plot: blue above 0, grey below.")
        )
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._theme = theme
        self.flow: Flow | None = None
        self._responses: list[Array] = []
        self._inputs: list[int] = []
        self._shows_gradients, self.least_gradient = True, 0.0
        self._chosen: Parameter | None = None
        # On a slide it has no counts to click, and no sizes to read.
        self.is_plain = False

    def show_flow(
        self,
        flow: Flow,
        signals: list[Array],
        shape: tuple[int, int],
        shows_gradients: bool,
        chosen: Parameter | None,
    ) -> None:
        """The `signals` are over a grid of that `shape`."""
        self.flow, self._shows_gradients, self._chosen = flow, shows_gradients, chosen
        # The plotted inputs are those that vary over the grid.
        varies = np.ptp(signals[0], axis=1) > 0
        self._inputs = sorted(np.argsort(~varies, kind="stable")[:_MOST_INPUTS].tolist())
        responses = unit_responses(flow.learner, [signals[0][self._inputs], *signals[1:]])
        self._responses = [each.reshape(-1, *shape) for each in responses]
        self.update()

    def clear(self) -> None:
        self.flow = None
        self.update()

    def line_values(self) -> list[Array]:
        """For each layer, (units, the sources that are drawn)."""
        assert self.flow
        layers = self.flow.gradients if self._shows_gradients else [w for w, _ in self.flow.layers]
        return list(map(np.nan_to_num, [layers[0][:, self._inputs], *layers[1:]]))

    def places(self) -> tuple[list[Array], float]:
        """The centres of each column's units, and the side of a unit."""
        em, counts = self._theme.em, [len(each) for each in self._responses]
        top, room = 1.4 * em, self.height() - 2.8 * em
        side = max(min(3 * em, 0.88 * room / max(counts), self.width() / (2.6 * len(counts))), 3)
        left, right = self._name_widths()
        xs = np.linspace(left + side / 2, self.width() - right - side / 2 - 1, len(counts))
        centres = []
        for x, count in zip(xs, counts, strict=True):
            pitch = min(room / count, max(2 * side, 2.5 * em))
            ys = top + room / 2 + pitch * (np.arange(count) - (count - 1) / 2)
            centres.append(np.stack([np.full(count, x), ys], axis=1))
        return centres, side

    def line_ends(self) -> list[Array]:
        """For each layer, (units, sources, 4)."""
        centres, side = self.places()
        return [
            np.concatenate(
                np.broadcast_arrays(a[None] + (side / 2, 0), b[:, None] - (side / 2, 0)), -1
            )
            for a, b in pairwise(centres)
        ]

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.palette.card)
            if self.flow is None:
                painting.veil(painter, self._theme, QRectF(self.rect()))
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            self._draw_lines(painter)
            self._draw_units(painter, self.flow)
            self._draw_words(painter, self.flow)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.flow is None or event.button() != Qt.MouseButton.LeftButton:
            return
        at, em, (centres, side) = (
            np.array(event.position().toTuple()),
            self._theme.em,
            self.places(),
        )
        for layer, units in enumerate(centres[1:]):
            offset = at[0] - units[0, 0]
            is_on_count = at[1] < 1.4 * em and abs(offset) < 2.2 * em and not self.is_plain
            if is_on_count and layer + 2 < len(centres):
                self.resized_layer.emit(layer, 1 if offset > 0 else -1)
                return
            if len(hit := np.flatnonzero(np.abs(units - at).max(axis=1) <= side / 2)):
                self.chosen.emit(Parameter(layer, int(hit[0]), None))
                return
        self.chosen.emit(self._line_at(at))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows go through the weights."""
        if (way := ARROW_KEYS.get(event.key())) is None or self.flow is None:
            super().keyPressEvent(event)
            return
        weights = [
            Parameter(layer, *place)
            for layer, values in enumerate(self.line_values())
            for place in product(range(len(values)), self._units(layer))
        ]
        place = weights.index(self._chosen) + way[0] - way[1] if self._chosen in weights else 0
        self.chosen.emit(weights[place % len(weights)])

    def _units(self, column: int) -> list[int]:
        """Those that are drawn."""
        return list(range(len(self._responses[column]))) if column else self._inputs

    def _line_at(self, at: Array) -> Parameter | None:
        """Where lines cross, the thicker is meant."""
        found, least, values = None, 0.5 * self._theme.em, self.line_values()
        largest = self._thickest()
        for layer, ends in enumerate(self.line_ends()):
            start, along = ends[..., :2], ends[..., 2:] - ends[..., :2]
            shares = (((at - start) * along).sum(-1) / np.square(along).sum(-1)).clip(0, 1)
            misses = np.linalg.norm(start + shares[..., None] * along - at, axis=-1)
            misses -= self._width(np.abs(values[layer]) / largest) / 2
            if misses.min() < least:
                unit, source = divmod(int(misses.argmin()), misses.shape[1])
                found, least = Parameter(layer, unit, self._units(layer)[source]), misses.min()
        return found

    def _thickest(self) -> float:
        """The size that the thickest line stands for."""
        least = self.least_gradient if self._shows_gradients else 0
        return max(*(float(np.abs(each).max()) for each in self.line_values()), least) or 1

    def _width(self, share: Array) -> Array:
        return 1 + share * 0.28 * self._theme.em

    def _name_widths(self) -> list[float]:
        assert self.flow
        advance, most = self._theme.metrics(_TEXT).horizontalAdvance, 0.17 * self.width()
        return [
            min(
                max(advance(self.flow.name(c, unit)) for unit in self._units(c)),
                most,
            )
            + 6
            for c in (0, len(self._responses) - 1)
        ]

    def _draw_lines(self, painter: QPainter) -> None:
        """All layers have one scale, so that a starved one looks it."""
        palette, layers = self._theme.palette, self.line_ends()
        ends = np.vstack([each.reshape(-1, 4) for each in layers])
        values = np.concatenate([each.ravel() for each in self.line_values()])
        levels = np.round(np.abs(values) / self._thickest() * _THICKNESSES)
        for level, is_positive in product(range(_THICKNESSES + 1), (False, True)):
            if (is_own := (levels == level) & ((values > 0) == is_positive)).any():
                share = np.float64(level / _THICKNESSES)
                colour = palette.gradient if is_positive else palette.series[0]
                colour = translucent(colour, 0.18 + 0.75 * share**0.6)
                painting.segments(
                    painter, ends[is_own], colour, float(self._width(np.array(share)))
                )
        chosen = self._chosen
        if chosen and chosen.source in (sources := self._units(chosen.layer)):
            line = layers[chosen.layer][chosen.unit, sources.index(chosen.source)][None]
            painting.segments(painter, line, palette.card, 3 * self._theme.line)
            painting.segments(painter, line, palette.text, 1.4 * self._theme.line)

    def _draw_units(self, painter: QPainter, flow: Flow) -> None:
        palette, (centres, side) = self._theme.palette, self.places()
        corners, responses = (np.vstack(centres) - side / 2).round(), np.vstack(self._responses)
        boxes, side = (
            [QRectF(x, y, round(side), round(side)) for x, y in corners.tolist()],
            round(side),
        )
        if responses.shape[1] == 1:  # one input: each unit has a curve
            xs = corners[:, :1] + np.linspace(0, side, SIDE)
            points = np.stack([xs, corners[:, 1:] + side * (0.5 - 0.42 * responses[:, 0])], axis=-1)
            for box in boxes:
                painter.fillRect(box, blend(palette.card, palette.window, 0.6))
            ends = np.concatenate([points[:, :-1], points[:, 1:]], axis=-1).reshape(-1, 4)
            painting.segments(painter, ends, palette.prediction, max(side / 22, 1.2))
        else:
            pixels = self._colours(flow, responses[:, ::-1])
            image = QImage(
                pixels.data, SIDE, SIDE * len(boxes), 3 * SIDE, QImage.Format.Format_RGB888
            )
            for place, box in enumerate(boxes):
                painter.drawImage(box, image, QRectF(0, SIDE * place, SIDE, SIDE))
        painter.setPen(palette.muted)
        painter.drawRects([box.adjusted(-0.5, -0.5, 0.5, 0.5) for box in boxes])
        for layer, units in enumerate(centres[1:]):
            for x, y in units[flow.dead_units(layer)].tolist():
                for lean in (side / 2, -side / 2):
                    ends = np.array([[x - side / 2, y - lean, x + side / 2, y + lean]])
                    painting.segments(painter, ends, palette.error, 0.7 * self._theme.line)
        if self._chosen:
            painter.setPen(QPen(palette.text, 0.8 * self._theme.line))
            centre = QPointF(*centres[self._chosen.layer + 1][self._chosen.unit])
            painter.drawRect(
                QRectF(centre, centre).adjusted(*np.array([-1, -1, 1, 1]) * (side / 2 + 1))
            )

    def _colours(self, flow: Flow, responses: Array) -> np.ndarray:
        palette, outputs = self._theme.palette, len(self._responses[-1])
        above = np.tile(rgb(palette.prediction), (len(responses), 1))
        if classes := flow.learner.data.classes:
            above[-outputs:] = list(map(rgb, class_colours(palette)[classes - outputs : classes]))
        card, below = rgb(palette.card), rgb(blend(palette.card, palette.muted, 0.7))
        shares = responses[..., None]
        pixels = (
            card
            + shares.clip(0) * (above - card)[:, None, None]
            - shares.clip(max=0) * (below - card)
        )
        return np.ascontiguousarray(pixels, np.uint8)

    def _draw_words(self, painter: QPainter, flow: Flow) -> None:
        theme, (centres, side), line = self._theme, self.places(), 1.4 * self._theme.em
        metrics, last = theme.metrics(_TEXT), len(centres) - 1
        painter.setFont(theme.font(_TEXT))
        painter.setPen(theme.palette.muted)
        for column, room in zip((0, last), self._name_widths(), strict=True):
            for unit, (x, y) in zip(self._units(column), centres[column].tolist(), strict=True):
                box = QRectF(x + side / 2 + 4 if column else 0, y - line / 2, room - 4, line)
                name = fitted(flow.name(column, unit), int(room - 3), metrics)
                painter.drawText(box, LEFT if column else RIGHT, name)
        if unseen := flow.network.sizes[0] - len(centres[0]):
            painter.drawText(QRectF(0, 0, 99 * line, line), LEFT, tr("{count} more", count=unseen))
        if self.is_plain:
            return
        gap = centres[1][0, 0] - centres[0][0, 0]
        for column, values in enumerate(self.line_values()):
            size = short(float(f"{np.sqrt(np.square(values).mean()):.2g}"))
            text = tr("size {value}", value=size)
            text = text if metrics.horizontalAdvance(text) < gap - theme.em else size
            painter.drawText(
                QRectF(centres[column][0, 0], self.height() - line, gap, line), CENTRE, text
            )
        painter.setPen(theme.palette.prediction)
        for units in centres[1:-1]:
            box = QRectF(units[0, 0] - 3 * theme.em, 0, 6 * theme.em, line)
            painter.drawText(box, CENTRE, f"−  {len(units)}  +")
