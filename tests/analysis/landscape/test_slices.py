import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.chain_rule import chain_rule
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.analysis.landscape.framing import default_axes
from lossviz.analysis.landscape.maps import survey
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.slices import Plane, Slice, TargetPlane
from lossviz.files.built_in.examples import examples
from tests.cases import assert_close, evaluation_of, scene_of


@pytest.mark.parametrize("outlier", [1e150, np.inf])
def test_a_huge_moved_cell_does_not_ruin_the_rest(outlier):
    evaluation = evaluation_of("mse", [outlier, 1, 2], [0, 0, 0], reduction="sum")
    assert_close(Slice(evaluation, [(0, 0)]).values(np.array([3.0])), [14])


@pytest.mark.parametrize(
    ("loss", "options"),
    [
        ("cross_entropy", {"label_smoothing": 0.2, "weight": np.linspace(1, 2, 40)}),
        ("cross_entropy", {"activation": "sigmoid"}),
        ("kl_div", {"activation": "log_softmax"}),
        ("nll", {}),
        ("nll", {"activation": "log_softmax"}),
        ("nll", {"activation": "log"}),
        ("categorical_cross_entropy", {}),
        ("categorical_cross_entropy", {"activation": "softmax"}),
    ],
)
@pytest.mark.parametrize("true_class", [3, 20])
def test_a_wide_row_folds_to_what_a_drag_gives(loss, options, true_class):
    rows = np.random.default_rng(1).dirichlet(np.ones(40), size=2)
    targets = np.roll(rows, true_class) if loss == "kl_div" else [true_class, 0]
    scene, cells = scene_of(loss, rows, targets, **options), [(0, 3), (0, 7)]
    cut = Slice(Evaluation(scene), cells, as_dragged=True)
    x, y, step = np.array([0.3]), np.array([0.2]), 1e-6
    assert_close(cut.values(x, y), [Evaluation(drag(scene, cells, [0.3, 0.2])).value])
    difference = (cut.values(x + step, y) - cut.values(x - step, y)) / (2 * step)
    assert_close(cut.slopes(x, y)[0], difference, rtol=1e-5, atol=1e-8)
    assert (cut.cost(1) == 3) == (options.get("activation") != "sigmoid")


def test_the_floor_and_slope_of_a_curve_survive_a_sum_that_overflows():
    along = CellSlice(evaluation_of("rmse", [3e200, 4e200, 0, 0], [0, 0, 0, 0]), (0, 0))
    (floor,) = along.floors()
    assert_close([floor.value, along.slope], [2e200, 0.3])


def test_a_costly_map_is_coarse_first_and_whole_in_the_end():
    evaluation = evaluation_of("mse", np.zeros((1, 60)), np.eye(60)[:1], activation="softmax")
    cut = Slice(evaluation, [(0, 0), (0, 1)])
    steps = list(survey(cut, (-4, 4), (-2, 2)))
    first, last = steps[0], steps[-1]
    assert len(first.xs) < 256
    assert None in steps
    assert_close(last.heights, cut.values(last.xs[None], last.ys[:, None]))
    assert last.heights.shape == (256, 256)


def test_a_map_that_would_take_minutes_stays_coarser():
    class Costly(Plane):
        def cost(self, samples):
            return samples**2 * 30_000

        def values(self, x, y):
            return x + y

        def slopes(self, x, y):
            return [x, y]

    steps = list(survey(Costly(), (0, 1), (0, 1)))
    assert steps[-1].heights.shape == (64, 64)
    assert len(steps) < 300


@pytest.mark.parametrize("row", [[0.2, 0.3, 0.5], [1, 0, 0], [0.6, 0.3, 0.7]])
@pytest.mark.parametrize("to", [(-3, 0.5), (0.9, 0.9), (0.001, 0.001)])
def test_a_drag_keeps_a_row_of_probabilities_whole(row, to):
    scene = scene_of("categorical_cross_entropy", [row], [0])
    moved = drag(scene, [(0, 0), (0, 1)], to).predictions.values
    assert_close(moved.sum(), sum(row))
    assert ((moved > 0) & (moved < 1)).all()


def test_kinks_are_found_exactly_also_behind_an_activation():
    for target, options, x in [(2.0, {}, 2.0), (0.8, {"activation": "sigmoid"}, np.log(4))]:
        *_, curves = CellSlice(evaluation_of("l1", [0], [target], **options), (0, 0)).trace((-3, 4))
        (kink,) = curves.kinks
        assert kink.x == pytest.approx(x, abs=1e-7)
        assert kink.slopes[0] == pytest.approx(-kink.slopes[1], rel=1e-4)
        assert np.isnan(curves.slopes).sum() == 1


def test_the_best_prediction_for_a_soft_label_is_the_label():
    grid = np.linspace(0.01, 0.99, 256)
    best = TargetPlane(evaluation_of("bce", [0.2], [0.7])).best_predictions(grid, grid)[1:-1]
    assert_close(best[:, 0], best[:, 1], atol=1e-3)


def test_default_axes_are_the_true_class_and_its_rival():
    assert default_axes(evaluation_of("cross_entropy", [[0, 5, 9, 1]], [3])) == ((0, 3), (0, 2))
    assert default_axes(evaluation_of("mse", [1, 2, 3], [0, 0, 0])) == ((0, 0), (1, 0))


def test_the_short_form_is_shown_only_where_it_holds():
    scene = examples()["cross-entropy"].scene
    assert chain_rule(Evaluation(scene), (0, 0)).short_form == ("(p − y)/N", "(0.4258 − 1)/3")
    multi_hot = evaluation_of("cross_entropy", [[1, 2, 3]], [[1, 1, 0]])
    assert chain_rule(multi_hot, (0, 0)).short_form is None


@pytest.mark.parametrize("reach", [4, 45, 1000])
def test_the_softmax_grid_matches_the_formula_at_any_range(reach):
    grid, row = np.linspace(-reach, reach, 5), [0.3, -1.0, 2.0, 0.5]
    heights = Slice(evaluation_of("cross_entropy", [row], [1]), [(0, 0), (0, 1)]).values(
        grid[None], grid[:, None]
    )
    assert_close(
        heights,
        [
            [evaluation_of("cross_entropy", [[x, y, *row[2:]]], [1]).value for x in grid]
            for y in grid
        ],
    )
