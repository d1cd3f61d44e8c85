"""Two models against one table of targets, each seen as a scene of its own."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Width
from lossviz.scene import structure
from lossviz.scene.codings import recode_targets
from lossviz.scene.pages import Model, Models
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError


def side_scene(models: Models, side: int) -> Scene:
    """The shared targets take the form that this side's loss and width call for."""
    model = models.sides[side]
    tables = {PREDICTIONS: model.predictions, TARGETS: models.targets}
    columns = model.predictions.shape[1]
    names = models.class_names if columns > 1 else ()
    scene = Scene(model.loss, tables, model.activation, class_names=names)
    role = scene.roles[TARGETS]
    are_classes = models.targets.shape[1] == 1 < columns
    with suppress(InputError):  # the evaluation will say what does not fit
        if models.targets.shape[1] == 2 and columns == 1:
            scene = recode_targets(scene, kinds.SHARE, kinds.CLASS)
        if not (are_classes and role.width is Width.EITHER):
            return recode_targets(scene, kinds.CLASS if are_classes else kinds.LABEL, role.kind)
    return scene


def with_side(models: Models, side: int, scene: Scene) -> Models:
    model = Model(scene.loss, scene.activation, scene.predictions, models.sides[side].name)
    sides = (model, models.sides[1]) if side == 0 else (models.sides[0], model)
    names = scene.class_names if scene.predictions.shape[1] > 1 else models.class_names
    return replace(models, sides=sides, class_names=names)


def targets_scene(models: Models) -> Scene:
    """A scene in which the shared targets read as classes if either side has classes."""
    widest = max((model.predictions for model in models.sides), key=lambda table: table.shape[1])
    tables = {PREDICTIONS: Table(np.zeros(widest.shape)), TARGETS: models.targets}
    are_classes = widest.shape[1] > 1 == models.targets.shape[1]
    return Scene("nll" if are_classes else "mse", tables, class_names=models.class_names)


def with_targets(models: Models, scene: Scene) -> Models:
    return replace(models, targets=scene.tables[TARGETS], class_names=scene.class_names)


def with_rows(models: Models, change: int) -> Models:
    """One more row at the end of all three tables, or one fewer."""

    def edit(scene: Scene) -> Scene:
        last = scene.full_shape(PREDICTIONS)[0] - 1
        return structure.add_row(scene) if change > 0 else structure.remove_rows(scene, [last])

    edited = with_targets(models, edit(targets_scene(models)))
    for side in (0, 1):
        edited = with_side(edited, side, edit(side_scene(models, side)))
    return edited
