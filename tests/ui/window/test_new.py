import pytest

from lossviz.analysis.evaluation import new_scene as module
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.new_scene import new_scene
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.cases import scene_of
from tests.driver import CTRL, Key


def ask_for(app, rows, columns):
    app.press(Key.Key_N, CTRL)
    app["new_rows"].setValue(rows)
    app["new_columns"].setValue(columns)
    app.answer("Create")


def test_new_tables_are_neutral_and_lose_no_work(app):
    app.paste("predictions", 0, 0, "1\t2\t3\n4\t5\t6")
    before = app.document.scene
    ask_for(app, 2, 5)
    assert app.cells("predictions") == [["0"] * 5] * 2
    assert app.loss == "1.6094"  # ln 5
    app.trigger("restore")
    app.answer("Later")
    app.trigger("undo")
    assert app.document.scene == before


def test_a_size_past_the_limit_is_refused(app):
    ask_for(app, 100_000, 601)
    assert "at most 60,000,000 cells" in app["new_note"].text()
    app.answer("Cancel")
    assert not app.document.history.can_undo


@pytest.mark.parametrize("name", LOSSES)
def test_every_loss_gets_tables_that_it_can_use(name):
    scene = new_scene(example_scene(name, LOSSES[name].example), 7, 4)
    assert (scene.loss, scene.predictions.shape) == (name, (7, 4))
    assert abs(Evaluation(scene).value) < 100


def test_options_stay_unless_they_are_faulty_or_belong_to_the_old_tables():
    scene = scene_of("huber", [1, 2], [0, 0], delta=2, weight=[1, 2], reduction="sum")
    assert new_scene(scene, 3, 1).options == {"delta": 2, "reduction": "sum"}
    assert new_scene(scene.with_option("delta", "oops"), 3, 1).options == {}


def test_the_example_is_tiled_where_neutral_numbers_have_no_loss(monkeypatch):
    monkeypatch.setattr(module, "neutral_row", lambda kind, columns: float("nan"))
    scene = new_scene(scene_of("cross_entropy", [[0, 0]], [0]), 4, 2)
    assert scene.predictions.values[[0, 3]].tolist() == [[0.8065, 0.592]] * 2
    assert scene.tables["targets"].values.ravel().tolist() == [0, 1, 1, 0]
