"""The numbers of a live scene that a lesson can name, such as $loss or $accuracy_b."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from lossviz.analysis.compare.models import side_scene
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.guessing import YardstickCache
from lossviz.analysis.evaluation.verdicts import row_outcomes, tally
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.simplex import has_distribution, split, split_of
from lossviz.analysis.pictures.shares import row_shares
from lossviz.analysis.pictures.subject import two_decimals
from lossviz.analysis.training.race import RunResult
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.pages import Models, Training
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message
from lossviz.text.numbers import brief, percent


@dataclass(frozen=True)
class Facts:
    """What the names are read from."""

    evaluation: Evaluation | None
    cell: Cell
    training: Training
    models: Models
    # Empty until the race has been trained to its end.
    results: Callable[[], list[RunResult]]
    # The step of the race that is showing. None is its last.
    race_step: Callable[[], int] | None = None

    @quietly
    def value(self, name: str) -> float | None:
        """None where the scene has no such number."""
        fact, places = _parsed(name)
        try:
            subject = self._subject(fact.of, places) if fact else None
            found = fact.read(subject) if fact and subject else None
        except (InputError, IndexError):
            return None
        return None if found is None else float(found)

    def _subject(self, of: str, places: tuple[int, ...]) -> object:
        if of == "points":
            return self.training
        if of == "model":
            return Evaluation(side_scene(self.models, *places))
        if of == "run":
            return _Run(self, *places)
        if of == "cell" and self.evaluation:
            row, column = (*places, *self.cell[len(places) :])
            has_cell = self.evaluation.scene.predictions.has((row, column))
            return _Cell(self.evaluation, row, column) if has_cell else None
        return self.evaluation


class _Cell:
    def __init__(self, evaluation: Evaluation, row: int, column: int) -> None:
        self.evaluation, self.row, self.column = evaluation, row, column
        self.part = evaluation.problem.row(row)

    def target(self) -> float:
        return self.part.loss.cell_targets(self.part.tables)[0, self.column]

    def output(self) -> float:
        return self.part.loss.meaning(self.part.activated()[0])[0, self.column]

    def row_loss(self) -> float | None:
        losses = self.evaluation.row_losses
        return None if losses is None else losses[self.row]

    def row_share(self) -> float | None:
        loss, total = self.row_loss(), self.evaluation.sums[0]
        return None if loss is None or not 0 < total < np.inf else float(loss / total)

    def split(self, part: str) -> float | None:
        if not has_distribution(self.evaluation.scene):
            return None
        return getattr(split(self.evaluation, self.row), part)

    def divergence(self, is_reversed: bool) -> float | None:
        if not has_distribution(self.evaluation.scene):
            return None
        logs, true = row_shares(self.evaluation, self.row)
        parts = split_of(np.log(true), np.exp(logs)) if is_reversed else split_of(logs, true)
        return parts.divergence

    def vectors(self, place: int) -> tuple[Array, Array]:
        tables = self.part.activated()
        if tables[0].shape != tables[place].shape:
            raise IndexError
        return tables[0][0], tables[place][0]

    def distance(self, place: int) -> float:
        return float(np.linalg.norm(np.subtract(*self.vectors(place))))

    def cosine(self) -> float:
        first, second = self.vectors(1)
        return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second)))


class _Run:
    def __init__(self, facts: Facts, place: int) -> None:
        self._facts, self._place, self.settings = facts, place, facts.training.runs[place]

    @cached_property
    def result(self) -> RunResult:
        return self._facts.results()[self._place]

    @property
    def step(self) -> int:
        showing = self._facts.race_step
        return self.result.reached(showing() if showing else self._facts.training.steps)

    @property
    def _has_answers(self) -> bool:
        """A model that starts from zeros ties on every point."""
        return bool(self.result.learner.data.classes and self.result.path[self.step].any())

    def now(self, measure: str) -> float | None:
        value = getattr(self.result, measure)[self.step]
        return None if np.isnan(value) else value

    def accuracy(self, measure: str) -> float | None:
        return self.now(measure) if self._has_answers else None

    def rare_found(self) -> float | None:
        rare = self.result.learner.data.rare_class
        return (
            None if rare is None or not self._has_answers else self.result.recall(rare, self.step)
        )

    def best_step(self) -> int | None:
        losses = self.result.held_losses
        return int(np.nanargmin(losses)) if np.isfinite(losses).any() else None


def _wrong_rows(evaluation: Evaluation) -> int | None:
    outcomes = row_outcomes(evaluation)
    return None if outcomes is None else tally(outcomes).not_right


def _yardstick(name: str) -> Callable[[Evaluation], float | None]:
    return lambda evaluation: getattr(YardstickCache().measure(evaluation), name, None)


def _short(value: float) -> str:
    """Three digits, for a number that is an outcome of training and no worked figure."""
    return f"{value:,.0f}" if 1000 <= value < 1e9 else brief(float(f"{value:.3g}"))


class Fact(NamedTuple):
    of: Literal["scene", "cell", "points", "model", "run"]
    meaning: Message
    read: Callable[[Any], Any]
    written: Callable[[float], str] = brief
    # It gives nothing away while the results are hidden.
    is_given: bool = False


FACTS = {
    "loss": Fact("scene", Message("Loss"), lambda e: e.value),
    "total": Fact("scene", Message("Sum of the terms"), lambda e: np.sum(e.sums[0])),
    "divisor": Fact("scene", Message("Divisor of the mean"), lambda e: e.divisor.value),
    "likelihood": Fact("scene", Message("Likelihood"), lambda e: np.exp(-np.sum(e.sums[0]))),
    "wrong": Fact("scene", Message("Number of wrong rows"), _wrong_rows),
    "guessing": Fact("scene", Message("Loss of a uniform guess"), _yardstick("guessing")),
    "perplexity": Fact("scene", Message("Perplexity"), _yardstick("perplexity"), _short),
    "rounded_loss": Fact(
        "scene",
        Message("Loss in the working’s precision"),
        lambda e: working(e, range(1)).value,
    ),
    "temperature": Fact(
        "scene", Message("Temperature"), lambda e: e.scene.temperature, is_given=True
    ),
    "prediction": Fact(
        "cell", Message("Number in the cell"), lambda c: c.part.inputs[0, c.column], is_given=True
    ),
    "target": Fact("cell", Message("Target"), _Cell.target, is_given=True),
    "output": Fact("cell", Message("Output"), _Cell.output, is_given=True),
    "error": Fact(
        "cell",
        Message("Distance from the target"),
        lambda c: abs(c.output() - c.target()),
        is_given=True,
    ),
    "probability": Fact(
        "cell",
        Message("Probability"),
        lambda c: np.exp(row_shares(c.evaluation, c.row)[0][c.column]),
        lambda share: brief(two_decimals(share)),
    ),
    "gradient": Fact(
        "cell",
        Message("Gradient"),
        lambda c: c.evaluation.gradient([c.row])[0, c.column],
    ),
    "row_loss": Fact("cell", Message("Loss of the row"), _Cell.row_loss),
    "row_share": Fact("cell", Message("Row’s share of the loss"), _Cell.row_share, percent),
    "entropy": Fact("cell", Message("Entropy"), lambda c: c.split("entropy")),
    "kl": Fact("cell", Message("KL divergence"), lambda c: c.split("divergence")),
    "forward_kl": Fact("cell", Message("Forward KL"), lambda c: c.divergence(False)),
    "reverse_kl": Fact("cell", Message("Reverse KL"), lambda c: c.divergence(True)),
    "cosine": Fact("cell", Message("Cosine"), _Cell.cosine, _short),
    "to_positive": Fact(
        "cell", Message("Distance to the positive"), lambda c: c.distance(1), _short, True
    ),
    "to_negative": Fact(
        "cell", Message("Distance to the negative"), lambda c: c.distance(2), _short, True
    ),
    "model_loss": Fact("model", Message("Loss"), lambda e: e.value),
    "model_wrong": Fact("model", Message("Number of wrong rows"), _wrong_rows),
    "data_mean": Fact(
        "points",
        Message("Mean of the points’ targets"),
        lambda t: t.points.values[:, -1].mean(),
    ),
    "data_median": Fact(
        "points",
        Message("Median of the points’ targets"),
        lambda t: np.median(t.points.values[:, -1]),
    ),
    "rate": Fact("run", Message("Learning rate"), lambda r: r.settings.rate, is_given=True),
    "parameters": Fact(
        "run",
        Message("Number of parameters"),
        lambda r: r.result.path.shape[1],
        brief,
        True,
    ),
    "points": Fact(
        "run",
        Message("Number of training points"),
        lambda r: len(r.result.learner.data.order),
        brief,
        True,
    ),
    "batch_size": Fact(
        "run", Message("Batch size"), lambda r: r.settings.batch_size, is_given=True
    ),
    "training_loss": Fact("run", Message("Training loss"), lambda r: r.now("losses"), _short),
    "validation_loss": Fact(
        "run", Message("Validation loss"), lambda r: r.now("held_losses"), _short
    ),
    "accuracy": Fact(
        "run", Message("Training accuracy"), lambda r: r.accuracy("qualities"), percent
    ),
    "validation_accuracy": Fact(
        "run",
        Message("Validation accuracy"),
        lambda r: r.accuracy("held_qualities"),
        percent,
    ),
    "recall": Fact("run", Message("Recall of the rare class"), _Run.rare_found, percent),
    "weight": Fact("run", Message("First weight"), lambda r: round(r.result.path[r.step, 0], 2)),
    "bias": Fact("run", Message("Final bias"), lambda r: round(r.result.path[-1, -1], 1)),
    "right_from": Fact(
        "run", Message("First step with no mistake"), lambda r: r.result.first_all_right
    ),
    "best_step": Fact("run", Message("Step of least validation loss"), _Run.best_step),
}
# What follows the name of a fact that is about one model or run.
LETTERS_OF = {"model": "ab", "run": "abcd"}


def fact_named(name: str) -> Fact | None:
    return _parsed(name)[0]


@lru_cache(maxsize=512)
def _parsed(name: str) -> tuple[Fact | None, tuple[int, ...]]:
    """A cell's fact may end in a row, or a row and a column, counted from 1."""
    stem, *endings = name.rsplit("_", 1)
    if (fact := FACTS.get(stem)) and fact.of in LETTERS_OF:
        letters = list(LETTERS_OF[fact.of])
        if endings and endings[0] in letters:
            return fact, (letters.index(endings[0]),)
        return None, ()
    for count in range(3):
        stem, *endings = name.rsplit("_", count)
        fact = FACTS.get(stem)
        are_places = all(each.isdecimal() and len(each) < 10 and int(each) for each in endings)
        if fact and fact.of not in LETTERS_OF and are_places and (not count or fact.of == "cell"):
            return fact, tuple(int(each) - 1 for each in endings)
    return None, ()
