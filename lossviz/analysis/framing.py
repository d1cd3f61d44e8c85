"""Which cells and ranges make the first picture a telling one."""

from collections.abc import Sequence

import numpy as np

from lossviz.analysis.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY
from lossviz.losses.kinds import Kind
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.labels import Cell

# Beyond this, the width of a plot's range would itself overflow when squared.
LARGEST = 1e150


def default_axes(evaluation: Evaluation, row: int = 0) -> tuple[Cell, ...]:
    """A row's true class and its strongest rival, or else the two cells that it starts with."""
    problem = evaluation.problem
    rows, columns = problem.inputs.shape
    below = (row + 1) % rows
    if columns == 1:
        return ((row, 0), (below, 0))[:rows]
    if not evaluation.scene.labels.are_classes:
        return (row, 0), (row, 1)
    pair = problem.part([row, below])
    true = [int(c) for c in pair.loss.cell_targets(pair.tables).argmax(axis=1)]
    if columns == 2 and rows > 1 and problem.kind is kinds.DISTRIBUTION:
        return (row, true[0]), (below, true[1])  # one of two probabilities fixes the other
    rival = next(int(c) for c in np.argsort(-pair.inputs[0], kind="stable") if c != true[0])
    return (row, true[0]), (row, rival)


@quietly
def cell_spans(evaluation: Evaluation, cells: Sequence[Cell]) -> list[Interval]:
    """A range for each cell that holds its value and the place where it should be."""
    problem = evaluation.problem
    values = [float(problem.inputs[cell]) for cell in cells]
    if problem.kind.span is not None:
        # Axes of one kind share a range, so that arrows point the way they look.
        return [span_around(problem.kind, values)] * len(cells)
    goals = []
    for row, column in cells:
        part = problem.part(np.s_[row : row + 1])
        goals.append(float(part.loss.goals(part.tables)[0, column]))
    pairs = np.nan_to_num([values, goals], posinf=0, neginf=0).clip(-LARGEST, LARGEST)
    reach = 1.5 * np.abs(pairs[0] - pairs[1]).max() or max(np.abs(pairs).max() / 2, 1)
    reach = max(reach, 1e-9 * np.abs(pairs).max(), 1 / LARGEST)
    # A rate's range stops short of the pole at 0, unless the value is nearer still.
    least = (
        problem.kind.domain[0] + min(reach / 30, pairs[0].min() / 2)
        if problem.kind.domain[0] == 0
        else -np.inf
    )
    return [(max(goal - reach, least), max(goal, least) + reach) for goal in pairs[1]]


def target_span(evaluation: Evaluation, prediction_span: Interval) -> Interval:
    """The range of the second table's number, in the landscape of a table with one cell."""
    problem = evaluation.problem
    kind, target = problem.loss.taken[1].kind, problem.tables[1].item()
    if kind.span is not None:
        return span_around(kind, [target, *kind.span])
    if problem.activation is IDENTITY:
        return prediction_span
    # The targets that the activation can reach.
    reached = problem.with_inputs(np.array(prediction_span, dtype=np.float64)[:, None]).activated()[
        0
    ]
    low, high = percentile_span(np.append(reached, target), 0)
    return low - 0.04 * (high - low), high + 0.04 * (high - low)


def span_around(kind: Kind, values: Sequence[float]) -> Interval:
    """The kind's usual range, widened to hold `values` with room to move."""
    finite = np.clip([value for value in values if np.isfinite(value)], -LARGEST, LARGEST)
    low, high = kind.span or (-1, 1)
    least, most = finite.min(initial=high), finite.max(initial=low)
    bounded = np.isfinite(kind.limits)
    room = (max(most, high) - min(least, low)) * np.where(bounded, 0.04, 0.25)
    return (
        float(least - room[0]) if least <= low else low,
        float(most + room[1]) if most >= high else high,
    )


def curve_span(curves: Sequence[Array], marks: Sequence[float]) -> Interval:
    """A range of heights that shows the curves' shapes and each of the `marks`."""
    ends = [*marks]
    for heights in curves:
        if not np.isfinite(heights).any():
            continue
        least, most = (extreme(heights[np.isfinite(heights)]) for extreme in (np.min, np.max))
        low, high = percentile_span(heights, 5)
        # A pole may leave the frame; a tail that stays near the rest is shown whole.
        ends += [max(least, 2 * low - high), min(most, 2 * high - low)]
    low, high = percentile_span(np.array(ends), 0)
    return low - 0.19 * (high - low), high + 0.07 * (high - low)


def suits(shown: Interval, wanted: Interval) -> bool:
    """Whether a range still shows most of what is `wanted`, at a useful size."""
    shared = min(shown[1], wanted[1]) - max(shown[0], wanted[0])
    return shared > 0.7 * (wanted[1] - wanted[0]) and shared > 0.35 * (shown[1] - shown[0])


def percentile_span(values: Array, tail: float) -> Interval:
    """A range that one pole cannot flatten: it leaves out the `tail` percent at each end."""
    finite = values[np.isfinite(values)].clip(-LARGEST, LARGEST)
    if not finite.size:
        return 0.0, 1.0
    ordered = np.sort(finite)
    cut = int(tail / 100 * len(ordered))
    return distinct(float(ordered[cut]), float(ordered[-1 - cut]))


def distinct(low: float, high: float) -> Interval:
    """Widen a range whose ends differ by no more than rounding."""
    size = max(abs(low), abs(high))
    if high - low > max(1e-11 * size, 1 / LARGEST):
        return low, high
    margin = max(size / 2, 1 / LARGEST) if size else 1
    return low - margin, high + margin
