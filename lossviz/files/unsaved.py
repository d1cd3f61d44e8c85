"""What counts as unsaved work, and when opening something else would lose some."""

import math
from collections.abc import Iterator, Sequence

from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.files.built_in.presets import model_presets, training_presets
from lossviz.losses.catalogue import REDUCTION_KEYS
from lossviz.scene.all_tables import Place, all_tables
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

# With no more cells than this changed, an example or a preset was only played with.
_MOST_PLAYED_CELLS = 3


def is_modified(scene: Scene, saved: Scene | None) -> bool:
    """`saved` is what the scene's file holds, if it has one."""
    if saved:
        return scene != saved
    origin = scene.origin or scene
    return (
        not scene.is_untouched_example
        or _typed_options(scene) != _typed_options(origin)
        or scene.pages != origin.pages
    )


def opens_something(before: Scene, after: Scene) -> bool:
    """Whether a step brought another scene, or a preset for one of the pages."""
    old, new = before.pages, after.pages
    if old is new:
        return after.origin is not before.origin
    presets = (each for *_, each in (*training_presets().values(), *model_presets().values()))
    return after.origin is not before.origin or any(
        (each is new.training and each != old.training)
        or (each is new.models and each != old.models)
        for each in presets
    )


def loses_work(
    before: Scene, after: Scene, saved: Scene | None, other_saved: Sequence[Scene] = ()
) -> bool:
    """Whether `before` has work that neither `after` nor a file holds, beyond a little play."""
    if saved and after.origin is not before.origin:
        return before != saved
    kept = [_parts(scene) for scene in (after, saved, *other_saved) if scene]
    examples = [_parts(scene) for scene in _examples_behind(before)]
    cells = sum(
        min((_cells_apart(part, each.get(place)) for each in examples), default=math.inf)
        for place, part in _parts(before).items()
        if all(part != each.get(place) for each in kept)
    )
    return cells > _MOST_PLAYED_CELLS


def _typed_options(scene: Scene) -> dict[str, object]:
    """Choosing a loss or a reduction is only looking around; an option is typed work."""
    return {key: value for key, value in scene.options.items() if key not in REDUCTION_KEYS}


def _parts(scene: Scene) -> dict[Place, object]:
    """All that is typed or pasted. A chart's probe and a race's start are only dragged about."""
    parts: dict[Place, object] = {**all_tables(scene)}
    parts |= {("options", key): value for key, value in _typed_options(scene).items()}
    if scene.class_names:
        parts["names", "classes"] = scene.class_names
    if scene.row_names:
        parts["names", "rows"] = scene.row_names
    if scene.layout and scene.layout.item_names:
        parts["names", "items"] = scene.layout.item_names
    if training := scene.pages.training:
        parts["training", "runs"] = training.runs, training.steps, training.held_out
        parts["training", "names"] = training.column_names, training.class_names
    if (models := scene.pages.models) and models.class_names:
        parts["models", "classes"] = models.class_names
    return parts


def _examples_behind(scene: Scene) -> Iterator[Scene]:
    """The ready-made things that the scene's parts may have come from."""
    origin = scene.origin or scene
    if origin.is_untouched_example:
        yield origin
        yield switch_loss(origin, scene.loss)
    if scene.is_untouched_example:
        yield Scene(
            scene.loss, scene.tables, class_names=scene.class_names, row_names=scene.row_names
        )
    bare = Scene(scene.loss, {})
    yield from (bare.with_pages(training=each) for *_, each in training_presets().values())
    yield from (bare.with_pages(models=each) for _, each in model_presets().values())


def _cells_apart(part: object, example: object) -> float:
    """Infinite for any change other than to the cells of a table."""
    if isinstance(part, Table) and isinstance(example, Table) and part.shape == example.shape:
        typed = {row * part.shape[1] + column for row, column in part.texts}
        return len(typed.union(part.changed_cells(example).tolist()))
    return 0 if example is not None and part == example else math.inf
