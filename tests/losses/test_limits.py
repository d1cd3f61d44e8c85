"""Where PyTorch overflows or multiplies 0 by ∞, the answer is the limit, worked out by hand."""

from math import inf, log

import pytest

import lossviz
from tests.cases import assert_close

LIMITS = {
    "masked logit, one-hot": (
        "cross_entropy",
        [[0, -inf, 0]],
        [[1, 0, 0]],
        {},
        log(2),
        [[-0.5, 0, 0.5]],
    ),
    "infinite logit": ("cross_entropy", [[1, inf]], [1], {}, 0, [[0, 0]]),
    "masked true class": ("cross_entropy", [[1, -inf]], [1], {}, inf, [[1, -1]]),
    "ignored row of −∞": (
        "cross_entropy",
        [[-inf, -inf], [0, 0]],
        [-100, 1],
        {},
        log(2),
        [[0, 0], [0.5, -0.5]],
    ),
    "softmax underflows": (
        "categorical_cross_entropy",
        [[0, 1000]],
        [0],
        {"activation": "softmax"},
        1000,
        [[-1, 1]],
    ),
    "sigmoid underflows": (
        "categorical_cross_entropy",
        [[-900, 0]],
        [0],
        {"activation": "sigmoid"},
        900,
        [[-1, 0]],
    ),
    "0 × ln 0": ("categorical_cross_entropy", [[1, 0]], [[1, 0]], {}, 0, [[-1, 0]]),
    "ln 0 is not clipped": ("categorical_cross_entropy", [[1, 0]], [1], {}, inf, [[0, -inf]]),
    "ln 0 is not picked": ("nll", [[1, 0]], [0], {"activation": "log"}, 0, [[-1, 0]]),
    "certain logits": ("bce_with_logits", [-inf, inf], [0, 1], {}, 0, [0, 0]),
    "unweighted overflow": ("mse", [1e200, 1], [0, 0], {"weight": [0, 1]}, 1, [0, 2]),
}


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name):
    loss, predictions, targets, options, value, gradient = LIMITS[name]
    result = lossviz.evaluate(loss, predictions, targets, **options)
    assert_close(result.value, value)
    assert_close(result.gradient, gradient)


@pytest.mark.parametrize(
    "arguments", [("mse", [inf], [inf]), ("cross_entropy", [[-inf, -inf]], [0])]
)
def test_no_limit_is_an_error(arguments):
    with pytest.raises(lossviz.InputError, match="undefined"):
        lossviz.evaluate(*arguments)


def test_probabilities_are_not_renormalised():
    assert_close(lossviz.evaluate("categorical_cross_entropy", [[0.2, 0.2]], [0]).value, -log(0.2))
