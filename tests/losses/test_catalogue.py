"""What must hold for every loss, with every option and behind every activation."""

from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.slices import Slice
from lossviz.losses import kinds
from lossviz.losses.activations import ACTIVATIONS
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.regression import MeanSquaredError
from lossviz.scene.arguments import example_scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from tests.cases import assert_close, reference, scene_of, tables_of

TYPED = [
    {
        "id": f"custom-{place}-mean",
        "loss": "custom",
        "tables": [np.ones((4, 3)), np.eye(4, 3)],
        "options": {"formula": text},
    }
    for place, text in enumerate(
        [
            "abs(p - y)**1.5",
            "where(p > y, sqrt(p*p + 1), cosh(p)) / (2 + sin(p)) - min(p, y/2) + max(p, 0.2)",
            "softplus(-p) * sigmoid(p) + tanh(p) + relu(p) + exp(-p) + cos(p) * sinh(p) + 2**p",
            "ln(1 + p^2) + log2(2 + p^2) + log10(3 + p^2) + log1p(p^2) + sign(p) * pi",
        ]
    )
]


def random_scenes():
    """The reference's options and targets, with fresh predictions behind each activation."""
    random = np.random.default_rng(7)
    for case in [*reference("losses"), *TYPED]:
        scene = scene_of(case["loss"], *tables_of(case), **case["options"])
        if scene.predictions.shape[0] < 4:
            continue
        for activation in (
            ACTIVATIONS if case["id"].endswith("mean") else [scene.activation_function]
        ):
            varied = replace(scene, activation=activation.name)
            shape = scene.predictions.shape
            bounded = varied.kind("predictions").domain != kinds.EVERYWHERE
            values = random.uniform(0.1, 0.9, shape) if bounded else random.normal(size=shape)
            varied = varied.with_tables({"predictions": Table(values)})
            try:
                Evaluation(varied)
            except InputError:
                continue
            yield pytest.param(varied, id=f"{case['id']}-{activation.name}")


SCENES = list(random_scenes())
every_scene = pytest.mark.parametrize("scene", SCENES)


def value_with(scene, entries):
    table = scene.predictions.with_cells(entries)
    return Evaluation(scene.with_tables({"predictions": table})).value


def assert_gradient_matches_differences(scene):
    step, values = 1e-6, scene.predictions.values
    differences = np.zeros(values.shape)
    for cell in np.ndindex(values.shape):
        up, down = (value_with(scene, {cell: values[cell] + h}) for h in (step, -step))
        differences[cell] = (up - down) / (2 * step)
    assert_close(Evaluation(scene).gradient(), differences, rtol=1e-5, atol=1e-7)


def test_every_loss_is_among_the_scenes():
    assert {scene.values[0].loss for scene in SCENES} == set(LOSSES)


@every_scene
def test_gradient_matches_finite_differences(scene):
    assert_gradient_matches_differences(scene)


def test_a_wrong_gradient_is_caught(monkeypatch):
    scene = scene_of("mse", [0.3, 2.0], [1.0, 0.5])
    assert_gradient_matches_differences(scene)
    monkeypatch.setattr(MeanSquaredError, "cost_slope", lambda self, residual: 2.001 * residual)
    with pytest.raises(AssertionError):
        assert_gradient_matches_differences(scene)


@every_scene
def test_slices_match_full_recomputation(scene):
    last = scene.predictions.shape[1] - 1
    for cells in ([(0, 0), (2, last)], [(1, last), (1, 0)])[: 1 + bool(last)]:
        xs, ys = (scene.predictions.values[cell] * np.array([0.6, 1.05]) for cell in cells)
        cut = Slice(Evaluation(scene), cells)
        values, slopes = cut.values(xs[None], ys[:, None]), cut.slopes(xs[None], ys[:, None])
        for row, column in np.ndindex(2, 2):
            table = scene.predictions.with_cells({cells[0]: xs[column], cells[1]: ys[row]})
            try:
                full = Evaluation(scene.with_tables({"predictions": table}))
            except InputError:
                assert np.isnan(values[row, column])
                continue
            assert_close(values[row, column], full.value)
            assert_close([s[row, column] for s in slopes], [full.gradient()[c] for c in cells])


@every_scene
def test_working_ends_at_the_value(scene):
    evaluation = Evaluation(scene)
    steps = working(evaluation, range(4))
    sums = [step.values.sum() for step in steps.steps[-len(evaluation.sums) :]]
    assert_close(evaluation.loss.finish(sums, evaluation.divisor.value), evaluation.value)
    assert_close(steps.steps[0].values, scene.predictions.values)
    assert steps.value == evaluation.value


@every_scene
def test_chain_rule_multiplies_out_to_the_gradient(scene):
    evaluation = Evaluation(scene)
    rule = chain_rule(evaluation, (1, 0))
    assert_close(rule.gradient, evaluation.gradient()[1, 0])
    if rule.factors:
        assert_close((rule.factors.outer * rule.factors.inner).sum(), rule.gradient)


@every_scene
def test_reusing_untouched_rows_changes_nothing(scene):
    table = scene.predictions.with_cells({(2, 0): 0.99 * scene.predictions.values[2, 0]})
    edited = scene.with_tables({"predictions": table})
    assert_close(Evaluation(edited, Evaluation(scene)).value, Evaluation(edited).value)


@pytest.mark.parametrize("name", LOSSES)
def test_each_example_has_something_to_learn(name):
    evaluation = Evaluation(example_scene(name, LOSSES[name].example))
    assert np.isfinite(evaluation.value)
    assert evaluation.gradient().any()
