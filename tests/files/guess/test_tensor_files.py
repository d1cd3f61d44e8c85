"""Tensors of many axes, safetensors, Parquet, and the names that files give to rows."""

import csv
import sys

import ml_dtypes
import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save_file

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.report import Request, content_of, report
from lossviz.files.results_csv import export_results
from tests.cases import assert_close, scene_of

RANDOM = np.random.default_rng(0)
IMAGE, MASK = RANDOM.normal(size=(2, 3, 6, 7)), RANDOM.integers(3, size=(2, 6, 7))
TEXT, TOKENS = RANDOM.normal(size=(2, 6, 40)), RANDOM.integers(40, size=(2, 6))
SHARES = RANDOM.dirichlet(np.ones(3), 12)
LABELS = RANDOM.integers(3, size=12)
ANIMALS = np.array(["cat", "dog", "pig"])
FILES = [f"img_{n}.png" for n in range(12)]
FRAME = pd.DataFrame(SHARES, columns=[f"p_{name}" for name in ANIMALS]).assign(label=LABELS)


def opened(path, **options):
    return content_of(Request(path, **options))


@pytest.mark.parametrize("suffix", ["npz", "safetensors"])
@pytest.mark.parametrize(
    ("arrays", "arguments"),
    [
        ({"logits": IMAGE, "masks": MASK}, ("cross_entropy", IMAGE, MASK)),
        ({"a": MASK, "b": IMAGE}, ("cross_entropy", IMAGE, MASK)),
        ({"x": IMAGE**2, "logits": IMAGE, "labels": MASK}, ("cross_entropy", IMAGE, MASK)),
        (
            {"input_ids": TOKENS[::-1].copy(), "logits": TEXT, "labels": TOKENS},
            ("cross_entropy", TEXT, TOKENS),
        ),
        (
            {"logits": IMAGE[:, :1].copy(), "labels": MASK > 0},
            ("bce_with_logits", IMAGE[:, 0], MASK > 0),
        ),
        ({"pred": IMAGE, "target": IMAGE * 0.9}, ("mse", IMAGE, IMAGE * 0.9)),
        (
            {"images": np.zeros((12, 3, 8, 8)), "probs": SHARES, "labels": LABELS},
            ("categorical_cross_entropy", SHARES, LABELS),
        ),
    ],
)
def test_arrays_of_many_axes_find_their_targets(tmp_path, suffix, arrays, arguments):
    path = tmp_path / f"a.{suffix}"
    np.savez(path, **arrays) if suffix == "npz" else save_file(arrays, path)
    scene = opened(path)
    assert (scene.loss, Evaluation(scene).value) == (
        arguments[0],
        pytest.approx(lossviz.evaluate(*arguments).value),
    )


def test_a_masks_255_is_ignored_with_a_remark(tmp_path):
    np.savez(tmp_path / "a.npz", logits=IMAGE, masks=(mask := np.where(MASK, MASK, 255)))
    text = report(Request(tmp_path / "a.npz"))
    assert "255 are ignored" in text
    assert f"{lossviz.evaluate('cross_entropy', IMAGE, mask, ignore_index=255).value:.4f}" in text


def test_the_report_has_the_shapes_and_the_guessed_axis(tmp_path):
    np.savez(tmp_path / "a.npz", logits=TEXT, labels=TOKENS)
    text = report(Request(tmp_path / "a.npz"))
    for part in ("2 × 6 × 40", "Class axis: 2", "Only the last axis fits"):
        assert part in text


def test_a_named_loss_takes_its_own_axis(tmp_path):
    np.savez(tmp_path / "a.npz", student=TEXT, teacher=TEXT[::-1])
    scene = opened(
        tmp_path / "a.npz", predictions="student", targets="teacher", loss="distillation"
    )
    assert_close(Evaluation(scene).value, lossviz.evaluate("distillation", TEXT, TEXT[::-1]).value)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float16, np.int8, np.uint64, bool])
def test_safetensors_of_any_usual_type_keep_their_numbers_and_shape(tmp_path, dtype):
    array = np.abs(IMAGE * 9).astype(dtype)
    save_file({"z": array}, tmp_path / "a.safetensors")
    values = lossviz.read_table(tmp_path / "a.safetensors").values
    assert values.dtype == np.float64
    assert_close(values, array.astype(float), rtol=0)


@pytest.mark.parametrize("suffix", ["safetensors", "parquet"])
def test_a_damaged_file_is_named(tmp_path, suffix):
    (path := tmp_path / f"a.{suffix}").write_bytes(b"\xff" * 100)
    with pytest.raises(lossviz.InputError, match=f"a.{suffix} is damaged"):
        lossviz.read_table(path)


def test_a_pickle_is_refused_with_the_line_that_saves_it_otherwise(tmp_path):
    (tmp_path / "a.pt").write_bytes(b"PK")
    with pytest.raises(lossviz.InputError, match=r"numpy\.savez\("):
        lossviz.read_table(tmp_path / "a.pt")


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.assign(label=pd.Categorical(ANIMALS[LABELS]), when=pd.Timestamp(0), raw=b"\xff"),
        pd.DataFrame({"probs": list(SHARES), "label": pd.array(LABELS, "Int8")}),
        pd.DataFrame({"out": [{"probs": list(row)} for row in SHARES], "label": LABELS}),
    ],
)
def test_parquet_reads_as_a_csv_would(tmp_path, frame):
    frame.to_parquet(tmp_path / "a.parquet", row_group_size=5)
    wanted = lossviz.evaluate("categorical_cross_entropy", SHARES, LABELS).value
    assert_close(Evaluation(opened(tmp_path / "a.parquet")).value, wanted)


def test_a_null_or_a_short_list_in_parquet_is_an_empty_cell(tmp_path):
    frame = pd.DataFrame({"p": [[1.0, 2], None, [3.0]], "y": pd.array([1, None, 0], "Int64")})
    frame.to_parquet(tmp_path / "a.parquet")
    wanted = [[1, 2, 1], [np.nan] * 3, [3, np.nan, 0]]
    assert_close(lossviz.read_table(tmp_path / "a.parquet").values, wanted)


def test_without_pyarrow_the_refusal_names_the_extra(tmp_path, monkeypatch):
    FRAME.to_parquet(tmp_path / "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(lossviz.InputError, match=r"lossviz\[parquet\]"):
        lossviz.read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize(
    ("frame", "names"),
    [
        (FRAME, []),
        (FRAME.assign(file=FILES, split="test"), FILES),
        (FRAME.set_axis(FILES), FILES),
        (FRAME.assign(id=range(12)), []),
        (FRAME.assign(id=range(50, 62)), [f"id {n}" for n in range(50, 62)]),
        (FRAME.assign(id=range(50, 62), comment=FILES), FILES),
        (FRAME.assign(label=ANIMALS[LABELS], predicted=ANIMALS[SHARES.argmax(1)]), []),
    ],
)
def test_a_column_of_ids_files_or_texts_names_the_rows(tmp_path, suffix, frame, names):
    write = {"csv": frame.to_csv, "parquet": frame.to_parquet, "xlsx": frame.to_excel}[suffix]
    write(path := tmp_path / f"a.{suffix}")
    assert list(opened(path).row_names) == names
    assert "file" not in report(Request(path)).partition("not used")[2]


def test_arrays_of_names_name_the_rows_and_the_classes(tmp_path):
    arrays = {"probs": SHARES, "y": ANIMALS[::-1][LABELS], "classes": ANIMALS[::-1], "files": FILES}
    np.savez(tmp_path / "a.npz", **arrays)
    scene = opened(tmp_path / "a.npz")
    assert (scene.class_names, list(scene.row_names)) == (("pig", "dog", "cat"), FILES)
    assert_close(scene.tables["targets"].values[:, 0], LABELS)
    words = np.array(FILES).reshape(2, 6)
    np.savez(tmp_path / "b.npz", logits=TEXT, labels=TOKENS, tokens=words)
    assert opened(tmp_path / "b.npz").labels.row(7) == "img_7.png [1, 1]"


def test_exported_rows_have_their_index_and_a_name_that_stays_text(tmp_path):
    scene = scene_of("cross_entropy", TEXT, TOKENS, row_names=["=1+1", " -2", *FILES[2:]])
    export_results(Evaluation(scene), tmp_path / "a.csv")
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    wanted = [["Row", "Index", "Name"], ["1", "[0, 0]", "'=1+1"], ["2", "[0, 1]", "' -2"]]
    assert [row[:3] for row in rows[:3]] == wanted
