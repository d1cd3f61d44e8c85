"""Functions that may stand between the table of predictions and the loss."""

import math
from abc import ABC, abstractmethod

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.kinds import Kind
from lossviz.losses.notes import SILENT, Notes
from lossviz.losses.numerics import (
    Array,
    below_row_maximum,
    limit_product,
    log_sigmoid,
    row_sum,
    sigmoid,
    takes_limits,
)
from lossviz.text.errors import look_up
from lossviz.text.message import Message


class Activation(ABC):
    name: str | None
    title: Message
    latex: str
    # The symbol of its output in the chain rule.
    symbol = "p"
    # Whether each output depends on the whole row.
    per_row = False
    # ln of this activation in one step, which cannot underflow.
    logarithm: "Activation | None" = None

    def before(self, loss_title: object) -> str:
        """“Sigmoid → MSE”, or the loss alone where there is no activation."""
        return f"{self.title} → {loss_title}" if self.name else str(loss_title)

    def takes(self, gives: Kind) -> Kind:
        """The kind of its input, when the loss reads its output as `gives`."""
        return kinds.LOGIT

    @abstractmethod
    def apply(self, z: Array, note: Notes = SILENT) -> Array: ...

    @abstractmethod
    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        """Turn a gradient with respect to the output into one with respect to `z`."""

    def input_for(self, z: Array, column: int, output: float) -> float:
        """The number in one column of a row that gives this output there, or about the nearest."""
        return output

    def column_slopes(self, z: Array, output: Array, column: int) -> Array:
        """∂output/∂z[column], for each output of a row."""
        unit = np.zeros_like(z)
        unit[..., column] = 1
        # Every Jacobian here but log_softmax's is symmetric, so its row is its column.
        return self.pull_back(z, output, unit)


class _Identity(Activation):
    name = None
    title = Message("None")
    latex = ""

    def takes(self, gives: Kind) -> Kind:
        return gives

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        return z

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return slope


class _LogSigmoid(Activation):
    name = "log_sigmoid"

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        if note:
            SIGMOID.apply(z, note)
        return note(Message("ln"), log_sigmoid(z))

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return limit_product(slope, sigmoid(-z))


class _Sigmoid(Activation):
    name = "sigmoid"
    title = Message("Sigmoid")
    latex = r"\sigma(z)"
    logarithm = _LogSigmoid()

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        return note(Message("sigmoid"), sigmoid(z))

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return limit_product(slope, output * (1 - output))

    def input_for(self, z: Array, column: int, output: float) -> float:
        share = kinds.PROBABILITY.confine(output)
        return math.log(share / (1 - share))


_DIVIDE = Message("divide by the sum")


def _softmax_parts(z: Array, note: Notes) -> tuple[Array, Array, Array]:
    shifted = z
    if note.subtracts_largest:
        shifted = note(Message("subtract the largest"), below_row_maximum(z))
    powers = note(Message("exp"), np.exp(shifted))
    return shifted, powers, note(Message("row sum"), row_sum(powers))


class _LogSoftmax(Activation):
    name = "log_softmax"
    title = Message("Log-softmax")
    latex = r"\ln\,\mathrm{softmax}(z)"
    symbol = "ln p"
    per_row = True

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        shifted, powers, total = _softmax_parts(z, note)
        if note:
            shares = note(_DIVIDE, powers / total)
            if not note.subtracts_largest:
                return note(Message("ln"), np.log(shares))
        # This is ln of that share, which keeps its digits where the share has underflowed.
        logs = np.subtract(shifted, np.log(total), out=None if note else shifted)
        return note(Message("ln"), logs)

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return slope - limit_product(np.exp(output), row_sum(slope))

    def input_for(self, z: Array, column: int, output: float) -> float:
        return SOFTMAX.input_for(z, column, math.exp(min(output, 0)))

    def column_slopes(self, z: Array, output: Array, column: int) -> Array:
        return (np.arange(z.shape[-1]) == column) - np.exp(output[..., column, None])


LOG_SOFTMAX = _LogSoftmax()


class _Softmax(Activation):
    name = "softmax"
    title = Message("Softmax")
    latex = r"\mathrm{softmax}(z)"
    per_row = True
    logarithm = LOG_SOFTMAX

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        _, powers, total = _softmax_parts(z, note)
        return note(_DIVIDE, np.divide(powers, total, out=None if note else powers))

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return limit_product(output, slope - row_sum(limit_product(slope, output)))

    def input_for(self, z: Array, column: int, output: float) -> float:
        others = np.logaddexp.reduce(np.delete(z, column))
        return float(
            SIGMOID.input_for(z, column, output) + others if others > -np.inf else z[column]
        )


class _Log(Activation):
    name = "log"
    title = Message("Log")
    latex = r"\ln p"
    symbol = "ln p"

    def takes(self, gives: Kind) -> Kind:
        return kinds.DISTRIBUTION if gives is kinds.LOG_PROBABILITY else kinds.POSITIVE

    def apply(self, z: Array, note: Notes = SILENT) -> Array:
        return note(Message("ln"), np.log(z))

    def pull_back(self, z: Array, output: Array, slope: Array) -> Array:
        return limit_product(slope, 1 / z)

    def input_for(self, z: Array, column: int, output: float) -> float:
        return float(np.exp(output))


IDENTITY = _Identity()
SIGMOID = _Sigmoid()
SOFTMAX = _Softmax()
LOG = _Log()
ACTIVATIONS = (IDENTITY, SIGMOID, SOFTMAX, LOG_SOFTMAX, LOG)
_BY_NAME = {each.name: each for each in ACTIVATIONS}
_FROM_AND_TO = {
    (kinds.LOGIT, kinds.PROBABILITY): SIGMOID,
    (kinds.LOGIT, kinds.SOFT_PROBABILITY): SIGMOID,
    (kinds.LOGIT, kinds.DISTRIBUTION): SOFTMAX,
    (kinds.LOGIT, kinds.LOG_PROBABILITY): LOG_SOFTMAX,
    (kinds.DISTRIBUTION, kinds.LOG_PROBABILITY): LOG,
}


def tempered(z: Array, temperature: float, for_softmax: bool, note: Notes = SILENT) -> Array:
    """z ÷ temperature. Rows for a softmax are shifted first, if they would overflow."""
    if temperature == 1:
        return z
    divided = z / temperature
    if for_softmax and temperature < 1 and takes_limits() and np.isinf(divided).any():
        overflows = (np.isinf(divided) != np.isinf(z)).any(axis=-1, keepdims=True)
        divided = np.where(overflows, below_row_maximum(z) / temperature, divided)
    return note(Message("÷ temperature"), divided)


def activation_for(wanted: Kind, given: Kind = kinds.LOGIT) -> Activation:
    """What makes the `wanted` kind of numbers out of the `given`; the identity if nothing does."""
    return _FROM_AND_TO.get((given, wanted), IDENTITY)


def activation_named(name: object) -> Activation:
    refusal = Message("There is no activation {name!r}. Choose None or one of: {known}.")
    return look_up(name, _BY_NAME, refusal)
