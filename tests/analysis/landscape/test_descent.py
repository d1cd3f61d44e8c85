import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.descent import Descent, default_rate
from lossviz.files.built_in.examples import examples
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.cases import assert_close, scene_of


@pytest.mark.parametrize("moves_all", [False, True])
@pytest.mark.parametrize("name", ["cross-entropy", "model-1", "bce", "mse"])
def test_descent_goes_downhill_and_stays_in_the_domain(name, moves_all):
    start = Evaluation(examples()[name].scene)
    descent = Descent(start, [(0, 0), (2 if name != "bce" else 1, 0)])
    end = descent.trail(descent.reach(100, 0.3, moves_all))[-1]
    assert (descent.stopped, end.value < start.value) == (None, True)
    if name == "model-1":
        assert_close(end.problem.inputs.sum(axis=1), [1, 1, 1])


@pytest.mark.parametrize("name", LOSSES)
def test_the_default_rate_visibly_lowers_every_example(name):
    scene = example_scene(name, LOSSES[name].example)
    descent = Descent(Evaluation(scene), ())
    start, *_, end = descent.trail(descent.reach(100, default_rate(scene), True))
    assert descent.stopped is None
    assert end.value < 0.6 * start.value


@pytest.mark.parametrize("label", [0.05, 0.3, 0.9])
def test_the_default_rate_settles_on_a_soft_label(label):
    scene = scene_of("bce", [0.7], [label])
    descent = Descent(Evaluation(scene), ())
    end = descent.scene(descent.reach(100, default_rate(scene), True))
    assert end.predictions.values.item() == pytest.approx(label, abs=1e-3)


def test_a_descent_that_diverges_stops():
    descent = Descent(Evaluation(examples()["mse"].scene), [(0, 0), (1, 0)])
    assert descent.reach(100, 50, False) < 100
    assert "Lower the rate" in str(descent.stopped)
