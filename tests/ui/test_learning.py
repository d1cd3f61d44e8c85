"""Descent, the surface, the triangle, and the Train and Compare pages."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from lossviz.analysis.landscape.simplex import point_of
from lossviz.files.built_in.presets import training_of
from lossviz.files.scenes.scene_file import open_file
from lossviz.ui.plots import ink
from tests.driver import LEFT, PLAIN, Key


def test_a_whole_descent_is_one_undo_step(app, qtbot):
    app.click("descent_step")
    assert app.cells("predictions")[0][0] == f"{0.8065 + 0.3 * 0.19141:.4f}"
    app.click("descent_play")
    qtbot.waitUntil(lambda: app["descent"].step > 4)
    app.click("descent_play")
    assert len(app["landscape"].trails[0].points) == app["descent"].step + 1
    assert app["working"].blocks[-1].result == f"= {app.loss}"
    app["descent_slider"].setValue(1)
    assert app.cells("predictions")[0][0] == "0.8639"
    app.trigger("undo")
    assert app.loss == "0.9759"
    assert not app.document.history.can_undo


def test_descent_on_all_cells(app):
    app.click("descend_all")
    app["descent_slider"].setValue(100)
    assert float(app.loss) < 0.1


def test_the_surface_rotates_and_its_point_drags(app):
    app.click("landscape_view", "Surface")
    surface = app["landscape_surface"]
    before = surface.grab().toImage()
    app.drag(surface, QPoint(20, 20), QPoint(90, 40))
    assert surface.grab().toImage() != before
    assert not app.document.history.can_undo
    app.drag(
        surface,
        surface.position_of(app["landscape"].point),
        surface.position_of(np.array([-1.0, -2])),
    )
    assert app.document.scene.predictions.values[0, :2] == pytest.approx([-1, -2], abs=0.3)


def test_both_points_of_the_triangle_drag(app):
    app.click("landscape_view", "Triangle")
    triangle, goal = app["triangle"], point_of(np.array([0.5, 0.3, 0.2]))
    app.drag(triangle, triangle.position_of(triangle.target), triangle.position_of(goal))
    assert [float(cell) for cell in app.cells("targets")[0]] == pytest.approx(
        [0.5, 0.3, 0.2], abs=0.011
    )
    app.drag_point("triangle", goal)
    assert app["bars"].isVisible()
    assert app["bars"].parts.divergence < 1e-3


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
    assert app.cells("points") == [["1.0000", "0.0000"], ["-1.0000", "1.0000"]]
    QTest.mouseClick(
        plot.viewport(), Qt.MouseButton.RightButton, PLAIN, plot.position_of((1, 0)).toPoint()
    )
    assert app.cells("points") == [["-1.0000", "1.0000"]]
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


def test_the_probe_reads_each_loss_off(app):
    app.trigger("compare")
    plot, losses = app["chart_values"], app["chart_losses"]
    app.drag(plot, plot.position_of((0, 1)), plot.position_of((-2, 1)))
    QTest.mouseClick(
        losses.viewport(), LEFT, PLAIN, losses.visualItemRect(losses.topLevelItem(5)).center()
    )
    readings = [
        [losses.topLevelItem(row).text(column) for column in (1, 2)] for row in (0, 1, 2, 5)
    ]
    assert readings == [
        ["4.0000", "−4.0000"],
        ["2.0000", "−1.0000"],
        ["1.5000", "−1.0000"],
        ["1.3250", "−0.9640"],
    ]


def test_a_gentle_corner_is_not_smoothed_away():
    xs = np.linspace(0, 800, 400)
    points = np.stack([xs, (xs - 400).clip(-130, 130) / 9], axis=1)
    kept = ink._simplified(points)
    assert np.abs(np.interp(xs, *kept.T) - points[:, 1]).max() < 0.5


def test_models_share_their_targets(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")

    def losses():
        return [app[f"model{side}_loss_value"].text() for side in (0, 1)]

    assert losses() == ["1.3784", "0.6391"]
    assert app["model0_errors"].text() == app["model1_errors"].text() == "Wrong: 1 of 3, 33%"
    app.enter("model_targets", 2, 0, "dog")
    assert losses() == ["1.1473", "0.5432"]
    app.choose("model1_loss", "mse")
    assert losses() == ["1.1473", "0.0911"]


def test_every_pages_set_up_is_saved(app, tmp_path):
    app.trigger("train")
    app.choose("run1_optimizer", "adam")
    app.trigger("compare")
    app.click("chart_axis", "Margin")
    app.click("compare_tabs", "Models")
    app.choose("models_preset", "one-or-two")
    assert app.window.isWindowModified()
    app.trigger("example_l1")
    app.window.keeper.save_to(tmp_path / "a.lossviz")
    opened = open_file(tmp_path / "a.lossviz")
    assert opened == app.document.scene
    assert training_of(opened).runs[1].optimizer == "adam"


def test_arrow_keys_move_a_plots_point(app):
    app["landscape"].setFocus()
    app.press(Key.Key_Right)
    app.press(Key.Key_Down)
    assert app.cells("predictions")[0][:2] == ["1.0100", "0.3900"]
