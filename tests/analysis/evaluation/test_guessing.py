import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.guessing import YardstickCache
from lossviz.analysis.evaluation.problem import Problem
from tests.cases import scene_of

RANDOM = np.random.default_rng(0)
LOGITS = RANDOM.normal(size=(6, 4))
LOG_P = LOGITS - np.log(np.exp(LOGITS).sum(axis=1, keepdims=True))
CLASSES = np.array([0, 3, -100, 3, 1, 3])
SOFT = RANDOM.dirichlet(np.ones(4), 6)
WEIGHTS = [1, 0, 2, 5]


def measured(*arguments, **options):
    return YardstickCache().measure(Evaluation(scene_of(*arguments, **options)))


@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
@pytest.mark.parametrize("targets", [CLASSES, SOFT, 0.5 * SOFT])
@pytest.mark.parametrize("smoothing", [0, 0.2])
@pytest.mark.parametrize("weight", [{}, {"weight": WEIGHTS}])
def test_guessing_is_the_loss_of_equal_logits(reduction, targets, smoothing, weight):
    options = {"reduction": reduction, "label_smoothing": smoothing, **weight}
    found = measured("cross_entropy", LOGITS, targets, **options)
    uniform = Evaluation(scene_of("cross_entropy", 0 * LOGITS, targets, **options)).value
    assert found.guessing == pytest.approx(uniform)
    assert found.is_ln_of_classes == (uniform == pytest.approx(np.log(4)))
    if targets is CLASSES:
        losses = -LOG_P[CLASSES >= 0, CLASSES[CLASSES >= 0]]
    else:
        losses = -(targets * LOG_P).sum(axis=1)
    assert found.perplexity == pytest.approx(np.exp(losses.mean()))


def test_the_three_forms_agree():
    classes = CLASSES.clip(0)
    expected = pytest.approx(tuple(measured("cross_entropy", LOGITS, classes)))
    assert measured("nll", LOG_P, classes, weight=WEIGHTS) == expected
    assert measured("categorical_cross_entropy", np.exp(LOG_P), classes) == expected


def test_there_is_nothing_to_say_of_other_losses_or_of_no_rows():
    assert measured("mse", LOGITS, SOFT) is None
    assert measured("cross_entropy", LOGITS, [-100] * 6) is None
    assert measured("cross_entropy", LOGITS, [1] * 6, weight=WEIGHTS) is None


def test_an_edit_computes_only_its_row(monkeypatch):
    scene, cache = scene_of("cross_entropy", LOGITS, CLASSES, weight=WEIGHTS), YardstickCache()
    cache.measure(Evaluation(scene))
    for key in ("predictions", "targets"):
        scene = scene.with_tables({key: scene.tables[key].with_cells({(1, 0): 2})})
        evaluation, rows, terms = Evaluation(scene), [], Problem.terms
        with monkeypatch.context() as patch:
            patch.setattr(Problem, "terms", counting(terms, rows))
            found = cache.measure(evaluation)
        assert rows == [1]
        assert found == pytest.approx(tuple(YardstickCache().measure(evaluation)))


def counting(terms, rows):
    return lambda problem: rows.append(len(problem.inputs)) or terms(problem)
