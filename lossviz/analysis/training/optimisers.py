"""The optimisers of `torch.optim` with their defaults, for one parameter each."""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

from lossviz.text.errors import look_up
from lossviz.text.message import Message

# Given each gradient in turn, the step to take for a learning rate of 1.
Stepper = Callable[[float], float]
MOMENTUM = 0.9


def _momentum(looks_ahead: bool) -> Stepper:
    velocity = 0.0

    def step(gradient: float) -> float:
        nonlocal velocity
        velocity = MOMENTUM * velocity + gradient
        return gradient + MOMENTUM * velocity if looks_ahead else velocity

    return step


def _scaled(kept: float, added: float, epsilon: float) -> Stepper:
    squares = 0.0

    def step(gradient: float) -> float:
        nonlocal squares
        squares = kept * squares + added * gradient * gradient
        return gradient / (sqrt(squares) + epsilon)

    return step


def _adam() -> Stepper:
    mean = squares = 0.0
    count = 0

    def step(gradient: float) -> float:
        nonlocal mean, squares, count
        count += 1
        mean += (gradient - mean) * (1 - 0.9)
        squares = 0.999 * squares + (1 - 0.999) * gradient * gradient
        return mean / (1 - 0.9**count) / (sqrt(squares) / sqrt(1 - 0.999**count) + 1e-8)

    return step


class Optimiser(NamedTuple):
    title: Message
    stepper: Callable[[], Stepper]


OPTIMISERS = {
    "sgd": Optimiser(Message("Plain descent"), lambda: lambda gradient: gradient),
    "momentum": Optimiser(Message("Momentum"), lambda: _momentum(looks_ahead=False)),
    "nesterov": Optimiser(Message("Nesterov"), lambda: _momentum(looks_ahead=True)),
    "adagrad": Optimiser(Message("Adagrad"), lambda: _scaled(1, 1, 1e-10)),
    "rmsprop": Optimiser(Message("RMSprop"), lambda: _scaled(0.99, 1 - 0.99, 1e-8)),
    "adam": Optimiser(Message("Adam"), _adam),
}


def optimiser_named(name: object) -> Optimiser:
    refusal = Message("There is no optimizer {name!r}. Choose one of: {known}.")
    return look_up(name, OPTIMISERS, refusal)
