"""Which two cells the landscape is drawn over, as the selection moves."""

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import default_axes
from lossviz.text.labels import Cell


def axes_with(evaluation: Evaluation, axes: tuple[Cell, ...], cell: Cell) -> tuple[Cell, ...]:
    """The least change to `axes` that makes `cell` one of them, beside a telling partner."""
    if cell in axes:
        return axes
    row = cell[0]
    usual = default_axes(evaluation, row)
    if usual[0][0] != usual[1][0]:  # a row has only one number to vary
        return (cell, axes[1]) if axes[0][0] == row else (axes[0], cell)
    first, second = axes if axes[0][0] == axes[1][0] == row else usual
    return (first, second) if cell == first else (first, cell)
