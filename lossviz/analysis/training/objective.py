"""A loss of a network's outputs on some points, as a function of the network's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.validation import checked_problem
from lossviz.analysis.training.network import Layer, Network
from lossviz.losses.activations import IDENTITY, SIGMOID, activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.notes import SILENT
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

# Few enough numbers in one layer's signals for them to stay in the processor's cache.
_CHUNK = 50_000


def training_problem(
    loss: str, activation: str | None, options: Mapping[str, object], targets: Array, outputs: int
) -> Problem:
    """Raises `InputError` for targets or options that the loss does not take."""
    loss_type = loss_named(loss)
    # Any outputs that the loss takes will do for checking the rest.
    row = np.arange(outputs, dtype=np.float64) if loss_type.takes_boxes() else np.full(outputs, 0.5)
    tables = Table(np.broadcast_to(row, (len(targets), outputs))), Table(targets)
    keyed = {role.key: table for role, table in zip(loss_type.roles, tables, strict=True)}
    scene = Scene(loss, keyed, options=options)
    checked = checked_problem(scene)
    temperature = replace(scene, activation=activation).outer_temperature()
    return Problem(activation_named(activation), checked.loss, checked.tables, 0, temperature)


class Objective:
    """`inputs` are (inputs, points), and a network's `outputs` are (outputs, points)."""

    def __init__(self, network: Network, problem: Problem, inputs: Array) -> None:
        self.network, self.problem, self.inputs = network, problem, inputs
        self.points = inputs.shape[1]
        self.divisor = problem.loss.divisor(problem.tables).value
        activation, loss = problem.loss.stable_pair(problem.activation)
        loss, targets = loss.with_fixed_targets(problem.tables)
        # In the outputs' memory order.
        tables = [problem.inputs, np.asfortranarray(targets)]
        self._quick = Problem(activation, loss, tables, 0, problem.temperature)
        # A batch in which every row is ignored has no gradient.
        self._scale = 1 / self.divisor / problem.temperature if self.divisor else 0.0
        self._ones = np.ones((self.points, 1))

    def part(self, rows: Any) -> "Objective":
        return Objective(self.network, self.problem.part(rows), self.inputs[:, rows])

    def terms(self, outputs: Array) -> tuple[Array, ...]:
        """For each kind of term, (points, 1) or (points, outputs)."""
        quick = self._quick
        activated = quick.activation.apply(self._divided(outputs))
        targets = quick.tables[1].astype(outputs.dtype, copy=False)
        return quick.loss.terms((activated, targets), SILENT)

    @quietly
    def losses(self, outputs: Array) -> Array:
        """One for each network, NaN where the loss does not take its outputs."""
        finished = self._quick.loss.finish(self._sums(outputs), self.divisor)
        values = finished.sum(axis=(-2, -1))
        # A sigmoid's output is always a probability, and checking it would double the cost.
        if self.problem.activation is not SIGMOID:
            outside = self.problem.with_inputs(outputs.swapaxes(-1, -2)).outside_domain()
            if outside is not None:
                values = np.where(outside.any(axis=(-2, -1)), np.nan, values)
        return values

    def output_slopes(self, outputs: Array) -> Array:
        """∂L/∂outputs. A run comes here at every step, so a plain mean is kept bare."""
        quick = self._quick
        loss, activation = quick.loss, quick.activation
        if loss.degree != 1:
            scales = loss.finish_slopes(self._sums(outputs), self.divisor)
            return quick.with_inputs(outputs.swapaxes(-1, -2)).gradient(scales).swapaxes(-1, -2)
        z = self._divided(outputs)
        activated = activation.apply(z)
        slopes = activation.pull_back(z, activated, loss.slopes((activated, quick.tables[1]))[0])
        return slopes.swapaxes(-1, -2) * self._scale

    def differentiate(self, layers: Sequence[Layer], gradient: Sequence[Layer]) -> Array:
        """Fills in the layers of the `gradient`, and returns the outputs."""
        signals = self.network.forward(layers, self.inputs)
        slopes = self.network.backward(layers, signals, self.output_slopes(signals[-1]))
        for (weights, biases), slope, signal in zip(gradient, slopes, signals, strict=False):
            np.matmul(slope, signal.swapaxes(-1, -2), out=weights)
            np.matmul(slope, self._ones, out=biases)
        return signals[-1]

    @quietly
    def outputs(self, parameters: Array) -> Array:
        inputs = self.inputs.astype(parameters.dtype, copy=False)
        return self.network.forward(self.network.layers(parameters), inputs)[-1]

    def values(self, parameters: Array) -> Array:
        """The loss of each of (networks, parameters), in their precision where that is safe."""
        is_plain = self._quick.activation is IDENTITY
        return np.concatenate(
            [
                self.losses(outputs if is_plain else outputs.astype(np.float64))
                for outputs in map(self.outputs, self.chunks(parameters))
            ]
        )

    @quietly
    def gradients(self, parameters: Array) -> Array:
        """Shaped like the (networks, parameters)."""
        gradients, layers = np.empty_like(parameters), self.network.layers
        for part, into in zip(self.chunks(parameters), self.chunks(gradients), strict=True):
            self.differentiate(layers(part), layers(into))
        return gradients

    def chunks(self, parameters: Array) -> list[Array]:
        step = max(_CHUNK // (self.points * max(self.network.sizes[1:])), 1)
        return [parameters[start : start + step] for start in range(0, len(parameters), step)]

    @property
    def effort(self) -> int:
        """About how many numbers one evaluation computes."""
        sizes = self.network.sizes
        return self.points * (sum(sizes[1:]) + sizes[0] // 4 + 3 * sizes[-1])

    def _divided(self, outputs: Array) -> Array:
        z = outputs.swapaxes(-1, -2)
        return z if self.problem.temperature == 1 else z / self.problem.temperature

    def _sums(self, outputs: Array) -> list[Array]:
        axes = -2 if self._quick.loss.by_column else (-2, -1)
        return [term.sum(axis=axes, keepdims=True) for term in self.terms(outputs)]
