"""The optimisers of `torch.optim` with their defaults, on arrays."""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

import numpy as np

from lossviz.losses.numerics import Array
from lossviz.text.errors import look_up
from lossviz.text.message import Message

# Given each gradient in turn, the step to take for a learning rate of 1.
Stepper = Callable[[Array], Array]
MOMENTUM = 0.9


def _momentum(looks_ahead: bool) -> Stepper:
    velocity = np.zeros(())

    def step(gradient: Array) -> Array:
        nonlocal velocity
        velocity = MOMENTUM * velocity + gradient
        return gradient + MOMENTUM * velocity if looks_ahead else velocity

    return step


def _scaled(kept: float, added: float, epsilon: float) -> Stepper:
    squares = np.zeros(())

    def step(gradient: Array) -> Array:
        nonlocal squares
        squares = kept * squares + added * gradient * gradient
        return gradient / (np.sqrt(squares) + epsilon)

    return step


def _adam() -> Stepper:
    mean = squares = np.zeros(())
    count = 0

    def step(gradient: Array) -> Array:
        nonlocal mean, squares, count
        count += 1
        mean = mean + (gradient - mean) * (1 - 0.9)
        squares = 0.999 * squares + (1 - 0.999) * gradient * gradient
        root = sqrt(1 - 0.999**count)
        return mean * (root / (1 - 0.9**count)) / (np.sqrt(squares) + 1e-8 * root)

    return step


class Optimiser(NamedTuple):
    title: Message
    stepper: Callable[[], Stepper]
    # Whether weight decay shrinks the parameters apart, and is no part of the gradient.
    decouples_decay: bool = False


OPTIMISERS = {
    "sgd": Optimiser(Message("Gradient descent"), lambda: lambda gradient: gradient),
    "momentum": Optimiser(Message("Momentum"), lambda: _momentum(looks_ahead=False)),
    "nesterov": Optimiser(Message("Nesterov"), lambda: _momentum(looks_ahead=True)),
    "adagrad": Optimiser(Message("Adagrad"), lambda: _scaled(1, 1, 1e-10)),
    "rmsprop": Optimiser(Message("RMSprop"), lambda: _scaled(0.99, 1 - 0.99, 1e-8)),
    "adam": Optimiser(Message("Adam"), _adam),
    "adamw": Optimiser(Message("AdamW"), _adam, decouples_decay=True),
}


def optimiser_named(name: object) -> Optimiser:
    refusal = Message("There is no optimizer {name!r}. Choose one of: {known}.")
    return look_up(name, OPTIMISERS, refusal)
