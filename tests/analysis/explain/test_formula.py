import re

import pytest

from lossviz.analysis.explain.formula import coloured, formula
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.cases import scene_of

COLOURED = r"\{\\textcolor\{(\w+)\}\{(\w)\}\}"


def example(name):
    return example_scene(name, LOSSES[name].example)


def symbols(scene):
    found = re.findall(COLOURED, coloured(formula(scene), "first", "other"))
    return ["".join(sorted({s for c, s in found if c == each})) for each in ("first", "other")]


@pytest.mark.parametrize("name", LOSSES)
def test_every_loss_has_both_colours_and_no_other_change(name):
    latex = formula(scene := example(name))
    assert all(symbols(scene))
    assert re.sub(COLOURED, r"\2", coloured(latex, "first", "other")) == latex


def test_only_tables_are_coloured():
    assert symbols(example("quantile")) == ["p", "y"]
    assert symbols(example("triplet_margin")) == ["p", "q"]
    assert symbols(example("gaussian_nll")) == ["p", "vy"]
    assert symbols(scene_of("bce", [0.5], [1], weight=[2], reduction="none")) == ["p", "y"]
    typed = scene_of("custom", [1], [1], formula="exp(p) + tanh(pi * y)", activation="sigmoid")
    assert symbols(typed) == ["pz", "y"]
    assert coloured(formula(typed), "first", "other").count("textcolor") == 4


@pytest.mark.parametrize(
    ("name", "expected"),
    [("cross_entropy", "(z_i/T)"), ("nll", "(z/T)"), ("multilabel_soft_margin", "(z_{i,c}/T)")],
)
def test_logits_are_divided_by_a_temperature_other_than_one(name, expected):
    assert expected in formula(example(name).with_option("temperature", 2))
    assert "/T" not in formula(example(name).with_option("temperature", 1))


def test_only_logits_have_a_temperature():
    assert "/T" not in formula(example("poisson_nll").with_option("temperature", 2))
