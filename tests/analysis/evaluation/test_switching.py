from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.switching import (
    example_instead,
    own_example,
    switch_example,
    switch_loss,
)
from lossviz.files.built_in.examples import examples
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.table import Table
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
    assert example_instead(untouched, "bce") == own_example(replace(untouched, loss="bce"))
    assert switch_loss(untouched, "bce").tables == untouched.tables
    assert example_instead(scene_of("l1", [0, 2, 3], [2, 2, 3]), "bce") is None


def test_an_example_stays_for_the_same_picture_if_it_fits():
    assert example_instead(examples()["l1"].scene, "mse") is None
    assert example_instead(examples()["cross-entropy"].scene, "l1").loss == "l1"
    hinge = own_example(replace(examples()["l1"].scene, loss="hinge"))
    assert example_instead(hinge, "margin_ranking").loss == "margin_ranking"


def test_what_was_typed_beside_an_example_is_not_lost():
    scene = examples()["cross-entropy"].scene
    smoothed = scene.with_option("label_smoothing", 0.2)
    assert example_instead(smoothed, "l1").options == {"label_smoothing": 0.2}
    weighted = scene.with_option("class_weights", Table(np.array([[1.0, 2, 3]])))
    assert example_instead(weighted, "l1") is None


@pytest.mark.parametrize("first", LOSSES)
def test_a_student_can_click_from_any_example_to_any_loss(first):
    start = own_example(replace(examples()["l1"].scene, loss=first))
    for second, third in product(LOSSES, ["mse", "cross_entropy"]):
        scene = start
        for name in (second, third):
            scene = example_instead(scene, name) or switch_example(scene, name)
        assert Evaluation(scene).scene.loss == third


@pytest.mark.parametrize("name", ["nll", "categorical_cross_entropy"])
def test_an_examples_logits_get_the_activation_that_the_next_loss_needs(name):
    scene = examples()["cross-entropy"].scene
    switched = switch_example(scene, name)
    assert example_instead(scene, name) is None
    assert Evaluation(switched).value == pytest.approx(Evaluation(scene).value)
    assert switch_example(switched, "cross_entropy") == scene


def test_an_example_gives_way_where_its_numbers_would_mean_something_else():
    assert example_instead(examples()["bce"].scene, "focal").loss == "focal"
    boxes = own_example(replace(examples()["l1"].scene, loss="iou"))
    assert example_instead(boxes.with_option("generalized", True), "bce_with_logits")
