"""The tables, Compare, Train and captions agree on which rows are right."""

from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race
from lossviz.files.built_in.presets import training_presets
from lossviz.lessons.facts import Facts
from lossviz.lessons.templates import filled
from lossviz.scene.pages import Model, Models
from lossviz.scene.table import Table
from tests.cases import scene_of


def marks(notes, count):
    return [notes.notes(row)[0][0].split()[0] for row in range(count)]


def compared(launch, loss, predictions, targets):
    model = Model(loss, None, Table(np.array(predictions, dtype=float)))
    models = Models((model, model), Table(np.array(targets, dtype=float)))
    app = launch(scene_of("l1", [0], [0]).with_pages(models=models))
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    return app


def test_ties_and_ignored_rows_are_not_right_anywhere(launch):
    logits = [[2, 0, 0], [1, 1, 0], [1, 1, 0], [1, 1, 0], [0, 3, 0]]
    classes, expected = [0, 0, 1, 2, -100], ["✓", "tie", "tie", "✗", "ignored"]
    assert marks(launch("cross_entropy", logits, classes)["targets_notes"], 5) == expected
    app = compared(launch, "cross_entropy", logits, [[each] for each in classes])
    assert marks(app["model0_notes"], 5) == expected
    assert app["model0_errors"].text() == "Wrong or tied: 3 of 4, 75%"
    scene = app.document.scene
    assert (
        filled("$model_wrong_a", Facts(None, (0, 0), None, scene.pages.models, list), False) == "3"
    )


def test_no_rate_is_given_when_every_row_is_ignored(launch):
    assert compared(launch, "cross_entropy", [[1, 0]], [[-100]])["model0_errors"].text() == ""


@pytest.mark.parametrize(
    ("loss", "predictions", "targets", "expected"),
    [
        ("bce", [[0.5], [0.5], [0.6], [0.6]], [[0], [1], [1], [0]], ["tie", "tie", "✓", "✗"]),
        ("hinge", [[0], [0], [0.1], [0.1]], [[0], [1], [1], [0]], ["tie", "tie", "✓", "✗"]),
        # The first row alone would look one-hot, and its largest output is the true one.
        ("bce", [[0.9, 0.8], [0.9, 0.8]], [[1, 0], [1, 1]], ["✗", "✓"]),
        ("rmse", [[0.9, 0.1], [0.4, 0.4]], [[1, 0], [1, 0]], ["✓", "tie"]),
    ],
)
def test_each_mark_agrees_with_the_count(launch, loss, predictions, targets, expected):
    app = compared(launch, loss, predictions, targets)
    assert marks(app["model0_notes"], len(expected)) == expected
    assert f": {len(expected) - expected.count('✓')} of" in app["model0_errors"].text()


def test_a_neuron_on_the_fence_has_nothing_right():
    training = replace(training_presets()["classes"].training, start=(0, 0))
    results = Race(training, TrainingSet(training), []).finished()
    assert [each.qualities[0] for each in results] == [0, 0, 0]
    assert all(each.qualities[-1] > 0.8 for each in results)
