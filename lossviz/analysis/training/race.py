"""Several runs on the same points, from one start and with one order of batches."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lossviz.analysis.training.learner import Learner, same_learner
from lossviz.analysis.training.planes import ParameterPlane, path_directions
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.runs import Schedule, Trainer
from lossviz.losses.numerics import Array, quietly, sigmoid
from lossviz.scene.pages import Run, Training
from lossviz.text.errors import InputError
from lossviz.text.message import Message

LETTERS = "ABCD"
# A run has settled once the last tenth of its steps changed the loss by less than this share of
# it, and of all that the loss has changed.
_OF_THE_LOSS, _OF_THE_FALL = 0.01, 0.0005


@dataclass(frozen=True, eq=False)
class RunResult:
    """As far as a run has come: at least its start."""

    run: Run
    learner: Learner
    schedule: Schedule
    path: Array
    # For each step. Quality is the accuracy or the mean error; NaN where nothing is held out.
    losses: Array
    qualities: Array
    held_losses: Array
    held_qualities: Array
    stopped: Message | None

    def reached(self, step: int) -> int:
        """`step`, or the last one before it that there is."""
        return min(step, len(self.path) - 1)

    def at(self, values: Array, step: int) -> float:
        return float(values[step]) if step < len(values) else np.nan

    def batch(self, step: int) -> np.ndarray | None:
        """The rows that the next step learns from; None if that is all of them."""
        order = self.learner.data.order
        rows = order[self.schedule.batch(step, len(order))]
        return rows if len(rows) < len(order) else None

    @property
    @quietly
    def trouble(self) -> Message | None:
        losses = self.losses
        if misfit := self.learner.misfit:
            return misfit
        if not self.stopped and losses[-1] > 100 * abs(losses[0]) + 100:
            return Message("The loss is growing: each step overshoots further. Lower the rate.")
        return self.stopped

    @quietly
    def is_moving(self, step: int) -> bool:
        """Judged by two stretches' means, so that the jitter of batches does not count."""
        losses = self.losses[: step + 1]
        length = max(len(losses) // 10, 1)
        if len(losses) < 10:
            return True
        before, now = losses[-2 * length : -length].mean(), losses[-length:].mean()
        little = max(_OF_THE_LOSS * abs(now), _OF_THE_FALL * abs(losses[0] - now))
        # A run may rest on a plateau, and then go on.
        later = np.abs(self.losses[-length:].mean() - now)
        return bool(abs(now - before) > little or later > 10 * little)

    def against_guessing(self, step: int) -> int:
        """The loss is below that of guessing (−1), within 2% of it (0), or above it (1)."""
        guessing = self.learner.guessing_loss
        if self.learner.objective.points == 1:  # one point is guessed exactly
            return -1
        gap, near = self.at(self.losses, step) - guessing, 0.02 * abs(guessing)
        return 1 if gap > near else 0 if gap > -near else -1

    def recall(self, label: int, step: int) -> float:
        """The share of one class's training points that it gets right."""
        learner, order = self.learner, self.learner.data.order
        if step >= len(self.path):
            return np.nan
        is_own = learner.data.targets[order] == label
        outputs = learner.objective.outputs(self.path[step])[:, is_own]
        return float(learner.quality(outputs, order[is_own]))

    @quietly
    def sigmoid_slope(self, step: int) -> float:
        """σ′(z) at the output, averaged over the points."""
        if not self.learner.has_sigmoid or step >= len(self.path):
            return np.nan
        z = self.learner.objective.outputs(self.path[step])
        return float((sigmoid(z) * sigmoid(-z)).mean())

    @quietly
    def factors(self, step: int) -> tuple[float, float] | None:
        """∂L/∂p and σ′(z), where there is one point and a sigmoid."""
        objective, step = self.learner.objective, self.reached(step)
        if objective.points > 1 or not (inner := self.sigmoid_slope(step)) > 0:
            return None
        return objective.output_slopes(objective.outputs(self.path[step])).item() / inner, inner

    @property
    def first_all_right(self) -> int | None:
        is_perfect = (self.qualities == 1) & bool(self.learner.data.classes)
        return int(is_perfect.argmax()) if is_perfect.any() else None

    @cached_property
    def path_plane(self) -> ParameterPlane:
        return ParameterPlane(self.learner.objective, self.path[-1], path_directions(self.path))


class _Runner:
    def __init__(self, run: Run, learner: Learner, training: Training) -> None:
        self.run, self.learner, network = run, learner, learner.network
        start = (
            np.array(training.start, float) if learner.is_neuron else network.initial(training.seed)
        )
        schedule = Schedule(
            run.optimizer, run.rate, training.steps, run.batch_size, run.weight_decay
        )
        self.trainer = Trainer(learner.objective, start, schedule)
        self._measures = np.full((3, training.steps + 1), np.nan)
        self.measured = 0
        self.advance(1)

    def advance(self, *most: int) -> None:
        trainer, learner, data = self.trainer, self.learner, self.learner.data
        outputs = trainer.advance(*most)
        measures = self._measures[:, self.measured : trainer.done]
        if len(outputs):
            measures[0] = learner.quality(outputs, data.order)
        if len(outputs) and (held := learner.held_out):
            outputs = held.outputs(trainer.path[self.measured : trainer.done])
            measures[1:] = held.losses(outputs), learner.quality(outputs, data.held)
        self.measured = trainer.done

    def result(self) -> RunResult:
        trainer, count = self.trainer, max(self.measured, 1)
        path, losses = trainer.path[:count], trainer.losses[:count]
        quality, held_losses, held_quality = self._measures[:, :count]
        return RunResult(
            self.run,
            self.learner,
            trainer.schedule,
            path,
            losses,
            quality,
            held_losses,
            held_quality,
            trainer.stopped,
        )


class Race:
    """One thread may call `advance` while another reads `results`. Raises `InputError`."""

    def __init__(self, training: Training, data: TrainingSet, known: list[Learner]) -> None:
        """Those of the `known` learners that still apply are used again, with their landscapes."""
        self.learners = [each for each in known if each.data is data]
        self._runners: list[_Runner] = []
        for letter, run in zip(LETTERS, training.runs, strict=False):
            try:
                self._runners.append(_Runner(run, self._learner(data, run), training))
            except InputError as error:
                if len(training.runs) == 1:
                    raise
                message = Message("{place}: {cause}", place=letter, cause=error.message)
                raise InputError(message, option=error.option, span=error.span) from None
        self.learners = list(dict.fromkeys(each.learner for each in self._runners))
        self._steps = training.steps

    @property
    def is_done(self) -> bool:
        return all(each.trainer.is_done for each in self._runners)

    @property
    def seconds(self) -> float:
        """A rough forecast. It is not measured, so that what hangs on it is the same every time."""
        a_step = (
            1e-5 * len(each.learner.network.sizes) + 3e-9 * each.learner.objective.effort
            for each in self._runners
        )
        return self._steps * sum(a_step)

    def advance(self, *most: int) -> None:
        """A stretch of the run that is furthest behind, of so many steps at `most`."""
        going = (each for each in self._runners if not each.trainer.is_done)
        min(going, key=lambda each: each.measured).advance(*most)

    def results(self) -> list[RunResult]:
        return [each.result() for each in self._runners]

    def finished(self) -> list[RunResult]:
        while not self.is_done:
            self.advance()
        return self.results()

    def _learner(self, data: TrainingSet, run: Run) -> Learner:
        if not (same := [each for each in self.learners if each.run == same_learner(run)]):
            self.learners += (same := [Learner(data, run)])
        return same[0]
