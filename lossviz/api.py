"""The public functions that need no window."""

import math
import operator
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from lossviz.analysis.advice.adviser import all_advice
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.diagnosis.baseline import best_constant
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import finished
from lossviz.analysis.explain.summary import as_html, as_lines, summary
from lossviz.analysis.landscape.slices import Slice
from lossviz.analysis.training.network import bad_hidden_layers, checked_network
from lossviz.analysis.training.objective import Objective, training_problem
from lossviz.analysis.training.runs import Fit, Schedule, Trainer, check_length
from lossviz.losses.activations import activation_named
from lossviz.losses.base import Loss
from lossviz.losses.criteria import read_criterion
from lossviz.losses.kinds import CLASS, PREDICTIONS
from lossviz.losses.numerics import Array, first_cell
from lossviz.scene.arguments import read_arguments
from lossviz.scene.arrays import as_array, given_array, holds_words
from lossviz.scene.layout import Layout, Shape, without_axis
from lossviz.scene.names import coded_labels, given_names
from lossviz.scene.scene import Scene
from lossviz.scene.table import check_size
from lossviz.scene.tensors import shared_shape
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.text.numbers import read_number


class Result:
    """All but the value is worked out when it is first asked for. `str()` gives the report."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation, self._scene = evaluation, evaluation.scene
        # A float; an array for reduction="none".
        self.value: Any = self._terms() if evaluation.loss.keeps_terms else evaluation.value

    @cached_property
    def gradient(self) -> Array:
        """Of the first table as it was given; for reduction="none", of the sum."""
        return self._as_given(self._evaluation.gradient(), self._scene.given_shapes[0])

    @cached_property
    def gradients(self) -> list[Array | None]:
        """One for each table, shaped as that was given; None for classes and for ±1 labels."""
        _, *others = zip(self._scene.roles, self._scene.given_shapes, strict=True)
        return [self.gradient] + [
            self._as_given(self._evaluation.gradient(key=key), shape)
            if self._scene.kind(key).is_real
            else None
            for key, shape in others
        ]

    @cached_property
    def advice(self) -> list[Advice]:
        """What is probably wrong. Each item has a .code, and str() gives its sentence."""
        return all_advice(self._evaluation)

    @cached_property
    def baseline(self) -> float | None:
        """The loss of the best constant prediction, where the loss has one."""
        found = finished(best_constant(self._evaluation))
        return found.value if found else None

    @cached_property
    def row_losses(self) -> Array | None:
        """Each row's terms, summed and shaped like labels; None for RMSE and Dice."""
        losses, layout = self._evaluation.row_losses, self._scene.layout or Layout()
        return None if losses is None else (losses + 0.0).reshape(layout.row_shape(len(losses)))

    def __str__(self) -> str:
        return "\n".join(as_lines(summary(self._evaluation)))

    def __repr__(self) -> str:
        return f"Result({self._scene.loss!r}, value={self.value!r})"

    def _repr_html_(self) -> str:
        return as_html(summary(self._evaluation))

    def _terms(self) -> Array:
        problem, given = self._evaluation.problem, self._scene.given_shapes[0]
        terms = np.concatenate([part.terms()[0] + 0.0 for _, part in problem.blocks()])
        if not problem.loss.per_row:
            return self._as_given(terms, given)
        layout = self._scene.layout
        return terms.reshape(without_axis(given, layout.axis) if layout else ())

    def _as_given(self, table: Array, shape: Shape) -> Array:
        """A number that was given for many cells gets the sum of their gradients."""
        layout = self._scene.layout
        tensor = layout.tensor(table) if layout else table
        if tensor.size != math.prod(shape):
            own = shared_shape(shape, tensor.shape) if tensor.ndim > 2 else (*shape, 1, 1)[:2]
            tensor = tensor.sum(axis=tuple(axis for axis, size in enumerate(own) if size == 1))
        return tensor.reshape(shape)


def evaluate(loss: Any, /, *tables: Any, **options: Any) -> Result:
    """A loss's value and gradient. Tables and options are those of `torch.nn.functional`."""
    return Result(Evaluation(read_arguments(loss, tables, options)))


def landscape(loss: Any, /, *tables: Any, cells: Any, x: Any, y: Any, **options: Any) -> Array:
    """The loss, shaped (len(y), len(x)), as two cells of the first table run through x and y."""
    scene = read_arguments(loss, tables, options)
    pair = _two_cells(cells, scene)
    xs, ys = as_array(x, Message("x")).ravel(), as_array(y, Message("y")).ravel()
    heights = Slice(Evaluation(scene), pair).values(xs[None, :], ys[:, None])
    undefined = np.isnan(heights)
    if undefined.any():
        # Evaluating that point in full raises the error that names the cause.
        row, column = first_cell(undefined)
        moved = scene.predictions.with_cells({pair[0]: xs[column], pair[1]: ys[row]})
        Evaluation(scene.with_tables({PREDICTIONS: moved}))
    return heights


def _two_cells(cells: Any, scene: Scene) -> list[Cell]:
    """Cells index the table as it was given, or as (row, column)."""
    pair: list[Cell] = []
    given, table = scene.given_shapes[0], scene.predictions.shape
    try:
        for cell in cells:
            index = [operator.index(each) for each in np.atleast_1d(cell)]
            shape = given if len(index) == len(given) else table
            place = [range(size)[each] for size, each in zip(shape, index, strict=True)]
            if scene.layout and scene.tensor_shape and shape is given:
                axis = scene.layout.axis
                place.append(place.pop(axis))
                shape = *without_axis(shape, axis), shape[axis]
            pair.append(divmod(int(np.ravel_multi_index(place, shape)), table[1]))
    except (TypeError, ValueError, IndexError):
        pair.clear()
    if (len(pair) != 2 or pair[0] == pair[1]) and len(given) > 2:
        message = Message("cells must be two different indices into the shape {shape}.")
        raise InputError(message.filled(shape=given))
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
    loss: Any,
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
    loss_type, own_options = read_criterion(loss)
    options = own_options | options
    x = as_array(inputs, Message("Inputs"))
    y = _training_targets(targets, loss_type, options.pop("class_names", None))
    if max(x.ndim, y.ndim) > 2:
        raise InputError(Message("Give one row of inputs and one target for each point."))
    if x.shape == (1, y.size) and y.ndim == 1:  # one input for each target, written as a row
        x = x[0]
    x = x.reshape(len(np.atleast_1d(x)), -1)
    if len(x) != len(np.atleast_1d(y)):
        raise InputError(Message("Give one row of inputs and one target for each point."))
    if not np.isfinite(x).all():
        row = first_cell(~np.isfinite(x))[0] + 1
        raise InputError(Message("Inputs, row {row}: there is no finite number here.", row=row))
    problem = _training_problem(loss_type, y, activation, options)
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


def _training_targets(targets: Any, loss: type[Loss], class_names: Any) -> Array:
    """Words are classes, in the order of their names or else of the alphabet."""
    title = Message("Targets")
    array = given_array(targets, title, takes_words=True)
    if not holds_words(array):
        return array.astype(np.float64)
    words = given_names(array, "labels").reshape(len(np.atleast_1d(array)), -1)
    is_numeric = all(read_number(word) is not None for word in set(words.flat))
    known = [] if is_numeric else sorted(set(words.flat) - {""})
    names = known if class_names is None else given_names(class_names, "class_names").tolist()
    table = coded_labels(words, loss.roles[1].kind, names, title)
    for (row, _), text in table.texts.items():
        cause = Message("“{text}” is not the name or number of a class.", text=text)
        place = Message("{table}, {row}", table=title, row=Message("row {row}", row=row + 1))
        raise InputError(Message("{place}: {cause}", place=place, cause=cause))
    return table.values.reshape(array.shape)


def _training_problem(
    loss_type: type[Loss], targets: Array, activation: str | None, options: dict[str, Any]
) -> Problem:
    loss = loss_type.name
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
