"""The gradient of the selected table. It computes only the rows on screen."""

import math
from collections.abc import Sequence

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.marks import colour_of
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell, derivative
from lossviz.text.message import tr
from lossviz.text.numbers import exact
from lossviz.ui.explore.linked_section import LinkedSection
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.palette import Palette
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.item_models import CellModel, TableFormat
from lossviz.ui.widgets.grid import CellLook


class GradientSection(LinkedSection[CellView]):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        model = _GradientModel()
        super().__init__(state, theme, CellView("gradient", model, theme), "gradient")
        self._model = model

    @property
    def key(self) -> str:
        return self.state.selected_key

    def show_cells(self) -> None:
        scene, key = self.document.scene, self.key
        if self._model.follow(self.document.evaluation, key):
            self.view.show_new_contents()
        own = TableFormat(scene.tables[key].shape, scene.labels, has_columns=scene.has_columns(key))
        self.view.show_cursor(colour_of(key), None)
        self.view.show_format(self.in_order(own), self.wanted_cursor())

    def titles(self) -> tuple[str, str]:
        return tr("Gradient"), self._subtitle(self.key)

    def subtitles(self) -> list[str]:
        return [*map(self._subtitle, self._symbols())]

    def _symbols(self) -> dict[str, str]:
        """Of the tables that have a gradient."""
        scene = self.document.scene
        return {key: kind.symbol for key in scene.roles if (kind := scene.kind(key)).is_real}

    def _subtitle(self, key: str) -> str:
        scene, symbols = self.document.scene, self._symbols()
        is_shared = [*symbols.values()].count(symbols[key]) > 1
        slope = derivative("L", str(scene.roles[key].title) if is_shared else symbols[key])
        if scene.loss_or_default.keeps_terms:
            return tr("{derivative}, of the sum", derivative=slope)
        return slope


class _GradientModel(CellModel):
    def __init__(self) -> None:
        super().__init__()
        self._evaluation: Evaluation | None = None
        self._key = PREDICTIONS
        # The rows that were last computed: a wide one takes a millisecond.
        self._rows, self._gradient = range(0), np.empty((0, 0))

    def follow(self, evaluation: Evaluation | None, key: str) -> bool:
        """Says whether that is another gradient."""
        is_new = (evaluation, key) != (self._evaluation, self._key)
        self._evaluation, self._key = evaluation, key
        self._rows = range(0) if is_new else self._rows
        return is_new

    def _block(self, rows: range, columns: Sequence[int]) -> np.ndarray:
        evaluation = self._evaluation
        if evaluation is None or self.format.shape != evaluation.scene.tables[self._key].shape:
            return np.full((len(rows), len(columns)), np.nan)
        if not self._rows or not (rows[0] in self._rows and rows[-1] in self._rows):
            self._rows, part = rows, np.s_[rows.start : rows.stop]
            self._gradient = evaluation.gradient(part, self._key)
        start = rows.start - self._rows.start
        return self._gradient[start : start + len(rows), columns]

    def columns_of(self, rows: range, columns: Sequence[int]) -> list[list[float | str]]:
        return [[*map(_or_dash, each)] for each in self._block(rows, columns).T.tolist()]

    def content(self, cell: Cell) -> float | str:
        row, column = cell
        return _or_dash(self._block(range(row, row + 1), range(column, column + 1)).item())

    def texts(self, rows: range, columns: Sequence[int]) -> list[list[str]]:
        return [[exact(value) for value in row] for row in self._block(rows, columns)]

    def looks(self, rows: range, columns: Sequence[int], palette: Palette) -> list[list[CellLook]]:
        block = self._block(rows, columns)
        # Slopes that are all tiny stay pale, so that a stall does not look like a steep slope.
        evaluation = self._evaluation
        usual = 0.5 / max(evaluation.divisor.value, 1) if evaluation else 1
        largest = np.abs(block[np.isfinite(block)]).max(initial=usual)
        shares = np.nan_to_num(block / largest).clip(-1, 1)
        return [
            [
                CellLook(_or_dash(value), palette.signed_fill(share))
                for value, share in zip(*row, strict=True)
            ]
            for row in zip(block.tolist(), shares.tolist(), strict=True)
        ]


def _or_dash(value: float) -> float | str:
    return "—" if math.isnan(value) else value
