"""What flows through a network at one step, and one parameter's chain rule for one point."""

from typing import NamedTuple

import numpy as np

from lossviz.analysis.training.network import RELU
from lossviz.analysis.training.race import RunResult
from lossviz.losses.numerics import Array, quietly
from lossviz.text.message import Message, tr
from lossviz.text.numbers import with_signs

MOST_LINES = 6


class Parameter(NamedTuple):
    """A weight from a `source` to a `unit` of a `layer`, all from 0; with no source, the bias."""

    layer: int
    unit: int
    source: int | None


class ChainLink(NamedTuple):
    """One link of the chain. Each line is a name and some arithmetic."""

    title: Message
    rule: str
    lines: list[tuple[str, str]]
    result: str = ""


def short(value: float) -> str:
    return with_signs(f"{value + 0.0:.3g}")


class Flow:
    """Over the points that one step learns from, which are these `rows` of the table."""

    @quietly
    def __init__(self, result: RunResult, step: int) -> None:
        self.learner, self.network = result.learner, result.learner.network
        objective, order = self.learner.objective, self.learner.data.order
        self.layers = self.network.layers(result.path[step := result.reached(step)])
        self.signals = self._all_signals = self.network.forward(self.layers, objective.inputs)
        self.rows = order[batch := result.schedule.batch(step, len(order))]
        if len(self.rows) < len(order):
            objective = objective.part(batch)
            self.signals = [signal[:, batch] for signal in self.signals]
        output_slopes = objective.output_slopes(self.signals[-1])
        self.slopes = self.network.backward(self.layers, self.signals, output_slopes)
        pairs = zip(self.slopes, self.signals, strict=False)
        self.gradients = [slopes @ signal.T for slopes, signal in pairs]

    @property
    def strongest_row(self) -> int:
        """The point that sends back the most."""
        return int(self.rows[np.abs(self.slopes[-1]).sum(axis=0).argmax()])

    def dead_units(self, layer: int) -> list[int]:
        """ReLUs that are off for every point, and so get no gradient."""
        if layer + 1 == len(self.layers) or self.network.activation is not RELU:
            return []
        return np.flatnonzero(~self._all_signals[layer + 1].any(axis=1)).tolist()

    def has(self, parameter: Parameter) -> bool:
        layer, unit, source = parameter
        sizes = self.network.sizes
        return layer < len(self.layers) and unit < sizes[layer + 1] and (source or 0) < sizes[layer]

    def name(self, column: int, unit: int) -> str:
        """Of a unit, where column 0 has the inputs."""
        data = self.learner.data
        if not column:
            return data.names[unit]
        if column < len(self.layers):
            return tr("unit {unit}", unit=unit + 1)
        return data.labels.column(unit) if self.network.sizes[-1] > 1 else tr("output")

    @quietly
    def shares(self, parameter: Parameter) -> Array:
        """What each point adds to the parameter's gradient."""
        layer, unit, source = parameter
        return self.slopes[layer][unit] * (1 if source is None else self.signals[layer][source])

    def summary(self, parameter: Parameter, point: int) -> Message:
        (layer, unit, source), shares = parameter, self.shares(parameter)
        weights, biases = self.layers[layer]
        return Message(
            "{symbol} = {value}. Point {row} adds {share} to its gradient, and all {count:,} "
            "add up to {total}.",
            symbol="b" if source is None else "w",
            value=short(biases[unit, 0] if source is None else weights[unit, source]),
            row=self.rows[point] + 1,
            share=short(shares[point]),
            count=len(shares),
            total=short(shares.sum()),
        )

    @quietly
    def chain(self, parameter: Parameter, point: int) -> list[ChainLink]:
        """From the loss back to the parameter, for one of its points."""
        (layer, unit, source), last = parameter, len(self.layers) - 1
        stages = [self._outputs(point, unit if layer == last else None)]
        for between in range(last - 1, layer, -1):
            title = Message("Through layer {layer}", layer=between + 1)
            stages.append(ChainLink(title, "∂L/∂a", self._largest(between, point)))
        if layer < last:
            stages += self._into_unit(layer, unit, point)
        slope = self.slopes[layer][unit, point]
        given = 1.0 if source is None else self.signals[layer][source, point]
        name = tr("bias") if source is None else self.name(layer, source)
        rule = f"∂L/∂{'z' if layer == last else 'a'} × {1 if source is None else tr('input')}"
        result = f"∂L/∂{'b' if source is None else 'w'} = {short(slope * given)}"
        lines = [(name, f"{short(slope)} × {short(given)}")]
        title = Message("At the bias") if source is None else Message("At the weight")
        return [*stages, ChainLink(title, rule, lines, result)]

    def _outputs(self, point: int, only: int | None) -> ChainLink:
        last = len(self.layers) - 1
        lines = self._largest(last, point)
        if only is not None:
            lines = [(self.name(last + 1, only), short(self.slopes[last][only, point]))]
        return ChainLink(Message("From the loss"), "∂L/∂z", lines)

    def _largest(self, layer: int, point: int) -> list[tuple[str, str]]:
        slopes = self.slopes[layer][:, point]
        units = _leading(slopes)
        lines = [(self.name(layer + 1, unit), short(slopes[unit])) for unit in units]
        hidden = len(slopes) - len(units)
        return lines + [(tr("{count} more", count=hidden), "…")] * bool(hidden)

    def _into_unit(self, layer: int, unit: int, point: int) -> list[ChainLink]:
        weights, later = self.layers[layer + 1].weights[:, unit], self.slopes[layer + 1][:, point]
        products = weights * later
        shown = _leading(products)
        lines = [
            (self.name(layer + 2, k), f"{short(weights[k])} × {short(later[k])}") for k in shown
        ]
        if len(shown) < len(products):
            lines.append((tr("the rest"), short(np.delete(products, shown).sum())))
        activation, total = self.network.activation, products.sum()
        through = activation.slope(self.signals[layer + 1][unit, point : point + 1]).item()
        symbol = "z" if layer + 2 == len(self.layers) else "a"
        return [
            ChainLink(
                Message("Into unit {unit}", unit=unit + 1),
                f"Σ w × ∂L/∂{symbol}",
                lines,
                f"∂L/∂h = {short(total)}",
            ),
            ChainLink(
                Message("Through {activation}", activation=activation.title),
                f"∂L/∂h × {activation.title}′(a)",
                [("", f"{short(total)} × {short(through)}")],
                f"∂L/∂a = {short(total * through)}",
            ),
        ]


def _leading(values: Array) -> list[int]:
    """All of them, or the largest, in their own order."""
    count = len(values) if len(values) <= MOST_LINES else MOST_LINES - 1
    return sorted(np.argsort(-np.abs(values), kind="stable")[:count].tolist())
