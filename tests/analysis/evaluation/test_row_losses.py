import numpy as np
import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.results_csv import export_results
from lossviz.lessons.facts import Facts
from lossviz.lessons.templates import filled
from lossviz.losses.catalogue import LOSSES
from tests.cases import assert_close, random_scene

OF_THE_WHOLE_TABLE = ["rmse", "dice"]


@pytest.mark.parametrize("name", [name for name in LOSSES if name not in OF_THE_WHOLE_TABLE])
def test_row_losses_add_up_to_the_loss(name):
    evaluation = Evaluation(random_scene(name, (5, 4)))
    assert_close(np.sum(evaluation.row_losses) / evaluation.divisor.value, evaluation.value)


@pytest.mark.parametrize("name", OF_THE_WHOLE_TABLE)
def test_a_loss_of_the_whole_table_gives_no_row_a_loss(name, tmp_path):
    scene = random_scene(name, (5, 4))
    assert Evaluation(scene).row_losses is None
    export_results(Evaluation(scene), path := tmp_path / "results.csv")
    assert "Row loss" not in path.read_text(encoding="utf-8")
    assert filled("$row_loss", Facts(Evaluation(scene), (0, 0), None, None, list), False) == "—"
