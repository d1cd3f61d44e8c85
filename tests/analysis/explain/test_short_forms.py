"""A wrong short form of the chain rule is only hidden, so each must be seen to appear."""

import re

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.losses.activations import ACTIVATIONS
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import sigmoid
from tests.cases import random_scene, refusal

P_MINUS_Y, RATIO, SIGN = ["(p − y)"], ["(−y/p)"], "sign(p − y)"
# For a loss and its options: what is shown behind each activation. Behind any other, nothing is.
SHOWN = [
    ("l1", {}, {None: [SIGN]}),
    ("mse", {}, {None: ["2(p − y)"], "sigmoid": ["2(p − y) · p(1 − p)"]}),
    ("huber", {"delta": 0.7}, {None: ["(p − y)", f"0.7 · {SIGN}"]}),
    ("smooth_l1", {"beta": 0.7}, {None: ["(p − y)/0.7", SIGN]}),
    ("log_cosh", {}, {None: ["tanh(p − y)"]}),
    ("quantile", {"q": 0.8}, {None: ["−0.8", "(1 − 0.8)"]}),
    ("cross_entropy", {}, {None: P_MINUS_Y, "log_softmax": P_MINUS_Y}),
    ("categorical_cross_entropy", {}, {None: RATIO, "softmax": P_MINUS_Y}),
    ("nll", {}, {None: ["−y"], "log_softmax": P_MINUS_Y, "log": RATIO}),
    ("bce", {}, {None: ["(p − y)/(p(1 − p))"], "sigmoid": P_MINUS_Y}),
    ("bce_with_logits", {}, {None: P_MINUS_Y}),
    ("kl_div", {}, {None: ["−y"], "log_softmax": P_MINUS_Y}),
    ("distillation", {"temperature": 3}, {None: ["3(p − y)"]}),
    ("distillation", {"reverse": True}, {}),
    ("poisson_nll", {}, {}),
    ("poisson_nll", {"log_input": False, "rate_eps": 0}, {None: ["(1 − y/p)"]}),
    ("hinge", {}, {None: ["0", "−y"]}),
    ("hinge", {"squared": True}, {None: ["0", "−2 · y(1 − y · p)"]}),
    ("soft_margin", {}, {None: ["−y · σ(−y · p)"]}),
    # With more columns than one, the row mean divides the slope again.
    ("multilabel_soft_margin", {}, {None: P_MINUS_Y}),
]
SHOWN += [(name, {}, {}) for name in LOSSES if name not in [row[0] for row in SHOWN]]


def worked_out(text):
    """The number that a reader gets from the line on the screen."""
    code = re.sub(r"(?<=[\d)])\(", "*(", text.replace("−", "-").replace("·", "*"))
    return eval(code, {"sign": np.sign, "tanh": np.tanh, "σ": sigmoid})


@pytest.mark.parametrize("activation", [each.name for each in ACTIVATIONS])
@pytest.mark.parametrize(("name", "options", "expected"), SHOWN, ids=[row[0] for row in SHOWN])
def test_these_short_forms_are_shown_and_equal_the_gradient(name, options, expected, activation):
    shape = (8, 1 if name == "multilabel_soft_margin" else 3)
    scene = random_scene(name, shape, activation)
    for key, value in options.items():
        scene = scene.with_option(key, value)
    if options.get("log_input") is False:
        rates = type(scene.predictions)(abs(scene.predictions.values) + 1)
        scene = scene.with_tables({"predictions": rates})
    if refusal(scene):
        assert activation not in expected
        return
    evaluation, shown = Evaluation(scene), set()
    for cell, gradient in np.ndenumerate(evaluation.gradient()):
        form = chain_rule(evaluation, cell).short_form
        assert form or activation not in expected
        if form:
            shown.add(form[0].removesuffix("/N"))
            assert worked_out(form[1]) == pytest.approx(gradient, rel=0.01, abs=1e-4)
    assert shown == set(expected.get(activation, []))


@pytest.mark.parametrize(("name", "options", "expected"), SHOWN, ids=[row[0] for row in SHOWN])
def test_no_loss_has_a_short_form_that_is_never_seen(name, options, expected):
    seen = {text for _, _, shown in SHOWN for texts in shown.values() for text in texts}
    declared = LOSSES[name].configured(options, (1, 1)).short_forms().values()
    assert {text.format(p="p", y="y") for forms in declared for text in forms} <= seen
