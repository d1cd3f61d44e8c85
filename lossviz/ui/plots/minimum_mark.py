"""How the lowest place is marked, on a map and on its surface."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from lossviz.analysis.landscape.maps import Map
from lossviz.analysis.landscape.minimum import Shape
from lossviz.losses.numerics import Array
from lossviz.text.message import Message, tr
from lossviz.ui.plots import painting
from lossviz.ui.style.theme import Theme

# From (n, 2) points of the map to pixels.
Projection = Callable[[Array], Array]
_NAMES = {
    Shape.POINT: Message("minimum"),
    Shape.VALLEY: Message("valley of minima"),
    Shape.PLATEAU: Message("flat minimum"),
    Shape.FALLING: Message("lower this way"),
}
# In ems. The ring still shows around a point that has reached it.
_RING, _ARROW = 0.85, 1.5


def draw_minimum(painter: QPainter, theme: Theme, shown: Map, pixels: Projection) -> None:
    minimum, colour = shown.minimum, theme.palette.target
    if shown.best is not None:
        painting.curve(painter, pixels(shown.best), colour, theme.line)
    if minimum is None or not np.isfinite(at := pixels(minimum.point[None])[0]).all():
        return
    painting.curve(painter, pixels(minimum.outline), colour, 2)
    if minimum.shape is Shape.POINT:
        painting.dot(painter, at, 0.1 * theme.em, colour, colour)
        painter.setPen(QPen(colour, 0.7 * theme.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(*at), _RING * theme.em, _RING * theme.em)
    elif minimum.shape is Shape.FALLING:
        arrow = _arrow(theme, shown, pixels)
        if np.isfinite(arrow).all():
            painting.bold_arrow(painter, at - 1.15 * arrow, arrow, colour, theme.line)


def name_minimum(captions: painting.Captions, theme: Theme, shown: Map, pixels: Projection) -> None:
    """Apart from the mark, since the name gives way to a point that moves."""
    minimum, colour = shown.minimum, theme.palette.target
    if shown.best is not None and len(best := shown.best[np.isfinite(shown.best).all(axis=1)]):
        name, at = tr("best prediction"), pixels(best[None, len(best) * 4 // 5])[0]
        side = np.array([-1.0, -1.0])
    elif minimum:
        name, at = str(_NAMES[minimum.shape]), pixels(minimum.point[None])[0]
        side = np.array([0.0, -1.0])
        if minimum.shape is Shape.FALLING:
            arrow = _arrow(theme, shown, pixels)
            at, side = at - 1.15 * arrow, -np.sign(arrow)
        elif minimum.shape is not Shape.PLATEAU:
            captions.avoid(at, _RING * theme.em)
            at = at + side * _RING * theme.em
    else:
        return
    if np.isfinite(at).all():
        captions.write(name, at, side, colour, bold=True)


def _arrow(theme: Theme, shown: Map, pixels: Projection) -> Array:
    """In pixels, the way out of the frame."""
    assert shown.minimum
    point, way = shown.minimum.point, shown.minimum.way_out
    before, edge = pixels(np.array([point - way * np.ptp(shown.spans, axis=1) / 20, point]))
    return (edge - before) * _ARROW * theme.em / max(np.hypot(*(edge - before)), 1e-9)
