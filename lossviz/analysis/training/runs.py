"""One run of an optimiser on an objective, a stretch of steps at a time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lossviz.analysis.training.objective import Objective
from lossviz.analysis.training.optimisers import optimiser_named
from lossviz.analysis.training.planes import ParameterPlane, path_directions
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.arrays import as_array
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# A parameter this many times the size of the problem will not come back.
_RUNAWAY = 1e12
# A stretch takes a few milliseconds: so many steps, or so many numbers.
_MOST_STEPS, _MOST_EFFORT = 60, 400_000
_MOST_PATH_NUMBERS = 10_000_000


class Schedule(NamedTuple):
    optimizer: str
    rate: float
    steps: int
    # None for all the points at every step.
    batch_size: int | None = None
    weight_decay: float = 0.0

    def batch(self, step: int, points: int) -> slice:
        """The rows whose gradient leads from this step to the next."""
        size = min(self.batch_size or points, points)
        start = step % -(-points // size) * size
        return slice(start, min(start + size, points))


@dataclass(frozen=True, eq=False)
class Fit:
    # (steps + 1, parameters) and (steps + 1,), the start first. NaN from where a run stopped.
    path: Array
    losses: Array
    # Why it stopped early, or None.
    stopped: Message | None
    _objective: Objective = field(repr=False)

    @cached_property
    def directions(self) -> Array:
        """(2, parameters): orthonormal, the plane through the end that holds most of the path."""
        return path_directions(self._taken)

    def landscape(self, x: Any, y: Any) -> Array:
        """(len(y), len(x)): the loss at the end + x·directions[0] + y·directions[1], to 1e-4."""
        xs, ys = as_array(x, Message("x")).ravel(), as_array(y, Message("y")).ravel()
        check_size(xs.size * ys.size)
        plane = ParameterPlane(self._objective, self._taken[-1], self.directions)
        return plane.values(xs[None, :], ys[:, None])

    @property
    def _taken(self) -> Array:
        return self.path[: max(np.isfinite(self.losses).sum(), 1)]


class Trainer:
    """The first `done` rows of `path` and `losses` are final, so another thread may read them."""

    def __init__(self, objective: Objective, start: Array, schedule: Schedule) -> None:
        self.objective, self.schedule = objective, schedule
        check_length(schedule.steps, len(start))
        self._optimiser = optimiser_named(schedule.optimizer)
        self._stepper = self._optimiser.stepper()
        self.path = np.empty((schedule.steps + 1, len(start)))
        self.losses = np.empty(schedule.steps + 1)
        self.done = 0
        self.stopped: Message | None = None
        self._parameters = start.copy()
        self._batches: dict[int, Objective] = {}
        targets = objective.problem.tables[1]
        size = 1 + np.abs(start).max() + np.abs(targets[np.isfinite(targets)]).max(initial=0)
        self._limit = _RUNAWAY * float(size)

    @property
    def is_done(self) -> bool:
        return self.done == len(self.path) or self.stopped is not None

    @quietly
    def advance(self, most: int = _MOST_STEPS) -> Array:
        """Take a stretch of steps. Returns the outputs on all the points, for each that held."""
        objective, first = self.objective, self.done
        count = min(max(_MOST_EFFORT // objective.effort, 1), most, len(self.path) - first)
        path = self.path[first : first + count]
        outputs = self._descend(path)
        losses = self.losses[first : first + count] = objective.losses(outputs)
        has_run_away = ~(np.abs(path).max(axis=1) < self._limit)
        if (is_bad := has_run_away | ~np.isfinite(losses)).any():
            count = int(is_bad.argmax())
            cause = self._cause(has_run_away[count] or np.isinf(losses[count]), outputs[count])
            self.stopped = cause.filled(step=first + count)
        self.done += count
        return outputs[:count]

    def finished(self) -> Fit:
        while not self.is_done:
            self.advance()
        self.path[self.done :] = self.losses[self.done :] = np.nan
        return Fit(self.path, self.losses, self.stopped, self.objective)

    def _cause(self, has_diverged: bool, outputs: Array) -> Message:
        problem = self.objective.problem
        if has_diverged:
            return Message("Diverged at step {step}: each step overshoots further. Lower the rate.")
        outside = problem.with_inputs(outputs.T).outside_domain()
        if outside is None or not outside.any():
            return Message("Stopped at step {step}: the loss is undefined there, as ln(−1) is.")
        if problem.loss.takes_boxes():
            return Message(
                "Stopped at step {step}: an output is not a valid box, as x2 ≤ x1 or y2 ≤ y1."
            )
        return Message(
            "Stopped at step {step}: the output is not one that this loss takes. Add a sigmoid."
        )

    def _descend(self, path: Array) -> Array:
        whole, parameters, step_for = self.objective, self._parameters, self._stepper
        rate, decay = self.schedule.rate, self.schedule.weight_decay
        gradient, network = np.empty_like(parameters), whole.network
        layers, gradient_layers = network.layers(parameters), network.layers(gradient)
        is_whole = (self.schedule.batch_size or whole.points) >= whole.points
        outputs = np.empty((len(path), network.sizes[-1], whole.points))
        for place in range(len(path)):
            path[place] = parameters
            if is_whole:
                outputs[place] = whole.differentiate(layers, gradient_layers)
            else:
                self._batch(self.done + place).differentiate(layers, gradient_layers)
            if decay and self._optimiser.decouples_decay:
                parameters *= 1 - rate * decay
            elif decay:
                gradient += decay * parameters
            parameters -= rate * step_for(gradient)
        return outputs if is_whole else whole.outputs(path)

    def _batch(self, step: int) -> Objective:
        rows = self.schedule.batch(step, self.objective.points)
        if rows.start not in self._batches:
            self._batches[rows.start] = self.objective.part(rows)
        return self._batches[rows.start]


def check_length(steps: int, parameters: int) -> None:
    if (steps + 1) * parameters > _MOST_PATH_NUMBERS:
        raise InputError(
            Message(
                "A path holds at most {limit:,} numbers, so {count:,} parameters allow {steps:,} "
                "steps.",
                limit=_MOST_PATH_NUMBERS,
                count=parameters,
                steps=max(_MOST_PATH_NUMBERS // parameters - 1, 0),
            )
        )
