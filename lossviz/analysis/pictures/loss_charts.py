"""Where the loss is: among the rows, and among the classes or columns."""

import math

import numpy as np

from lossviz.analysis.diagnosis.readout import Readout, measure
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import LARGEST
from lossviz.analysis.pictures.chart import Chart, Region, RowFilter, span_of, steps_within
from lossviz.analysis.pictures.marks import Area, Pane, Scale, Tag, rectangle
from lossviz.text.message import Counted, Message, tr
from lossviz.text.numbers import brief
from lossviz.text.ticks import round_step

_MOST_BARS, _OPACITY = 30, 0.7
# All the classes show up to this many, and beyond it only the costliest few.
MOST_CLASSES, _COSTLIEST = 12, 10


def concentration(evaluation: Evaluation, readout: Readout) -> Chart:
    """A bar is its rows' share of the total or, where losses are negative, of the rows."""
    every = readout.rows.loss
    is_drawn = readout.is_counted & (np.abs(every) < LARGEST)
    losses = every[is_drawn]
    low, high = span_of(losses, 0)
    step = round_step((high - low) / _MOST_BARS)
    start = math.floor(low / step) * step
    count = int((high - start) // step) + 1
    bins = ((np.where(is_drawn, every, low) - start) // step).clip(0, count - 1).astype(np.intp)
    has_total = low >= 0 and losses.sum() > 0
    heights = np.bincount(bins[is_drawn], losses if has_total else None, count)
    heights = 100 * heights / (heights.sum() or 1)
    edges, top = start + step * np.arange(count + 1), 1.08 * heights.max() or 1
    bars = [
        Area(
            rectangle(left + 0.06 * step, 0, left + 0.94 * step, max(height, top / 150)),
            "muted",
            _OPACITY,
        )
        for left, height, rows in zip(
            edges, heights, np.bincount(bins[is_drawn], minlength=count), strict=False
        )
        if rows
    ]
    what = measure(evaluation)

    def pick(box: Region) -> RowFilter | None:
        if not (taken := steps_within(box.x, start, step, count)):
            return None
        ends = edges[taken.start], edges[taken.stop]
        rows = is_drawn & (bins >= taken.start) & (bins < taken.stop)
        said = Message(
            "{measure} from {low} to {high}", measure=what, low=brief(ends[0]), high=brief(ends[1])
        )
        return RowFilter(said, rows, Region(ends, (0, top)))

    hint = Message("Drag across bars to list those rows.")
    if beyond := len(readout.losses) - len(losses):
        hint = Counted(
            "{n:,} row lies beyond the chart.", "{n:,} rows lie beyond the chart.", beyond
        )
    x = Scale((start - step / 2, edges[-1] + step / 2), tr("{measure} of a row", measure=what))
    y = Scale((0, top), tr("% of the total") if has_total else tr("% of the rows"))
    return Chart(Message("Where the loss is"), hint, Pane(x, y, [], backdrop=bars), pick)


def costliest(readout: Readout, count: int) -> list[int]:
    """Of the classes that have rows, by the sum of their losses."""
    counts, totals = readout.class_losses
    order = np.argsort(-totals, kind="stable")
    return list(order[counts[order] > 0][:count].tolist())


def class_losses(evaluation: Evaluation, readout: Readout) -> Chart:
    labels, (counts, totals), what = (
        evaluation.scene.labels,
        readout.class_losses,
        measure(evaluation),
    )
    are_columns = readout.answers is None or readout.answers.true.shape[1] > 1
    is_whole = len(counts) <= MOST_CLASSES
    shown = list(range(len(counts))) if is_whole else costliest(readout, _COSTLIEST)
    values = (totals / np.maximum(counts, 1) if is_whole else totals)[shown]
    names = [labels.bare(each) if labels.columns > 1 else str(each) for each in shown]
    # Names are read across, so their bars lie down.
    lies_down = max(map(len, names), default=0) > 2
    way = -1 if lies_down else 1
    low, high = span_of(np.append(values, 0), 0.08)
    low = low if values.min(initial=0) < 0 else 0
    marks: list[Area | Tag] = []
    for place, value in enumerate(values.tolist()):
        corners = rectangle(way * place - 0.4, 0, way * place + 0.4, min(max(value, low), high))
        marks.append(Area(corners[:, ::way], "muted", _OPACITY))
        if math.isinf(value):
            marks.append(
                Tag("∞", (high, -place) if lies_down else (place, high), (0, 0), is_bold=True)
            )

    def pick(box: Region) -> RowFilter | None:
        place = round(way * box.middle[lies_down])
        if not 0 <= place < len(shown):
            return None
        said = Message("the worst column is {name}") if are_columns else Message("target {name}")
        own = (
            readout.rows.column
            if are_columns or not readout.answers
            else readout.answers.true[:, 0]
        )
        lit = ((way * place - 0.5, way * place + 0.5), (low, high))[::way]
        return RowFilter(
            said.filled(name=names[place]), readout.is_counted & (own == shown[place]), Region(*lit)
        )

    title = Message("Loss by column") if are_columns else Message("Loss by class")
    hint = Message("Click a bar to list its rows.")
    if not is_whole:
        hint = Message(
            "The costliest {count} of {total:,}. Click one to list its rows.",
            count=len(shown),
            total=len(counts),
        )
    ends = sorted((-0.6 * way, way * (len(shown) - 0.4)))
    ticks = [(float(way * place), name) for place, name in enumerate(names)]
    axis_title = "" if lies_down else tr("column") if are_columns else tr("target")
    height_title = Message("mean {measure}") if is_whole else Message("total {measure}")
    scales = (
        Scale((ends[0], ends[1]), axis_title, ticks),
        Scale((low, high), str(height_title.filled(measure=what))),
    )
    x, y = scales[::way]
    return Chart(title, hint, Pane(x, y, [], backdrop=marks), pick)
