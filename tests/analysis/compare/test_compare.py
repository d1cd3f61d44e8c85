import numpy as np
import pytest

from lossviz.analysis.compare.chart import AXES, ChartLine, losses_along
from lossviz.analysis.compare.models import side_scene, with_rows
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.verdicts import Outcome, row_outcomes, tally
from lossviz.files.built_in.presets import model_presets
from tests.cases import assert_close


@pytest.mark.parametrize("axis", AXES)
def test_each_charted_gradient_is_the_slope_of_its_curve(axis):
    for loss in losses_along(axis):
        line = ChartLine(loss.name, axis, {})
        (below, _), (_, slope), (above, _) = (line.read_off(0.3 + h) for h in (-1e-6, 0, 1e-6))
        assert slope == pytest.approx((above - below) / 2e-6, rel=1e-5, abs=1e-8)
    assert ChartLine("cross_entropy", "probability", {}).read_off(0.25) == pytest.approx(
        (np.log(4), -4)
    )


def test_two_models_with_one_error_rate():
    sides = [Evaluation(side_scene(model_presets()["hesitant"][1], side)) for side in (0, 1)]
    assert [round(each.value, 3) for each in sides] == [1.378, 0.639]
    assert [tally(row_outcomes(each)).not_right for each in sides] == [1, 1]


def test_one_sigmoid_output_equals_two_softmax_outputs():
    models = with_rows(model_presets()["one-or-two"][1], 1)
    one, two = (Evaluation(side_scene(models, side)) for side in (0, 1))
    assert_close(one.row_losses, two.row_losses)
    expected = [Outcome.RIGHT, Outcome.RIGHT, Outcome.WRONG, Outcome.TIE]
    assert row_outcomes(one).tolist() == row_outcomes(two).tolist() == expected
