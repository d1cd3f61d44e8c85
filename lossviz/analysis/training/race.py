"""Several runs on the same points, measured in ways that their different losses share."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from lossviz.analysis.evaluation.verdicts import Outcome, label_outcomes
from lossviz.analysis.landscape.sampling import in_strips
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.runs import Fit, run_together
from lossviz.losses import kinds
from lossviz.losses.activations import activation_for
from lossviz.losses.catalogue import loss_named
from lossviz.losses.numerics import Array, Interval, quietly, sigmoid
from lossviz.scene.pages import Run, Training
from lossviz.text.errors import InputError
from lossviz.text.message import Message

Objective = tuple[str, str | None]


def objective(run: Run) -> Objective:
    return run.loss, run.activation


class TrainingSet:
    """The points and a neuron for each objective. Raises `InputError` for unusable points."""

    def __init__(self, training: Training, options: Mapping[str, object]) -> None:
        values = training.points.values
        if values.shape[1] != 2:
            raise InputError(Message("The data needs exactly two columns, x and y."))
        if not np.isfinite(values).all():
            row = int(np.isfinite(values).all(axis=1).argmin()) + 1
            raise InputError(
                Message("Data, row {row}: x and y must both be finite numbers.", row=row)
            )
        self.inputs, self.targets = values[:, :1].copy(), values[:, 1:].copy()
        self.has_labels = bool(np.isin(self.targets, (0, 1)).all())
        self.neurons: dict[Objective, Neuron] = {}
        for loss, activation in dict.fromkeys(map(objective, training.runs)):
            as_signs = self.has_labels and loss_named(loss).roles[1].kind is kinds.SIGN
            targets = 2 * self.targets - 1 if as_signs else self.targets
            self.neurons[loss, activation] = Neuron(loss, activation, self.inputs, targets, options)

    def outputs(self, neuron: Neuron, z: Array) -> Array:
        outputs = neuron.outputs(z)
        return (outputs + 1) / 2 if self.has_labels and neuron.takes_signs else outputs

    @quietly
    def spans(self, start: Interval) -> list[Interval]:
        """Ranges of w and b that hold the start and the least-squares line, with room around."""
        x, y = (np.clip(column[:, 0], -1e70, 1e70) for column in (self.inputs, self.targets))
        if self.has_labels:
            goal, least = np.zeros(2), np.array([4 / max(np.abs(x).mean(), 1e-9), 4])
        else:
            weight = np.nan_to_num(((x - x.mean()) * y).mean() / x.var(), posinf=0, neginf=0)
            goal = np.array([weight, y.mean() - weight * x.mean()])
            least = np.maximum(np.abs(goal) / 2, 1e-3)
        first = np.clip(start, -1e70, 1e70)
        reach = np.maximum(1.25 * np.abs(first - goal), least).clip(max=1e71)
        return [(float(at - far), float(at + far)) for at, far in zip(goal, reach, strict=True)]


@dataclass(frozen=True, eq=False)
class RunResult:
    run: Run
    neuron: Neuron
    fit: Fit
    # For each step: the mean |output − y|, the share of labels right, and the gradient's length.
    errors: Array
    accuracies: Array
    gradient_sizes: Array

    def reached(self, step: int) -> int:
        """`step`, or the last one before the run stopped."""
        return max(min(step, int(np.isfinite(self.fit.losses).sum()) - 1), 0)

    @property
    @quietly
    def trouble(self) -> Message | None:
        losses = self.fit.losses
        if not self.fit.stopped and losses[-1] > 100 * abs(losses[0]) + 100:
            return Message("The loss is growing: each step overshoots further. Lower the rate.")
        return self.fit.stopped

    @quietly
    def sigmoid_slope(self, step: int) -> float:
        """σ′(z), averaged over the points."""
        z = self.neuron.logits(self.fit.path[step : step + 1])
        return float((sigmoid(z) * sigmoid(-z)).mean()) if self.neuron.has_sigmoid else np.nan

    @quietly
    def factors(self, step: int) -> tuple[float, float] | None:
        """∂L/∂p and σ′(z), where there is one point and a sigmoid."""
        if len(self.neuron.inputs) > 1 or not self.neuron.has_sigmoid:
            return None
        step = self.reached(step)
        inner = self.sigmoid_slope(step)
        if not inner > 0:
            return None
        return float(
            np.divide(self.neuron.slopes(*self.fit.path[step][:, None])[1].item(), inner)
        ), inner

    @property
    def first_all_right(self) -> int | None:
        return int(self.accuracies.argmax()) if (self.accuracies == 1).any() else None


def race(training_set: TrainingSet, training: Training) -> Iterator[list[RunResult] | None]:
    """None for each bit of work, and then the results."""
    results = {}
    for key, neuron in training_set.neurons.items():
        places = [place for place, run in enumerate(training.runs) if objective(run) == key]
        settings = [(training.runs[place].optimizer, training.runs[place].rate) for place in places]
        fits = yield from run_together(neuron, settings, np.array(training.start), training.steps)
        for place, fit in zip(places, fits, strict=True):
            measures = yield from _measures(training_set, neuron, fit.path)
            results[place] = RunResult(training.runs[place], neuron, fit, *measures)
            yield None
    yield [results[place] for place in sorted(results)]


def ranks(training_set: TrainingSet, results: list[RunResult], step: int) -> list[int]:
    """By accuracy where there are labels, and then by error. A run that stopped comes last."""
    scores = [
        tuple(
            np.nan_to_num(
                [-each.accuracies[step] * training_set.has_labels, each.errors[step]], nan=np.inf
            )
        )
        for each in results
    ]
    return [1 + sum(other < score for other in scores) for score in scores]


def _measures(
    training_set: TrainingSet, neuron: Neuron, path: Array
) -> Generator[None, None, Array]:
    def measure(parameters: Array) -> Array:
        outputs = training_set.outputs(neuron, neuron.logits(parameters))
        misses = np.abs(outputs - training_set.targets)[:, :, 0]
        right = label_outcomes(outputs, training_set.targets == 1, 0.5) == Outcome.RIGHT
        sizes = np.hypot(*neuron.gradients(parameters).T)
        return np.stack([misses.mean(axis=1), right.mean(axis=1), sizes], axis=1)

    cost = 6 * len(path) * len(neuron.inputs)
    measures = yield from in_strips(lambda strip: neuron.over(measure, *strip.T).T, path, cost)
    return np.where(np.isnan(path[:, 0]), np.nan, measures)


def racing_spans(
    training_set: TrainingSet, start: Interval, results: list[RunResult]
) -> list[Interval]:
    """The training set's ranges, widened for the runs that end well."""
    spans = np.array(training_set.spans(start))
    paths = [each.fit.path for each in results if not each.trouble]
    if paths:
        seen, width = np.vstack(paths), np.diff(spans)[:, 0]
        spans[:, 0] = np.clip(seen.min(axis=0) - 0.08 * width, spans[:, 0] - 2 * width, spans[:, 0])
        spans[:, 1] = np.clip(seen.max(axis=0) + 0.08 * width, spans[:, 1], spans[:, 1] + 2 * width)
    return [(low, high) for low, high in spans.tolist()]


def with_loss(run: Run, name: str) -> Run:
    """A loss on probabilities needs a sigmoid, and one on logits or scores wants none."""
    kind = loss_named(name).roles[0].kind
    activation = run.activation if kind is kinds.REAL else activation_for(kind).name
    return replace(run, loss=name, activation=activation)


def another_run(runs: tuple[Run, ...]) -> Run:
    """Like the last, with an optimiser that is not racing yet."""
    taken = {run.optimizer for run in runs}
    return replace(
        runs[-1],
        optimizer=next(
            name for name in ("momentum", "adam", "rmsprop", "sgd") if name not in taken
        ),
    )
