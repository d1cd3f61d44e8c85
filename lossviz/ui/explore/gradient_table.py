"""The gradient, as a table that computes only the rows on screen."""

import math

import numpy as np

from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell, derivative
from lossviz.text.message import tr
from lossviz.text.numbers import exact
from lossviz.ui.explore.linked_section import LinkedSection
from lossviz.ui.state.document import Document
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.palette import Palette
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.item_models import CellModel, TableFormat
from lossviz.ui.widgets.grid import CellLook


class GradientSection(LinkedSection[CellView]):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        view = CellView("gradient", _GradientModel(state.document), theme)
        super().__init__(state, theme, view, "gradient")

    def show_cells(self) -> None:
        scene = self.document.scene
        self.view.show_format(
            TableFormat(scene.predictions.shape, scene.labels), self.wanted_cursor()
        )
        self.view.viewport().update()

    def titles(self) -> tuple[str, str]:
        symbol = derivative("L", self.document.scene.kind(PREDICTIONS).symbol)
        evaluation = self.document.evaluation
        if evaluation and evaluation.loss.keeps_terms:
            return tr("Gradient"), tr("{derivative}, of the sum", derivative=symbol)
        return tr("Gradient"), symbol


class _GradientModel(CellModel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document

    def _block(self, rows: range, columns: range) -> np.ndarray:
        evaluation = self.document.evaluation
        if evaluation is None or self.format.shape != evaluation.problem.inputs.shape:
            return np.full((len(rows), len(columns)), np.nan)
        return evaluation.gradient(np.s_[rows.start : rows.stop])[:, columns.start : columns.stop]

    def content(self, cell: Cell) -> float | str:
        row, column = cell
        return _or_dash(self._block(range(row, row + 1), range(column, column + 1)).item())

    def texts(self, rows: range, columns: range) -> list[list[str]]:
        return [[exact(value) for value in row] for row in self._block(rows, columns)]

    def looks(self, rows: range, columns: range, palette: Palette) -> list[list[CellLook]]:
        block = self._block(rows, columns)
        # Slopes that are all tiny stay pale, so that a stall does not look like a steep slope.
        evaluation = self.document.evaluation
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
