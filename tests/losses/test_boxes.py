"""IoU, and tables whose rows must stay boxes."""

import numpy as np
import pytest

import lossviz
from lossviz.analysis.advice.fixes import fix_for
from lossviz.analysis.evaluation.evaluation import Evaluation, try_evaluating
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.analysis.landscape.descent import Descent
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.slices import Slice
from lossviz.scene.structure import add_row
from tests.cases import assert_close, evaluation_of, refusal, scene_of

BOX, OTHER = [1, 2, 4, 5], [2, 1, 5, 4]


@pytest.mark.parametrize("generalized", [False, True])
def test_identical_boxes_cost_nothing_and_have_no_slope(generalized):
    result = lossviz.evaluate("iou", [BOX], [BOX], generalized=generalized)
    assert_close(result.value, 0)
    assert_close(result.gradients, np.zeros((2, 1, 4)))


@pytest.mark.parametrize("gap", [0, 1])
def test_only_giou_pulls_boxes_that_touch_or_lie_apart(gap):
    tables = [[0, 0, 1, 1]], [[1 + gap, 0, 2 + gap, 1]]
    plain, generalized = (lossviz.evaluate("iou", *tables, generalized=g) for g in (False, True))
    assert (plain.value, plain.gradient.any()) == (1, False)
    assert_close(generalized.value, 1 + gap / 3)
    assert generalized.gradient[0, 2] < 0


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_areas_beyond_float64_keep_their_ratios(unit):
    usual = lossviz.evaluate("iou", [BOX, BOX], [OTHER, OTHER], generalized=True)
    scale = np.array([[unit], [1]])
    extreme = lossviz.evaluate("iou", scale * BOX, scale * OTHER, generalized=True)
    assert_close(extreme.value, usual.value)
    assert_close(extreme.gradient * scale, usual.gradient)
    assert [each.code for each in extreme.advice] == ["pytorch_differs"]


@pytest.mark.parametrize(
    ("first", "second", "activation", "text"),
    [
        (
            [3, 0, 1, 2],
            BOX,
            None,
            "Predictions, row 1 .0., x2: x2 must exceed x1, but 1 is not above 3",
        ),
        (
            [3, 0, 1, 2],
            BOX,
            "sigmoid",
            "Predictions, row 1 .0., x2: x2 must exceed x1, but 1 is not",
        ),
        (BOX, [0, 2, 1, 2], None, "Targets, row 1 .0., y2: y2 must exceed y1"),
        ([0, 0, np.inf, 1], BOX, None, "row 1 .0., x2: a box cannot reach"),
        ([0, 0, 1], [0, 0, 1], None, "Predictions, row 1 .0., x2: a box is the four .* has 3"),
        (BOX, [*BOX, 1], None, "Targets, row 1 .0., column 4: a box is the four .* has 5"),
    ],
)
def test_what_is_no_box_is_refused_by_its_cell(first, second, activation, text):
    with pytest.raises(lossviz.InputError, match=text):
        lossviz.evaluate("iou", [first], [second], activation=activation)


def test_crossed_corners_can_be_swapped_or_dragged_back():
    scene = scene_of("iou", [[4, 2, 1, 5]], [OTHER])
    mended = fix_for(scene, try_evaluating(scene)[1]).edit(scene)
    assert_close(mended.predictions.values, [BOX])
    assert not refusal(drag(scene, [(0, 2)], [6]))


def test_a_landscape_masks_crossed_corners():
    cut = Slice(evaluation_of("iou", [BOX], [OTHER]), [(0, 0), (0, 2)])
    x1, x2 = np.arange(5.0)[None], np.arange(5.0)[:, None]
    assert (np.isnan(cut.values(x1, x2)) == (x2 <= x1)).all()
    assert (np.isnan(cut.slopes(x1, x2)) == (x2 <= x1)).all()


def test_a_curve_has_a_kink_at_each_edge_of_the_target():
    *_, curves = CellSlice(evaluation_of("iou", [BOX], [OTHER]), (0, 2)).trace((0, 7))
    assert_close([kink.x for kink in curves.kinks], [2, 5])


@pytest.mark.parametrize("activation", [None, "sigmoid"])
@pytest.mark.parametrize("key", ["predictions", "targets"])
def test_a_drag_stops_short_of_the_opposite_edge(key, activation):
    scene = scene_of("iou", [BOX], [BOX], activation=activation)
    for columns, values, expected in [
        ([0], [9], [3.97, 2, 4, 5]),
        ([2, 3], [-9, 7], [1, 2, 1.03, 7]),
        ([0, 2], [3, 2], [2.485, 2, 2.515, 5]),
        ([0, 2], [11, 14], [11, 2, 14, 5]),
    ]:
        moved = drag(scene, [(0, column) for column in columns], values, key)
        assert_close(moved.tables[key].values, [expected])
    for _ in range(20):
        scene = drag(scene, [(0, 0)], [9], key)
    assert (scene.tables[key].values[0, 0] < 4, scene.tables[key].values[0, 2]) == (True, 4)


@pytest.mark.parametrize("moves_all", [False, True])
def test_a_descent_never_crosses_corners(moves_all):
    start = evaluation_of("iou", [[0, 0, 3, 3]], [[1, 1, 2, 2]], generalized=True)
    descent = Descent(start, [(0, 0), (0, 2)])
    assert (descent.reach(30, 100, moves_all), descent.stopped) == (30, None)


def test_a_new_row_is_a_box():
    assert len(Evaluation(add_row(scene_of("iou", [BOX], [OTHER]))).row_losses) == 2
