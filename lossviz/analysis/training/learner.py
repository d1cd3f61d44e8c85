"""One run's network and loss on the page's points: how targets are coded and outputs are read."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from lossviz.analysis.evaluation.verdicts import Outcome, class_outcomes
from lossviz.analysis.training.network import checked_network
from lossviz.analysis.training.objective import Objective, training_problem
from lossviz.analysis.training.planes import ParameterPlane
from lossviz.analysis.training.points import TrainingSet
from lossviz.losses import kinds
from lossviz.losses.activations import SIGMOID, activation_named
from lossviz.losses.arithmetic import Arithmetic
from lossviz.losses.catalogue import can_compare, loss_named
from lossviz.losses.numerics import Array, one_hot, quietly
from lossviz.losses.options import BROADCAST_WEIGHTS, CELL_WEIGHTS, Option
from lossviz.losses.similarity import HingeEmbedding
from lossviz.scene.pages import Run
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# Train takes the same losses as Compare: those of predictions and plain targets.
can_train = can_compare
# The best guess is sought on so many points.
_GUESSED_ON = 2000


def offered_options(loss: str) -> dict[str, Option]:
    """By name. The page codes the targets itself, and has no table for a weight a cell."""
    return {
        name: option
        for name, option in loss_named(loss).options().items()
        if option.is_shared and option not in (CELL_WEIGHTS, BROADCAST_WEIGHTS)
    }


def own_options(loss: str, options: Mapping[str, object]) -> dict[str, object]:
    keys = {option.key for option in offered_options(loss).values()}
    return {key: value for key, value in options.items() if key in keys}


def same_learner(run: Run) -> Run:
    """The run without what only its optimiser reads, or its network or its loss ignores."""
    return Run(
        run.loss,
        run.activation,
        "",
        0,
        run.hidden,
        run.hidden_activation if run.hidden else "tanh",
        options=own_options(run.loss, run.options),
    )


class Learner:
    """Raises `InputError` if the loss or its options do not suit the points."""

    def __init__(self, data: TrainingSet, run: Run) -> None:
        self.data, self.run = data, same_learner(run)
        loss, self._activation = loss_named(run.loss), activation_named(run.activation)
        has_a_column_each = loss.picks_a_class or self._activation.per_row
        if has_a_column_each and not data.classes:
            message = Message("{name} is for classification, and these targets are numbers.")
            name = loss.title if loss.picks_a_class else self._activation.title
            raise InputError(message.filled(name=name))
        outputs = data.classes if has_a_column_each or data.classes > 2 else 1
        self._centre, self._spread = 0.0, 1.0
        # Labels and counts must stay as they are, and so must targets behind an activation.
        if not data.classes and loss.roles[1].kind is kinds.REAL_TARGET and not run.activation:
            self._centre, self._spread = data.centres[-1], data.spreads[-1]
        self.network = checked_network(data.width, run.hidden, outputs, run.hidden_activation)
        targets = self._coded(loss.roles[1], outputs)
        problem = training_problem(run.loss, run.activation, self.run.options, targets, outputs)
        self.loss: Arithmetic = problem.loss
        everything = Objective(self.network, problem, data.scaled(data.inputs))
        self.objective = everything.part(data.order)
        self.held_out = everything.part(data.held) if len(data.held) else None
        self.has_sigmoid = SIGMOID in (self._activation, self.loss.built_in)
        self.scales_targets = data.is_standardised and (self._centre, self._spread) != (0, 1)

    @property
    def is_neuron(self) -> bool:
        """Whether it has only a weight and a bias."""
        return self.network.parameter_count == 2

    @cached_property
    def whole_plane(self) -> ParameterPlane:
        """For a neuron."""
        return ParameterPlane(self.objective, np.zeros(2), np.eye(2))

    def _coded(self, role: kinds.Role, outputs: int) -> Array:
        targets = self.data.targets[:, None]
        if not self.data.classes:
            return (targets - self._centre) / self._spread
        if role.kind_of(targets) is kinds.CLASS:
            return targets
        if role.kind is kinds.CLASS_LIST:
            return np.pad(targets, ((0, 0), (0, outputs - 1)), constant_values=-1)
        labels = targets if outputs == 1 else one_hot(targets, outputs)
        return 2 * labels - 1 if role.kind is kinds.SIGN else labels

    @quietly
    def predictions(self, outputs: Array) -> Array:
        """Shaped like the outputs: numbers in the user's units, or 1 for yes and 0 for no."""
        loss = self.loss
        meant = loss.meaning(self._activation.apply(outputs.swapaxes(-1, -2))).swapaxes(-1, -2)
        if not self.data.classes:
            return meant * self._spread + self._centre
        if isinstance(loss, HingeEmbedding):  # a small distance says yes
            return 1 - meant / (loss.margin or 1)
        if loss.roles[0].kind is kinds.LOG_PROBABILITY:
            return np.exp(meant)
        return (meant + 1) / 2 if loss.roles[1].kind is kinds.SIGN else meant

    def scores(self, outputs: Array) -> Array:
        """(classes, points). The largest wins, and a lead of 1 is certainty."""
        predictions = self.predictions(outputs)
        if predictions.shape[-2] > 1:
            return predictions
        return np.concatenate([1 - predictions, predictions], axis=-2)

    @quietly
    def quality(self, outputs: Array, rows: np.ndarray) -> Array:
        """For each network: the share of the rows that it gets right, or its mean |error|."""
        targets = self.data.targets[rows]
        if not self.data.classes:
            return np.abs(self.predictions(outputs)[..., 0, :] - targets).mean(axis=-1)
        is_true = (targets == np.arange(self.data.classes)[:, None]).T
        outcomes = class_outcomes(self.scores(outputs).swapaxes(-1, -2), is_true)
        return (outcomes == Outcome.RIGHT).mean(axis=-1)

    @quietly
    def costs(self, outputs: Array) -> Array:
        """Of each training point. Dice is no sum over points, so there it is the error."""
        if self.loss.degree is None:
            truth = self.objective.problem.tables[1].T
            return np.abs(self.predictions(outputs) - truth).sum(axis=0)
        costs = self.objective.terms(outputs)[0].sum(axis=-1)
        return costs - min(costs.min(), 0)

    @cached_property
    @quietly
    def guessing_loss(self) -> float:
        """With one number for every output and point: the best, by ever finer searches."""
        objective = self.objective
        sample = (
            objective.part(np.s_[:_GUESSED_ON]) if objective.points > _GUESSED_ON else objective
        )
        targets, shape = sample.problem.tables[1], (self.network.sizes[-1], sample.points)
        low, high = min(targets.min(), -8), max(targets.max(), 8)
        for _ in range(4):
            tried = np.linspace(low, high, 17)
            losses = sample.losses(tried[:, None, None] + np.zeros(shape))
            best = tried[np.nan_to_num(losses, nan=np.inf).argmin()]
            low, high = best - (high - low) / 16, best + (high - low) / 16
        return float(objective.losses(np.full((shape[0], objective.points), best)))

    @cached_property
    def misfit(self) -> Message | None:
        """PyTorch computes with targets that a loss is not meant for, and so does this."""
        kind = self.loss.active_roles[1].kind
        if self.data.classes or not kind.senseless(self.data.targets).any():
            return None
        message = Message("This loss is meant for {kind}, which these targets are not.")
        return message.filled(kind=kind.plural)
