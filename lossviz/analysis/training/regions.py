"""What a network predicts across the plot: a curve, a field of numbers, or regions of classes."""

from typing import NamedTuple

import numpy as np

from lossviz.analysis.landscape.contours import contour_lines
from lossviz.analysis.landscape.framing import percentile_span
from lossviz.analysis.training.learner import Learner
from lossviz.analysis.training.network import RELU
from lossviz.analysis.training.points import TrainingSet, class_count
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.scene.pages import Training

# So many points at most get a ring, if they cost this many times the average.
_MOST_RINGS, _COSTLY = 6, 2.5


def plotted_columns(training: Training) -> tuple[int, int]:
    """An input across; and up, another input or the target."""
    (across, up), target = training.plotted, training.points.shape[1] - 1
    return (across, up) if across != up and across < target and up <= target else (0, 1)


def plot_spans(training: Training) -> tuple[Interval, Interval]:
    """Around the points."""
    values, spans = training.points.grown(1, 2).values, []
    for column in plotted_columns(training):
        low, high = percentile_span(values[:, column], 0)
        room = (high - low) * (0.08 if len(values) > 1 else 2)
        if column == values.shape[1] - 1 and (classes := class_count(training)):
            low, high, room = 0, classes - 1, 0.2 if classes == 2 else 0.5
        spans.append((low - room, high + room))
    return spans[0], spans[1]


class InputGrid:
    """Points all over the plot. The inputs that are not plotted are at their means."""

    def __init__(
        self,
        data: TrainingSet,
        columns: tuple[int, int],
        spans: tuple[Interval, Interval],
        side: int,
    ) -> None:
        self.is_line = columns[1] == data.width
        self.xs, self.ys = (np.linspace(*span, side) for span in spans)
        self.shape = 1 if self.is_line else side, side
        points = np.tile(data.means, (*self.shape, 1))
        points[..., columns[0]] = self.xs
        points[..., columns[1]] = self.ys[: self.shape[0], None]
        self._inputs = data.scaled(points.reshape(-1, data.width + 1)[:, :-1])

    @quietly
    def signals(self, learner: Learner, parameters: Array) -> list[Array]:
        return learner.network.forward(learner.network.layers(parameters), self._inputs)


class Regions(NamedTuple):
    # Shaped like the grid: the class that wins, and by how much, from 0 to 1.
    winners: np.ndarray
    leads: Array
    # (n, 2), broken by NaN.
    boundary: Array


@quietly
def regions(grid: InputGrid, learner: Learner, parameters: Array) -> Regions:
    scores = np.nan_to_num(learner.scores(grid.signals(learner, parameters)[-1]))
    scores = scores.reshape(-1, *grid.shape)
    if grid.is_line:
        scores = scores.repeat(2, axis=1)
    ys = grid.ys[[0, -1]] if grid.is_line else grid.ys
    winners, leads = np.zeros(scores.shape[1:], np.intp), _leads(scores)
    for index, lead in enumerate(leads[1:], 1):
        winners[lead > 0] = index
    # Probabilities jump from 0 to 1 between two samples, where their logarithms stay smooth.
    smooth = _leads(np.log(scores.clip(1e-300))) if scores.min() >= 0 else leads
    # Every boundary has two sides, so the first class's own outline adds nothing.
    lines = [
        contour_lines(grid.xs, ys, lead, np.zeros(1))[:, :2]
        for lead in smooth[1:]
        if lead.max() > 0
    ]
    return Regions(winners, leads.max(axis=0).clip(0, 1), np.vstack([np.empty((0, 2)), *lines]))


def _leads(scores: Array) -> Array:
    """Each class's score less its best rival's."""
    best, second = scores[0], np.full_like(scores[0], -np.inf)
    for score in scores[1:]:
        best, second = np.maximum(best, score), np.maximum(second, np.minimum(best, score))
    return scores - np.where(scores == best, second, best)


@quietly
def unit_responses(learner: Learner, signals: list[Array]) -> list[Array]:
    """The signals, from −1 to 1. Bounded ones keep theirs, so that a flat one looks it."""

    def stretched(signal: Array) -> Array:
        low, high = signal.min(axis=1, keepdims=True), signal.max(axis=1, keepdims=True)
        return (2 * signal - low - high) / (high - low)

    hidden, outputs = signals[1:-1], learner.predictions(signals[-1])
    if learner.network.activation is RELU:
        hidden = [each / each.max(axis=1, keepdims=True) for each in hidden]
    if not learner.data.classes:
        low, high = percentile_span(learner.data.targets, 0)
        outputs = (2 * outputs - low - high) / (high - low)
    scaled = [stretched(signals[0]), *hidden, outputs]
    return [np.nan_to_num(each).clip(-1, 1) for each in scaled]


def costliest_rows(learner: Learner, parameters: Array, among: np.ndarray) -> np.ndarray:
    """Of some rows, the training points that cost far more than most."""
    costs = np.nan_to_num(learner.costs(learner.objective.outputs(parameters)))
    count = min(_MOST_RINGS, len(costs))
    order = learner.data.order
    leading = np.argpartition(np.where(np.isin(order, among), -costs, np.inf), count - 1)[:count]
    leading = leading[np.isin(order[leading], among)]
    return order[leading[costs[leading] > _COSTLY * costs.mean()]]
