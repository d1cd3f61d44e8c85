import numpy as np
import pytest

from lossviz.analysis.explain.working import working
from tests.cases import assert_close, evaluation_of

SOFTMAX = ["subtract the largest", "exp", "row sum", "divide by the sum"]


@pytest.mark.parametrize(
    ("loss", "activation", "after"),
    [("cross_entropy", None, "ln"), ("kl_div", "log_softmax", "ln"), ("mse", "softmax", "p − y")],
)
def test_softmax_shows_its_inside(loss, activation, after):
    logits = 1000 + np.log([[1, 4, 3]])
    evaluation = evaluation_of(loss, logits, [[0, 1, 0]], activation=activation)
    steps = working(evaluation, range(1)).steps[1:6]
    assert [str(step.title) for step in steps] == [*SOFTMAX, after]
    expected = np.log([0.25, 1, 0.75]), [0.25, 1, 0.75], [2], [0.125, 0.5, 0.375]
    for step, values in zip(steps, expected, strict=False):
        assert_close(step.values, [values])
