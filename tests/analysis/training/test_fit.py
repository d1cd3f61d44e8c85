from itertools import pairwise

import numpy as np
import pytest

import lossviz
from lossviz.analysis.training.objective import Objective
from lossviz.losses.catalogue import LOSSES
from tests.cases import assert_close, case_id, reference

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(size=(12, 2))
CLASSES = np.arange(12) % 3
SHARES = RANDOM.dirichlet(np.ones(3), 12)
LABELS = RANDOM.integers(0, 2, (12, 2))
# Targets and options for each loss of two tables, where numbers will not do.
SUITED = {
    "cross_entropy": (CLASSES, {"weight": [1, 2, 3], "label_smoothing": 0.1, "temperature": 2}),
    "categorical_cross_entropy": (SHARES, {"activation": "softmax"}),
    "nll": (CLASSES, {"activation": "log_softmax", "ignore_index": 1}),
    "kl_div": (SHARES, {"activation": "log_softmax"}),
    "distillation": (SHARES, {}),
    "multi_margin": (CLASSES, {"p": 2}),
    "multilabel_margin": (np.c_[CLASSES, np.full((12, 2), -1)], {}),
    "bce": (LABELS, {"activation": "sigmoid"}),
    "dice": (LABELS, {"activation": "sigmoid", "per_class": True}),
    "iou": (np.tile([0.2, 0.1, 2.5, 3.2], (12, 1)), {"generalized": True}),
    "mse": (SHARES, {"activation": "softmax", "weight": SHARES}),
} | dict.fromkeys(["hinge", "soft_margin", "hinge_embedding"], (2 * LABELS - 1, {}))


@pytest.mark.parametrize("case", reference("training") + reference("networks"), ids=case_id)
def test_fit_ends_where_torch_optim_does(case):
    options = case["options"]
    fit = lossviz.fit(case["loss"], case["inputs"], case["targets"], **options)
    assert fit.path.shape == (options["steps"] + 1, len(case["end"]))
    assert_close(fit.path[0], options["start"])
    assert_close(fit.path[-1], case["end"], rtol=1e-7)
    assert_close(fit.losses[-1], case["end_loss"], rtol=1e-7)


def outputs_of(parameters, sizes, activation):
    signals, units = X, {"tanh": np.tanh, "sigmoid": lambda a: 1 / (1 + np.exp(-a))}
    for place, (inputs, count) in enumerate(pairwise(sizes)):
        weights, biases, parameters = np.split(parameters, [count * inputs, count * (inputs + 1)])
        if place:
            signals = units.get(activation, lambda a: a.clip(0))(signals)
        signals = signals @ weights.reshape(count, inputs).T + biases
    return signals


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize("name", [name for name, loss in LOSSES.items() if len(loss.roles) == 2])
def test_every_losss_gradient_matches_finite_differences(name, activation):
    targets, options = SUITED.get(name, (LABELS, {}))
    sizes = 2, 4, 3, 3 if targets.ndim == 1 else targets.shape[1]
    start = np.random.default_rng(1).normal(0, 0.4, 27 + 4 * sizes[-1])
    if name == "iou":
        start[-2:] += 3

    def loss(parameters):
        outputs = outputs_of(parameters, sizes, activation)
        return lossviz.evaluate(name, outputs, targets, **options).value

    network = {"hidden": (4, 3), "hidden_activation": activation, "start": start}
    fit = lossviz.fit(name, X, targets, lr=1e-3, steps=1, **network, **options)
    steps = 1e-6 * np.eye(len(start))
    differences = [(loss(start + step) - loss(start - step)) / 2e-6 for step in steps]
    assert_close((start - fit.path[1]) / 1e-3, differences, rtol=1e-5, atol=1e-7)
    assert_close(fit.losses, [loss(each) for each in fit.path])


def trained(**options):
    settings = {"hidden": (5, 4), "optimizer": "adam", "lr": 0.05, "steps": 150} | options
    return lossviz.fit("cross_entropy", X, CLASSES, **settings)


@pytest.mark.parametrize("steps", [0, 1, 20, 150])
def test_directions_are_orthonormal_and_hold_most_of_the_path(steps):
    fit = trained(steps=steps)
    offsets = fit.path - fit.path[-1]
    assert_close(fit.directions @ fit.directions.T, np.eye(2), atol=1e-10)
    most = np.square(np.linalg.svd(offsets, compute_uv=False)[:2]).sum()
    assert np.square(offsets @ fit.directions.T).sum() == pytest.approx(most)


@pytest.mark.parametrize(
    ("name", "targets", "options", "reach"),
    [
        ("cross_entropy", CLASSES, {}, 5),
        ("bce", LABELS, {"activation": "sigmoid"}, 30),
        ("mse", 1e5 + SHARES, {"start": np.r_[np.full(51, 0.1), [1e5] * 3]}, 0.1),
        ("poisson_nll", LABELS, {}, 40),
    ],
)
def test_the_landscape_is_the_loss_on_that_plane(name, targets, options, reach):
    fit = lossviz.fit(name, X, targets, hidden=(5, 4), optimizer="adam", steps=60, **options)
    xs, ys = reach * np.linspace(-1, 1, 11), reach * np.linspace(-1, 1, 9)
    sizes, own = (2, 5, 4, (fit.path.shape[1] - 39) // 5), {"activation": options.get("activation")}

    def loss(x, y):
        outputs = outputs_of(fit.path[-1] + (x, y) @ fit.directions, sizes, "tanh")
        return lossviz.evaluate(name, outputs, targets, **own).value

    assert_close(fit.landscape(xs, ys), [[loss(x, y) for x in xs] for y in ys], 1e-4, 1e-6)


def test_the_start_is_zeros_or_drawn_from_the_seed():
    assert not trained(hidden=()).path[0].any()
    assert trained(seed=3).path.tolist() == trained(seed=3).path.tolist()
    assert trained(seed=3).path[0].tolist() != trained().path[0].tolist()
    assert np.abs(trained().path[0, :15]).max() <= 2**-0.5


def test_an_ignored_class_gets_no_output_and_a_batch_of_them_no_step():
    fit = lossviz.fit("cross_entropy", [1, 2, 3], [255, 0, 1], ignore_index=255, batch_size=1)
    assert fit.path.shape[1] == 4
    assert not fit.path[1].any()
    assert fit.stopped is None


def test_work_grows_with_points_times_steps(monkeypatch):
    work, outputs, differentiate = [], Objective.losses, Objective.differentiate
    monkeypatch.setattr(Objective, "losses", lambda s, z: work.append(z.size) or outputs(s, z))
    monkeypatch.setattr(
        Objective, "differentiate", lambda s, *a: work.append(s.points) or differentiate(s, *a)
    )
    for points, steps in ((200, 9), (10_000, 9), (200, 99)):
        work.clear()
        lossviz.fit("mse", np.ones(points), np.ones(points), hidden=4, steps=steps)
        assert sum(work) == 2 * points * (steps + 1)


def test_a_run_that_diverges_stops_and_says_why():
    fit = lossviz.fit("mse", [1, 5], [0, 1], start=(1, 1), lr=5)
    assert "Diverged" in str(fit.stopped)
    assert np.isfinite(fit.losses[0])
    assert np.isnan(fit.path[-1]).all()
    assert np.isfinite(fit.landscape([0], [0])).all()
    assert "sigmoid" in str(lossviz.fit("bce", [1], [0], start=(0.2, 0.2), lr=1).stopped)


@pytest.mark.parametrize(
    ("loss", "options", "cause"),
    [
        ("triplet_margin", {}, "three tables"),
        ("mse", {"optimizer": "lbfgs"}, "no optimizer"),
        ("mse", {"lr": -1}, "lr"),
        ("mse", {"steps": 1.5}, "steps"),
        ("mse", {"steps": 10**7}, "allow 4,999,999 steps"),
        ("mse", {"start": [1]}, "start must be 2 finite"),
        ("mse", {"hidden": (17,)}, "1 to 16 units"),
        ("mse", {"hidden": (2, 2, 2, 2)}, "up to 3 hidden"),
        ("mse", {"hidden": "8"}, "hidden layers"),
        ("mse", {"hidden": (2,), "hidden_activation": "gelu"}, "no hidden activation"),
        ("mse", {"batch_size": 0}, "batch_size"),
        ("mse", {"weight_decay": -1}, "weight_decay"),
        ("mse", {"seed": -1}, "seed"),
        ("bce", {}, "2 is not a label"),
    ],
)
def test_fit_refuses_bad_input(loss, options, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.fit(loss, [1, 2], [1, 2], **options)


@pytest.mark.parametrize(
    ("inputs", "targets", "cause"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], "Inputs, row 2"),
        ([1, 2, 3], [0, 1], "for each point"),
        ([1, 2], [0, 0.5], "whole number"),
        ([1, 2], [0, 1e12], "at most"),
    ],
)
def test_fit_refuses_bad_points(inputs, targets, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.fit("cross_entropy", inputs, targets)
