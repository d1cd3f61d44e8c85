from dataclasses import replace

import numpy as np
import pytest

import lossviz
from lossviz.analysis.training import edits
from lossviz.analysis.training.backpropagation import Flow, Parameter
from lossviz.analysis.training.learner import can_train
from lossviz.analysis.training.planes import random_directions
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race
from lossviz.analysis.training.regions import InputGrid, costliest_rows, regions
from lossviz.files.built_in.presets import training_presets
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.pages import Run
from lossviz.text.errors import InputError
from tests.cases import assert_close

TRAINABLE = [name for name, loss in LOSSES.items() if can_train(loss)]


def preset(name):
    return training_presets()[name].training


def raced(training):
    return Race(training, TrainingSet(training), []).finished()


def test_the_showpiece():
    assert [each.first_all_right for each in raced(preset("saturated"))] == [17, 117]


def test_each_preset_shows_what_its_note_says():
    (spirals,) = raced(preset("spirals"))
    assert spirals.qualities[0] < 0.5
    assert spirals.held_qualities[-1] > 0.9
    plain, weighted = raced(preset("blobs"))
    assert plain.recall(1, 200) < 0.65 < 0.8 < weighted.recall(1, 200)
    hinge, squared = raced(preset("far_blobs"))
    assert hinge.qualities[-1] > squared.qualities[-1] + 0.05
    free, decayed = raced(preset("moons"))
    assert free.held_losses[-1] > 2 * free.held_losses.min()
    assert decayed.held_losses[-1] < 1.1 * decayed.held_losses.min()
    line, bent = raced(preset("xor"))
    assert line.qualities[-1] < 0.65 < 0.99 < bent.qualities[-1]
    squared, absolute = raced(preset("wave"))
    assert absolute.held_qualities[-1] < 0.7 * squared.held_qualities[-1]
    _, slow, _ = results = raced(preset("classes"))
    assert slow is max(results, key=lambda each: (each.qualities > 0.8).argmax())


def test_deep_sigmoids_starve_the_first_layer_and_relus_die():
    starved, fed = raced(preset("vanishing"))
    for step in (0, 400, 800):
        first, *_, last = (np.abs(each).max() for each in Flow(starved, step).gradients)
        assert first < last / 50
    assert fed.qualities[-1] == 1
    (dying,) = raced(preset("dead"))
    flow = Flow(dying, 200)
    assert len(dead := flow.dead_units(0)) > len(Flow(dying, 0).dead_units(0))
    assert not flow.gradients[0][dead].any()


@pytest.mark.parametrize("data", ["spirals", "xor"])
@pytest.mark.parametrize("name", TRAINABLE)
def test_every_loss_learns_classes(name, data):
    training = replace(preset(data), runs=(Run("mse", None, "adam", 0.03, (12,)),), steps=300)
    (result,) = raced(edits.with_loss(training, 0, name, {}))
    assert result.stopped is None
    assert result.losses[-1] < result.losses[0]
    assert result.qualities[-1] > 0.55 or name == "hinge_embedding"  # it has no floor


def test_a_run_on_the_page_is_fit_on_its_training_points():
    training = replace(preset("spirals"), steps=30, is_standardised=True)
    (result,) = raced(edits.with_run(training, 0, batch_size=40, weight_decay=0.01))
    data = result.learner.data
    inputs = data.inputs[data.order]
    inputs = (inputs - inputs.mean(axis=0)) / inputs.std(axis=0)
    options = {"hidden": (8, 8), "optimizer": "adam", "lr": 0.01, "batch_size": 40}
    fit = lossviz.fit(
        "cross_entropy", inputs, data.targets[data.order], steps=30, weight_decay=0.01, **options
    )
    assert_close(result.path, fit.path, rtol=1e-7)
    assert (len(data.order), len(data.held)) == (150, 50)
    assert [len(result.batch(step)) for step in range(5)] == [40, 40, 40, 30, 40]


def test_runs_share_their_start_and_their_batches():
    a, b = raced(preset("vanishing"))
    assert a.path[0].tolist() == b.path[0].tolist()
    assert a.batch(7).tolist() == b.batch(7).tolist()


@pytest.mark.parametrize(
    ("name", "level"),
    [
        ("cross_entropy", np.log(3)),
        ("mse", 2 / 9),
        ("bce_with_logits", 0.6365),
        ("poisson_nll", 0.6995),
    ],
)
def test_guessing_is_the_best_constant(name, level):
    (result,) = raced(edits.with_loss(replace(preset("spirals"), steps=1), 0, name, {}))
    assert result.learner.guessing_loss == pytest.approx(level, abs=1e-4)


def test_a_plateau_does_not_pass_for_settled():
    fast, slow = raced(preset("saturated"))
    assert slow.is_moving(20)
    assert not raced(preset("line"))[2].is_moving(100)
    assert fast.is_moving(5)


@pytest.mark.parametrize("parameter", [(0, 3, 1), (1, 2, 5), (2, 1, 7), (0, 4, None)], ids=str)
def test_a_chain_rule_ends_at_the_points_share_of_the_gradient(parameter):
    (result,) = raced(replace(preset("spirals"), steps=40))
    flow, parameter, objective = Flow(result, 40), Parameter(*parameter), result.learner.objective
    step = np.zeros(123)
    layer = flow.network.layers(step)[parameter.layer]
    (layer.biases if parameter.source is None else layer.weights)[
        parameter.unit, parameter.source or 0
    ] = 1e-6
    ends = np.array([result.path[-1] + step, result.path[-1] - step])
    share = -np.diff(objective.part([9]).values(ends))[0] / 2e-6 / objective.points
    shown = flow.chain(parameter, 9)[-1].result.split("= ")[1].replace("−", "-")
    assert float(shown) == pytest.approx(share, rel=6e-3)
    total = -np.diff(objective.values(ends))[0] / 2e-6
    assert flow.shares(parameter).sum() == pytest.approx(total, rel=1e-5)


def test_regions_and_rings_agree_with_the_network():
    (result,) = raced(replace(preset("circles"), runs=(Run("bce", "sigmoid", "adam", 0.05, (6,)),)))
    learner, end = result.learner, result.path[-1]
    found = regions(InputGrid(learner.data, (0, 1), ((-1, 1), (-1, 1)), 81), learner, end)
    assert (found.winners[40, 40], found.winners[0, 0]) == (1, 0)
    boundary = found.boundary[np.isfinite(found.boundary[:, 0])]
    outputs = learner.network.forward(learner.network.layers(end), boundary.T)[-1]
    assert np.abs(outputs).max() < 0.1
    costs = learner.costs(learner.objective.outputs(end))
    assert learner.data.order[costs.argmax()] in costliest_rows(learner, end, learner.data.order)


def test_a_random_plane_is_filter_normalised():
    (result,) = raced(replace(preset("spirals"), steps=5))
    network, end = result.learner.network, result.path[-1]
    drawn = network.layers(random_directions(network, end, 1))
    for own, layer in zip(network.layers(end), drawn, strict=True):
        lengths = np.linalg.norm(own.weights, axis=-1)
        assert_close(np.linalg.norm(layer.weights, axis=-1), [lengths, lengths])
        assert not layer.biases.any()


def test_adding_and_removing_points_holds_out_no_other():
    def held(training):
        return training.points.values[TrainingSet(training).held].tolist()

    training = before = preset("spirals")
    for place in range(5):
        training = edits.with_point(training, np.array([place, 0, 1.0]))
    assert held(edits.without_points(training, [0, 201])) == held(before)


def test_a_slider_leaves_the_users_points_alone():
    training = edits.without_points(edits.with_cells(preset("xor"), 5, {0: 9.0}), [0])
    moved = edits.with_recipe(edits.with_point(training, np.array([7, 7, 1.0])), noise=0.5)
    whole = edits.with_recipe(preset("xor"), noise=0.5).points.values
    assert moved.points.values[[4, -1], 0].tolist() == [9, 7]
    assert moved.points.values[5:-1].tolist() == whole[6:].tolist()


def test_the_sliders_do_what_they_say():
    def labels(**amounts):
        return edits.with_recipe(preset("xor"), **amounts).points.values[:, 2]

    assert (labels(wrong_labels=0.3) != labels()).mean() == pytest.approx(0.3, abs=0.07)
    assert labels(imbalance=0.8).mean() == pytest.approx(0.1, abs=0.04)


def test_a_loss_for_classes_refuses_numbers_and_names_its_run():
    with pytest.raises(InputError, match=r"B: Cross-entropy .* is for classification"):
        raced(edits.with_loss(preset("wave"), 1, "cross_entropy", {}))
