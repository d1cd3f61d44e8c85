"""The public functions that need no window."""

import math
import operator
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from lossviz.analysis.advice.adviser import all_advice
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.sampling import completed
from lossviz.analysis.landscape.slices import Slice
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.runs import Fit, run_together
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array, first_cell
from lossviz.scene.arguments import Shape, as_array, read_arguments
from lossviz.scene.table import MAX_CELLS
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
    start: Any = (0.0, 0.0),
    optimizer: str = "sgd",
    lr: Any = 0.1,
    steps: int = 300,
    activation: str | None = None,
    **options: Any,
) -> Fit:
    """Fit activation(w·x + b) to the targets by full-batch descent, as `torch.optim` does."""
    x, y = as_array(inputs, Message("Inputs")), as_array(targets, Message("Targets"))
    first = as_array(start, Message("Start")).ravel()
    if x.size != y.size or any(table.size not in (*table.shape, 1) for table in (x, y)):
        raise InputError(Message("Give one input and one target for each point."))
    if first.shape != (2,) or not np.isfinite(first).all():
        raise InputError(Message("start must be two finite numbers, (w, b)."))
    lr = lr.item() if getattr(lr, "shape", None) == () else lr
    if not isinstance(lr, Real) or not 0 <= float(lr) < math.inf:
        raise InputError(Message("lr must be a number, at least 0."))
    if not hasattr(steps, "__index__") or not 0 <= operator.index(steps) < MAX_CELLS / 2:
        raise InputError(
            Message("steps must be a whole number from 0 to {limit:,}.", limit=MAX_CELLS // 2 - 1)
        )
    tables = [x.ravel()] * len(loss_named(loss).roles)
    values = read_arguments(loss, tables, options | {"activation": activation}).options
    neuron = Neuron(loss, activation, x.reshape(-1, 1), y.reshape(-1, 1), values)
    result = completed(run_together(neuron, [(optimizer, float(lr))], first, steps))[0]
    if result.stopped and np.isnan(result.losses[0]):
        raise InputError(result.stopped)
    return result
