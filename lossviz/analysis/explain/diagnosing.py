"""All that the Diagnose page and the report say of a scene, a part at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lossviz.analysis.advice.adviser import advice_on
from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.diagnosis.baseline import Baseline, guessing
from lossviz.analysis.diagnosis.readout import Readout, readout_of
from lossviz.analysis.diagnosis.temperature import Tempering, best_temperature
from lossviz.analysis.diagnosis.tokens import is_text
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.sampling import last
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError

# With fewer rows, Explore's tables show them at a glance.
_MANY_ROWS, _MANY_TOKENS = 30, 10


class Diagnosis(NamedTuple):
    evaluation: Evaluation
    readout: Readout
    guess: Baseline | None = None
    tempering: Tempering | None = None
    advice: Sequence[Advice] = ()
    is_complete: bool = False


def diagnose(evaluation: Evaluation) -> Iterator[Diagnosis | None]:
    """The rows first, then the whole; and None while it works."""
    readout = yield from readout_of(evaluation)
    yield Diagnosis(evaluation, readout)
    guess = yield from guessing(evaluation)
    yield Diagnosis(evaluation, readout, guess)
    advice = yield from advice_on(evaluation)
    yield Diagnosis(evaluation, readout, guess, advice=advice)
    tempering = yield from best_temperature(evaluation)
    yield Diagnosis(evaluation, readout, guess, tempering, advice, is_complete=True)


def diagnosis_of(evaluation: Evaluation) -> Diagnosis:
    return last(diagnose(evaluation))


def opens_on_diagnosis(scene: Scene, error: InputError | None) -> bool:
    """Any error but NaN is mended in the tables."""
    least = _MANY_TOKENS if not error and is_text(scene) else _MANY_ROWS
    return scene.predictions.shape[0] >= least and (error is None or len(error.rows) > 0)
