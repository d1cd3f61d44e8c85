"""Fills a caption's $names from the live scene, so that it stays true when a cell is edited."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from string import Template

import numpy as np

from lossviz.analysis.compare.models import side_scene
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.verdicts import row_outcomes, tally
from lossviz.analysis.landscape.simplex import has_distribution, split
from lossviz.analysis.training.race import RunResult
from lossviz.losses.numerics import quietly
from lossviz.scene.pages import Models, Training
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.numbers import brief


@dataclass
class Facts:
    """Each method is a name. Those that take a place end in _a to _d."""

    _scene: Scene
    _cell: Cell
    _training: Training
    _models: Models
    _results: Callable[[], list[RunResult]]

    @cached_property
    def _evaluation(self) -> Evaluation:
        return Evaluation(self._scene)

    @cached_property
    def _row(self) -> Problem:
        return self._evaluation.problem.part(np.s_[self._cell[0] : self._cell[0] + 1])

    def prediction(self) -> float:
        return self._scene.predictions.value(self._cell)

    def target(self) -> float:
        return self._row.loss.cell_targets(self._row.tables)[0, self._cell[1]]

    def output(self) -> float:
        return self._row.loss.meaning(self._row.activated()[0])[0, self._cell[1]]

    def loss(self) -> float:
        return self._evaluation.value

    def row_loss(self) -> float:
        losses = self._evaluation.row_losses
        return np.nan if losses is None else losses[self._cell[0]]

    def gradient(self) -> float:
        return self._evaluation.gradient([self._cell[0]])[0, self._cell[1]]

    def divisor(self) -> float:
        return self._evaluation.divisor.value

    def likelihood(self) -> float:
        return float(np.exp(-self._evaluation.sums[0]))

    def entropy(self) -> float:
        return (
            split(self._evaluation, self._cell[0]).entropy
            if has_distribution(self._scene)
            else np.nan
        )

    def kl(self) -> float:
        return (
            split(self._evaluation, self._cell[0]).divergence
            if has_distribution(self._scene)
            else np.nan
        )

    def data_mean(self) -> float:
        return self._training.points.values[:, -1].mean()

    def data_median(self) -> float:
        return float(np.median(self._training.points.values[:, -1]))

    def model_loss(self, place: int) -> float:
        return Evaluation(side_scene(self._models, place)).value

    def model_wrong(self, place: int) -> float:
        outcomes = row_outcomes(Evaluation(side_scene(self._models, place)))
        return np.nan if outcomes is None else tally(outcomes).not_right

    def right_from(self, place: int) -> float:
        step = self._results()[place].first_all_right
        return np.nan if step is None else step

    def bias(self, place: int) -> float:
        return round(self._results()[place].path[-1, -1], 1)

    def rate(self, place: int) -> float:
        return self._training.runs[place].rate


# These give nothing away while the results are hidden.
_GIVEN = ("prediction", "target", "output", "rate")
_PLACED = {
    "model_loss": "ab",
    "model_wrong": "ab",
    "right_from": "abcd",
    "bias": "abcd",
    "rate": "abcd",
}
_PLAIN = [name for name in vars(Facts) if name[0] != "_" and name not in _PLACED]
NAMES: dict[str, tuple[str, tuple[int, ...]]] = {name: (name, ()) for name in _PLAIN} | {
    f"{name}_{letter}": (name, (place,))
    for name, letters in _PLACED.items()
    for place, letter in enumerate(letters)
}


@quietly
def filled(caption: str, facts: Facts, is_hidden: bool) -> str:
    """A name that is not known stays as it was typed."""
    template, values = Template(caption), {}
    for name in set(template.get_identifiers()) & set(NAMES):
        method, arguments = NAMES[name]
        value = np.nan
        with suppress(InputError, IndexError):
            value = float(getattr(facts, method)(*arguments))
        text = "—" if np.isnan(value) else brief(round(value, 12))
        values[name] = "?" if is_hidden and method not in _GIVEN else text
    return template.safe_substitute(values)
