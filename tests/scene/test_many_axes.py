import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.snippet import snippet
from lossviz.files.importing import with_table
from lossviz.files.tables.reading import sheets_in_text
from lossviz.losses.catalogue import LOSSES
from lossviz.scene import structure
from lossviz.scene.entry import type_cells
from lossviz.scene.tensors import with_class_axis
from tests.cases import assert_close, case_id, reference, scene_of, tables_of

RANDOM = np.random.default_rng(0)
# As a language model has them: (batch, tokens, vocabulary).
LOGITS, LABELS = RANDOM.normal(size=(2, 3, 5)), RANDOM.integers(5, size=(2, 3))
FLAT = lossviz.evaluate("cross_entropy", LOGITS.reshape(6, 5), LABELS.ravel())
SHARES = RANDOM.dirichlet(np.ones(5), (2, 3))


def codes(result):
    return [each.code for each in result.advice]


def pasted(scene, key, array):
    return with_table(scene, key, *sheets_in_text(str(np.asarray(array).tolist())))


@pytest.mark.parametrize("case", reference("many_axes"), ids=case_id)
def test_values_gradients_and_shapes_are_pytorchs(case):
    result = lossviz.evaluate(case["loss"], *tables_of(case), **case["options"])
    assert_close(result.value, case["value"])
    for own, wanted in zip(result.gradients, case["gradients"], strict=True):
        assert (own is None) == (wanted is None)
        if own is not None:
            assert_close(own, wanted)
    assert set(codes(result)) <= {"kl_mean", "single_class"}


def test_the_cases_cover_every_loss_that_takes_many_axes():
    covered = {case["loss"] for case in reference("many_axes")}
    assert set(LOSSES) - covered == {"multi_margin", "multilabel_margin", "cosine_embedding"}
    with pytest.raises(lossviz.InputError, match="at most two axes"):
        lossviz.evaluate("multi_margin", LOGITS, LABELS)


def test_the_last_axis_is_taken_with_advice_where_only_it_fits():
    result = lossviz.evaluate("cross_entropy", LOGITS, LABELS)
    assert (result.value, codes(result)) == (FLAT.value, ["class_axis"])
    assert_close(result.gradient, FLAT.gradient.reshape(2, 3, 5))
    assert not lossviz.evaluate("cross_entropy", LOGITS, LABELS, class_axis=-1).advice


def test_axis_one_wins_where_both_fit_unless_another_is_named():
    z, y = RANDOM.normal(size=(2, 3, 3)), RANDOM.integers(3, size=(2, 3))
    turned = lossviz.evaluate("cross_entropy", z.swapaxes(1, 2), y)
    assert not turned.advice
    assert_close(lossviz.evaluate("cross_entropy", z, y, class_axis=2).value, turned.value)
    assert lossviz.evaluate("cross_entropy", z, y).value != pytest.approx(turned.value)


def test_classes_may_run_down_a_table():
    result = lossviz.evaluate("cross_entropy", LOGITS.reshape(6, 5).T, LABELS.ravel(), class_axis=0)
    assert_close(result.gradient, FLAT.gradient.T)


def test_soft_targets_along_the_last_axis_get_pytorchs_answer_and_a_fix():
    result = lossviz.evaluate("cross_entropy", LOGITS, SHARES)
    assert result.value == lossviz.evaluate("cross_entropy", LOGITS, SHARES, class_axis=1).value
    fixed = result.advice[0].fix.edit(scene_of("cross_entropy", LOGITS, SHARES))
    wanted = lossviz.evaluate("cross_entropy", LOGITS.reshape(6, 5), SHARES.reshape(6, 5))
    assert (codes(result)[0], Evaluation(fixed).value) == ("class_axis", wanted.value)


def test_a_loss_of_ours_follows_the_axis_that_sums_to_one():
    result = lossviz.evaluate("categorical_cross_entropy", SHARES, np.eye(5)[LABELS])
    picked = np.take_along_axis(SHARES, LABELS[..., None], -1)
    assert (result.value, codes(result)) == (pytest.approx(-np.log(picked).mean()), ["class_axis"])


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("cross_entropy", LOGITS, LABELS.T), {}, r"\(3, 2\) does not fit.*\(2, 5\) or \(2, 3\)"),
        (("cross_entropy", LOGITS, np.zeros((3, 5))), {}, "It fits class_axis=0"),
        (("dice", LOGITS, LABELS), {}, r"F.one_hot\(labels, 5\).movedim\(-1, 2\)"),
        (("cross_entropy", LOGITS, LABELS), {"class_axis": 1}, "does not fit"),
        (("cross_entropy", LOGITS, LABELS), {"class_axis": 3}, "class_axis must be"),
        (("cross_entropy", LOGITS, LABELS + 5), {}, r"row \[0, 0\]: class"),
        (("mse", LOGITS, LOGITS[:1]), {}, "is not that of the predictions"),
        (("mse", LOGITS[0], LOGITS), {}, "is not that of the predictions"),
        (("mse", LOGITS, LOGITS), {"weight": np.ones(5)}, "do not fit"),
        (("bce_with_logits", LOGITS, SHARES), {"pos_weight": np.ones(3)}, "do not fit"),
        (("gaussian_nll", LOGITS, LOGITS, np.ones(5)), {}, "Variance: the shape"),
    ],
)
def test_what_does_not_fit_is_named(arguments, options, cause):
    with pytest.raises(lossviz.InputError, match=cause):
        lossviz.evaluate(*arguments, **options)


def test_an_axis_of_length_one_is_paired_and_not_broadcast():
    result = lossviz.evaluate("mse", LOGITS[:, None], SHARES)
    assert result.value == pytest.approx(((LOGITS - SHARES) ** 2).mean())
    assert "(2, 2, 3, 5)" in str(result.advice[0])
    assert not lossviz.evaluate("mse", LOGITS[None], SHARES).advice


def test_a_landscapes_cells_are_the_tensors_indices():
    z, grid = LOGITS.swapaxes(1, 2).copy(), {"x": [7], "y": [-2]}
    heights = lossviz.landscape("cross_entropy", z, LABELS, cells=((1, 4, 0), (0, 2, -1)), **grid)
    z[1, 4, 0], z[0, 2, -1] = 7, -2
    assert_close(heights, [[lossviz.evaluate("cross_entropy", z, LABELS).value]])


def test_rows_keep_their_indices_through_edits():
    scene = structure.add_column(structure.add_row(scene_of("cross_entropy", LOGITS, LABELS)))
    scene = structure.remove_rows(structure.remove_rows(scene, [1]), [1, 3])
    assert [*map(scene.labels.short_row, range(4))] == ["[0, 0]", "[1, 0]", "[1, 2]", "[2, 0]"]
    assert scene.tensor_shape is None
    flat = structure.remove_rows(scene_of("mse", [1, 2, 3], [1, 2, 3]), [0])
    assert flat.labels.row(1) == "row 2 [2]"


def test_batchmean_divides_by_the_items_that_are_left():
    scene = scene_of("kl_div", np.log(SHARES[::-1]), SHARES)
    for gone, size in (([0], 2), ([0, 1, 2], 1), ([3, 4, 5], 1)):
        assert Evaluation(structure.remove_rows(scene, gone)).divisor.value == size


def test_another_axis_moves_the_cells_with_their_texts_and_weights():
    scene = scene_of("bce_with_logits", LOGITS, SHARES, weight=np.arange(5))
    assert Evaluation(with_class_axis(scene, 0)).value == pytest.approx(Evaluation(scene).value)
    moved = with_class_axis(type_cells(scene, "predictions", {(4, 2): "oops"}), 1)
    assert moved.predictions.texts == {(7, 1): "oops"}
    assert (moved.labels.short_row(7), moved.tensor_shape) == ("[1, 2]", (2, 3, 5))


def test_an_axis_that_the_labels_do_not_fit_is_refused():
    with pytest.raises(lossviz.InputError, match="does not fit"):
        with_class_axis(scene_of("cross_entropy", LOGITS, LABELS), 1)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("logits", [LOGITS, LOGITS.swapaxes(1, 2)])
def test_two_pastes_find_each_other_in_either_order(order, logits):
    scene = scene_of("cross_entropy", [[1, 2]], [0])
    for key, array in [("predictions", logits), ("targets", LABELS)][::order]:
        scene = pasted(scene, key, array)
    assert (Evaluation(scene).value, scene.tensor_shape) == (FLAT.value, logits.shape)


def test_pasted_labels_of_another_shape_are_refused_though_they_are_as_many():
    with pytest.raises(lossviz.InputError, match="does not fit"):
        pasted(scene_of("cross_entropy", LOGITS, LABELS), "targets", LABELS.T)


def test_the_snippet_has_the_original_shapes():
    code = snippet(Evaluation(scene_of("cross_entropy", LOGITS, LABELS)), most_cells=1)
    for part in ("<2 × 3 × 5>", "<2 × 3>", "F.cross_entropy(z.movedim(2, 1), classes)"):
        assert part in code
