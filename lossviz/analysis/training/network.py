"""A stack of fully connected layers, whose parameters are one flat vector.

Signals are (units, points), so that NumPy's inner loops are long. Parameters may have leading
axes, for many networks at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.text.errors import InputError, look_up
from lossviz.text.message import Message

MOST_LAYERS, MOST_UNITS = 3, 16


class HiddenActivation(NamedTuple):
    title: str
    # It overwrites its argument.
    apply: Callable[[Array], Array]
    # From its output.
    slope: Callable[[Array], Array]


def _sigmoid(sums: Array) -> Array:
    np.exp(np.negative(sums, out=sums), out=sums)
    sums += 1
    return np.reciprocal(sums, out=sums)


RELU = HiddenActivation("ReLU", lambda a: np.maximum(a, 0, out=a), np.sign)
HIDDEN_ACTIVATIONS = {
    "tanh": HiddenActivation("tanh", lambda a: np.tanh(a, out=a), lambda h: 1 - h * h),
    "relu": RELU,
    "sigmoid": HiddenActivation("sigmoid", _sigmoid, lambda h: h * (1 - h)),
}


class Layer(NamedTuple):
    # (units, inputs) and (units, 1): views of the flat vector.
    weights: Array
    biases: Array


@dataclass(frozen=True)
class Network:
    # The inputs, each hidden layer, and the outputs.
    sizes: tuple[int, ...]
    activation: HiddenActivation

    @property
    def parameter_count(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.sizes))

    def layers(self, parameters: Array) -> list[Layer]:
        """In the order of `parameters_to_vector`: each layer's weights, and then its biases."""
        layers, start, batch = [], 0, parameters.shape[:-1]
        for inputs, units in pairwise(self.sizes):
            end = start + units * inputs
            weights = parameters[..., start:end].reshape(*batch, units, inputs)
            layers.append(Layer(weights, parameters[..., end : end + units, None]))
            start = end + units
        return layers

    def initial(self, seed: int) -> Array:
        """Zeros with no hidden layer; otherwise uniform within ±1/√inputs, as in `nn.Linear`."""
        parameters = np.zeros(self.parameter_count)
        for place, layer in enumerate(self.layers(parameters) if len(self.sizes) > 2 else ()):
            # Only the legacy generator's stream is frozen, and a saved seed must keep its start.
            random, reach = np.random.RandomState([seed, place]), layer.weights.shape[1] ** -0.5
            drawn = random.uniform(-reach, reach, (len(layer.biases), layer.weights.shape[1] + 1))
            layer.weights[:], layer.biases[:] = drawn[:, :-1], drawn[:, -1:]
        return parameters

    def forward(self, layers: Sequence[Layer], inputs: Array) -> list[Array]:
        """The inputs, what each hidden layer puts out, and the last layer's plain sums."""
        signals = [inputs]
        for place, (weights, biases) in enumerate(layers, 1):
            sums = weights @ signals[-1]
            sums += biases
            signals.append(sums if place == len(layers) else self.activation.apply(sums))
        return signals

    def backward(
        self, layers: Sequence[Layer], signals: Sequence[Array], slopes: Array
    ) -> list[Array]:
        """The slope of the loss at each layer's sums, from the `slopes` at the last."""
        found = [slopes]
        for place in range(len(layers) - 1, 0, -1):
            slopes = layers[place].weights.swapaxes(-1, -2) @ slopes
            slopes *= self.activation.slope(signals[place])
            found.append(slopes)
        return found[::-1]


def checked_network(inputs: int, hidden: Sequence[int], outputs: int, activation: str) -> Network:
    if len(hidden) > MOST_LAYERS or not all(1 <= units <= MOST_UNITS for units in hidden):
        raise bad_hidden_layers()
    refusal = Message("There is no hidden activation {name!r}. Choose one of: {known}.")
    return Network((inputs, *hidden, outputs), look_up(activation, HIDDEN_ACTIVATIONS, refusal))


def bad_hidden_layers() -> InputError:
    return InputError(
        Message(
            "Give up to {layers} hidden layers of 1 to {units} units each, such as 8, 8.",
            layers=MOST_LAYERS,
            units=MOST_UNITS,
        )
    )
