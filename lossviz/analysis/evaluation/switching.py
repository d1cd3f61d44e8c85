"""Changing the loss while keeping all that still makes sense."""

from dataclasses import replace

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.activations import activation_for
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Width
from lossviz.losses.numerics import row_blocks
from lossviz.scene.arguments import example_scene
from lossviz.scene.codings import recode_targets
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError


def switch_loss(scene: Scene, name: str) -> Scene:
    """The numbers stay, whether or not they fit."""
    switched = _with_converted_targets(scene, _with_every_table(replace(scene, loss=name)))
    for candidate in (switched, replace(switched, activation=None)):
        if _fits(candidate):
            return candidate
    return switched


def switch_example(scene: Scene, name: str) -> Scene:
    """`switch_loss`, where an untouched example also gets the activation that suits its numbers."""
    switched = switch_loss(scene, name)
    given, wanted = scene.kind(PREDICTIONS), switched.loss_type.roles[0].kind
    is_looking = _is_untouched(scene) and scene.loss_type.picture is switched.loss_type.picture
    if is_looking and ((link := activation_for(wanted, given)).name or wanted.noun is given.noun):
        linked = replace(switched, activation=link.name)
        return linked if _fits(linked) else switched
    return switched


def example_instead(scene: Scene, name: str) -> Scene | None:
    """The loss's own example, if `scene` is an untouched one that would not show it well."""
    if not _is_untouched(scene):
        return None
    switched = switch_example(scene, name)
    # Probabilities would pass for logits, and scores for distances.
    means_the_same = switched.kind(PREDICTIONS).noun is scene.kind(PREDICTIONS).noun
    if switched.loss_type.picture is scene.loss_type.picture and means_the_same and _fits(switched):
        return None
    example, shared = own_example(switched), scene.shared_options
    kept = {key: shared[key] for key in _changed_options(scene) if key in shared}
    return replace(example, options={**example.options, **kept})


def _changed_options(scene: Scene) -> dict[str, object]:
    opened = (scene.origin or scene).options
    return {key: value for key, value in scene.options.items() if value != opened.get(key)}


def _is_untouched(scene: Scene) -> bool:
    """Weights are numbers of the user's too, and belong to these tables."""
    has_weights = any(isinstance(each, Table) for each in _changed_options(scene).values())
    return scene.is_untouched_example and not has_weights


def own_example(scene: Scene) -> Scene:
    return replace(example_scene(scene.loss, scene.loss_type.example), pages=scene.pages)


def _with_every_table(scene: Scene) -> Scene:
    """A table that the scene never had starts empty, unless one number can serve all cells."""
    rows, columns = scene.predictions.shape
    tables = dict(scene.tables)
    for key, role in scene.roles.items():
        if key not in tables:
            shape = rows, 1 if role.width in (Width.ONE, Width.EITHER) else columns
            value = role.kind.new_cell if role.width is Width.SHARED else np.nan
            tables[key] = Table(np.broadcast_to(float(value), shape))
    return replace(scene, tables=tables)


def _with_converted_targets(before: Scene, after: Scene) -> Scene:
    if TARGETS not in after.roles or TARGETS not in before.roles:
        return after
    now, role = before.kind(TARGETS), after.roles[TARGETS]
    stays = role.width is Width.EITHER and now is kinds.CLASS
    # ±1 are as good as any numbers to predict.
    stays |= now is kinds.SIGN and role.kind is kinds.REAL_TARGET
    try:
        return after if stays else recode_targets(after, now, role.kind)
    except InputError:  # something would be lost
        return after


def _fits(scene: Scene) -> bool:
    try:
        Evaluation(scene)
    except InputError:
        return False
    if scene.loss_type.picks_a_class and scene.predictions.shape[1] == 1:
        return False
    return not any(
        scene.kind(key).senseless(scene.tables[key].values[rows]).any()
        for key in list(scene.roles)[1:]
        for rows in row_blocks(scene.tables[key].shape)
    )
