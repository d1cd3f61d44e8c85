"""What one edit asks of the analysis must grow no faster than the table."""

import tracemalloc

import numpy as np
import pytest

from lossviz.analysis.advice.adviser import all_advice
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.analysis.landscape.maps import survey
from lossviz.analysis.landscape.slices import Slice
from lossviz.losses.catalogue import LOSSES
from tests.cases import assert_close, evaluation_of, random_scene


@pytest.mark.parametrize("activation", [None, "softmax"])
@pytest.mark.parametrize("shape", [(4, 400), (2, 20_000), (5_000, 10)])
@pytest.mark.parametrize("name", LOSSES)
def test_an_edit_takes_little_memory(name, shape, activation):
    scene = random_scene(name, shape, activation)
    tracemalloc.start()
    try:
        evaluation = Evaluation(scene)
        all_advice(evaluation)
        working(evaluation, range(2))
        chain_rule(evaluation, (0, 0))
        next(filter(None, CellSlice(evaluation, (0, 0)).trace((-3, 3))))
        next(filter(None, survey(Slice(evaluation, [(0, 0), (0, 1)]), (-3, 3), (-3, 3))))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 40e6


def test_a_multi_label_landscape_costs_the_same_at_any_width():
    evaluation = Evaluation(random_scene("multilabel_margin", (4, 1000)))
    assert Slice(evaluation, [(0, 0), (0, 1)]).cost(1) == 3


def pair_by_pair(scores, listed):
    """The definition, and its gradient."""
    value, gradient = 0, np.zeros(len(scores))
    for true in listed:
        for rival in set(range(len(scores))) - set(listed):
            if (shortfall := 1 - scores[true] + scores[rival]) > 0:
                value += shortfall
                gradient[[true, rival]] += -1, 1
    return value / len(scores), gradient / len(scores)


@pytest.mark.parametrize("seed", range(30))
def test_multi_label_ranking_and_fold_equal_every_pair_also_at_kinks(seed):
    random = np.random.default_rng(seed)
    scores, listed = random.integers(-3, 4, 12) / 2, random.integers(12, size=seed % 13).tolist()
    evaluation = evaluation_of("multilabel_margin", [scores], [(listed + [-1] * 12)[:12]])
    value, gradient = pair_by_pair(scores, listed)
    assert_close(evaluation.value, value)
    assert_close(evaluation.gradient()[0], gradient)
    for columns in ([0], [0, 1], [2, 3]):
        cut, moved = Slice(evaluation, [(0, column) for column in columns]), scores.copy()
        moved[columns] = random.integers(-3, 4, len(columns)) / 2
        value, gradient = pair_by_pair(moved, listed)
        assert_close(cut.values(*moved[columns, None]), [value])
        assert_close(cut.slopes(*moved[columns, None]), gradient[columns, None])


@pytest.mark.parametrize("activation", [None, "log_softmax"])
@pytest.mark.parametrize("classes", [4, 12])
def test_a_true_class_has_a_kink_for_each_rival(classes, activation):
    scores, lists = np.arange(classes) / 10, [0, 1] + [-1] * (classes - 2)
    evaluation = evaluation_of("multilabel_margin", [scores], [lists], activation=activation)
    *_, curves = CellSlice(evaluation, (0, 0)).trace((-3, 3))
    assert_close([kink.x for kink in curves.kinks], scores[2:] + 1, atol=1e-7)
