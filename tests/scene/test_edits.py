import weakref
from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.built_in.examples import examples
from lossviz.losses.kinds import CLASS, SHARE
from lossviz.losses.options import CELL_WEIGHTS, CLASS_WEIGHTS
from lossviz.scene import structure
from lossviz.scene.codings import recode_targets
from lossviz.scene.entry import name_class, option_text, type_cells, with_typed_option
from lossviz.scene.patch import Patch
from lossviz.text.errors import InputError
from tests.cases import scene_of

ANIMALS = examples()["cross-entropy"].scene


@pytest.mark.parametrize("text", ["dog", "Dog", "dog (1)", "class 1", "1", "１"])
def test_a_class_is_typed_by_name_or_number(text):
    assert type_cells(ANIMALS, "targets", {(0, 0): text}).tables["targets"].values[0, 0] == 1


def type_option(scene, described, text):
    options = with_typed_option(scene.options, described, text, scene.predictions.shape)
    return replace(scene, options=options)


def test_naming_a_class_reads_a_target_that_waited_for_it():
    scene = type_cells(ANIMALS, "targets", {(0, 0): "猫"})
    assert scene.tables["targets"].text((0, 0)) == "猫"
    assert name_class(scene, 2, "猫").tables["targets"].values[0, 0] == 2


def test_removing_a_class_keeps_the_others_meaning():
    scene = type_option(ANIMALS, CLASS_WEIGHTS, "1, 2, 3").with_option("ignore_index", 2)
    scene = structure.remove_columns(scene, [1])
    assert scene.class_names == ("cat", "pig")
    assert [scene.tables["targets"].text((row, 0)) for row in range(3)] == ["0", "1", "dog"]
    assert option_text(scene.option("weight")) == "1, 3"
    assert scene.option("ignore_index") == 1


def test_unreadable_text_moves_with_its_row():
    scene = structure.remove_rows(type_cells(ANIMALS, "predictions", {(2, 1): "oops"}), [0])
    assert scene.predictions.texts == {(1, 1): "oops"}


@pytest.mark.parametrize("name", examples())
def test_adding_a_row_and_a_column_keeps_a_scene_valid(name):
    scene = examples()[name].scene
    grown = structure.add_column(structure.add_row(scene))
    assert Evaluation(grown).gradient().shape == tuple(np.add(scene.predictions.shape, 1))


def test_weights_grow_with_the_table():
    scene = type_option(examples()["mse"].scene, CELL_WEIGHTS, "1，2，3")
    assert option_text(structure.add_row(scene).option("weight")) == "1; 2; 3; 1"


def test_conversions_that_would_lose_something_are_refused():
    with pytest.raises(InputError, match="Row 2"):
        recode_targets(scene_of("cross_entropy", np.eye(2), [[1, 0], [0.7, 0.3]]), SHARE, CLASS)
    with pytest.raises(InputError, match="Row 1"):
        recode_targets(scene_of("cross_entropy", np.eye(2), [-100, 1]), CLASS, SHARE)
    with pytest.raises(InputError, match="at least one row"):
        structure.remove_rows(ANIMALS, range(3))


def test_a_patch_holds_only_the_changed_cells():
    before = scene_of("mse", np.zeros((300, 300)), np.zeros((300, 300)))
    after = type_cells(before, "predictions", {(1, 2): "word", (5, 5): "7"})
    forth, back = Patch(before, after), Patch(after, before)
    assert forth.applied_to(before) == after
    assert back.applied_to(after) == before
    whole_table = weakref.ref(after.predictions.values)
    del after
    assert whole_table() is None
