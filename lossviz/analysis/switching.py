"""Changing the loss while keeping all that still makes sense."""

from contextlib import suppress
from dataclasses import replace

from lossviz.analysis.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.kinds import TARGETS, Width
from lossviz.scene.arguments import example_scene
from lossviz.scene.scene import Scene
from lossviz.scene.structure import targets_as_classes, targets_as_one_hot
from lossviz.text.errors import InputError


def switch_loss(scene: Scene, name: str) -> Scene:
    switched = _with_converted_targets(scene, replace(scene, loss=name))
    for candidate in (switched, replace(switched, activation=None)):
        if _fits(candidate):
            return candidate
    return own_example(switched) if scene.is_untouched_example else switched


def own_example(scene: Scene) -> Scene:
    return example_scene(scene.loss, scene.loss_type.example)


def _with_converted_targets(before: Scene, after: Scene) -> Scene:
    if TARGETS not in after.roles or TARGETS not in before.roles:
        return after
    role = after.roles[TARGETS]
    # A conversion that would lose something refuses, and the targets stay as they are.
    with suppress(InputError):
        if role.kind is kinds.CLASS:
            return targets_as_classes(after)
        if before.kind(TARGETS) is kinds.CLASS and role.width is Width.LIKE_PREDICTIONS:
            return targets_as_one_hot(after)
    return after


def _fits(scene: Scene) -> bool:
    try:
        Evaluation(scene)
    except InputError:
        return False
    if scene.loss_type.picks_a_class and scene.predictions.shape[1] == 1:
        return False
    for key in list(scene.roles)[1:]:
        values, kind = scene.tables[key].values, scene.kind(key)
        low, high = kind.limits
        if kind is not kinds.CLASS and (values.min() < low or values.max() > high):
            return False
    return True
