"""Finds text that is clipped, overlapping or too small, by watching what is really painted."""

from itertools import combinations

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QScrollBar

from lossviz.ui.storage.pictures import draw
from lossviz.ui.widgets.controls import Cover, Line


class _Engine(QPaintEngine):
    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []

    def begin(self, device):
        return True

    def end(self):
        return True

    def type(self):
        return QPaintEngine.Type.User

    def drawTextItem(self, origin, item):
        transform, size = self.painter().deviceTransform(), item.font().pixelSize()
        # About the height of a digit; the font's own ascent has much air in it.
        box = transform.mapRect(
            QRectF(origin.x(), origin.y() - 0.7 * size, item.width(), 0.7 * size)
        )
        scale = (transform.m11() ** 2 + transform.m12() ** 2) ** 0.5
        self.texts.append((item.text(), box, size * scale))

    def _ignore(self, *_):
        pass

    updateState = drawPixmap = drawImage = drawPath = drawPolygon = drawTiledPixmap = _ignore
    drawRects = drawLines = drawEllipse = drawPoints = _ignore


class _Device(QPaintDevice):
    def __init__(self, size):
        super().__init__()
        self.engine, self._size = _Engine(), size

    def paintEngine(self):
        return self.engine

    def metric(self, which):
        kind = QPaintDevice.PaintDeviceMetric
        return {
            kind.PdmWidth: self._size.width(),
            kind.PdmHeight: self._size.height(),
            kind.PdmDevicePixelRatio: 1,
            kind.PdmDevicePixelRatioScaled: 0x10000,
        }.get(which, 96)


def painted(widget):
    """Each piece of text with its box and its size, whether or not something covers it."""
    device = _Device(widget.size())
    with QPainter(device) as painter:
        draw(widget, painter)
    return device.engine.texts


def painted_texts(widget):
    """Whole lines: Qt paints one in pieces where a sign comes from another font."""
    lines, end = [], None
    for text, box, _ in painted(widget):
        if end is not None and (box.bottomLeft() - end).manhattanLength() < 0.1:
            text = lines.pop() + text
        lines.append(text)
        end = box.bottomRight()
    return lines


def faults(window, least_size):
    texts = [each for each in painted(window) if each[0].strip()]
    covers = [
        QRectF(c.rect().translated(c.mapTo(window, QPoint())))
        for c in window.findChildren(Cover)
        if c.isVisible()
    ]
    texts = [each for each in texts if not any(c.intersects(each[1]) for c in covers)]
    assert texts
    found = [f"too small: {text}" for text, _, size in texts if size < least_size - 0.01]
    found += [f"cut short: {text}" for text, _, _ in texts if text.endswith("…") and len(text) > 1]
    found += [
        f"off screen: {text}" for text, box, _ in texts if not QRectF(window.rect()).contains(box)
    ]
    for (a, box, _), (b, other, _) in combinations(texts, 2):
        if box.adjusted(1, 1, -1, -1).intersects(other.adjusted(1, 1, -1, -1)):
            found.append(f"overlap: {a} and {b}")
    found += ["scrolled" for bar in window.findChildren(QScrollBar) if bar.isVisible()]
    for kind in (QLabel, QAbstractButton, QComboBox):
        for widget in window.findChildren(kind):
            if widget.isVisible() and widget.width() > 1 and not isinstance(widget, Line | Cover):
                wanted = widget.minimumSizeHint()
                height = widget.heightForWidth(widget.width()) if widget.hasHeightForWidth() else 0
                if widget.width() < wanted.width() or widget.height() < height:
                    found.append(f"squeezed: {type(widget).__name__} {widget.objectName()}")
    return found
