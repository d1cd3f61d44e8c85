"""PyTorch's modules and functions, as stand-ins with their names and attributes."""

from functools import partial

import numpy as np
import pytest

import lossviz
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.criteria import read_criterion
from tests.cases import assert_close, case_id, reference, tables_of

P, Y = [[0.5, -1.0], [2.0, 0.0]], [[1.0, 0.0], [0.25, 0.75]]


def module_class(name):
    methods = {"forward": lambda self: None, "__call__": lambda self: None}
    return type(name, (), {"__module__": "torch.nn.modules.loss", **methods})


def module(name, base=None, **attributes):
    made = (base or module_class(name))()
    vars(made).update({k: np.array(v) if isinstance(v, list) else v for k, v in attributes.items()})
    return made


def function(name):
    def stand_in():
        pass

    stand_in.__module__, stand_in.__name__ = "torch.nn.functional", name
    return stand_in


@pytest.mark.parametrize("case", [c for c in reference("many_axes") if "module" in c], ids=case_id)
def test_a_module_brings_its_options(case):
    attributes = case["module"]["attributes"]
    others = {key: value for key, value in case["options"].items() if key not in attributes}
    criterion = module(case["module"]["name"], **attributes)
    result = lossviz.evaluate(criterion, *tables_of(case), **others)
    assert_close(result.value, case["value"])
    assert_close(result.gradient, case["gradients"][0])


def test_every_function_of_pytorch_is_known():
    for loss in LOSSES.values():
        if name := loss.torch_function():
            assert read_criterion(function(name))[0] is loss


def test_pytorchs_kl_div_keeps_its_own_default():
    mean = lossviz.evaluate("kl_div", P, Y, reduction="mean").value
    assert lossviz.evaluate(function("kl_div"), P, Y).value == mean
    assert lossviz.evaluate(module_class("KLDivLoss"), P, Y).value == mean
    assert lossviz.evaluate("KLDivLoss", P, Y).value == 2 * mean


def test_an_option_in_the_call_wins_over_the_modules():
    criterion = module("HuberLoss", delta=0.1, reduction="sum")
    wanted = lossviz.evaluate("huber", P, Y, delta=3, reduction="sum").value
    assert lossviz.evaluate(criterion, P, Y, delta=3).value == wanted


def test_a_subclass_is_taken_only_if_it_computes_the_same():
    base = module_class("MSELoss")
    assert read_criterion(module("", type("Plain", (base,), {})))[0].name == "mse"
    own = module("", type("Own", (base,), {"forward": lambda self: 0}))
    patched = module("MSELoss", forward=lambda: 0)
    others = lambda p, y: 0, partial(function("mse_loss")), module("CTCLoss"), function("relu")
    distance = module("TripletMarginWithDistanceLoss", distance_function=max)
    for criterion in (own, patched, distance, *others):
        with pytest.raises(lossviz.InputError, match='"custom", with formula='):
            lossviz.evaluate(criterion, P, Y)


@pytest.mark.parametrize(
    ("name", "loss", "options"),
    [
        ("MSE", "mse", {}),
        ("nn.CrossEntropyLoss", "cross_entropy", {}),
        ("Cross-Entropy", "cross_entropy", {}),
        ("BCEWITHLOGITSLOSS", "bce_with_logits", {}),
        ("binary_crossentropy", "bce", {}),
        ("sparse_categorical_crossentropy", "categorical_cross_entropy", {}),
        ("均方误差", "mse", {}),
        ("squared_hinge", "hinge", {"squared": True}),
        ("GIoU", "iou", {"generalized": True}),
        ("reverse KL", "distillation", {"reverse": True}),
    ],
)
def test_any_name_will_do(name, loss, options):
    assert read_criterion(name) == (LOSSES[loss], options)


@pytest.mark.parametrize(("name", "near"), [("cross_entrpy", "cross_entropy"), ("hubr", "huber")])
def test_a_near_miss_gets_a_suggestion(name, near):
    with pytest.raises(lossviz.InputError, match=f"Did you mean {near}"):
        lossviz.evaluate(name, P, Y)


def test_landscape_and_fit_take_a_module_too():
    criterion = module("HuberLoss", delta=0.2, reduction="mean")
    grid = {"cells": ((0, 0), (1, 1)), "x": [0, 1], "y": [2]}
    wanted = lossviz.landscape("huber", P, Y, delta=0.2, **grid)
    assert_close(lossviz.landscape(criterion, P, Y, **grid), wanted)
    wanted = lossviz.fit("huber", P, Y, delta=0.2, steps=5).path
    assert_close(lossviz.fit(criterion, P, Y, steps=5).path, wanted)
