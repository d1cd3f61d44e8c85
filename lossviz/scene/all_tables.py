"""Every table of a scene, wherever it sits: Explore's, the weights, Train's and Compare's."""

from collections.abc import Callable
from dataclasses import replace

from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

# The part of the scene that holds a table, and its name there.
Place = tuple[str, str]


def map_tables(scene: Scene, change: Callable[[Place, Table], Table]) -> Scene:
    tables = {key: change(("tables", key), table) for key, table in scene.tables.items()}
    options = {
        key: change(("options", key), value) if isinstance(value, Table) else value
        for key, value in scene.options.items()
    }
    training, models = scene.pages.training, scene.pages.models
    if training:
        training = replace(training, points=change(("training", "points"), training.points))
    if models:
        a, b = (
            replace(side, predictions=change(("models", name), side.predictions))
            for name, side in zip("AB", models.sides, strict=True)
        )
        targets = change(("models", "targets"), models.targets)
        models = replace(models, sides=(a, b), targets=targets)
    pages = replace(scene.pages, training=training, models=models)
    return replace(scene, tables=tables, options=options, pages=pages)


def all_tables(scene: Scene) -> dict[Place, Table]:
    found: dict[Place, Table] = {}
    map_tables(scene, found.setdefault)
    return found
