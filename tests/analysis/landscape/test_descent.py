import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.descent import Descent
from lossviz.files.built_in.examples import examples
from tests.cases import assert_close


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
