"""The loss at each pixel, for tensors and tables that are images."""

from dataclasses import dataclass

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation, touched_rows
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.layout import Layout
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import Message

# A flat table is an image from this size on, if it is about square. So are two axes of rows.
_LEAST_SIDE, _MOST_ASPECT, _MOST_CHANNELS = 16, 2, 4
_MOST_CELLS = 4_200_000


@dataclass(frozen=True)
class Images:
    """How a scene's cells make images. A pixel is a whole row, or else a cell of a line."""

    layout: Layout
    rows: int
    height: int
    width: int
    are_rows: bool

    @property
    def _rows_each(self) -> int:
        return self.height * (self.width if self.are_rows else 1)

    @property
    def count(self) -> int:
        return self.image_of(self.rows - 1) + 1

    def image_of(self, row: int) -> int:
        return self.layout.position(row) // self._rows_each

    def rows_of(self, image: int) -> range:
        start, stop = (
            self.layout.rows_before(self._rows_each * each) for each in (image, image + 1)
        )
        return range(start, min(stop, self.rows))

    def places(self, rows: range) -> np.ndarray:
        """Of some rows within their image: each is a pixel, or a line."""
        return self.layout.positions(rows) % self._rows_each

    def pixel_of(self, cell: Cell) -> Cell:
        place = self.layout.position(cell[0]) % self._rows_each
        return divmod(place, self.width) if self.are_rows else (place, cell[1])

    def row_at(self, image: int, pixel: Cell) -> int | None:
        """None where it was removed."""
        y, x = pixel
        position = image * self._rows_each + (y * self.width + x if self.are_rows else y)
        row = self.layout.rows_before(position)
        return row if row < self.rows and self.layout.position(row) == position else None


def images_of(scene: Scene) -> Images | None:
    layout, (rows, columns) = scene.layout or Layout(), scene.predictions.shape
    batch = layout.position(rows - 1) // layout.item_size + 1
    height, width = (0, batch, *layout.inner)[-2:]
    is_last = layout.axis == len(layout.inner) + 1
    by_cell = not scene.loss_type.per_row and not scene.labels.are_classes
    has_channels = not is_last or columns <= _MOST_CHANNELS or not by_cell
    is_one_image = layout.axis == 0 or (columns <= _MOST_CHANNELS and _is_square(height, width))
    if has_channels and min(height, width) > 1 and (len(layout.inner) > 1 or is_one_image):
        return Images(layout, rows, height, width, are_rows=True)
    is_image = min(width, columns) > _MOST_CHANNELS if layout.inner else _is_square(width, columns)
    if by_cell and is_last and is_image and width * columns <= _MOST_CELLS:
        return Images(layout, rows, width, columns, are_rows=False)
    return None


def _is_square(height: int, width: int) -> bool:
    return min(height, width) >= max(_LEAST_SIDE, max(height, width) / _MOST_ASPECT)


def pixel_title(evaluation: Evaluation) -> Message:
    """Dice and RMSE are no sums of their pixels' own losses."""
    if evaluation.loss.degree is None:
        return Message("|p − y| at each pixel")
    if evaluation.loss.degree != 1:
        return Message("(p − y)² at each pixel")
    return Message("The loss at each pixel")


class PixelLosses:
    """One image after another, in which only the rows that an edit touched are computed again."""

    def __init__(self) -> None:
        self._scene: Scene | None = None
        self._shown: tuple[Images, int] | None = None
        self._values = np.empty((0, 0))

    @quietly
    def of(self, evaluation: Evaluation, images: Images, image: int) -> Array:
        """(height, width), NaN where a row is ignored or was removed."""
        rows, scene = images.rows_of(image), evaluation.scene
        is_same = self._scene is not None and self._shown == (images, image)
        touched = touched_rows(self._scene, scene) if self._scene and is_same else None
        if touched is None:
            self._values = np.full((images.height, images.width), np.nan)
            parts = [rows]
        else:
            parts = [range(row, row + 1) for row in touched.tolist() if row in rows]
            parts = parts if len(parts) < 100 else [rows]
        lines = self._values.reshape(-1, 1) if images.are_rows else self._values
        for part in filter(None, parts):
            lines[images.places(part)] = _losses(evaluation, part, images.are_rows)
        self._scene, self._shown = scene, (images, image)
        return self._values


def _losses(evaluation: Evaluation, rows: range, are_summed: bool) -> Array:
    span = np.s_[rows.start : rows.stop]
    if are_summed and evaluation.loss.degree is not None:
        losses = evaluation.row_sums[0, span, None]
    else:
        blocks = []
        for _, part in evaluation.problem.part(span).blocks():
            is_sum = evaluation.loss.degree is not None
            cells = part.terms()[0] if is_sum else np.abs(np.subtract(*part.activated()))
            blocks.append(cells.sum(axis=1, keepdims=True) if are_summed else cells)
        losses = np.concatenate(blocks)
    scene = evaluation.scene
    if scene.has_columns(scene.second_key):
        return losses
    is_ignored = evaluation.problem.tables[1][span] == evaluation.loss.spare_class()
    return np.where(is_ignored, np.nan, losses)


def pooled(values: Array, most: int) -> tuple[Array, int]:
    """At most so many pixels a side, each the worst of a square; and the side of those squares."""
    step = -(-max(values.shape) // max(most, 1))
    for _ in range(2 if step > 1 else 0):
        values = np.fmax.reduceat(values, np.arange(0, len(values), step)).T
    return values, step
