"""Two models against one table of targets, each seen as a scene of its own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from lossviz.analysis.evaluation.evaluation import Evaluation, try_evaluating
from lossviz.analysis.evaluation.verdicts import row_outcomes
from lossviz.losses import kinds
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS, TARGETS, Width
from lossviz.scene import structure
from lossviz.scene.codings import recode_targets
from lossviz.scene.pages import Model, Models
from lossviz.scene.scene import Scene
from lossviz.scene.structure import ROWS
from lossviz.text.errors import InputError

# Among the shared classes, the one that marks a row to be ignored.
SPARE_CLASS = loss_named("cross_entropy")().spare_class()


class EvaluatedModel:
    def __init__(self, scene: Scene, previous: Evaluation | None = None) -> None:
        self.scene = scene
        self.evaluation, self.error = try_evaluating(scene, previous)
        self.row_losses = self.evaluation.row_losses if self.evaluation else None
        self.outcomes = row_outcomes(self.evaluation) if self.evaluation else None


def side_scene(models: Models, side: int) -> Scene:
    """The shared targets take the form that this side's loss and width call for."""
    model = models.sides[side]
    tables = {PREDICTIONS: model.predictions, TARGETS: models.targets}
    columns = model.predictions.shape[1]
    names = models.class_names if columns > 1 else ()
    scene = Scene(
        model.loss, tables, model.activation, class_names=names, row_names=models.row_names
    )
    role = scene.roles[TARGETS]
    are_classes = models.targets.shape[1] == 1 < columns
    with suppress(InputError):  # the evaluation will say what does not fit
        if models.targets.shape[1] == 2 and columns == 1:
            scene = recode_targets(scene, kinds.SHARE, kinds.CLASS)
        if not (are_classes and role.width is Width.EITHER):
            return recode_targets(scene, kinds.CLASS if are_classes else kinds.LABEL, role.kind)
    return scene


def edit_side(models: Models, side: int, change: Callable[[Scene], Scene]) -> Models:
    scene = change(side_scene(models, side))
    model = Model(scene.loss, scene.activation, scene.predictions, models.sides[side].name)
    sides = (model, models.sides[1]) if side == 0 else (models.sides[0], model)
    names = scene.class_names if scene.predictions.shape[1] > 1 else models.class_names
    return replace(models, sides=sides, class_names=names, row_names=scene.row_names)


def with_rows(models: Models, change: int) -> Models:
    """One more row at the end of all three tables, or one fewer."""

    def without_last(scene: Scene) -> Scene:
        return structure.remove_rows(scene, [scene.full_shape(PREDICTIONS)[0] - 1])

    targets = models.targets
    if change > 0:
        targets, edit = targets.extended(ROWS, 0), structure.add_row
    else:
        rows = max(targets.shape[0], *(each.predictions.shape[0] for each in models.sides))
        targets, edit = structure.shrunk(targets, ROWS, [rows - 1]), without_last
    return replace(edit_side(edit_side(models, 0, edit), 1, edit), targets=targets)
