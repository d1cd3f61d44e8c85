"""Where PyTorch overflows or multiplies 0 by ∞, the answer is the limit, worked out by hand."""

from math import hypot, inf, log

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
    "ln 0 into softmax": ("cross_entropy", [[1, 0]], [0], {"activation": "log"}, 0, [[0, 1]]),
    "ln 0 into sigmoid": ("bce_with_logits", [0], [0], {"activation": "log"}, 0, [1]),
    "certain logits": ("bce_with_logits", [-inf, inf], [0, 1], {}, 0, [0, 0]),
    "exp overflows": ("soft_margin", [-1000], [1], {}, 1000, [-1]),
    "masked class in KL": ("kl_div", [[0, -inf]], [[1, 0]], {}, 0, [[-1, 0]]),
    "masked class, log target": (
        "kl_div",
        [[0, -9]],
        [[0, -inf]],
        {"log_target": True},
        0,
        [[-1, 0]],
    ),
    "rate of 0, count of 0": ("poisson_nll", [-inf], [0], {}, 0, [0]),
    "perfect RMSE": ("rmse", [1, 2], [1, 2], {}, 0, [0, 0]),
    "the norm overflows": ("cosine_embedding", [[1e200, 0]], [[1, 0]], [1], {}, 0, [[0, 0]]),
    "the distance overflows": ("triplet_margin", [[0]], [[3e200]], [[-1e200]], {}, 2e200, [[-2]]),
    "RMSE's square overflows": ("rmse", [1e200], [0], {}, 1e200, [1]),
    "RMSE's slope overflows": ("rmse", [-1.6e308, 0, 0, 0], [0] * 4, {}, 8e307, [-0.5, 0, 0, 0]),
    "RMSE's square underflows": ("rmse", [1e-200], [0], {}, 1e-200, [1]),
    "RMSE's sum overflows": ("rmse", [1e153] * 1000, [0] * 1000, {}, 1e153, [0.001] * 1000),
    "a mean's sum overflows": ("l1", [1e308, 1e308], [0, 0], {}, 1e308, [0.5, 0.5]),
    "one square overflows": ("mse", [2e154, 0, 0, 0], [0] * 4, {}, 1e308, [1e154, 0, 0, 0]),
    "a row's mean overflows": (
        "multilabel_soft_margin",
        [[1e308, 1e308]],
        [[0, 0]],
        {},
        1e308,
        [[0.5, 0.5]],
    ),
    "unweighted overflow": ("mse", [1e200, 1], [0, 0], {"weight": [0, 1]}, 1, [0, 2]),
}


SAME_IN_PYTORCH = {"masked true class", "0 × ln 0", "ln 0 is not clipped"}


@pytest.mark.parametrize("name", LIMITS)
def test_limit(name):
    loss, *tables, options, value, gradient = LIMITS[name]
    result = lossviz.evaluate(loss, *tables, **options)
    assert_close(result.value, value, atol=0 if value else 1e-12)
    assert_close(result.gradient, gradient)
    is_said = "pytorch_differs" in [advice.code for advice in result.advice]
    assert is_said == (name not in SAME_IN_PYTORCH)


@pytest.mark.parametrize(
    "arguments", [("mse", [inf], [inf]), ("cross_entropy", [[-inf, -inf]], [0])]
)
def test_no_limit_is_an_error(arguments):
    with pytest.raises(lossviz.InputError, match="undefined"):
        lossviz.evaluate(*arguments)


def test_a_landscape_keeps_each_height_whose_sum_is_out_of_range():
    grid = [0, 1e-200, 3, 1e200]
    heights = lossviz.landscape("rmse", [1, 1, 0, 0], [0] * 4, cells=[0, 1], x=grid, y=grid)
    assert_close(heights, [[hypot(x, y) / 2 for x in grid] for y in grid], atol=0)
    beside_huge = lossviz.landscape("rmse", [1, 1, 4e200, 0], [0] * 4, cells=[0, 1], x=3e200, y=0)
    assert_close(beside_huge, [[2.5e200]])
    folded = lossviz.landscape(
        "cross_entropy",
        [[0] * 9, [-1e308] + [0] * 8],
        [0, 0],
        cells=[(0, 0), (0, 1)],
        x=-1e308,
        y=0,
    )
    assert_close(folded, [[1e308]])


def test_probabilities_are_not_renormalised():
    assert_close(lossviz.evaluate("categorical_cross_entropy", [[0.2, 0.2]], [0]).value, -log(0.2))


CONVENTIONS = {
    "batchmean divides a vector by its length": (
        ("kl_div", [-1, -2, -3], [0.2, 0.3, 0.5]),
        {},
        0.4234489953118088,
    ),
    "a listed class counts each time": (
        ("multilabel_margin", [[0.1, 0.2, 0.4, 0.8]], [[3, 3, -1, 1]]),
        {},
        0.65,
    ),
    "a label of 0 counts as both": (("hinge_embedding", [0.5], [0]), {}, 1),
    "a label of 0 counts as neither": (("cosine_embedding", [[1, 0]], [[1, 1]], [0]), {}, 0),
    "one variance a row": (("gaussian_nll", [[1, 1], [0, 0]], [[0, 0], [0, 0]], [1, 1]), {}, 0.25),
    "one variance for all": (("gaussian_nll", [1, 1], [0, 0], 1.0), {}, 0.5),
    "negative smoothing is none": (
        ("cross_entropy", [[0, 0]], [0]),
        {"label_smoothing": -0.1},
        log(2),
    ),
    "Huber's mean ignores the weights": (("huber", [1, 1], [0, 0]), {"weight": [2, 4]}, 1.5),
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_pytorchs_convention(name):
    arguments, options, value = CONVENTIONS[name]
    assert_close(lossviz.evaluate(*arguments, **options).value, value)


def test_our_own_kinks():
    assert_close(lossviz.evaluate("quantile", [1], [1], q=0.9).gradient, [0.5 - 0.9])
    assert_close(lossviz.evaluate("hinge", [1], [1]).gradient, [0])
    assert_close(
        lossviz.evaluate("log_cosh", [1e-9, 1000], [0, 0], reduction="none").value,
        [5e-19, 1000 - log(2)],
        atol=0,
    )
