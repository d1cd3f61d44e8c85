"""The temperature that would lower the loss most (Guo et al., 2017)."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lossviz.analysis.diagnosis.readout import readout_of
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import (
    Work,
    remembered,
    row_sums,
    spread_rows,
    value_from,
    value_of,
)
from lossviz.losses import kinds
from lossviz.losses.activations import LOG_SOFTMAX, SOFTMAX
from lossviz.losses.kinds import PREDICTIONS, Kind
from lossviz.losses.numerics import Array, logit, quietly, sigmoid
from lossviz.losses.options import TEMPERATURE
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

_MOST_SEARCHED_CELLS, _STEPS = 10_000_000, 15
_RANGE = math.log(0.02), math.log(200)
_GOLDEN = (math.sqrt(5) - 1) / 2
_TEMPERED = (kinds.LOGIT, kinds.LOG_PROBABILITY, kinds.DISTRIBUTION, kinds.PROBABILITY)


class Tempering(NamedTuple):
    temperature: float
    value: float


@remembered
def best_temperature(evaluation: Evaluation) -> Work[Tempering | None]:
    """None without probabilities, and where hotter or colder is better without end."""
    problem, readout = evaluation.problem, (yield from readout_of(evaluation))
    has_own = TEMPERATURE.key in evaluation.loss.options()
    if problem.kind not in _TEMPERED or has_own or not readout.calibration[0].any():
        return None
    if not np.isfinite(evaluation.value) or evaluation.loss.degree is None:
        return None
    part = problem.part(spread_rows(problem.inputs.shape, _MOST_SEARCHED_CELLS))
    centre = math.log(problem.temperature)
    low, high = ends = [centre + end for end in _RANGE]
    losses: dict[float, float] = {}
    left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    for _ in range(_STEPS):
        for place in {left, right} - losses.keys():
            losses[place] = yield from _value_at(part, math.exp(place))
        if losses[left] <= losses[right]:
            high, right, left = right, left, right - _GOLDEN * (right - low)
        else:
            low, left, right = left, right, left + _GOLDEN * (high - left)
    if low in ends or high in ends:
        return None
    temperature = float(f"{math.exp((low + high) / 2):.2g}")
    value = yield from _value_at(problem, temperature)
    return (
        Tempering(temperature, value)
        if value <= evaluation.value
        else Tempering(problem.temperature, evaluation.value)
    )


def with_temperature(scene: Scene, temperature: float) -> Scene:
    """Logits get the option. Probabilities have none, and are rewritten."""
    if (kind := scene.kind(PREDICTIONS)) is kinds.LOGIT:
        return scene.with_option(TEMPERATURE.key, temperature)
    values = _tempered(np.asarray(scene.predictions.values), kind, temperature)
    return scene.with_tables({PREDICTIONS: Table(values)})


def _value_at(problem: Problem, temperature: float) -> Work[float]:
    if problem.kind is kinds.LOGIT:
        return (yield from value_of(replace(problem, temperature=temperature)))
    sums = []
    for _, part in problem.blocks():
        sums.append(
            (yield from row_sums(part.with_inputs(_tempered(part.inputs, part.kind, temperature))))
        )
    return value_from(problem, np.concatenate(sums, axis=1))


@quietly
def _tempered(values: Array, kind: Kind, temperature: float) -> Array:
    if kind is kinds.PROBABILITY:
        return sigmoid(logit(values) / temperature)
    if kind is kinds.DISTRIBUTION:
        return SOFTMAX.apply(np.log(values) / temperature)
    return LOG_SOFTMAX.apply(values / temperature)
