"""Predicted numbers against their targets, and what is left over."""

from collections.abc import Callable

import numpy as np

from lossviz.analysis.diagnosis.readout import Readout
from lossviz.analysis.diagnosis.task import cell_labels, cell_outputs
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.stepwise import spread_rows
from lossviz.analysis.pictures.chart import Chart, Region, RowFilter, span_of
from lossviz.analysis.pictures.marks import Dots, Mark, Pane, Scale, Stroke, graph, points
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief

_MOST_DOTS, _WORST = 2000, 100
# How far a click reaches, as a share of the axis.
_REACH = 0.03
# From outputs and targets to the two coordinates.
_Placing = Callable[[Array, Array], tuple[Array, Array]]


def against_targets(evaluation: Evaluation, readout: Readout) -> Chart:
    outputs, labels = _sample(evaluation, readout)
    span = span_of(np.append(outputs, labels))
    x, y = Scale(span, tr("target")), Scale(span, tr("predicted"))
    line, title = graph(np.array(span), np.array(span)), Message("Predicted against target")
    return _scatter(title, evaluation, (outputs, labels), lambda p, t: (t, p), (x, y), line)


def residuals(evaluation: Evaluation, readout: Readout) -> Chart:
    outputs, labels = _sample(evaluation, readout)
    x = Scale(span_of(outputs), tr("predicted"))
    y = Scale(span_of(np.append(outputs - labels, labels - outputs)), tr("predicted − target"))
    line, title = points((x.span[0], 0), (x.span[1], 0)), Message("Residuals")
    return _scatter(title, evaluation, (outputs, labels), lambda p, t: (p, p - t), (x, y), line)


def _sample(evaluation: Evaluation, readout: Readout) -> tuple[Array, Array]:
    """Cells from all over the table, and the worst rows' too, so that no outlier is missed."""
    problem, rows = evaluation.problem, readout.rows
    part = problem.part(spread_rows(problem.inputs.shape, 20 * _MOST_DOTS))
    outputs, labels = cell_outputs(part).ravel(), np.asarray(cell_labels(part)).ravel()
    if problem.inputs.size <= _MOST_DOTS:
        return outputs, labels
    taken = np.random.default_rng(0).permutation(len(outputs))[: _MOST_DOTS - _WORST]
    worst = np.argpartition(rows.loss, -min(_WORST, len(rows.loss)))[-_WORST:]
    return np.append(outputs[taken], rows.prediction[worst]), np.append(
        labels[taken], rows.target[worst]
    )


def _scatter(
    title: Message,
    evaluation: Evaluation,
    cells: tuple[Array, Array],
    placed: _Placing,
    scales: tuple[Scale, Scale],
    line: Array,
) -> Chart:
    problem, (x, y) = evaluation.problem, scales

    @quietly
    def pick(box: Region) -> RowFilter:
        box = Region(_widened(box.x, x.span), _widened(box.y, y.span))
        found = []
        for _, part in problem.blocks():
            across, up = placed(cell_outputs(part), np.asarray(cell_labels(part)))
            is_inside = (
                (across >= box.x[0]) & (across <= box.x[1]) & (up >= box.y[0]) & (up <= box.y[1])
            )
            found.append(is_inside.any(axis=1))
        first, second = (
            tr(
                "{measure} from {low} to {high}",
                measure=scale.title,
                low=brief(low),
                high=brief(high),
            )
            for scale, (low, high) in zip(scales, box, strict=True)
        )
        said = tr("{first}, {second}", first=first, second=second)
        return RowFilter(said, np.concatenate(found), box)

    hint = Message("Drag over points to list their rows.")
    if problem.inputs.size > _MOST_DOTS:
        hint = Message(
            "A sample of {count:,}, with the worst. Drag to list the rows there.",
            count=len(cells[0]),
        )
    marks: list[Mark] = [
        Stroke(line, "muted", 0.5, "dotted"),
        Dots(graph(*placed(*cells)), "prediction"),
    ]
    return Chart(title, hint, Pane(x, y, [], backdrop=marks), pick)


def _widened(taken: Interval, span: Interval) -> Interval:
    lack = max(_REACH * (span[1] - span[0]) - (taken[1] - taken[0]) / 2, 0)
    return taken[0] - lack, taken[1] + lack
