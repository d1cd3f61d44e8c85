"""Which cells and ranges make the first picture a telling one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY
from lossviz.losses.kinds import TARGETS, Kind
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.labels import Cell

# Beyond this, the width of a plot's range would itself overflow when squared.
LARGEST = 1e150
# How far past the minimum a frame reaches at least, so that both sides of the valley show.
_FAR_SIDE = 2
# The room under and over a curve, as shares of its height.
_UNDER, _OVER = 0.19, 0.07


def opening_row(evaluation: Evaluation) -> int:
    """The first; but of many axes, where that is a corner or padding, the worst."""
    losses = evaluation.row_losses
    return int(losses.argmax()) if evaluation.scene.tensor_shape and losses is not None else 0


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
    rival = int(np.delete(pair.inputs[0], true[0]).argmax())
    return (row, true[0]), (row, rival + (rival >= true[0]))


@quietly
def cell_spans(
    evaluation: Evaluation, cells: Sequence[Cell], trail: Sequence[Evaluation] = ()
) -> list[Interval]:
    """A range for each cell that holds its value, its `trail` and the place where it should be."""
    problem = evaluation.problem
    # One column for each cell.
    visited = np.array([[at.problem.inputs[c] for c in cells] for at in (evaluation, *trail)])
    rows = [(problem.row(row), column) for row, column in cells]
    if problem.kind.span is not None:
        rivals = [rival for part, column in rows for rival in _rivals(part, column)]
        values = [*visited.flat, *rivals]
        # Axes of one kind share a range, so that arrows point the way they look.
        (low, high), cooling = problem.kind.span, min(evaluation.scene.temperature, 1)
        kind = replace(problem.kind, span=(cooling * low, cooling * high))
        return [span_around(kind, values, is_relative=bool(rivals))] * len(cells)
    goals = [evaluation.loss.goals(part.tables)[0, column] for part, column in rows]
    points = np.nan_to_num([goals, *visited], posinf=0, neginf=0).clip(-LARGEST, LARGEST)
    gap, size = np.abs(points - points[0]).max(), np.abs(points).max()
    side = min(gap, _FAR_SIDE) or max(size / 15, 2 / 3)
    lows = np.minimum(points.min(axis=0), points[0] - side)
    highs = np.maximum(points.max(axis=0), points[0] + side)
    # For the same reason, these share a width.
    reach = max(0.75 * (highs - lows).max(), 1e-9 * size, 1 / LARGEST)
    # A rate's range stops short of the pole at 0, unless a value or a goal is nearer still.
    nearest = min(points[1:].min(), points[0][points[0] > 0].min(initial=np.inf))
    least = min(reach / 30, nearest / 2) if problem.kind.domain[0] == 0 else -np.inf
    return [(max(mid - reach, least), max(mid, least) + reach) for mid in (lows + highs) / 2]


def _rivals(row: Problem, column: int) -> list[float]:
    """What a cell is measured against, where the loss bends there and not at a fixed place."""
    competes = row.loss.picks_a_class or row.activation.per_row
    if row.loss.active_roles[1].key != TARGETS and row.activation is IDENTITY and not competes:
        return [float(row.tables[1][0, column])]
    if competes and row.kind in (kinds.LOGIT, kinds.SCORE):
        return [float(np.delete(row.inputs[0], column).max(initial=-np.inf))]
    return []


@quietly
def other_span(evaluation: Evaluation, cell: Cell, key: str) -> Interval:
    """The range of a cell in a later table, which holds the prediction that it is compared with."""
    part, kind = evaluation.problem.row(cell[0]), evaluation.scene.kind(key)
    own = evaluation.scene.tables[key].value(cell)
    output, second = (float(table[0, cell[1]]) for table in part.activated()[:2])
    if kind.span is None:
        low, high = percentile_span(np.array([own, output]), 0)
        room = max(high - low, 1)
        return low - room, high + room
    if kind is part.output_kind:
        return span_around(kind, [own, output], is_relative=True)
    # A variance is best at the squared error.
    return span_around(kind, [own, *[np.square(output - second)] * (kind.symbol == "v")])


def target_span(evaluation: Evaluation, prediction_span: Interval) -> Interval:
    """The range of the second table's number, in the landscape of a table with one cell."""
    problem = evaluation.problem
    kind, target = problem.loss.active_roles[1].kind, problem.tables[1].item()
    if kind.span is not None:
        return span_around(kind, [target, *kind.span])
    if problem.activation is IDENTITY:
        return prediction_span
    # The targets that the activation can reach.
    ends = problem.with_inputs(np.array(prediction_span, dtype=np.float64)[:, None])
    low, high = percentile_span(np.append(ends.activated()[0], target), 0)
    return low - 0.04 * (high - low), high + 0.04 * (high - low)


def span_around(kind: Kind, values: Sequence[float], is_relative: bool = False) -> Interval:
    """The kind's usual range, widened to hold `values` with room to move.

    Where only their differences matter, it first moves to values that all lie to one side.
    """
    finite = np.clip([value for value in values if np.isfinite(value)], -LARGEST, LARGEST)
    low, high = kind.span or (-1, 1)
    if is_relative and finite.size and (finite.min() > high or finite.max() < low):
        middle = float(np.round((finite.min() + finite.max()) / 2))
        low, high = distinct(middle + low, middle + high)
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
    return low - _UNDER * (high - low), high + _OVER * (high - low)


def next_curve_span(shown: Interval, wanted: Interval) -> Interval:
    """From `shown`, the least change that cuts off nothing of what `curve_span` framed."""
    height = (wanted[1] - wanted[0]) / (1 + _UNDER + _OVER)
    grown = (
        shown[0] if shown[0] < wanted[0] + _UNDER / 2 * height else wanted[0],
        shown[1] if shown[1] > wanted[1] - _OVER / 2 * height else wanted[1],
    )
    return grown if suits(grown, wanted) else wanted


def suits(shown: Interval, wanted: Interval) -> bool:
    """Whether a range still shows most of what is `wanted`, at a useful size."""
    shared = min(shown[1], wanted[1]) - max(shown[0], wanted[0])
    return shared > 0.7 * (wanted[1] - wanted[0]) and shared > 0.35 * (shown[1] - shown[0])


@quietly
def steep_slope(gradients: Array) -> float:
    """The size of a steep one of (n, 2) gradients; not the steepest, which may be beside a pole."""
    sizes = np.hypot(*gradients.T)
    sizes = np.sort(sizes[np.isfinite(sizes) & (sizes > 0)])
    # On a map that is mostly plateau, the plateau must not pass for steep.
    return float(max(sizes[int(0.85 * len(sizes))], sizes[-1] / 20)) if len(sizes) else 1.0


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
