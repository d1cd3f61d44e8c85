import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.driver import PLAIN


def test_the_showpiece_is_on_screen(app):
    app.click("pages", "Train")
    app["race_slider"].setValue(0)
    columns = app["standings"].columns
    assert columns["right from"] == ["step 17", "step 117"]
    assert columns["σ′(z)"] == pytest.approx([0.01766] * 2, abs=1e-5)
    assert app["factors1"].text().endswith("1.96 × 0.0177")


def test_dragging_the_start_redraws_the_whole_path_at_once(app):
    app.trigger("train")
    plot = app["terrain0"]
    app.grab(plot, plot.position_of(plot.point))
    app.move(plot, plot.position_of((1, -2)))
    path = app["terrain1"].trails[0].points
    assert (len(path), *path[0]) == (301, 1, -2)
    app.let_go(plot, plot.position_of((1, -2)))
    app.trigger("undo")
    assert tuple(plot.point) == (2, 2)


def test_points_are_added_dragged_and_removed(app):
    app.trigger("train")
    plot = app["fit_plot"]
    app.drag(plot, plot.position_of((0, 0.9)), plot.position_of((-1, 0.8)))
    assert app.cells("points") == [["1", "0"], ["−1", "1"]]
    QTest.mouseClick(
        plot.viewport(), Qt.MouseButton.RightButton, PLAIN, plot.position_of((1, 0)).toPoint()
    )
    assert app.cells("points") == [["−1", "1"]]
    app.enter("points", 0, 0, "oops")
    assert "Data, row 1" in app["race_status"].text()
    assert not app["standings"].columns


def test_a_diverging_run_says_why_and_ranks_last(app):
    app.trigger("train")
    app.choose("training_preset", "line")
    app.fill("run0_rate", "5")
    assert app["race_status"].text().startswith("A: Diverged at step")
    assert app["standings"].columns["rank"][0] == "3"
    app.click("add_run")
    assert not app["add_run"].isEnabled()


def test_a_bad_point_leaves_the_fits_frame_alone(app):
    app.trigger("train")
    spans = app["fit_plot"].spans
    app.enter("points", 0, 0, "foo")
    app.trigger("undo")
    assert app["fit_plot"].spans == spans
