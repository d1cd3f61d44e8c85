import errno
import json
import os
from dataclasses import replace

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.built_in.examples import examples
from lossviz.files.scenes.draft_file import DraftFile
from lossviz.files.scenes.recovery_file import read_recovery, write_recovery
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.lessons.draft import EMPTY
from lossviz.scene.lesson import Step
from lossviz.scene.pages import Model, Models
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from tests.cases import REFERENCE, scene_of

FROZEN = REFERENCE / "format-1.lossviz"
SCENE = examples()["cross-entropy"].scene


def odd_scene(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(4, 3)) * 10.0 ** random.integers(-300, 300, size=(4, 3))
    values[0] = np.inf, -np.inf, np.nan
    scene = scene_of("cross_entropy", values, [0, 1], weight=random.random(3), reduction="sum")
    table = scene.predictions.with_cells({(1, 1): 'a "b",\n猫'})
    scene = scene.with_tables({"predictions": table, "variance": Table(np.ones((1, 1)))})
    options = {**scene.options, "norm": np.inf, "alpha": None, "swap": True, "delta": "oops"}
    sides = [Model("mse", None, table, name) for name in ("a_cat … a_pig", "")]
    scene = replace(scene, row_names=("", '猫 "1"')).with_pages(models=Models(tuple(sides), table))
    return replace(scene, options=options, class_names=("=1+1", "<b>x</b>"), axes=((3, 2), (0, 0)))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(
    ("save", "read"), [(save_file, open_file), (write_recovery, read_recovery)]
)
def test_what_is_saved_opens_whole(tmp_path, seed, save, read):
    save(odd_scene(seed), tmp_path / "a")
    assert read(tmp_path / "a") == odd_scene(seed)


def test_the_file_is_plain_json_with_a_row_a_line(tmp_path):
    save_file(SCENE, tmp_path / "a")
    text = (tmp_path / "a").read_text()
    assert json.loads(text)["version"] == 5
    assert "[0.8065,0.592,0.1936]," in text.split()


def test_the_frozen_sample_of_format_1_opens():
    scene = open_file(FROZEN)
    assert scene.class_names == ("cat", "狗", "pig")
    assert Evaluation(scene).value == pytest.approx(1.7014132779827524)
    assert scene.tables["variance"].texts == {(0, 1): "oops"}
    assert scene.options["norm"] == np.inf


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 5', '"version": 6, "more": 1', r"newer lossviz \(format 6\)"),
        ('"loss"', '"row_names": [1], "loss"', "damaged"),
        ('"cross_entropy"', '"other"', "no loss 'other'"),
        ('"targets"', '"other"', "lacks the table"),
        ("0.8065,", "", "different length"),
        ("0.8065", "[" * 10_000, "damaged"),
        ('"loss"', '"axes": [[9, 9], [0, 0]], "loss"', "axes"),
    ],
    ids=lambda text: text[:15],
)
def test_a_damaged_or_newer_file_is_named_as_such(tmp_path, old, new, cause):
    save_file(SCENE, path := tmp_path / "a")
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        open_file(path)


def test_a_truncated_file_is_refused_at_any_length(tmp_path):
    whole = FROZEN.read_bytes().strip()
    for length in range(0, len(whole), 7):
        (tmp_path / "a").write_bytes(whole[:length])
        with pytest.raises(InputError):
            open_file(tmp_path / "a")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch, code):
    (folder := tmp_path / "scenes").mkdir()
    save_file(SCENE, folder / "a")

    def fail(_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=os.strerror(code)):
        save_file(odd_scene(0), folder / "a")
    assert open_file(folder / "a") == SCENE
    assert len(list(folder.iterdir())) == 1


def test_the_frozen_lesson_of_format_1_opens():
    first, second, third = open_file(FROZEN.with_stem("format-1-lesson")).steps
    assert (first.caption, first.cell, first.highlight, first.hidden) == (
        "It is $loss.",
        (0, 2),
        "value",
        True,
    )
    pages = first.scene.pages
    assert (pages.training.runs[1].rate, pages.chart.axis, pages.models.sides[0].loss) == (
        0.15,
        "margin",
        "bce",
    )
    assert (second.scene, second.panels, third.change.activation) == (
        None,
        ("models",),
        "log_softmax",
    )


def test_the_frozen_samples_of_format_2_open():
    scene = open_file(FROZEN.with_stem("format-2"))
    assert scene.row_names == ("Monday", "", "星期三")
    assert [side.name for side in scene.pages.models.sides] == ["forest", "<b>boost</b>"]
    assert Evaluation(scene).value == pytest.approx(0.9759, abs=5e-5)
    first, second = open_file(FROZEN.with_stem("format-2-lesson")).steps
    assert (first.scene, second.change.loss) == (scene, "multi_margin")


def test_a_recovery_copy_without_the_names_of_format_2_opens(tmp_path):
    tables = {key: {"array": key, "texts": []} for key in SCENE.tables}
    record = json.dumps({"loss": SCENE.loss, "tables": tables, "class_names": SCENE.class_names})
    arrays = {key: table.values for key, table in SCENE.tables.items()}
    np.savez(tmp_path / "a.npz", scene=np.frombuffer(record.encode(), np.uint8), **arrays)
    assert read_recovery(tmp_path / "a.npz") == replace(SCENE, axes=(), options={})


def test_the_draft_keeps_the_names_of_rows(tmp_path):
    step = Step("", ("tables",), replace(SCENE, row_names=("a", "b")), id="1")
    DraftFile(tmp_path / "a").merge(EMPTY, replace(EMPTY, steps=(step,)))
    assert DraftFile(tmp_path / "a").read().steps[0].scene.row_names == ("a", "b")
