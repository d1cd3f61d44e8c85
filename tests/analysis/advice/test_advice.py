import numpy as np
import pytest

import lossviz
from lossviz.analysis.advice.adviser import all_advice
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import sigmoid
from lossviz.scene.arguments import example_scene
from tests.cases import assert_close, case_id, evaluation_of, reference, scene_of, tables_of

MISTAKES = reference("mistakes")
WITHOUT_A_FIX = {"clamped", "all_ignored", "broadcast", "pytorch_differs"}
ERRORS = {
    "labels-from-one": "class 3 does not exist.*start at 1",
    "fractional-class": "a class is a whole number",
    "logits-into-bce": "2 is not a probability.*add a sigmoid",
    "rows-differ": "3 rows of Predictions, but 2 rows of Targets",
    "missing-number": "row 2 .1.: there is no number",
    "too-few-weights": "3 classes but 2 weights",
    "negative-delta": "must be positive",
}


def codes(advice):
    return [each.code for each in advice]


@pytest.mark.parametrize("case", MISTAKES, ids=case_id)
def test_reference_mistakes(case):
    if "error" in case:
        with pytest.raises(lossviz.InputError, match=ERRORS[case["id"]]):
            lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])
        return
    result = lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])
    assert_close(result.value, case["value"])
    assert case["advice"] in codes(result.advice) if case["advice"] else not result.advice


@pytest.mark.parametrize(
    "case",
    [c for c in MISTAKES if c.get("advice") and c["advice"] not in WITHOUT_A_FIX],
    ids=case_id,
)
def test_a_fix_ends_its_advice(case):
    scene = scene_of(case["loss"], *tables_of(case), **case["options"])
    (advice,) = [each for each in all_advice(Evaluation(scene)) if each.code == case["advice"]]
    assert all_advice(Evaluation(advice.fix.edit(scene))) == []


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (("cross_entropy", [[0, 0], [0, 0], [0, 0]], [1, 2, -100]), np.log(2)),
        (("bce", [2, -2], [1, 0]), np.log1p(np.exp(-2))),
        (("bce", [0.5, 0.5], [1, -1]), np.log(2)),
        (("categorical_cross_entropy", [[3, 3]], [0]), np.log(2)),
        (("mse", [1, 2, 9], [1, 4]), 2),
        (("mse", [[1], [2]], [[1, 4]]), 2),
        (("mse", [[1, 0], [1, 0]], [0, 1]), 0.5),
        (("nll", [[-1, -2]], [[0, 1]]), 2),
    ],
)
def test_errors_have_fixes(arguments, value):
    scene = scene_of(*arguments)
    with pytest.raises(lossviz.InputError) as raised:
        Evaluation(scene)
    assert_close(Evaluation(fix_for(scene, raised.value).edit(scene)).value, value)


@pytest.mark.parametrize("name", LOSSES)
def test_examples_draw_no_advice(name):
    assert all_advice(Evaluation(example_scene(name, LOSSES[name].example))) == []


def test_rounded_probabilities_are_sound():
    random = np.random.default_rng(3)
    for classes in (2, 3, 10, 100):
        p, y = random.dirichlet(np.ones(classes), (2, 50))
        labels = y.argmax(axis=1)
        for arguments in [
            ("categorical_cross_entropy", p.round(4), labels),
            ("cross_entropy", np.log(p), y.round(4)),
            ("nll", np.log(p).round(4), labels),
            ("kl_div", np.log(p).round(4), y.round(4)),
        ]:
            assert {*codes(lossviz.evaluate(*arguments).advice)} <= {"at_chance"}  # they are random


def test_broadcast_says_what_pytorch_returns():
    (advice,) = lossviz.evaluate("mse", [[1.0], [3.0]], [1.0, 2.0]).advice
    assert "1.5000" in str(advice)


def test_a_fault_in_the_last_of_many_rows_is_found():
    labels = np.zeros(100_000)
    labels[-1] = 2
    advice = lossviz.evaluate("bce_with_logits", labels - 3, labels).advice[0]
    assert "row 100000" in str(advice)


def test_small_weights_are_not_saturation():
    assert not lossviz.evaluate("bce", [5], [0], activation="sigmoid", weight=[0.001]).advice
    assert codes(lossviz.evaluate("bce", [0.5], [0], weight=[-1]).advice) == ["negative_weight"]


def test_the_floor_of_a_soft_target_is_its_entropy():
    evaluation = evaluation_of("cross_entropy", [[1, 2]], [0], label_smoothing=0.2)
    (floor,) = CellSlice(evaluation, (0, 0)).floors()
    assert_close(floor.value, -0.9 * np.log(0.9) - 0.1 * np.log(0.1))
    assert "entropy" in str(floor.label)


def is_called_probabilities(values, labels):
    return "sigmoid_twice" in codes(lossviz.evaluate("bce_with_logits", values, labels).advice)


def outputs(rows, centre, spread, seed):
    """A model's logits, and labels that are as likely as it says."""
    random = np.random.default_rng(seed)
    logits = random.normal(centre, spread, rows)
    return logits, random.random(rows) < sigmoid(logits)


@pytest.mark.parametrize("rows", [2, 8, 32, 1000])
@pytest.mark.parametrize("centre", [0.1, 0.2, 0.3])
def test_a_fresh_models_small_positive_logits_are_no_probabilities(rows, centre):
    assert not any(is_called_probabilities(*outputs(rows, centre, 0.03, s)) for s in range(40))


@pytest.mark.parametrize(
    ("rows", "centre", "spread"),
    [(4, 0.1, 0.1), (32, -0.2, 0.1), (32, 0, 0.5), (16, 0, 4), (128, -4, 2), (2000, -1.5, 0.4)],
    ids=["fresh", "fresh and low", "weak", "trained", "rare positives", "weak and rare"],
)
def test_probabilities_in_a_loss_for_logits_are_caught(rows, centre, spread):
    for seed in range(40):
        logits, labels = outputs(rows, centre, spread, seed)
        assert is_called_probabilities(sigmoid(logits), labels)


def test_one_negative_logit_in_a_late_row_clears_the_table():
    values = np.append(np.full(50_000, 0.9), -1)
    assert not is_called_probabilities(values, values > 0)


@pytest.mark.parametrize(
    ("arguments", "options", "is_stuck"),
    [
        (("margin_ranking", [9], [0.1], [1]), {"margin": 1}, False),
        (("margin_ranking", [-9], [0.9], [-1]), {"margin": 1}, False),
        (("hinge", [-9], [-1]), {}, False),
        (("soft_margin", [-9], [-1]), {}, False),
        (("hinge_embedding", [-9], [1]), {}, False),
        (("hinge_embedding", [9], [-1]), {}, False),
        (("poisson_nll", [9], [3]), {}, False),
        (("poisson_nll", [-9], [1]), {}, False),
        (("hinge", [9], [-1]), {}, True),
        (("soft_margin", [-9], [1]), {}, True),
        (("poisson_nll", [-9], [3]), {}, True),
        (("dice", [-9], [1]), {}, True),
    ],
)
def test_only_an_output_at_the_wrong_end_is_badly_wrong(arguments, options, is_stuck):
    advice = lossviz.evaluate(*arguments, activation="sigmoid", **options).advice
    assert ("saturated" in codes(advice)) == is_stuck
