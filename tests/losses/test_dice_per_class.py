import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.slices import Slice
from tests.cases import assert_close, evaluation_of, random_scene

P, Y = [[1, 0, 0.5], [0, 0, 0.5]], [[1, 0, 0], [0, 0, 1]]


def test_an_empty_class_costs_nothing_and_is_named_where_it_has_no_value():
    assert_close(lossviz.evaluate("dice", P, Y, per_class=True).value, (0 + 0 + 1 / 3) / 3)
    with pytest.raises(lossviz.InputError, match="column 1: the loss is undefined"):
        lossviz.evaluate("dice", P, Y, per_class=True, smooth=0)


def test_a_class_that_softmax_all_but_empties_keeps_the_gradient_finite():
    options = {"activation": "softmax", "per_class": True, "smooth": 0}
    result = lossviz.evaluate("dice", [[0, -500, 0]], [[1, 0, 0]], **options)
    assert_close(result.gradient, [[-2 / 27, 0, 2 / 27]])


def test_the_working_adds_up_when_columns_are_left_out():
    total = working(evaluation_of("dice", P, Y, per_class=True), range(1)).total(range(2))
    assert total.expression == "((1 − (2 × 1 + 1) / (2 + 1)) + 0 + 0.3333) / 3"
    assert str(total.remark) == "0.3333 stands for the other columns"


def test_a_landscape_costs_the_same_at_any_size():
    scene = random_scene("dice", (300, 300)).with_option("per_class", True)
    assert Slice(Evaluation(scene), [(0, 0), (0, 1)]).cost(1) == 2


def test_one_output_trains_as_plain_dice_does():
    x, y = np.arange(4.0), [0, 0, 1, 1]
    runs = [lossviz.fit("dice", x, y, activation="sigmoid", per_class=c) for c in (False, True)]
    assert_close(runs[0].path, runs[1].path)
    assert_close(runs[0].losses, runs[1].losses)
