"""The tables, each row's loss and the gradient, as one CSV file that Excel opens correctly."""

import csv
import io
from pathlib import Path

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.disk import writing_to
from lossviz.files.tables.sheet import Progress
from lossviz.losses.numerics import Array
from lossviz.text.message import tr

_CHUNK_CELLS = 50_000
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

    header = [tr("Row")]
    for key, role in scene.roles.items():
        header += named(role.title, scene.tables[key].shape[1])
    row_losses = [] if evaluation.row_losses is None else [evaluation.row_losses[:, None]]
    header += [tr("Row loss")] * len(row_losses) + named(tr("Gradient"), columns)

    # The byte-order mark is how Excel knows that it is UTF-8.
    with writing_to(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(header)
        step = max(_CHUNK_CELLS // columns, 1)
        for start in range(0, rows, step):
            progress(start / rows)
            part = np.s_[start : start + step]
            tables = [table[part] for table in (*evaluation.problem.tables, *row_losses)]
            cells = _cells(np.hstack([*tables, evaluation.gradient(part)]))
            writer.writerows([start + place + 1, *row] for place, row in enumerate(cells))
        text.detach()


def _cells(block: Array) -> list[list[float | str]]:
    rows = block.tolist()
    for row, column in np.argwhere(~np.isfinite(block)).tolist():
        rows[row][column] = _UNWRITABLE[str(rows[row][column])]
    return rows
