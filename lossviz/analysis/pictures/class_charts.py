"""Which classes are taken for which, and whether the confidence is earned."""

import numpy as np

from lossviz.analysis.diagnosis.readout import BINS, Answers, Readout
from lossviz.analysis.diagnosis.task import Task
from lossviz.analysis.diagnosis.temperature import Tempering
from lossviz.analysis.pictures.chart import Chart, Region, RowFilter, steps_within
from lossviz.analysis.pictures.loss_charts import MOST_CLASSES, costliest
from lossviz.analysis.pictures.marks import (
    Area,
    Colour,
    Dots,
    Inscription,
    Mark,
    Pane,
    Scale,
    Stroke,
    Tag,
    graph,
    points,
    rectangle,
)
from lossviz.losses.numerics import Array
from lossviz.text.labels import Labels
from lossviz.text.message import Message, tr
from lossviz.text.numbers import typeset

_COSTLIEST = 7
# A bin with fewer answers is mostly chance, so it is grey and the line passes it by.
_FIRM = 5


def confusion_counts(
    readout: Readout, answers: Answers
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """The classes shown, each class's place, and the counts. A last place may hold the rest."""
    classes = len(readout.column_losses) if readout.task is Task.CLASSES else 2
    shown = list(range(classes)) if classes <= MOST_CLASSES else costliest(readout, _COSTLIEST)
    places, size = np.full(classes, len(shown), np.uint8), min(len(shown) + 1, classes)
    places[shown] = range(len(shown))
    pairs = (places[answers.true] * size + places[answers.predicted])[readout.is_counted]
    return shown, places, np.bincount(pairs.ravel(), minlength=size * size).reshape(size, size)


def confusion(labels: Labels, readout: Readout, answers: Answers) -> Chart:
    shown, places, counts = confusion_counts(readout, answers)
    size, has_names = len(counts), readout.task is Task.CLASSES
    rest = [tr("others")] * (size > len(shown))
    names = [labels.bare(each) if has_names else str(each) for each in shown] + rest
    across, down = names, names
    if max(map(len, names)) * size > 50 and len(places) <= MOST_CLASSES:
        across, down = list(map(str, shown)), [labels.indexed(each) for each in shown]
    most = (counts * ~np.eye(size, dtype=bool)).max() or 1
    marks: list[Mark] = []
    for (row, column), count in np.ndenumerate(counts):
        colour: Colour = "error" if row != column else "target" if row < len(shown) else "muted"
        if count:
            square = rectangle(column - 0.48, -row - 0.48, column + 0.48, -row + 0.48)
            opacity = 0.08 + 0.42 * (count / most) ** 0.7 if row != column else 0.1
            marks += [
                Area(square, colour, opacity),
                Inscription(f"{count:,}", (column, -row), "text"),
            ]

    def pick(box: Region) -> RowFilter | None:
        column, row = round(box.middle[0]), round(-box.middle[1])
        if not (0 <= row < size and 0 <= column < size):
            return None
        is_here = (places[answers.true] == row) & (places[answers.predicted] == column)
        said = Message(
            "target {true}, predicted {predicted}", true=names[row], predicted=names[column]
        )
        lit = Region((column - 0.5, column + 0.5), (-row - 0.5, -row + 0.5))
        return RowFilter(said, readout.is_counted & is_here.any(axis=1), lit)

    hint = Message("Click a cell to list its rows.")
    if rest:
        hint = Message(
            "The costliest {count} of {total:,}. Click one to list its rows.",
            count=len(shown),
            total=len(places),
        )
    elif answers.true.shape[1] > 1:
        hint = Message("Every label counts once. Click a cell to list its rows.")
    x = Scale(
        (-0.5, size - 0.5), tr("predicted"), [(float(at), name) for at, name in enumerate(across)]
    )
    y = Scale((0.5 - size, 0.5), tr("target"), [(float(-at), name) for at, name in enumerate(down)])
    return Chart(Message("Confusion"), hint, Pane(x, y, [], backdrop=marks), pick)


def calibration_curve(readout: Readout) -> Array:
    """For each bin that has answers: their mean confidence, and the share that came true."""
    counts, confidence, came_true = readout.calibration[:, readout.calibration[0] > 0]
    return graph(confidence / counts, came_true / counts)


def calibration(readout: Readout, answers: Answers, best: Tempering | None) -> Chart:
    curve, shares = (
        calibration_curve(readout),
        readout.calibration[0] / readout.calibration[0].sum(),
    )
    marks: list[Mark] = [
        Area(rectangle((place + 0.05) / BINS, 0, (place + 0.95) / BINS, share), "muted", 0.2)
        for place, share in enumerate(shares.tolist())
    ]
    is_firm = readout.calibration[0][shares > 0] >= min(_FIRM, readout.calibration[0].max())
    marks += [
        Stroke(points((0, 0), (1, 1)), "muted", 0.5, "dotted"),
        Stroke(curve[is_firm], "prediction"),
        Dots(curve[~is_firm], "disabled"),
        Dots(curve[is_firm], "prediction"),
    ]
    x_title, y_title = tr("predicted probability"), tr("share of positives")
    key = []
    if readout.task is Task.CLASSES:
        x_title, y_title = tr("confidence"), tr("accuracy")
        key.append(tr("dots under the line: over-confident"))
    if not is_firm.all():
        key.append(tr("grey dot: under {count} rows", count=_FIRM))
    if not ((curve[:, 0] < 0.65) & (curve[:, 1] > 0.68)).any():  # its corner is free
        marks.append(Tag("\n".join(key), (0, 1), (1, 1), "muted", distance=0))

    def pick(box: Region) -> RowFilter | None:
        if not (taken := steps_within(box.x, 0, 1 / BINS, BINS)):
            return None
        rows = ((answers.bins >= taken.start) & (answers.bins < taken.stop)).any(axis=1)
        low, high = taken.start / BINS, taken.stop / BINS
        said = Message(
            "{measure} from {low} to {high}", measure=x_title, low=f"{low:g}", high=f"{high:g}"
        )
        return RowFilter(said, np.asarray(rows), Region((low, high), (0, 1)))

    hint = Message("Click a point to list its rows.")
    if best:
        hint = Message(
            "The best temperature, {best:g}, would give {value}.",
            best=best.temperature,
            value=typeset(best.value),
        )
    with_bars = tr("{title} (bars: rows)", title=x_title)
    pane = Pane(Scale((-0.02, 1.03), with_bars), Scale((-0.04, 1.05), y_title), [], backdrop=marks)
    return Chart(Message("Calibration"), hint, pane, pick)
