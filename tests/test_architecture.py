"""Rules of the layout that import-linter cannot check."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import lossviz
from lossviz.losses.arithmetic import Arithmetic
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.presentation import Presentation

PACKAGE = Path(lossviz.__file__).parent
NODES = [
    (path.relative_to(PACKAGE).as_posix(), node)
    for path in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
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
    folder = PACKAGE / "ui"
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


def files_that_use(name):
    return {
        file for file, node in NODES if name in (getattr(node, p, "") for p in ("attr", "name"))
    }


def test_nothing_assigns_to_a_document_or_a_view_state_from_outside():
    assigned = [
        (file, ast.unparse(node))
        for file, node in NODES
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    ]
    owners = ("document", "state", "race", "active", "own")
    assert len(assigned) > 100
    assert [each for each in assigned if each[1].split(".")[-2].lstrip("_") in owners] == []


def test_only_work_on_a_whole_page_looks_through_the_widgets():
    assert files_that_use("findChild") == set()
    assert files_that_use("findChildren") == {
        "ui/storage/pictures.py",
        "ui/lessons/capture.py",
        "ui/lessons/exporting.py",
        "ui/widgets/progressive_job.py",
        "ui/window/rehearsal.py",
    }


def test_pyqtgraphs_private_array_is_used_in_one_file():
    assert files_that_use("PrimitiveArray") == {"ui/plots/painting.py"}


def test_no_exception_can_leave_the_handler_of_an_event():
    handlers = [
        (file, node)
        for file, node in NODES
        if isinstance(node, ast.FunctionDef) and node.name.endswith("Event")
    ]
    assert len(handlers) > 50
    bare = [(f, node.name) for f, node in handlers if not node.decorator_list]
    assert bare == []


def test_no_two_public_classes_share_a_name():
    names = Counter(node.name for _, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []
