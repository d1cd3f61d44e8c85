import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from lossviz.files.built_in.presets import models_of, training_of
from lossviz.scene import structure
from lossviz.scene.arguments import read_arguments
from lossviz.scene.history import MOST_STEPS, History
from lossviz.scene.table import Table


def numbers(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def large(seed=0):
    return read_arguments("mse", (numbers(5000, 40, seed=seed), numbers(5000, 40)), {}).as_origin()


TABLE_BYTES = 5000 * 40 * 8


def with_points(scene, change):
    training = training_of(scene)
    return scene.with_pages(training=replace(training, points=change(training.points)))


def with_model_targets(scene, change):
    models = models_of(scene)
    return scene.with_pages(models=replace(models, targets=change(models.targets)))


def poke(table):
    return table.with_cells({(7, 1): table.values[7, 1] + 1})


def grow(table):
    return table.with_cells({table.shape: "word"})


EDITS = {
    "add a row": structure.add_row,
    "add a column": structure.add_column,
    "remove rows": lambda scene: structure.remove_rows(scene, range(100, 104)),
    "remove a column": lambda scene: structure.remove_columns(scene, [3]),
    "grow both ways": lambda scene: scene.with_tables({"predictions": grow(scene.predictions)}),
    "a weight": lambda scene: scene.with_option("weights", poke(scene.options["weights"])),
    "a point": lambda scene: with_points(scene, poke),
    "add a point": lambda scene: with_points(scene, lambda table: table.extended(0, 0)),
    "a model's target": lambda scene: with_model_targets(scene, poke),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_a_step_holds_its_change_and_not_the_table(edit):
    big = Table(numbers(5000, 40))
    start = large().with_option("weights", big)
    start = with_model_targets(with_points(start, lambda _: big), lambda _: big)
    history, scene = History(), start
    tracemalloc.start()
    for _ in range(12):
        history.record("", scene, scene := edit(scene))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 6 * TABLE_BYTES
    end = scene
    for _ in range(12):
        scene = history.undo(scene)
    assert scene == start
    for _ in range(12):
        scene = history.redo(scene)
    assert scene == end


def test_any_two_tables_are_undone_and_redone_exactly():
    random, scene = np.random.default_rng(0), large()
    for _ in range(3000):
        tables = (
            Table(random.choice([0, 1, np.nan], random.integers(1, 7, 2), p=[0.9, 0.05, 0.05]))
            for _ in range(2)
        )
        before, after = (replace(scene, tables={"predictions": each}) for each in tables)
        history = History()
        history.record("", before, after)
        assert history.undo(after) == before
        assert history.redo(before) == after


def test_opened_scenes_fall_off_beyond_the_bound():
    tracemalloc.start()
    history, scene = History(most_bytes=9 * TABLE_BYTES), large()
    for seed in range(1, 20):
        history.record("", scene, scene := large(seed))
        # From here on only its origin holds the predictions that were opened.
        history.record("", scene, scene := structure.add_row(scene))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 14 * TABLE_BYTES
    assert 2 < history.count() < 10
    assert history.undo(history.undo(scene)) == structure.add_row(large(18))


def test_the_last_step_stays_however_large():
    history, scene = History(most_bytes=1), large()
    for seed in (1, 2):
        history.record("", scene, scene := large(seed))
    assert history.undo(scene) == large(1)
    assert not history.can_undo


def test_small_steps_fall_off_beyond_their_number():
    history, scene = History(), read_arguments("huber", [[1], [0]], {})
    for step in range(1, MOST_STEPS + 6):
        history.record("", scene, scene := scene.with_option("delta", step))
    assert history.count() == MOST_STEPS
    while history.can_undo:
        scene = history.undo(scene)
    assert scene.options["delta"] == 5
