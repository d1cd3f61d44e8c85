"""What must hold for every loss, with every option and behind every activation."""

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.analysis.explain.working import working
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.slices import Slice
from lossviz.losses.activations import ACTIVATIONS
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.regression import MeanSquaredError
from lossviz.scene.arguments import example_scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from tests.cases import assert_close, refusal, scene_of, varied_scenes

VARIED = varied_scenes()
every_scene = pytest.mark.parametrize(
    "scene", [pytest.param(scene, id=name) for name, scene in VARIED.items() if not refusal(scene)]
)


def value_with(scene, entries):
    table = scene.predictions.with_cells(entries)
    return Evaluation(scene.with_tables({"predictions": table})).value


def difference(scene, cell, step=1e-6):
    up, down = (
        value_with(scene, {cell: scene.predictions.values[cell] + h}) for h in (step, -step)
    )
    return (up - down) / (2 * step)


def assert_gradient_matches_differences(scene):
    rows, columns = map(range, scene.predictions.shape)
    differences = [[difference(scene, (row, column)) for column in columns] for row in rows]
    assert_close(Evaluation(scene).gradient(), differences, rtol=1e-5, atol=1e-7)


def test_every_loss_is_tried_behind_every_activation():
    tried = {(scene.loss, scene.activation) for scene in VARIED.values()}
    assert tried == {(name, each.name) for name in LOSSES for each in ACTIVATIONS}


@pytest.mark.parametrize("name", VARIED)
def test_only_a_logarithm_in_place_of_a_probability_or_a_rate_is_refused(name):
    scene = VARIED[name]
    takes_rates = scene.options.get("log_input") is False
    takes_no_negatives = takes_rates or scene.loss in ("bce", "categorical_cross_entropy")
    is_refused = takes_no_negatives and scene.activation in ("log", "log_softmax")
    assert refusal(scene) == ("bad_activation" if is_refused else None)


@every_scene
def test_gradient_matches_finite_differences(scene):
    assert_gradient_matches_differences(scene)


def other_real_tables(scene):
    return [key for key in list(scene.roles)[1:] if scene.kind(key).is_real]


def above_the_least_variance(scene):
    """Below it the loss is flat, and yet PyTorch has a gradient."""
    least = scene.options.get("variance_eps")
    return scene.with_tables(
        {"variance": Table(scene.tables["variance"].values + 2 * least)} if least else {}
    )


def with_cell(scene, key, cell, value):
    return Evaluation(scene.with_tables({key: scene.tables[key].with_cells({cell: value})}))


@every_scene
def test_the_other_tables_gradients_match_finite_differences(scene):
    scene = above_the_least_variance(scene)
    assert (len(other_real_tables(scene)) > 0) == scene.kind(scene.second_key).is_real
    for key in other_real_tables(scene):
        # Off the ends of the domain, and off Stirling's jump at a count of 1.
        values = scene.tables[key].values * 0.9 + 0.037
        moved = scene.with_tables({key: Table(values)})
        differences = np.zeros(values.shape)
        for cell in np.ndindex(values.shape):
            up, down = (with_cell(moved, key, cell, values[cell] + h).value for h in (1e-6, -1e-6))
            differences[cell] = (up - down) / 2e-6
        assert_close(Evaluation(moved).gradient(key=key), differences, rtol=1e-5, atol=1e-7)


@every_scene
def test_a_curve_along_any_table_is_what_dragging_that_cell_gives(scene):
    scene, cell = above_the_least_variance(scene), (1, scene.predictions.shape[1] - 1)
    for key in [PREDICTIONS, *other_real_tables(scene)]:
        along = CellSlice(Evaluation(scene), cell, key)
        x = scene.kind(key).confine(0.8 * along.x + 0.05)
        values = along.values(np.array([x, x + 1e-6, x - 1e-6]))
        assert_close(values[0], Evaluation(drag(scene, [cell], [x], key)).value)
        slope = along.slopes(np.array([x]))[0][0]
        assert_close(slope, (values[1] - values[2]) / 2e-6, rtol=1e-4, atol=1e-6)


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
    axis = 0 if evaluation.loss.by_column else None
    sums = [step.values.sum(axis) for step in steps.steps[-len(evaluation.sums) :]]
    assert_close(evaluation.loss.finish(sums, evaluation.divisor.value).sum(), evaluation.value)
    assert_close(steps.steps[0].values, scene.predictions.values)
    written = steps.total(range(scene.predictions.shape[1])).expression
    code = written.translate(str.maketrans({"−": "-", "×": "*", "√": "sqrt"}))
    assert eval(code, {"sqrt": np.sqrt}) == pytest.approx(evaluation.value, rel=2e-3, abs=2e-3)


@every_scene
def test_chain_rule_multiplies_out_to_the_gradient(scene):
    rule, slope = chain_rule(Evaluation(scene), (1, 0)), difference(scene, (1, 0))
    assert (rule.factors is None) == (not scene.activation and not scene.loss_type.built_in)
    factors = rule.factors
    pairs = zip(factors.outer, factors.inner, strict=True) if factors else rule.through_sums
    product = sum(outer * inner for outer, inner in pairs)
    assert_close([product, rule.gradient], [slope, slope], rtol=1e-5, atol=1e-7)


@every_scene
def test_reusing_untouched_rows_changes_nothing(scene):
    table = scene.predictions.with_cells({(2, 0): 0.99 * scene.predictions.values[2, 0]})
    edited = scene.with_tables({"predictions": table})
    previous = Evaluation(scene)
    assert_close(Evaluation(edited, previous).value, Evaluation(edited).value)
    # A mark on an untouched row survives only if that row is not computed again.
    previous.row_sums[:, 0] = 123
    assert (Evaluation(edited, previous).row_sums[:, 0] == 123).all()


@pytest.mark.parametrize("name", LOSSES)
def test_each_example_has_something_to_learn(name):
    evaluation = Evaluation(example_scene(name, LOSSES[name].example))
    assert np.isfinite(evaluation.value)
    assert evaluation.gradient().any()
