"""Changes to the Train page's set-up, as functions from Training to Training."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lossviz.analysis.training.learner import own_options
from lossviz.analysis.training.network import MOST_UNITS
from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.analysis.training.points import (
    MOST_CLASSES,
    class_count,
    column_names,
    is_held_out,
    row_numbers,
)
from lossviz.analysis.training.shapes import drawn
from lossviz.losses import kinds
from lossviz.losses.activations import activation_for, activation_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.pages import MOST_HELD_OUT, Run, Training
from lossviz.scene.structure import ROWS, shrunk
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.message import Message
from lossviz.text.numbers import exact, read_number


def with_run(training: Training, place: int, **changes: Any) -> Training:
    runs = list(training.runs)
    runs[place] = replace(runs[place], **changes)
    return replace(training, runs=tuple(runs))


def with_loss(training: Training, place: int, name: str, usual: Mapping[str, object]) -> Training:
    """With the activation that the loss needs, and the `usual` options where the run has none."""
    run, loss = training.runs[place], loss_named(name)
    activation = activation_for(kind := loss.roles[0].kind).name
    # Squared errors on probabilities stay on probabilities.
    if kind is kinds.REAL and not activation_named(run.activation).per_row:
        activation = run.activation
    options = {**own_options(name, usual), **run.options}
    return with_run(training, place, loss=name, activation=activation, options=options)


def with_another_run(training: Training) -> Training:
    """Like the last, with an optimiser that is not racing yet."""
    taken = {run.optimizer for run in training.runs}
    unused = next(name for name in ("momentum", "adam", *OPTIMISERS) if name not in taken)
    return replace(training, runs=(*training.runs, replace(training.runs[-1], optimizer=unused)))


def without_run(training: Training, place: int) -> Training:
    return replace(training, runs=training.runs[:place] + training.runs[place + 1 :])


def with_units(training: Training, place: int, layer: int, change: int) -> Training:
    hidden = list(training.runs[place].hidden)
    hidden[layer] = min(max(hidden[layer] + change, 1), MOST_UNITS)
    return with_run(training, place, hidden=tuple(hidden))


def with_point(training: Training, point: Array) -> Training:
    """It gets a number that is never held out, since it is there to be learned from."""
    number = first = training.points.shape[0] + len(training.removed)
    while training.held_out and is_held_out(number, MOST_HELD_OUT):
        number += 1
    removed = (*training.removed, *range(first, number))
    return replace(training, points=training.points.extended(ROWS, point), removed=removed)


def with_cells(training: Training, row: int, values: Mapping[int, float]) -> Training:
    cells = {(row, column): value for column, value in values.items()}
    return replace(training, points=training.points.with_cells(cells))


def with_next_class(training: Training, row: int) -> Training:
    target = training.points.shape[1] - 1
    label = (training.points.value((row, target)) + 1) % (class_count(training) or np.nan)
    return with_cells(training, row, {target: label}) if np.isfinite(label) else training


def without_points(training: Training, rows: Iterable[int]) -> Training:
    rows = list(rows)
    points = shrunk(training.points, ROWS, rows)
    removed = (*training.removed, *row_numbers(training)[rows].tolist())
    return replace(training, points=points, removed=removed)


def without_incomplete_points(training: Training) -> Training:
    rows = np.flatnonzero(~np.isfinite(training.points.values).all(axis=1))
    return without_points(training, rows.tolist())


def with_recipe(training: Training, **amounts: Any) -> Training:
    """The points that the user has moved, relabelled, added or removed stay as they are."""
    if training.recipe is None:
        return training
    recipe = replace(training.recipe, **amounts)
    old, new, numbers = drawn(training.recipe), drawn(recipe), row_numbers(training)
    values = training.points.values.copy()
    if values.shape[1] == old.shape[1]:
        rows = np.flatnonzero(numbers < len(old))
        rows = rows[(values[rows] == old[numbers[rows]]).all(axis=1)]
        values[rows] = new[numbers[rows]]
    return replace(training, points=Table(values, training.points.texts), recipe=recipe)


def with_target(training: Training, column: int) -> Training:
    """Another column becomes the one to predict, and the old one an input."""
    before, training = training, _with_numbers(training)
    order = [*np.delete(range(training.points.shape[1]), column).tolist(), column]
    texts = {(row, order.index(c)): text for (row, c), text in training.points.texts.items()}
    points = Table(training.points.values[:, order], texts)
    names = tuple(column_names(training)[c] for c in order)
    classes = dict(enumerate(before.input_class_names))
    if None in map(read_number, before.class_names):  # numbers are back in the column
        classes[len(order) - 1] = before.class_names
    *others, own = (classes.get(c, ()) for c in order)
    moved = replace(training, points=points, column_names=names, recipe=None)
    moved = replace(moved, class_names=own, input_class_names=tuple(others))
    are_classes = not own and looks_like_classes(points.values[:, -1])
    return suited(with_classes(moved) if are_classes else moved, before)


def with_target_kind(training: Training, as_classes: bool) -> Training:
    if as_classes == bool(class_count(training)):
        return training
    if as_classes:
        return suited(with_classes(training), training)
    if None in map(read_number, training.class_names):
        raise InputError(Message("These classes have names, so they cannot be read as numbers."))
    if class_count(numbered := _with_numbers(training)):
        raise InputError(
            Message("Targets that are all 0 or 1 are classes. Any loss can take them.")
        )
    return suited(numbered, training)


def looks_like_classes(targets: Array) -> bool:
    """A few whole numbers that each come again and again."""
    known = targets[np.isfinite(targets)]
    count = len(np.unique(known))
    return 2 <= count <= min(MOST_CLASSES, len(known) / 4) and bool((known % 1 == 0).all())


def suited(training: Training, before: Training) -> Training:
    """With the most telling columns on the plot, and a new run for another kind of problem."""
    old, new = ((each.points.shape[1], class_count(each)) for each in (before, training))
    runs = (Run("cross_entropy" if new[1] else "mse", None, "adam", 0.01, hidden=(8,)),)
    return replace(
        training, runs=training.runs if old == new else runs, plotted=_telling_columns(training)
    )


def with_classes(training: Training) -> Training:
    values = training.points.values.copy()
    is_known = np.isfinite(values[:, -1])
    distinct, values[is_known, -1] = np.unique(values[is_known, -1], return_inverse=True)
    if not 2 <= len(distinct) <= MOST_CLASSES:
        message = Message(
            "Train takes 2 to {most} classes. Different values in this target: {count:,}."
        )
        raise InputError(message.filled(count=len(distinct), most=MOST_CLASSES))
    points, names = Table(values, training.points.texts), tuple(map(exact, distinct))
    return replace(training, points=points, class_names=names)


def _with_numbers(training: Training) -> Training:
    """Classes that are named by numbers get those back, and any others keep their indices."""
    values, numbers = training.points.values.copy(), list(map(read_number, training.class_names))
    if None not in numbers:
        for index, number in enumerate(numbers):
            values[training.points.values[:, -1] == index, -1] = number
    return replace(training, points=Table(values, training.points.texts), class_names=())


@quietly
def _telling_columns(training: Training) -> tuple[int, int]:
    """The two inputs that go most with the classes, or one and a numeric target."""
    values, classes = training.points.values, class_count(training)
    if values.shape[1] <= 3:
        return 0, 1
    values = values[np.isfinite(values).all(axis=1)][:5000]
    if len(values) < 2:
        return 0, 1
    targets = values[:, -1:] == np.arange(classes) if classes else values[:, -1:]
    inputs, targets = ((each - each.mean(0)) / each.std(0) for each in (values[:, :-1], targets))
    strengths = np.square(np.nan_to_num(inputs.T @ targets)).sum(axis=1)
    first, second = np.argsort(-strengths, kind="stable")[:2].tolist()
    return (min(first, second), max(first, second)) if classes else (first, values.shape[1] - 1)
