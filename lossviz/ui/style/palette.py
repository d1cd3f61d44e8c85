"""Colours, named by role. Every colour of text in use has a contrast of 4.5:1 on `card`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pyqtgraph import ColorMap
from PySide6.QtGui import QColor


@dataclass(frozen=True, eq=False)
class Palette:
    window: QColor
    card: QColor
    border: QColor
    grid: QColor
    text: QColor
    muted: QColor
    disabled: QColor
    prediction: QColor
    target: QColor
    gradient: QColor
    error: QColor
    advice: QColor
    selection: QColor
    picked: QColor
    error_fill: QColor
    negative: QColor
    positive: QColor
    # Around the points of a mini-batch.
    lit: QColor
    # For runs and compared losses, which also carry a letter or a name.
    series: tuple[QColor, ...]
    # From low loss to high, steadily in lightness so that it needs no colour vision.
    heat: tuple[str, ...]

    @cached_property
    def heat_map(self) -> ColorMap:
        return ColorMap(None, self.heat)

    def picked_fill(self, share: float) -> QColor | None:
        """A cell's colour for a class that has this share of the target."""
        return blend(self.card, self.picked, min(share, 1) ** 0.6) if share > 0 else None

    def signed_fill(self, share: float) -> QColor:
        """A cell's colour for a number that is this share, −1 to 1, of the largest."""
        return blend(self.card, self.negative if share < 0 else self.positive, abs(share) ** 0.6)


def blend(base: QColor, other: QColor, share: float) -> QColor:
    return QColor(
        round(base.red() + share * (other.red() - base.red())),
        round(base.green() + share * (other.green() - base.green())),
        round(base.blue() + share * (other.blue() - base.blue())),
    )


def rgb(colour: QColor) -> np.ndarray:
    return np.array([colour.red(), colour.green(), colour.blue()], np.float64)


def translucent(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


LIGHT = Palette(
    window=QColor("#eef1f5"),
    card=QColor("#ffffff"),
    border=QColor("#d2d8e0"),
    grid=QColor("#eceff3"),
    text=QColor("#16202c"),
    muted=QColor("#556274"),
    disabled=QColor("#a3adba"),
    prediction=QColor("#0b61c4"),
    target=QColor("#007a58"),
    gradient=QColor("#bf400b"),
    error=QColor("#b5122e"),
    advice=QColor("#845400"),
    selection=QColor("#dfebfa"),
    picked=QColor("#d2efe4"),
    error_fill=QColor("#fde7ea"),
    negative=QColor("#aba3d1"),
    positive=QColor("#fdc57f"),
    lit=QColor("#ffc400"),
    series=tuple(
        map(
            QColor,
            (
                "#7b2d9e",
                "#b34700",
                "#16202c",
                "#c2185b",
                "#00707f",
                "#6b6400",
                "#3949ab",
                "#6d4c41",
            ),
        )
    ),
    heat=("#ffffdc", "#edf8b4", "#c7e9b4", "#86d0ba", "#48b9c3", "#2f9bc6"),
)
DARK = Palette(
    window=QColor("#0f141b"),
    card=QColor("#1a212b"),
    border=QColor("#38434f"),
    grid=QColor("#252e3a"),
    text=QColor("#edf1f6"),
    muted=QColor("#a4b0bf"),
    disabled=QColor("#5c6877"),
    prediction=QColor("#6cb2ff"),
    target=QColor("#4fd1a5"),
    gradient=QColor("#ff9b5c"),
    error=QColor("#ff8797"),
    advice=QColor("#f0c35c"),
    selection=QColor("#243a55"),
    picked=QColor("#1c4a3f"),
    error_fill=QColor("#4a222b"),
    negative=QColor("#5b4f9c"),
    positive=QColor("#8f541c"),
    lit=QColor("#ffe14d"),
    series=tuple(
        map(
            QColor,
            (
                "#d4a0ff",
                "#ffb066",
                "#edf1f6",
                "#ff8ab5",
                "#4dd8e8",
                "#d9d35a",
                "#9fa8ff",
                "#d7b8a8",
            ),
        )
    ),
    heat=("#0e0d1a", "#231b40", "#3c2559", "#562f69", "#6f3a72", "#884777"),
)
PROJECTOR = replace(
    LIGHT,
    text=QColor("#000000"),
    muted=QColor("#303a47"),
    border=QColor("#8793a3"),
    grid=QColor("#dde2e9"),
    disabled=QColor("#7c8898"),
    prediction=QColor("#004fb0"),
    target=QColor("#006647"),
    gradient=QColor("#a83400"),
    picked=QColor("#a8e6cd"),
)
