import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.simplex import (
    Triangle,
    move_prediction,
    move_target,
    point_of,
    split,
)
from lossviz.files.built_in.examples import examples
from tests.cases import assert_close


@pytest.mark.parametrize(
    "name", ["cross-entropy", "model-1", "log-softmax-then-nll", "confidently-wrong-softmax-mse"]
)
def test_the_triangle_shows_what_a_drag_on_it_gives(name):
    scene = examples()[name].scene
    x, y = point_of(np.array([0.2, 0.5, 0.3]))
    moved = Evaluation(move_prediction(scene, 0, x, y))
    assert_close(split(moved, 0).predicted, [0.2, 0.5, 0.3])
    assert_close(Triangle(Evaluation(scene), 0).values(np.array([x]), np.array([y])), [moved.value])


def test_cross_entropy_is_entropy_plus_divergence():
    scene = move_target(
        examples()["confidently-wrong-cross-entropy"].scene,
        0,
        *point_of(np.array([0.5, 0.25, 0.25])),
    )
    parts = split(Evaluation(scene), 0)
    assert_close(parts.entropy, 1.5 * np.log(2))
    assert_close(parts.entropy + parts.divergence, Evaluation(scene).value)
