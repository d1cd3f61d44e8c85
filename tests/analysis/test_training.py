import numpy as np
import pytest

import lossviz
from lossviz.analysis.compare.chart import AXES, ChartLine, losses_along
from lossviz.analysis.compare.models import side_scene, with_rows
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.verdicts import Outcome, row_outcomes, tally
from lossviz.analysis.landscape.descent import Descent
from lossviz.analysis.landscape.sampling import last
from lossviz.analysis.landscape.simplex import (
    Triangle,
    move_prediction,
    move_target,
    point_of,
    split,
)
from lossviz.analysis.training.neuron import Neuron, can_train
from lossviz.analysis.training.race import Course, race, ranks
from lossviz.files.built_in.examples import examples
from lossviz.files.built_in.presets import model_presets, training_presets
from lossviz.losses.catalogue import LOSSES
from tests.cases import assert_close, case_id, reference


@pytest.mark.parametrize("case", reference("training"), ids=case_id)
def test_fit_ends_where_torch_optim_does(case):
    fit = lossviz.fit(case["loss"], case["inputs"], case["targets"], **case["options"])
    assert fit.path.shape == (case["options"]["steps"] + 1, 2)
    assert_close(fit.path[0], case["options"]["start"])
    assert_close(fit.path[-1], case["end"], rtol=1e-7)
    assert_close(fit.losses[-1], case["end_loss"], rtol=1e-7)


def test_the_showpiece():
    training = training_presets()["saturated"][1]
    course = Course(training, {})
    entrants = last(race(course, training))
    assert [each.first_all_right for each in entrants] == [17, 117]
    assert ranks(course, entrants, 50) == [1, 2]


def test_a_run_that_diverges_stops_and_says_why():
    fit = lossviz.fit("mse", [1, 5], [0, 1], start=(1, 1), lr=5)
    assert "Diverged" in str(fit.stopped)
    assert np.isfinite(fit.losses[0])
    assert np.isnan(fit.path[-1]).all()
    assert "sigmoid" in str(lossviz.fit("bce", [1], [0], start=(0.2, 0.2), lr=1).stopped)


@pytest.mark.parametrize(
    ("loss", "options", "cause"),
    [
        ("cross_entropy", {}, "single cells"),
        ("mse", {"optimizer": "lbfgs"}, "no optimizer"),
        ("mse", {"lr": -1}, "lr"),
        ("mse", {"steps": 1.5}, "steps"),
        ("mse", {"start": [1]}, "start"),
        ("bce", {}, "2 is no label"),
    ],
)
def test_fit_refuses_bad_input(loss, options, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.fit(loss, [1, 2], [1, 2], **options)


@pytest.mark.parametrize("name", [name for name, loss in LOSSES.items() if can_train(loss)])
def test_a_neurons_gradient_matches_finite_differences(name):
    neuron = Neuron(
        name, "sigmoid", np.array([[-1.0], [0.4], [2]]), np.array([[1.0], [0], [1]]), {}
    )
    w, b, h = np.array([0.3]), np.array([-0.2]), 1e-6
    differences = [
        neuron.values(w + h, b) - neuron.values(w - h, b),
        neuron.values(w, b + h) - neuron.values(w, b - h),
    ]
    assert_close(neuron.slopes(w, b), np.array(differences) / (2 * h), rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("moves_all", [False, True])
@pytest.mark.parametrize("name", ["cross-entropy", "model-1", "bce", "mse"])
def test_descent_goes_downhill_and_stays_in_the_domain(name, moves_all):
    start = Evaluation(examples()[name].scene)
    descent = Descent(start, [(0, 0), (2 if name != "bce" else 1, 0)])
    end = descent.trail(descent.reach(100, 0.3, moves_all))[-1]
    assert (descent.stopped, end.value < start.value) == (None, True)
    if name == "model-1":
        assert_close(end.problem.inputs.sum(axis=1), [1, 1, 1])


def test_a_descent_that_diverges_stops():
    descent = Descent(Evaluation(examples()["mse"].scene), [(0, 0), (1, 0)])
    assert descent.reach(100, 50, False) < 100
    assert "Lower the rate" in str(descent.stopped)


@pytest.mark.parametrize(
    "name", ["cross-entropy", "model-1", "log-softmax-then-nll", "confidently-wrong-softmax-mse"]
)
def test_the_triangle_shows_what_a_drag_on_it_gives(name):
    scene = examples()[name].scene
    x, y = point_of(np.array([0.2, 0.5, 0.3]))
    moved = Evaluation(move_prediction(scene, 0, x, y))
    assert_close(split(moved, 0).predicted, [0.2, 0.5, 0.3])
    assert_close(Triangle(Evaluation(scene), 0).values(np.array([x]), np.array([y])), [moved.value])


def test_cross_entropy_is_entropy_plus_divergence():
    scene = move_target(
        examples()["confidently-wrong-cross-entropy"].scene,
        0,
        *point_of(np.array([0.5, 0.25, 0.25])),
    )
    parts = split(Evaluation(scene), 0)
    assert_close(parts.entropy, 1.5 * np.log(2))
    assert_close(parts.entropy + parts.divergence, Evaluation(scene).value)


@pytest.mark.parametrize("axis", AXES)
def test_each_charted_gradient_is_the_slope_of_its_curve(axis):
    for loss in losses_along(axis):
        line = ChartLine(loss.name, axis, {})
        (below, _), (_, slope), (above, _) = (line.read_off(0.3 + h) for h in (-1e-6, 0, 1e-6))
        assert slope == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-8)
    assert ChartLine("cross_entropy", "probability", {}).read_off(0.25) == pytest.approx(
        (np.log(4), -4)
    )


def test_two_models_with_one_error_rate():
    sides = [Evaluation(side_scene(model_presets()["hesitant"][1], side)) for side in (0, 1)]
    assert [round(each.value, 3) for each in sides] == [1.378, 0.639]
    assert [tally(row_outcomes(each)).not_right for each in sides] == [1, 1]


def test_one_sigmoid_output_equals_two_softmax_outputs():
    models = with_rows(model_presets()["one-or-two"][1], 1)
    one, two = (Evaluation(side_scene(models, side)) for side in (0, 1))
    assert_close(one.row_losses, two.row_losses)
    expected = [Outcome.RIGHT, Outcome.RIGHT, Outcome.WRONG, Outcome.TIE]
    assert row_outcomes(one).tolist() == row_outcomes(two).tolist() == expected
