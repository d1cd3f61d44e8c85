"""A map in three dimensions: shaded quads, painted back to front without OpenGL."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from lossviz.analysis.landscape.contours import contour_lines
from lossviz.analysis.landscape.maps import Map
from lossviz.losses.numerics import Array, quietly
from lossviz.text.ticks import linear_ticks
from lossviz.ui.plots import painting
from lossviz.ui.plots.colour_scale import CONTOUR_SHARES, ColourScale
from lossviz.ui.plots.minimum_mark import draw_minimum
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme

# The box is 1 × 1 and this tall.
_HEIGHT = 0.6
_LIGHT = np.array([-0.35, -0.45, 0.82])
# Quads and their contours are painted in so many turns, so that nearer ground hides both.
_BANDS = 12


class SurfacePicture(NamedTuple):
    map: Map
    colours: ColourScale
    titles: list[str]
    turn: float
    tilt: float
    zoom: float
    frame: QRectF
    em: int

    @quietly
    def pixels(self, points: Array) -> Array:
        """For (n, 2) points of the map; NaN for those that are off it."""
        shares = self._shares(points)
        shares[~((shares >= 0) & (shares <= 1)).all(axis=1)] = np.nan
        column, row = (np.nan_to_num(shares) * (len(self.map.xs) - 1)).round().astype(int).T
        return self._project(shares[:, 0], shares[:, 1], self._heights((row, column)))[:, :2]

    def floor_under(self, point: Array) -> Array:
        u, v = self._shares(point)
        return self._project(u, v, 0)[:2]

    def point_at(self, position: QPointF) -> tuple[float, float]:
        grid = np.linspace(0, 1, len(self.map.xs))[::2]
        seen = self._project(grid[None], grid[:, None], self._heights(np.s_[::2, ::2]))
        # Where one part hides another, the nearer is meant.
        misses = np.linalg.norm(seen[..., :2] - position.toTuple(), axis=-1) + 6 * seen[..., 2]
        row, column = np.unravel_index(np.nan_to_num(misses, nan=np.inf).argmin(), misses.shape)
        return self.map.xs[2 * column], self.map.ys[2 * row]

    def draw(self, painter: QPainter, theme: Theme, quads: int) -> None:
        """With so many `quads` along a side."""
        floor = [self._project(u, v, 0) for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
        painter.setPen(theme.palette.border)
        painter.setBrush(theme.palette.window)
        painter.drawPolygon([QPointF(*corner[:2]) for corner in floor])
        kept = self.map.spread(quads + 1)
        grid, heights = kept / kept[-1], self._heights(np.ix_(kept, kept))
        mesh = self._project(grid[None], grid[:, None], heights)
        corners = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)
        corners = corners.reshape(-1, 4, 3)
        order = np.argsort(-corners[:, :, 2].sum(axis=1))
        order = order[np.isfinite(corners[order]).all(axis=(1, 2))]
        colours = self._shaded(heights, theme).ravel()
        ends, owners = self._contours(grid, heights)
        for band in np.array_split(order, _BANDS):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            # In a file, a viewer's antialiasing would show the seams.
            painting.quads(
                painter, corners[band, :, :2], colours[band].tolist(), theme.is_exporting
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            lines = ends[np.isin(owners, band, kind="table")]
            painting.segments(painter, lines, translucent(theme.palette.text, 0.55), 1)
        rim = np.vstack([mesh[0], mesh[:, -1], mesh[-1, ::-1], mesh[::-1, 0]])
        painting.curve(painter, rim[:, :2], translucent(theme.palette.text, 0.35), 1)
        draw_minimum(painter, theme, self.map, self.pixels)
        self._draw_axes(painter, theme)

    def _shares(self, points: Array) -> Array:
        low, high = np.transpose(self.map.spans)
        return (points - low) / (high - low)

    def _contours(self, grid: Array, heights: Array) -> tuple[Array, np.ndarray]:
        """(n, 4) segments in pixels, and the quad that each lies on."""
        line = contour_lines(grid, grid, heights, CONTOUR_SHARES)
        seen, middles = self._project(*line.T)[:, :2], (line[:-1, :2] + line[1:, :2]) / 2
        column, row = np.searchsorted(grid[1:-1], middles).T
        return np.hstack([seen[:-1], seen[1:]]), row * (len(grid) - 1) + column

    def _project(self, u: Array | float, v: Array | float, height: Array | float) -> Array:
        """From the unit box to (x, y, depth), along a new last axis."""
        across = (u - 0.5) * math.cos(self.turn) - (v - 0.5) * math.sin(self.turn)
        depth = (u - 0.5) * math.sin(self.turn) + (v - 0.5) * math.cos(self.turn)
        up = (height - 0.5) * _HEIGHT * math.cos(self.tilt) + depth * math.sin(self.tilt)
        wide, tall, em = self.frame.width(), self.frame.height(), self.em
        breadth = max((wide - 6 * em) / 1.45, 1)
        size = max(min(breadth, (tall - 2 * em) / 1.35), 1)
        # A low, wide card stretches it sideways.
        x = wide / 2 + em + across * self.zoom * min(breadth, 1.5 * size)
        y = tall / 2 - em / 2 - up * self.zoom * size
        return np.stack(np.broadcast_arrays(x, y, depth), axis=-1)

    def _heights(self, where: tuple[slice | np.ndarray, ...]) -> Array:
        return self.colours.shares(self.map.heights[where]).clip(-0.05, 1.15)

    def _shaded(self, heights: Array, theme: Theme) -> np.ndarray:
        total = heights[:-1, :-1] + heights[1:, 1:] + heights[1:, :-1] + heights[:-1, 1:]
        middle = np.nan_to_num(total) / 4
        rise_v, rise_u = (np.nan_to_num(g) * _HEIGHT * len(middle) for g in np.gradient(middle))
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        leans = rise_v * sin - rise_u * cos, -rise_u * sin - rise_v * cos
        normals = np.stack([*leans, np.ones_like(middle)], axis=-1)
        light = 0.62 + 0.4 * (normals @ _LIGHT / np.linalg.norm(normals, axis=-1)).clip(0)
        # Lifted, since the lowest colour would vanish into a dark card.
        base = theme.palette.heat_map.map(middle)[..., :3] + 28.0 * theme.is_dark
        red, green, blue = np.moveaxis((base * light[..., None]).clip(0, 255).astype(int), -1, 0)
        return red << 16 | green << 8 | blue

    def _draw_axes(self, painter: QPainter, theme: Theme) -> None:
        captions, palette = painting.Captions(painter, theme, self.frame, False), theme.palette
        floor = {(u, v): self._project(u, v, 0) for u, v in product((0, 1), repeat=2)}
        near_u, near_v = min(floor, key=lambda corner: floor[corner][2])
        left_u, left_v = min(floor, key=lambda corner: floor[corner][0])
        edges = [
            (floor[0, near_v], floor[1, near_v]),
            (floor[near_u, 0], floor[near_u, 1]),
            (floor[left_u, left_v], self._project(left_u, left_v, 1)),
        ]
        for title, span, edge in zip(self.titles, (*self.map.spans, None), edges, strict=True):
            start, along = edge[0][:2], (edge[1] - edge[0])[:2]
            most = np.hypot(*along) / (2.6 * theme.em)
            ticks, outward = self.colours.ticks(most), np.array([-1.0, 0])
            place, side = start + 1.05 * along, (0.0, -1.0)
            if span:
                ticks = [((x - span[0]) / np.ptp(span), t) for x, t in linear_ticks(*span, most)]
                outward = start + along / 2 - self._project(0.5, 0.5, 0)[:2]
                outward /= np.hypot(*outward)
                place, side = start + along / 2 + outward * 2.4 * theme.em, (outward[0] / 2, 1)
                # Under the lowest tick, which a long title would otherwise run into.
                place[1] = max(place[1], edge[0][1], edge[1][1])
            painting.rule(painter, start, start + along, palette.muted)
            for share, text in ticks:
                if 0.04 < share < 0.96:
                    at = start + share * along
                    painting.rule(painter, at, at + outward * 4, palette.muted)
                    captions.write(text, at + outward * 3, outward, palette.muted)
            captions.write(title, place, side, palette.text)
