import tracemalloc

import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.scenes.recovery_file import read_recovery, write_recovery
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.losses.catalogue import LOSSES
from lossviz.scene import structure
from lossviz.scene.entry import type_cells
from lossviz.scene.history import History
from lossviz.scene.large_array import LargeArray
from lossviz.text.errors import InputError
from tests.cases import assert_close, random_scene, scene_of

RANDOM = np.random.default_rng(0)
LOGITS, LABELS = RANDOM.normal(size=(400, 5000)).astype(np.float32), RANDOM.integers(5000, size=400)


@pytest.mark.parametrize(
    "index",
    [
        2,
        -1,
        (2, 1),
        (np.intp(0), slice(1, None)),
        np.s_[1:4],
        np.s_[::-2],
        np.s_[:, 0],
        np.s_[2:3, 1:2],
        [4, 2, 2, -1],
        np.arange(0),
        ([0, 2], [1, 1]),
        np.ix_([2, 3], [0, 2]),
        np.arange(5) > 1,
        np.eye(5, 3) > 0,
        (None, 2),
    ],
    ids=str,
)
def test_it_reads_as_the_array_that_it_stands_for(index):
    base = np.arange(15, dtype=np.float16).reshape(5, 3)
    whole = base.astype(float)
    whole[[2, 4]] = [0.1, 0.2, 0.3], [1e300, 0, 0]
    large = LargeArray(base).with_rows({2: whole[2].copy(), 4: whole[4].copy()})
    assert_close(large[index], whole[index], rtol=0, atol=0)
    assert (large != whole).sum() == 0
    assert (large.max(), np.array(large).flags.writeable) == (1e300, True)


def test_the_callers_tensor_is_copied():
    logits = LOGITS.copy()
    scene = scene_of("cross_entropy", logits, LABELS)
    logits[:] = 0
    assert_close(scene.predictions.values[7], LOGITS[7])


def test_editing_and_undoing_take_memory_for_rows_and_not_for_the_table():
    scene, history = scene_of("cross_entropy", LOGITS, LABELS), History()
    first = evaluation = Evaluation(scene)
    tracemalloc.start()
    for row in (3, 399, 3):
        edited = type_cells(scene, "predictions", {(row, int(LABELS[row])): f"{row}.1"})
        history.record("", scene, edited)
        scene, evaluation = edited, Evaluation(edited, evaluation)
    undone = history.undo(history.undo(history.undo(scene)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < LOGITS.nbytes / 4
    wanted = LOGITS.astype(float)
    wanted[[3, 399], LABELS[[3, 399]]] = 3.1, 399.1
    assert_close(evaluation.value, Evaluation(scene_of("cross_entropy", wanted, LABELS)).value)
    assert Evaluation(undone, evaluation).value == pytest.approx(first.value, rel=1e-14)
    assert not undone.predictions.values.edited


def test_a_fault_is_found_in_any_block_and_after_an_edit():
    scene = scene_of("cross_entropy", LOGITS, LABELS)
    bad = type_cells(scene, "predictions", {(390, 7): "oops"})
    for previous in (None, Evaluation(scene)):
        with pytest.raises(InputError) as raised:
            Evaluation(bad, previous)
        assert raised.value.cell == (390, 7)


@pytest.mark.parametrize("name", LOSSES)
def test_blocks_give_what_the_whole_table_does(name):
    evaluation = Evaluation(random_scene(name, (15_000, 9)))
    whole = evaluation.problem
    assert_close(evaluation.sums[0], whole.terms()[0].sum())
    assert_close(evaluation.gradient(), whole.gradient(evaluation.scales))


def test_rows_come_and_go_with_their_edits():
    scene = type_cells(scene_of("cross_entropy", LOGITS, LABELS), "predictions", {(5, 1): "0.1"})
    history, after = History(), structure.remove_rows(structure.add_row(scene), [0])
    history.record("", scene, after)
    assert (after.predictions.value((4, 1)), history.undo(after)) == (0.1, scene)


@pytest.mark.parametrize(
    ("save", "read"), [(save_file, open_file), (write_recovery, read_recovery)]
)
def test_it_is_saved_whole_in_its_own_float_type(tmp_path, save, read):
    scene = scene_of("cross_entropy", LOGITS.reshape(4, 100, -1), LABELS.reshape(4, 100))
    scene = type_cells(scene, "predictions", {(5, 1): "0.1", (9, 9): "oops", (9, 0): "-inf"})
    save(scene, tmp_path / "a")
    assert read(tmp_path / "a") == scene
    assert (tmp_path / "a").stat().st_size < 1.4 * LOGITS.nbytes
