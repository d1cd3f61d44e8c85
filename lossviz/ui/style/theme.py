"""How a window looks now: its palette, and the text size from which every length follows."""

import math
from functools import lru_cache

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from lossviz.ui.style.palette import DARK, LIGHT, PROJECTOR, Palette

TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5)


class _Metrics(QFontMetrics):
    """Each frame measures much the same words, and Qt shapes them anew every time."""

    def __init__(self, font: QFont) -> None:
        super().__init__(font)
        vars(self)["horizontalAdvance"] = lru_cache(2048)(QFontMetrics(font).horizontalAdvance)


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dark = False
        self.presenting = False
        # While a picture is drawn into a file, nothing may come from a cache of pixels.
        self.is_exporting = False
        self.text_scale = 1.0
        # The height of ordinary text, in pixels.
        self.em = 14
        self._window_size = QSize(1280, 720)
        self._fonts: dict[tuple[int, bool], QFont] = {}
        self._metrics: dict[tuple[int, bool], QFontMetrics] = {}

    @property
    def is_dark(self) -> bool:
        return self.dark and not self.presenting

    @property
    def palette(self) -> Palette:
        return PROJECTOR if self.presenting else DARK if self.dark else LIGHT

    @property
    def line(self) -> float:
        """The width of a curve."""
        return self.em * (0.22 if self.presenting else 0.18)

    @property
    def least_size(self) -> float:
        """In ems: text that has to fit shrinks no further."""
        return 1

    def px(self, ems: float) -> int:
        return round(ems * self.em)

    def text_px(self, size: float) -> int:
        """On a projector there is no small print."""
        return self.px(max(size, 1) if self.presenting else size)

    def font(self, size: float = 1, bold: bool = False) -> QFont:
        key = (self.text_px(size), bold)
        if key not in self._fonts:
            font = self._fonts[key] = QFont(QApplication.font())
            font.setPixelSize(key[0])
            font.setBold(bold)
        return self._fonts[key]

    def metrics(self, size: float = 1, bold: bool = False) -> QFontMetrics:
        key = (self.text_px(size), bold)
        if key not in self._metrics:
            self._metrics[key] = _Metrics(self.font(size, bold))
        return self._metrics[key]

    def forget_fonts(self) -> None:
        self._fonts.clear()
        self._metrics.clear()

    def take_looks(self, dark: bool, text_scale: float, window_size: QSize) -> None:
        """For a theme that stands in for a window's own."""
        before = self.dark, self.em
        self.dark, self.text_scale, self._window_size = dark, text_scale, window_size
        self.em = self._fitting_em()
        if (self.dark, self.em) != before:
            self.changed.emit()

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        self.changed.emit()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self.em = self._fitting_em()
        self.changed.emit()

    def set_text_scale(self, scale: float) -> None:
        self.text_scale = scale
        self.fit(self._window_size)

    def step_text_scale(self, steps: int) -> None:
        index = TEXT_SCALES.index(self.text_scale) + steps
        self.set_text_scale(TEXT_SCALES[min(max(index, 0), len(TEXT_SCALES) - 1)])

    def fit(self, window_size: QSize) -> None:
        self._window_size = window_size
        if (em := self._fitting_em()) != self.em:
            self.em = em
            self.changed.emit()

    def _fitting_em(self) -> int:
        width, height = self._window_size.width(), self._window_size.height()
        usual = max(13, 4 + 10 * min(width / 1280, height / 720))
        if self.presenting:
            return math.ceil(max(self.text_scale, 1) * height / 40)
        # Any larger, and the menus and the page tabs would no longer share a line.
        return round(min(self.text_scale * usual, width / 70, height / 34))

    def qt_palette(self) -> QPalette:
        colours, role = self.palette, QPalette.ColorRole
        palette = QPalette(colours.card, colours.window)
        for each, colour in {
            role.Base: colours.card,
            role.Text: colours.text,
            role.WindowText: colours.text,
            role.ButtonText: colours.text,
            role.PlaceholderText: colours.muted,
            role.Highlight: colours.prediction,
            role.HighlightedText: colours.card,
        }.items():
            palette.setColor(each, colour)
        return palette


class Magnified(Theme):
    """Another theme, with type to suit the room that a panel has."""

    def __init__(self, base: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self._base, self._factor = base, 1.0
        base.changed.connect(self._follow)
        self._follow()

    @property
    def least_size(self) -> float:
        return self._base.em / self.em

    def text_px(self, size: float) -> int:
        return max(self.px(size), min(self._base.em, self.em) * self.presenting)

    def magnify(self, factor: float) -> None:
        self._factor = factor
        if self._base.px(factor) != self.em:
            self._follow()

    def _follow(self) -> None:
        self.dark, self.presenting = self._base.dark, self._base.presenting
        self.em = self._base.px(self._factor)
        self.changed.emit()
