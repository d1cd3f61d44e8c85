import json
from dataclasses import replace
from pathlib import Path

import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race
from lossviz.files.built_in.presets import training_presets
from lossviz.files.scenes.scene_file import decoded, encoded, open_file
from lossviz.scene.layout import Layout
from lossviz.scene.lesson import Reply, View
from lossviz.scene.pages import Precision, Recipe
from lossviz.text.errors import InputError
from tests.cases import assert_close

FROZEN = Path(__file__).parents[2] / "reference"
PATHS = json.loads((FROZEN / "neuron_paths.json").read_text())


@pytest.mark.parametrize("name", PATHS)
def test_a_neuron_of_an_earlier_format_takes_the_same_path(name):
    preset = training_presets().get(name)
    training = preset.training if preset else open_file(FROZEN / f"{name}.lossviz").pages.training
    results = Race(training, TrainingSet(training), []).finished()
    assert_close([e.path[[len(e.path) // 2, -1]] for e in results], PATHS[name], rtol=1e-9)


def test_a_migrated_scene_is_saved_as_it_is():
    scene = open_file(FROZEN / "format-2-train.lossviz")
    assert [run.options for run in scene.pages.training.runs][:2] == [{"delta": 0.2}, {"gamma": 1}]
    assert decoded(b"".join(encoded(scene))) == scene


def test_an_old_lesson_on_trains_opening_example_keeps_it():
    record = json.loads((FROZEN / "format-2-lesson.lossviz").read_bytes())
    first, second = record["lesson"]["steps"]
    first["scene"].pop("training", None)
    assert decoded(json.dumps(record).encode()).steps[0].scene.pages.training is None
    second["panels"] = ["terrains"]
    training = decoded(json.dumps(record).encode()).steps[0].scene.pages.training
    assert training == training_presets()["saturated"].training


def test_the_frozen_samples_of_format_3_open():
    scene = open_file(FROZEN / "format-3.lossviz")
    training = scene.pages.training
    run = training.runs[0]
    assert (run.hidden, run.hidden_activation, run.batch_size) == ((3, 2), "relu", 2)
    assert (run.weight_decay, run.options["class_weights"].values[0, 2]) == (0.01, 0.5)
    assert (training.column_names[1], training.class_names[2]) == ("年龄", "<b>pig")
    assert (training.seed, training.held_out, training.is_standardised) == (3, 0.3, True)
    assert (training.plotted, training.removed) == ((1, 0), (2,))
    assert training.recipe == Recipe("spirals", 0.1, 0, 0.2)
    results = Race(training, TrainingSet(training), []).finished()
    assert results[0].losses[-1] == pytest.approx(0.5908146171, abs=1e-9)
    first, second = open_file(FROZEN / "format-3-lesson.lossviz").steps
    assert (first.scene, second.scene.pages.training) == (scene, None)


@pytest.mark.parametrize(
    "change",
    [{"hidden": (99,)}, {"hidden_activation": "gelu"}, {"loss": "iou"}, {"batch_size": -1}],
    ids=str,
)
def test_a_run_that_cannot_be_trained_is_refused(tmp_path, change):
    scene = open_file(FROZEN / "format-3.lossviz")
    training = scene.pages.training
    scene = scene.with_pages(
        training=replace(training, runs=(replace(training.runs[0], **change),))
    )
    (path := tmp_path / "a.lossviz").write_bytes(b"".join(encoded(scene)))
    with pytest.raises(InputError):
        open_file(path)


def test_the_frozen_samples_of_format_4_open():
    scene = open_file(FROZEN / "format-4.lossviz")
    assert scene.layout == Layout((3,), 2, (1,), ("a.txt", "猫.txt"), is_guessed=True)
    assert (scene.labels.row(1), scene.pages.models.row_names) == ("a.txt [0, 2]", ("x",))
    assert (scene.dtype, scene.pages.working) == ("float16", Precision("bfloat16", False))
    assert Evaluation(scene).value == pytest.approx(1.6697337945, abs=1e-9)
    packed = scene.tables["variance"]
    assert (packed.values[0].tolist(), packed.values[1, 0]) == ([1, 2], 0.1)
    assert packed.texts == {(1, 1): "oops"}
    assert open_file(FROZEN / "format-4-lesson.lossviz").steps[0].scene == scene


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"axis": 2', '"axis": 3'),
        ('"removed": [1]', '"removed": [1, 1]'),
        ('"inner": [3]', '"inner": [0]'),
        ('"shape":[2,2]', '"shape":[2,3]'),
        ('"edited":{"1"', '"edited":{"2"'),
    ],
)
def test_a_layout_or_packed_table_that_is_impossible_is_refused(tmp_path, old, new):
    text = (FROZEN / "format-4.lossviz").read_text("utf-8")
    assert old in text
    (tmp_path / "a.lossviz").write_text(text.replace(old, new), "utf-8")
    with pytest.raises(InputError, match=r"a\.lossviz"):
        open_file(tmp_path / "a.lossviz")


def test_the_frozen_sample_of_format_5_opens():
    lesson = open_file(FROZEN / "format-5-lesson.lossviz")
    first, second = lesson.steps
    assert (lesson.summary, first.headline, first.is_plain) == ("小结", "<b>Headline", True)
    assert (first.names, first.readings) == (("a", "b"), (("Loss", "$loss"),))
    assert first.view == View("targets", 1, 0, 1, 0, (0, 1, None), {"landscape": (0, 1, 2, 3)})
    assert (first.sliders, first.exercise.replies) == (("delta",), (Reply("1", "why", "yes"),))
    goal = second.exercise
    assert (goal.kind, goal.answer, goal.hint, goal.explanation) == ("goal", "$loss < 1", "h", "e")
    assert Evaluation(goal.solution).value == 0.125
