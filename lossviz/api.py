"""The public functions that need no window."""

import math
import operator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from lossviz.analysis.advice.adviser import all_advice
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.landscape.slices import Slice
from lossviz.analysis.training.network import bad_hidden_layers, checked_network
from lossviz.analysis.training.objective import Objective, training_problem
from lossviz.analysis.training.runs import Fit, Schedule, Trainer, check_length
from lossviz.losses.activations import activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import CLASS, PREDICTIONS
from lossviz.losses.numerics import Array, first_cell
from lossviz.scene.arguments import Shape, as_array, read_arguments
from lossviz.scene.table import check_size
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message


@dataclass(frozen=True, eq=False)
class Result:
    # A float; an array for reduction="none".
    value: Any
    # Of the first table as it was given; for reduction="none", of the sum.
    gradient: Array
    # What is probably wrong. Each item has a .code, and str() gives its sentence.
    advice: list[Advice]
    _evaluation: Evaluation = field(repr=False)

    @cached_property
    def gradients(self) -> list[Array | None]:
        """One for each table, shaped as that was given; None for classes and for ±1 labels."""
        scene = self._evaluation.scene
        _, *others = zip(scene.roles, scene.given_shapes, strict=True)
        return [self.gradient] + [
            _as_given(self._evaluation.gradient(key=key), shape)
            if scene.kind(key).is_real
            else None
            for key, shape in others
        ]


def _as_given(gradient: Array, shape: Shape) -> Array:
    """A number that was given for many cells gets the sum of their gradients."""
    own = (*shape, 1, 1)[:2]
    if gradient.size != math.prod(shape):
        shared = tuple(axis for axis in (0, 1) if own[axis] == 1)
        gradient = gradient.sum(axis=shared)
    return gradient.reshape(shape)


def evaluate(loss: str, /, *tables: Any, **options: Any) -> Result:
    """A loss's value and gradient. Tables and options are those of `torch.nn.functional`."""
    scene = read_arguments(loss, tables, options)
    given = scene.given_shapes[0]
    evaluation = Evaluation(scene)
    value: float | Array = evaluation.value
    if evaluation.loss.keeps_terms:
        shape = given[:-1] if evaluation.loss.per_row else given
        value = (evaluation.problem.terms()[0] + 0.0).reshape(shape)
    return Result(value, evaluation.gradient().reshape(given), all_advice(evaluation), evaluation)


def landscape(loss: str, /, *tables: Any, cells: Any, x: Any, y: Any, **options: Any) -> Array:
    """The loss, shaped (len(y), len(x)), as two cells of the first table run through x and y."""
    scene = read_arguments(loss, tables, options)
    given = scene.given_shapes[0]
    pair = _two_cells(cells, given, scene.predictions.shape)
    xs, ys = as_array(x, Message("x")).ravel(), as_array(y, Message("y")).ravel()
    heights = Slice(Evaluation(scene), pair).values(xs[None, :], ys[:, None])
    undefined = np.isnan(heights)
    if undefined.any():
        # Evaluating that point in full raises the error that names the cause.
        row, column = first_cell(undefined)
        moved = scene.predictions.with_cells({pair[0]: xs[column], pair[1]: ys[row]})
        Evaluation(scene.with_tables({PREDICTIONS: moved}))
    return heights


def _two_cells(cells: Any, given: Shape, table: Shape) -> list[Cell]:
    """Cells index the table as it was given, or as (row, column)."""
    pair: list[Cell] = []
    try:
        for cell in cells:
            index = [operator.index(each) for each in np.atleast_1d(cell)]
            shape = given if len(index) == len(given) else table
            place = [range(size)[each] for size, each in zip(shape, index, strict=True)]
            pair.append(divmod(int(np.ravel_multi_index(place, shape)), table[1]))
    except (TypeError, ValueError, IndexError):
        pair.clear()
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(
            Message(
                "cells must be two different (row, column) pairs, counted from 0, "
                "in a table of {rows} × {columns}.",
                rows=table[0],
                columns=table[1],
            )
        )
    return pair


def fit(
    loss: str,
    /,
    inputs: Any,
    targets: Any,
    *,
    hidden: Any = (),
    hidden_activation: str = "tanh",
    start: Any = None,
    seed: int = 0,
    optimizer: str = "sgd",
    lr: Any = 0.1,
    steps: int = 300,
    batch_size: int | None = None,
    weight_decay: Any = 0.0,
    activation: str | None = None,
    **options: Any,
) -> Fit:
    """Train a stack of linear layers on the points, as `torch.nn` and `torch.optim` do."""
    x, y = as_array(inputs, Message("Inputs")), as_array(targets, Message("Targets"))
    if x.shape == (1, y.size) and y.ndim == 1:  # one input for each target, written as a row
        x = x[0]
    x = x.reshape(len(np.atleast_1d(x)), -1)
    if len(x) != len(np.atleast_1d(y)):
        raise InputError(Message("Give one row of inputs and one target for each point."))
    if not np.isfinite(x).all():
        row = first_cell(~np.isfinite(x))[0] + 1
        raise InputError(Message("Inputs, row {row}: there is no finite number here.", row=row))
    problem = _training_problem(loss, y, activation, options)
    try:
        layers = [
            operator.index(units) for units in np.atleast_1d(() if hidden is None else hidden)
        ]
    except (TypeError, ValueError):
        raise bad_hidden_layers() from None
    network = checked_network(x.shape[1], layers, problem.inputs.shape[1], hidden_activation)
    schedule = Schedule(
        optimizer,
        _size("lr", lr),
        _count("steps", steps, 0),
        None if batch_size is None else _count("batch_size", batch_size, 1),
        _size("weight_decay", weight_decay),
    )
    check_length(schedule.steps, count := network.parameter_count)
    if start is None:
        first = network.initial(_count("seed", seed, 0))
    elif (first := as_array(start, Message("Start")).ravel()).size != count or not all(
        np.isfinite(first)
    ):
        message = Message(
            "start must be {count:,} finite numbers: each layer’s weights, then its biases."
        )
        raise InputError(message.filled(count=count))
    result = Trainer(Objective(network, problem, x.T.copy()), first, schedule).finished()
    if result.stopped and np.isnan(result.losses[0]):
        raise InputError(result.stopped)
    return result


def _training_problem(
    loss: str, targets: Array, activation: str | None, options: dict[str, Any]
) -> Problem:
    loss_type = loss_named(loss)
    if len(loss_type.roles) != 2:
        message = Message("{loss} takes three tables, and fit has only outputs and targets.")
        raise InputError(message.filled(loss=loss))
    table = targets.reshape(len(np.atleast_1d(targets)), -1)
    outputs = table.shape[1]
    if loss_type.roles[1].kind_of(table) is CLASS:
        counted = table[np.isfinite(table) & (table != options.get("ignore_index"))]
        outputs = int(counted.max(initial=0)) + 1
    check_size(len(table) * outputs)
    # Weights are shaped like the targets as they were given, unless a row is a unit.
    by_rows = loss_type.per_row or loss_type.picks_a_class or activation_named(activation).per_row
    blank = np.zeros((len(table), outputs) if by_rows else targets.shape)
    scene = read_arguments(loss, [blank, blank], options | {"activation": activation})
    return training_problem(loss, activation, scene.options, table, outputs)


def _size(name: str, value: Any) -> float:
    value = value.item() if getattr(value, "shape", None) == () else value
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(Message("{name} must be a number, at least 0.", name=name))
    return float(value)


def _count(name: str, value: Any, least: int) -> int:
    with suppress(TypeError):
        if least <= operator.index(value) < 2**32:
            return operator.index(value)
    message = Message("{name} must be a whole number from {least} to {most:,}.")
    raise InputError(message.filled(name=name, least=least, most=2**32 - 1))
