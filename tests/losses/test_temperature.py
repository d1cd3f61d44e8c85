"""The temperature divides the predictions wherever they are logits."""

from dataclasses import replace

import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.simplex import Triangle, move_prediction, point_of, split
from lossviz.analysis.landscape.slices import Slice, TargetPlane
from lossviz.files.report import Request, report
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.text.errors import InputError
from tests.cases import assert_close, evaluation_of, random_scene, refusal, scene_of

Z = np.array([[2.0, 0.5, -1.0], [0.3, 0.1, 1.2]])


def test_a_scene_has_it_only_while_the_predictions_are_logits():
    scene = scene_of("huber", Z, np.eye(2, 3), activation="sigmoid", temperature=4)
    assert list(scene.described_options()) == ["temperature", "reduction", "delta", "weight"]
    assert (scene.temperature, scene.option("temperature")) == (4, 4)
    assert (scene.default_option("temperature"), scene.default_option("delta")) == (1, 1)
    assert "temperature" not in scene.shared_options
    plain = replace(scene, activation=None)
    assert list(plain.described_options()) == ["reduction", "delta", "weight"]
    assert plain.temperature == 1
    assert Evaluation(plain).value == lossviz.evaluate("huber", Z, np.eye(2, 3)).value
    assert not refusal(plain.with_option("temperature", "warm"))


@pytest.mark.parametrize("wrong", [0, -1, np.inf, np.nan, "warm", None])
def test_a_wrong_one_is_marked_and_the_scene_can_still_be_described(wrong):
    scene = scene_of("cross_entropy", Z, [0, 1], temperature=wrong)
    with pytest.raises(InputError) as caught:
        Evaluation(scene)
    assert (caught.value.option, scene.temperature) == ("temperature", 1)


def test_it_is_refused_for_predictions_that_are_no_logits():
    with pytest.raises(InputError, match="divides logits, and these predictions are probabilities"):
        lossviz.evaluate("bce", [0.3], [1], temperature=2)
    with pytest.raises(InputError, match="divides logits"):
        lossviz.fit("mse", [1, 2], [0, 1], temperature=2)


@pytest.mark.parametrize("width", [3, 40])
@pytest.mark.parametrize(
    ("name", "activation"),
    [
        ("cross_entropy", None),
        ("kl_div", "log_softmax"),
        ("categorical_cross_entropy", "softmax"),
        ("multilabel_margin", "log_softmax"),
    ],
)
def test_a_folded_slice_is_that_of_the_divided_logits(name, activation, width):
    scene = random_scene(name, (2, width), activation)
    divided = scene.with_tables(
        {"predictions": type(scene.predictions)(scene.predictions.values / 4)}
    )
    warm, plain = (
        Slice(Evaluation(each), [(0, 0), (0, 1)])
        for each in (scene.with_option("temperature", 4), divided)
    )
    x, y = np.linspace(-3, 3, 5)[None], np.linspace(-2, 5, 4)[:, None]
    assert_close(warm.values(x, y), plain.values(x / 4, y / 4))
    assert_close(warm.slopes(x, y), np.divide(plain.slopes(x / 4, y / 4), 4))
    assert warm.cost(10) == plain.cost(10)


def test_the_landscape_of_one_cell_follows_it():
    plane = TargetPlane(evaluation_of("bce_with_logits", [1], [1], temperature=2))
    assert_close(plane.values(np.array([3.0]), np.array([1.0])), [np.log1p(np.exp(-1.5))])


def test_the_triangle_follows_it():
    scene = scene_of("cross_entropy", Z, [0, 1], temperature=0.3)
    x, y = point_of(np.array([0.2, 0.5, 0.3]))
    moved = Evaluation(move_prediction(scene, 0, x, y))
    assert_close(moved.row_losses[0], -np.log(0.2))
    assert_close(split(moved, 0).predicted, [0.2, 0.5, 0.3])
    assert_close(Triangle(Evaluation(scene), 0).values(np.array([x]), np.array([y])), [moved.value])


@pytest.mark.parametrize(
    ("loss", "activation"), [("bce_with_logits", None), ("mse", "sigmoid"), ("dice", "sigmoid")]
)
def test_a_fit_descends_the_divided_loss(loss, activation):
    x, y, options = np.array([-1, 0.5, 2]), [0, 1, 1], {"activation": activation, "temperature": 3}
    run = lossviz.fit(loss, x, y, start=(0.4, -0.2), lr=0.5, steps=1, **options)
    first = lossviz.evaluate(loss, 0.4 * x - 0.2, y, **options)
    assert_close(run.losses[0], first.value)
    assert_close(run.path[0] - run.path[1], [first.gradient @ x / 2, first.gradient.sum() / 2])


def test_the_working_and_the_chain_rule_show_it_unless_it_is_1():
    warm, plain = (evaluation_of("cross_entropy", Z, [0, 1], temperature=t) for t in (2, 1))
    steps, plain_steps = (working(each, range(2)).steps for each in (warm, plain))
    assert (str(steps[1].title), len(steps)) == ("÷ temperature", len(plain_steps) + 1)
    assert_close(steps[1].values, Z / 2)
    assert chain_rule(warm, (0, 0)).short_form == ("(p − y)/(T · N)", "(0.5898 − 1)/(2 · 2)")
    assert chain_rule(plain, (0, 0)).short_form[0] == "(p − y)/N"


def test_logits_that_overflow_when_divided_keep_their_limit():
    logits = [[1e308, 9e307, 0], [-1e308, -9e307, -1e308]]
    result = lossviz.evaluate("cross_entropy", logits, [0, 1], temperature=0.1)
    assert (result.value, result.gradient.any()) == (0, False)
    assert [each.code for each in result.advice] == ["pytorch_differs"]
    close = lossviz.evaluate("cross_entropy", [[-1.7e307, -1.9e307]], [1], temperature=0.1)
    assert_close(close.value, 2e307)


def test_advice_does_not_mistake_its_effects():
    def codes(*arguments, **options):
        return [each.code for each in lossviz.evaluate(*arguments, **options).advice]

    assert codes("mse", [-1], [1], activation="sigmoid", temperature=10) == []
    assert codes("mse", [-1], [1], activation="sigmoid", temperature=0.1) == ["saturated"]
    assert codes("bce_with_logits", [0.9, 0.1], [1, 0]) == ["sigmoid_twice"]
    assert codes("bce_with_logits", [0.9, 0.1], [1, 0], temperature=0.1) == []


def test_it_is_saved_and_reported(tmp_path):
    scene, path = scene_of("cross_entropy", Z, [0, 1], temperature=0.25), tmp_path / "a.lossviz"
    save_file(scene, path)
    assert open_file(path).temperature == 0.25
    assert report(Request(path)).splitlines()[-2:] == [
        "Temperature T: 0.25",
        f"Cross-entropy (logits): {Evaluation(scene).value:.4f}",
    ]
