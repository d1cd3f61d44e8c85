"""The loss of one neuron on some points, as a function of its weight and bias."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.validation import checked_problem
from lossviz.analysis.landscape.sampling import CHUNK
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses import kinds
from lossviz.losses.activations import SIGMOID, activation_named
from lossviz.losses.arithmetic import Arithmetic
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message


def can_train(loss: type[Arithmetic]) -> bool:
    return len(loss.roles) == 2 and not loss.per_row and not loss.picks_a_class


class Neuron(Plane):
    """`inputs` and `targets` are columns. Coordinates are the weight and the bias."""

    def __init__(
        self,
        loss: str,
        activation: str | None,
        inputs: Array,
        targets: Array,
        options: Mapping[str, object],
    ) -> None:
        if not can_train(loss_named(loss)) or activation_named(activation).per_row:
            message = Message(
                "One neuron has one output, so it needs a loss and an activation for single cells."
            )
            raise InputError(message)
        if not np.isfinite(inputs).all():
            row = int(np.isfinite(inputs).argmin()) + 1
            raise InputError(Message("Inputs, row {row}: there is no finite number here.", row=row))
        # Any output that every loss takes will do for checking the targets and options.
        outputs = Table(np.full(inputs.shape, 0.5))
        scene = Scene(loss, {PREDICTIONS: outputs, TARGETS: Table(targets)}, options=options)
        self.inputs = inputs
        checked = checked_problem(scene)
        self.problem = Problem(activation_named(activation), checked.loss, checked.tables)
        self.divisor = self.problem.loss.divisor(self.problem.tables).value
        # (w·x + b) ÷ T is linear too, so the temperature costs a step nothing.
        temperature = replace(scene, activation=activation).checked_temperature()
        self._design = np.hstack([inputs, np.ones_like(inputs)]) / temperature
        self._across = np.ascontiguousarray(self._design.T)
        is_linear = self.problem.loss.degree == 1 and self.divisor
        self._mean = self._design / self.divisor if is_linear else None
        self.has_sigmoid = SIGMOID in (self.problem.activation, self.problem.loss.built_in)
        self.takes_signs = self.problem.loss.active_roles[1].kind is kinds.SIGN

    def cost(self, samples: int) -> int:
        # A race shows up to four landscapes in the time that one plot may take.
        return 4 * samples**2 * len(self.inputs)

    def values(self, *coordinates: Array) -> Array:
        return self.over(self._values, *coordinates)

    def slopes(self, *coordinates: Array) -> list[Array]:
        return list(np.moveaxis(self.over(self.gradients, *coordinates), -1, 0))

    @quietly
    def over(self, measure: Callable[[Array], Array], *coordinates: Array) -> Array:
        """`measure` of (n, 2) parameters, for each point of a grid."""
        points = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        flat, step = points.reshape(-1, 2), max(CHUNK // len(self.inputs), 1)
        joined = np.concatenate([measure(flat[at : at + step]) for at in range(0, len(flat), step)])
        return joined.reshape(points.shape[:-1] + joined.shape[1:])

    def gradients(self, parameters: Array) -> Array:
        """(n, 2) for (n, 2). A run calls this at every step, so it is kept bare."""
        loss, activation = self.problem.loss, self.problem.activation
        z = self.logits(parameters)
        tables = (activation.apply(z), self.problem.tables[1])
        if self._mean is not None:
            slopes = activation.pull_back(z, tables[0], loss.slopes(tables)[0])
            return slopes[:, :, 0].dot(self._mean)
        at = self.problem.with_inputs(z)
        sums = [term.sum(axis=1, keepdims=True) for term in at.terms()]
        scales = loss.finish_slopes(sums, self.divisor)
        return at.gradient(scales)[:, :, 0] @ self._design

    def logits(self, parameters: Array) -> Array:
        """(n, points, 1)."""
        return parameters.dot(self._across)[:, :, None]

    @quietly
    def outputs(self, z: Array) -> Array:
        """What the neuron predicts, on the scale of the targets."""
        return self.problem.loss.meaning(self.problem.activation.apply(z))

    def _values(self, parameters: Array) -> Array:
        at: Problem = self.problem.with_inputs(self.logits(parameters))
        values = at.loss.finish([term.sum(axis=(1, 2)) for term in at.terms()], self.divisor)
        # A sigmoid's output is always a probability, and checking it would double the cost.
        if at.activation is not SIGMOID and (outside := at.outside_domain()) is not None:
            values[outside.any(axis=(1, 2))] = np.nan
        return values
