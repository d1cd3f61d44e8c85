import numpy as np
import pytest

import lossviz
from lossviz.analysis.landscape.sampling import last
from lossviz.analysis.training.neuron import Neuron, can_train
from lossviz.analysis.training.race import TrainingSet, race, ranks
from lossviz.files.built_in.presets import training_presets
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
    training_set = TrainingSet(training, {})
    results = last(race(training_set, training))
    assert [each.first_all_right for each in results] == [17, 117]
    assert ranks(training_set, results, 50) == [1, 2]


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
