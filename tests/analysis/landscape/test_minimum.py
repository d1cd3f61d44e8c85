import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.maps import survey
from lossviz.analysis.landscape.minimum import Shape
from lossviz.analysis.landscape.slices import Slice
from tests.cases import scene_of

ROW, COLUMN = [(0, 0), (0, 1)], [(0, 0), (1, 0)]


def minima(scene, cells, span=(-4, 4)):
    """Of the coarse map and of the fine one."""
    maps = survey(Slice(Evaluation(scene), cells, True), span, span, seeks_minimum=True)
    return [each.minimum for each in maps if each]


@pytest.mark.parametrize("loss", ["mse", "l1", "rmse", "huber", "quantile", "log_cosh"])
def test_a_point_is_found_between_the_samples(loss):
    rough, fine = minima(scene_of(loss, [0, 0], [1.2345, -0.777]), COLUMN)
    assert rough.shape is fine.shape is Shape.POINT
    assert rough.point == pytest.approx([1.2345, -0.777], abs=0.01)
    assert fine.point == pytest.approx([1.2345, -0.777], abs=1e-5)


def test_two_logits_with_a_soft_target_have_a_valley():
    rough, fine = minima(scene_of("cross_entropy", [[1, 0]], [[0.7, 0.3]]), ROW)
    assert (rough, fine.shape) == (None, Shape.VALLEY)
    x, y = fine.outline[np.isfinite(fine.outline).all(axis=1)].T
    assert x - y == pytest.approx(np.log(0.7 / 0.3), abs=0.06)
    assert np.ptp(x) > 7


def test_a_margin_has_a_plateau():
    rough, fine = minima(scene_of("hinge", [0, 0], [1, -1]), COLUMN)
    assert rough.shape is fine.shape is Shape.PLATEAU
    assert np.nanmin(fine.outline[:, 0]) == pytest.approx(1, abs=0.05)
    assert np.nanmax(fine.outline[:, 1]) == pytest.approx(-1, abs=0.05)


@pytest.mark.parametrize(
    ("scene", "cells", "span", "way_out"),
    [
        (scene_of("cross_entropy", [[1, 0, 0]], [0]), ROW, (-4, 4), [1, -1]),
        (scene_of("mse", [0, 0], [4.02, 1]), COLUMN, (-4, 4), [1, 0]),
        (scene_of("bce", [0.5, 0.5], [0, 1]), COLUMN, (0.01, 0.99), [-1, 1]),
        (scene_of("hinge", [0, 0], [1, 1]), COLUMN, (-4, 0.97), [1, 1]),
    ],
)
def test_the_edge_of_the_frame_is_no_minimum(scene, cells, span, way_out):
    rough, fine = minima(scene, cells, span)
    assert (fine.shape, fine.way_out.tolist()) == (Shape.FALLING, way_out)
    assert rough is None or rough.shape is Shape.FALLING


def test_a_loss_that_only_rounds_to_flat_has_no_plateau():
    scene = scene_of("cross_entropy", [[1, 0, 0], [1, 2, 3]], [0, 0])
    assert minima(scene, ROW, (-90, 90)) == [None, None]
