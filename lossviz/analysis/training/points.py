"""The points of the Train page: checked, split into training and held-out ones, and scaled."""

from functools import cached_property

import numpy as np

from lossviz.losses.numerics import Array, first_cell, quietly
from lossviz.scene.pages import Training
from lossviz.text.errors import InputError
from lossviz.text.labels import Labels
from lossviz.text.message import Message, tr
from lossviz.text.numbers import brief

MOST_POINTS, MOST_INPUTS, MOST_CLASSES = 100_000, 100, 10
# Multiples of it spread evenly over 0 to 1, so any stretch of rows has its share held out.
_GOLDEN = (5**0.5 - 1) / 2
# An input of this size saturates a fresh network.
_LARGE = 50


def row_numbers(training: Training) -> np.ndarray:
    """What each row was numbered when it was made."""
    rows = training.points.shape[0]
    numbers = np.arange(rows + len(training.removed))
    return numbers[~np.isin(numbers, training.removed)][:rows]


def is_held_out(numbers: np.ndarray | int, share: float) -> np.ndarray:
    """The first row never is."""
    return np.asarray(1 - numbers * _GOLDEN % 1 < share)


def class_count(training: Training) -> int:
    """0 where the targets are numbers."""
    targets = training.points.values[:, -1]
    are_labels = ((targets == 0) | (targets == 1) | np.isnan(targets)).all()
    return len(training.class_names) or 2 * bool(are_labels)


def column_names(training: Training) -> tuple[str, ...]:
    inputs, given = training.points.shape[1] - 1, training.column_names
    usual = ["x"] if inputs == 1 else [f"x{place + 1}" for place in range(inputs)]
    usual.append(tr("class") if training.class_names else "y")
    return tuple((given[c] if c < len(given) else "") or name for c, name in enumerate(usual))


def check_extent(rows: int, columns: int) -> None:
    if columns < 2:
        raise InputError(Message("The data needs a column for each input, and one for the target."))
    if rows > MOST_POINTS or columns - 1 > MOST_INPUTS:
        message = Message("Train takes at most {points:,} points with {inputs} inputs each.")
        raise InputError(message.filled(points=MOST_POINTS, inputs=MOST_INPUTS))


class TrainingSet:
    """Raises `InputError` for points that cannot be trained on."""

    @quietly
    def __init__(self, training: Training) -> None:
        values = training.points.values
        check_extent(*training.points.shape)
        self.inputs, self.targets = values[:, :-1], values[:, -1]
        self.classes = class_count(training)
        self.labels = Labels(self.classes, True, training.class_names)
        self.names = column_names(training)
        self._check(values)
        numbers = row_numbers(training)
        self.is_held = is_held_out(numbers, training.held_out)
        if self.is_held.all():
            self.is_held[0] = False
        self.held = np.flatnonzero(self.is_held)
        # The rows that are learned from, shuffled once, since files often come sorted by class.
        shuffle = np.random.RandomState(training.seed).random_sample(numbers[-1] + 1)[numbers]
        self.order = np.argsort(np.where(self.is_held, 2, shuffle))[: len(values) - len(self.held)]
        self.means = values[self.order].mean(axis=0)
        self.is_standardised = training.is_standardised
        self.centres, self.spreads = np.zeros(values.shape[1]), np.ones(values.shape[1])
        if training.is_standardised:
            spreads = values[self.order].std(axis=0)
            # A column that is constant differs from its mean only by rounding.
            varies = spreads > 1e-12 * np.abs(self.means)
            self.centres, self.spreads = self.means, np.where(varies, spreads, 1)

    @property
    def width(self) -> int:
        return self.inputs.shape[1]

    @cached_property
    def needs_standardising(self) -> bool:
        sizes = np.abs(np.column_stack([self.inputs, self.targets])).max(axis=0)
        return not self.is_standardised and bool((sizes > _LARGE).any())

    @cached_property
    def rare_class(self) -> int | None:
        """One that is so rare that accuracy hides how it fares."""
        counts = np.bincount(self.targets[self.order].astype(int)) if self.classes else np.ones(1)
        rarest = int(np.where(counts, counts, np.inf).argmin())
        return rarest if counts[rarest] < 0.5 * counts.mean() else None

    @quietly
    def scaled(self, inputs: Array) -> Array:
        """(points, inputs) in the user's units, as a network takes them."""
        return np.ascontiguousarray(((inputs - self.centres[:-1]) / self.spreads[:-1]).T)

    @cached_property
    @quietly
    def guess(self) -> float:
        """The accuracy of always naming the commonest class, or the error of the median."""
        targets = self.targets[self.order]
        if self.classes:
            return float(np.bincount(targets.astype(int)).max() / len(targets))
        return float(np.abs(targets - np.median(targets)).mean())

    def _check(self, values: Array) -> None:
        if (is_bad := ~np.isfinite(values)).any():
            row, column = first_cell(is_bad)
            message = Message("Data, row {row}, {column}: there is no finite number here.")
            raise InputError(message.filled(row=row + 1, column=self.names[column]), code="empty")
        if self.classes and (is_bad := ~np.isin(self.targets, range(self.classes))).any():
            row = int(is_bad.argmax())
            message = Message(
                "Data, row {row}: class {value} does not exist; the classes are 0 to {last}."
            )
            value = brief(self.targets[row])
            raise InputError(message.filled(row=row + 1, value=value, last=self.classes - 1))
