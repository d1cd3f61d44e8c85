"""Advice from the numbers themselves."""

import ml_dtypes
import numpy as np
import pytest

import lossviz
from lossviz.analysis.advice.adviser import advise, all_advice
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation, try_evaluating
from lossviz.losses.activations import SOFTMAX
from lossviz.losses.numerics import sigmoid
from tests.cases import assert_close, case_id, evaluation_of, reference, scene_of


def codes(*arguments, **options):
    return [each.code for each in lossviz.evaluate(*arguments, **options).advice]


@pytest.mark.parametrize("case", reference("diagnoses"), ids=case_id)
def test_reference_diagnoses(case):
    tables = [np.array(table, float).astype(case.get("dtype", float)) for table in case["tables"]]
    result = lossviz.evaluate(case["loss"], *tables, **case["options"])
    assert_close(result.value, float(case["value"]))
    found = [each.code for each in result.advice]
    assert case["advice"] in found if case["advice"] else not found


def predicted(loss, points, targets, steps, seed):
    """After the first 300 points, by eight tanh units that learn from those."""
    options = {"hidden": [8], "steps": steps, "lr": 0.02, "optimizer": "adam", "seed": seed}
    run = lossviz.fit(loss, points[:300], targets[:300], **options)
    first, biases, second = np.split(run.path[-1], [48, 56])
    outputs = len(second) // 9
    hidden = np.tanh(points[300:] @ first.reshape(8, 6).T + biases)
    return hidden @ second[:-outputs].reshape(outputs, 8).T + second[-outputs:]


def classifier(seed, shares, steps, rows):
    """A network's logits on points that it has not seen, and their classes."""
    random = np.random.default_rng(seed)
    classes = random.choice(len(shares), 300 + rows, p=shares)
    points = 1.5 * random.normal(size=(len(shares), 6))[classes] + random.normal(
        size=(300 + rows, 6)
    )
    return predicted("cross_entropy", points, classes, steps, seed), classes[300:]


def regressor(seed, steps, rows):
    random = np.random.default_rng(seed)
    points = random.normal(size=(300 + rows, 6))
    targets = points @ random.normal(size=6) / 3 + 0.3 * random.normal(size=len(points))
    return predicted("mse", points, targets, steps, seed).ravel(), targets[300:]


SHARES = [[0.5, 0.5], [0.85, 0.15], [0.25] * 4, [0.6, 0.2, 0.1, 0.1], [0.1] * 10]


@pytest.mark.parametrize("steps", [0, 5, 150])
@pytest.mark.parametrize("rows", [8, 64, 500])
def test_sound_models_draw_no_false_advice(steps, rows):
    outputs = [
        ("cross_entropy", *classifier(seed, shares, steps, rows))
        for seed, shares in enumerate(SHARES)
    ]
    outputs += [("mse", *regressor(seed, steps, rows)) for seed in range(3)]
    for loss, predictions, targets in outputs:
        for order in (np.arange(rows), np.argsort(targets)):
            result = lossviz.evaluate(loss, predictions[order], targets[order])
            is_no_better = result.value >= 0.98 * result.baseline
            assert {each.code for each in result.advice} <= (
                {"at_chance"} if is_no_better else set()
            )


def planted(seed):
    z, y = classifier(seed, SHARES[seed % len(SHARES)], 80, 200)
    classes, p, t = z.shape[1], *regressor(seed, 150, 200)
    masked = np.where((np.arange(len(z)) == 3)[:, None] & (np.eye(classes)[y] > 0), -np.inf, z)
    yield "at_chance", "cross_entropy", z, np.random.default_rng(seed).permutation(y)
    yield "at_chance", "mse", 0 * p + 0.1, t
    yield "targets_shifted", "cross_entropy", z, np.roll(y, 1)
    yield "targets_shifted", "mse", p, np.roll(t, -1)
    yield "classes_permuted", "cross_entropy", z, (y + 1) % classes
    yield "swapped_arguments", "cross_entropy", np.eye(classes)[y], z
    yield "softmax_over_batch", "nll", np.log(SOFTMAX.apply(z.T).T), y
    yield "sigmoid_before_softmax", "cross_entropy", sigmoid(z), y
    yield "hard_predictions", "cross_entropy", np.eye(classes)[z.argmax(axis=1)], y
    yield "scale_mismatch", "mse", p, 40 * t + 150
    yield "scale_mismatch", "l1", p, 100 * t
    yield "infinite_loss", "cross_entropy", masked, y
    yield "precision", "mse", np.float16(900 * p), np.float16(900 * t)


def test_planted_mistakes_are_named_first():
    cases = [case for seed in range(5) for case in planted(seed)]
    missed = [(code, found) for code, *given in cases if (found := codes(*given))[:1] != [code]]
    assert len(missed) <= 0.05 * len(cases), missed


def test_a_fix_gives_the_loss_that_its_advice_promised():
    fixed = set()
    for _, *given in planted(2):
        scene = scene_of(*given)
        for advice in all_advice(Evaluation(scene)):
            if advice.outcome is not None:
                assert_close(Evaluation(advice.fix.edit(scene)).value, advice.outcome)
                fixed.add(advice.code)
    assert fixed >= {"targets_shifted", "classes_permuted", "swapped_arguments", "scale_mismatch"}


def test_labels_that_cycle_are_relabelled_and_not_shifted():
    labels = np.concatenate([np.arange(150) % 5, np.random.default_rng(0).integers(5, size=100)])
    assert codes("cross_entropy", 5 * np.eye(5)[labels], (labels + 1) % 5)[0] == "classes_permuted"


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("mse", np.float16([300, 10]), np.float16([0, 0])), {}, "float16 this loss is inf"),
        (("bce", np.float32([18, 1]), np.float32([0, 1])), {"activation": "sigmoid"}, "is 50.1566"),
        (
            ("bce", np.array([7], ml_dtypes.bfloat16), [0]),
            {"activation": "sigmoid"},
            "bfloat16 this loss is 100",
        ),
    ],
)
def test_advice_gives_the_loss_in_the_type_that_the_tables_came_in(arguments, options, words):
    advice = lossviz.evaluate(*arguments, **options).advice
    assert words in str(next(each for each in advice if each.code == "precision"))


def test_rows_with_nan_are_counted_and_can_be_left_out():
    scene = scene_of("mse", [1, np.nan, 3, 4], [0, 0, 0, np.nan])
    error = try_evaluating(scene)[1]
    assert list(error.rows) == [1, 3]
    assert "2 of 4 rows have NaN" in str(error)
    assert Evaluation(fix_for(scene, error).edit(scene)).value == 5


def test_nan_in_an_ignored_row_is_no_error():
    result = lossviz.evaluate("cross_entropy", [[0, 0], [np.nan, 1]], [0, -100])
    assert_close(result.value, np.log(2))


def test_a_drag_gets_only_the_checks_of_its_first_rows():
    z, y = classifier(0, SHARES[2], 80, 200)
    assert list(advise(evaluation_of("cross_entropy", z, np.roll(y, 1)), is_dragging=True)) == [[]]


def test_a_model_that_has_learned_is_never_said_to_have_learned_nothing():
    z, y = classifier(0, SHARES[2], 80, 200)
    p, t = regressor(0, 150, 200)
    assert "sign flipped" in str(lossviz.evaluate("cross_entropy", -z, y).advice[0])
    assert "sign flipped" in str(lossviz.evaluate("mse", -p, t).advice[0])
    assert "do follow" in str(lossviz.evaluate("bce_with_logits", z[:, 1] + 9, y == 1).advice[-1])


def test_standardised_predictions_of_a_fair_model_are_on_another_scale():
    p, noise = np.random.default_rng(0).normal(size=(2, 200))
    assert codes("mse", p, 150 + 45 * p + 60 * noise) == ["scale_mismatch"]


def test_the_fixes_keep_labels_true_and_tokens_with_their_targets():
    z, y = classifier(2, SHARES[2], 80, 200)
    scene = scene_of("cross_entropy", z[:, [2, 0, 1, 3]], y)
    (advice,) = all_advice(Evaluation(scene))
    assert "0 → 1, 1 → 2, 2 → 0." in str(advice)
    assert (advice.fix.edit(scene).predictions.values == z).all()
    ids = np.roll(y, 1)
    scene = scene_of("cross_entropy", z[None], ids[None], row_names=[ids.astype(str)])
    fixed = all_advice(Evaluation(scene))[0].fix.edit(scene)
    assert [*map(int, fixed.row_names[:199])] == fixed.tables["targets"].values[:199, 0].tolist()
