from dataclasses import FrozenInstanceError

import pytest

from lossviz.files.unsaved import is_modified
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene


def test_only_rmse_and_dice_have_no_reduction():
    assert {name for name, loss in LOSSES.items() if not loss.reduction_name()} == {"rmse", "dice"}


@pytest.mark.parametrize("name", ["mse", "kl_div"])
def test_choosing_a_reduction_is_no_work_and_stays_on_its_page(name):
    loss = LOSSES[name]
    key = loss.described(loss.reduction_name()).key
    scene = example_scene(name, loss.example).with_option(key, "sum")
    assert not is_modified(scene, None)
    assert scene.shared_options == {}


def test_other_pages_follow_only_the_options_that_suit_any_tables():
    scene = example_scene("mse", LOSSES["mse"].example)
    for key, value in {"delta": 2, "ignore_index": 1, "log_target": True}.items():
        scene = scene.with_option(key, value)
    assert is_modified(scene, None)
    assert scene.shared_options == {"delta": 2}


def test_a_class_that_declares_options_is_a_frozen_dataclass():
    loss = LOSSES["huber"](delta=2)
    assert list(loss.options()) == ["reduction", "delta", "weight"]
    with pytest.raises(FrozenInstanceError):
        loss.delta = 3
