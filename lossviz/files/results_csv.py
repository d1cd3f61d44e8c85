"""The tables, each row's loss and the gradient, as one CSV file that Excel opens correctly."""

import csv
import io
from pathlib import Path

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.disk import writing_to
from lossviz.files.tables.sheet import Progress
from lossviz.losses.numerics import Array, row_blocks
from lossviz.scene.layout import Layout
from lossviz.text.message import tr

_CHUNK_CELLS = 50_000
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# A spreadsheet would read -inf as a formula.
_UNWRITABLE = {"inf": "∞", "-inf": "−∞", "nan": ""}


def export_results(
    evaluation: Evaluation, path: Path, progress: Progress = lambda share: None
) -> None:
    scene, labels = evaluation.scene, evaluation.scene.labels
    rows, columns = scene.predictions.shape

    def named(title: object, width: int) -> list[str]:
        """Each heading starts with our own word, so that a class's name is never a formula."""
        return [f"{title}: {labels.column(c)}" for c in range(width)] if width > 1 else [str(title)]

    layout = scene.layout or Layout()
    has_names, has_indices = bool(scene.row_names or layout.item_names), layout != Layout()

    def heads(row: int) -> list[int | str]:
        name = labels.given_row_name(row) or layout.item_name(row)
        # After an apostrophe, a spreadsheet takes it for text.
        name = f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) else name
        return [row + 1, *[str([*layout.index(row)])] * has_indices, *[name] * has_names]

    header = [tr("Row"), *[tr("Index")] * has_indices, *[tr("Name")] * has_names]
    for key, role in scene.roles.items():
        header += named(role.title, scene.tables[key].shape[1])
    row_losses = [] if evaluation.row_losses is None else [evaluation.row_losses[:, None]]
    header += [tr("Row loss")] * len(row_losses) + named(tr("Gradient"), columns)

    # The byte-order mark is how Excel knows that it is UTF-8.
    with writing_to(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(header)
        for part in row_blocks((rows, columns), _CHUNK_CELLS):
            progress(part.start / rows)
            tables = [table[part] for table in (*evaluation.problem.tables, *row_losses)]
            cells = _cells(np.hstack([*tables, evaluation.gradient(part)]))
            writer.writerows([*heads(row), *own] for row, own in enumerate(cells, part.start))
        text.detach()


def _cells(block: Array) -> list[list[float | str]]:
    rows = block.tolist()
    for row, column in np.argwhere(~np.isfinite(block)).tolist():
        rows[row][column] = _UNWRITABLE[str(rows[row][column])]
    return rows
