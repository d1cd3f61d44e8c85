from dataclasses import replace
from itertools import product

import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.switching import own_example, switch_loss
from lossviz.files.built_in.examples import examples
from lossviz.losses.catalogue import LOSSES
from tests.cases import scene_of


def test_numbers_stay_and_targets_convert_both_ways():
    scene = examples()["model-1"].scene
    as_mse = switch_loss(scene, "mse")
    assert Evaluation(as_mse).value == Evaluation(examples()["model-1-mse"].scene).value
    assert switch_loss(as_mse, "nll").tables == scene.tables


def test_the_activation_stays_only_while_it_is_valid():
    assert switch_loss(examples()["confidently-wrong-mse"].scene, "bce").activation == "sigmoid"
    switched = switch_loss(examples()["log-softmax-then-nll"].scene, "bce")
    assert switched.activation is None
    assert switched.predictions.values[0, 0] == 0.8065


def test_only_an_untouched_example_gives_way():
    untouched = examples()["l1"].scene
    assert switch_loss(untouched, "bce") == own_example(replace(untouched, loss="bce"))
    own = scene_of("l1", [0, 2, 3], [2, 2, 3])
    assert switch_loss(own, "bce").tables == own.tables


@pytest.mark.parametrize("first", LOSSES)
def test_a_student_can_click_from_any_example_to_any_loss(first):
    start = own_example(replace(examples()["l1"].scene, loss=first))
    for second, third in product(LOSSES, ["mse", "cross_entropy"]):
        assert Evaluation(switch_loss(switch_loss(start, second), third)).scene.loss == third
