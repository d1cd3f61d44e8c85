"""Rules of the layout that import-linter cannot check."""

import ast
from pathlib import Path

import pytest

import lossviz
from lossviz.losses.arithmetic import Arithmetic
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.presentation import Presentation

LOSS_NAMES = {*LOSSES, *(loss.__name__ for loss in LOSSES.values())}
OPTIONS = {
    word
    for loss in LOSSES.values()
    for name, option in loss.options().items()
    for word in (name, option.key)
}


def named(source):
    """The losses and options that some code names. A `weight` of its own is no option."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        found |= {
            getattr(node, part, None) for part in ("id", "attr", "name", "value")
        } & LOSS_NAMES
        match node:
            case ast.Constant(value=str() as text) if text in OPTIONS:
                found.add(text)
            case ast.Attribute(value=owner, attr=name) if name in OPTIONS:
                if "loss" in getattr(owner, "id", getattr(owner, "attr", "")):
                    found.add(name)
    return found


def test_no_code_under_ui_names_a_loss_or_an_option():
    folder = Path(lossviz.__file__).parent / "ui"
    found = {
        (path.relative_to(folder).as_posix(), word)
        for path in folder.rglob("*.py")
        for word in named(path.read_text(encoding="utf-8"))
    }
    assert found == set()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("scene.loss == 'huber'", {"huber"}),
        ("from lossviz.losses.robust import Huber", {"Huber"}),
        ("scene.option('pos_weight')", {"pos_weight"}),
        ("options.pop('kl_reduction')", {"kl_reduction"}),
        ("evaluation.loss.reduction, scene.loss_or_default.weight", {"reduction", "weight"}),
        ("weight, margin = neuron.weight, font.weight()", set()),
    ],
)
def test_what_counts_as_naming(source, words):
    assert named(source) == words


def test_the_arithmetic_of_a_loss_needs_no_presentation():
    shown = {*vars(Presentation), *Presentation.__annotations__}
    assert [name for name in shown if name[0] != "_" and hasattr(Arithmetic, name)] == []
