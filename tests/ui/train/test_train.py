import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest

from lossviz.files.built_in.presets import training_presets
from tests.driver import PLAIN, Driver, Key
from tests.ui.legibility import faults, painted_texts

FIRST_STEPS = [Driver.show_train]


def points(app):
    return app.state.race.training.points.values


def load(app, name):
    app.choose("training_preset", name)
    app.rest()


def test_it_opens_on_three_classes_at_step_0(app):
    assert app["race_count"].text() == "Step 0 of 600"
    assert float(app["training_loss"].text()) == pytest.approx(np.log(3), abs=0.05)
    assert "guessing: 1.0986" in painted_texts(app["learning_curve"].parent())
    app.click("race_step")
    assert app.state.race.step == 1
    app["race_slider"].setValue(600)
    assert app["quality_curve_reading"].text() == "― training 100%   ╌ validation 96%"
    assert app["terrain_note"].text() == "This plane holds 99% of the path."
    assert not app.document.history.can_undo


def test_the_showpiece_is_on_screen(app):
    load(app, "saturated")
    app["race_slider"].setValue(0)
    columns = app["standings"].columns
    assert columns["correct at"] == ["step 17", "step 117"]
    assert columns["σ′(z)"] == pytest.approx([0.01766] * 2, abs=1e-5)
    assert app["factors1"].text().endswith("1.96 × 0.0177")
    assert "rank" not in columns


def test_dragging_the_start_redraws_the_whole_path_at_once(app):
    load(app, "saturated")
    plot = app["terrain0"]
    app.grab(plot, plot.position_of(plot.point))
    app.move(plot, plot.position_of((1, -2)))
    path = app["terrain1"].trails[0].points
    assert (len(path), *path[0]) == (301, pytest.approx(1, abs=0.05), pytest.approx(-2, abs=0.05))
    app.let_go(plot, plot.position_of((1, -2)))
    app.trigger("undo")
    assert tuple(plot.point) == (2, 2)


def test_points_are_added_dragged_relabelled_and_removed(app):
    plot, start = app["fit0"], app.document.scene
    app.click("class2")
    app.drag(plot, plot.position_of((-0.9, 0.9)), at := plot.position_of((-0.8, 0.7)))
    assert points(app)[-1] == pytest.approx([-0.8, 0.7, 2], abs=0.01)
    app.drag(plot, at, at := plot.position_of((-0.7, 0.8)))
    app.mouse(plot, QEvent.Type.MouseButtonDblClick, at)
    assert points(app)[200] == pytest.approx([-0.7, 0.8, 0], abs=0.01)
    app.rest()
    assert len(app.state.race.results[0].learner.data.order) == 151
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.RightButton, PLAIN, at.toPoint())
    assert len(points(app)) == 200
    for _ in range(4):
        app.trigger("undo")
    assert app.document.scene == start


def test_a_label_on_one_input_stays_a_label(app):
    load(app, "saturated")
    plot = app["fit0"]
    app.drag(plot, plot.position_of((0, 0.9)), plot.position_of((-1, 0.8)))
    assert points(app).tolist() == [[1, 0], [-1, 1]]


def test_a_drag_keeps_the_last_run_up_as_stale_and_then_catches_up(app):
    app["race_slider"].setValue(600)
    race, plot, before = app.state.race, app["fit0"], app["training_loss"].text()
    app.grab(plot, plot.position_of(points(app)[0, :2]))
    plot.dragged.emit(0.5, -0.9)
    assert (race.is_stale, app["race_status"].text()) == (True, "Training…")
    assert (app["training_loss"].text(), app["training_loss"].property("tone")) == (before, "muted")
    plot.dragged.emit(0.5, 0.9)
    app.rest()
    assert not race.is_stale
    assert race.results[0].learner.data.inputs[0].tolist() == [0.5, 0.9]
    assert app["training_loss"].text() != before


def test_a_long_run_can_be_cancelled_and_continued(app):
    race = app.state.race
    app.document.edit("", lambda s: s.with_pages(training=training_presets()["moons"].training))
    app.fill("steps", "20000")
    assert race.is_training
    race.cancel()
    assert app["race_status"].text().startswith("Training was cancelled after")
    app["race_slider"].setValue(20_000)
    assert race.step == race.reached < 20_000
    app.click("race_act")
    assert app["race_act"].text() == "Cancel"
    app.click("race_act")
    assert not race.is_training


def test_a_click_on_a_line_shows_its_chain_rule_for_the_selected_point(app):
    view = app["network"]
    x, y, far_x, far_y = view.line_ends()[0][0, 0]
    app.grab(view, QPointF(0.1 * x + 0.9 * far_x, 0.1 * y + 0.9 * far_y))
    assert app.state.race.selected_parameter == (0, 0, 0)
    titles = [str(stage.title) for stage in app["backpropagation"].stages]
    assert titles[::2] == ["From the loss", "Into unit 1", "At the weight"]
    assert len(app["fit0"].selected) == 1
    assert faults(app.window, 0) == []
    app.state.race.select_point(int(app.state.race.data.held[0]))
    assert "validation" in app["backpropagation"].summary
    app.click("close_chain")
    assert app["terrain0"].isVisible()


def test_the_model_is_typed_or_clicked(app):
    def hidden():
        return app.state.race.training.runs[0].hidden

    app.fill("run_hidden", "4，3")
    app.click("add_layer")
    view = app["network"]
    app.rest()
    app.grab(view, QPointF(view.places()[0][1][0, 0] + 15, 5))
    assert (hidden(), app["run_hidden"].text()) == ((5, 3, 3), "5, 3, 3")
    app.fill("run_hidden", "64")
    assert "1 to 16 units" in app["race_status"].text()
    assert app["run_hidden"].text() == "5, 3, 3"
    app.fill("run_hidden", "")
    assert hidden() == ()


def test_runs_differ_in_their_options(app):
    app.click("add_run")
    app.choose("run_optimizer", "adam")
    app.fill("run_weight", "1, 5, 1")
    app.rest()
    assert "B  Class weights: 1, 5, 1" in painted_texts(app["fit1"].parent())
    assert app.state.race.training.runs[0].options == app.document.scene.options == {}
    app.fill("run_weight", "1, 5")
    assert app["race_status"].text().startswith("B: Class weights: there are 3 classes")
    app.click("remove_run")
    assert not app["standings"].isVisible()
    assert app.state.race.error is None


def test_a_batch_lights_up_and_dead_units_are_named(app):
    load(app, "circles")
    first = app["fit0"].lit.tolist()
    app["race_slider"].setValue(3)
    assert len(first) == len(app["fit0"].lit) == 8
    assert app["fit0"].lit.tolist() != first
    load(app, "dead")
    assert app["network_key"].text() == "✗ Dead ReLUs: 8"


def test_the_landscape_has_a_random_plane_and_its_point_scrubs(app):
    plot = app["terrain0"]
    app.drag_point("terrain0", (0, 0))
    assert app.state.race.step > 550
    app.click("terrain_plane")
    app.rest()
    assert int(app["terrain_note"].text().split("holds ")[1].split("%")[0]) < 20
    loss = app.state.race.results[0].losses[-1]
    assert plot.plane.values(np.zeros(1), np.zeros(1)) == pytest.approx(loss)


def test_a_slider_is_one_undo_step(app):
    slider, before = app["noise_slider"], points(app)
    slider.setSliderDown(True)
    for value in (20, 40):
        slider.setValue(value)
    slider.setSliderDown(False)
    assert app.state.race.training.recipe.noise == 0.4
    assert app["training_preset"].currentData() == "spirals"
    app.trigger("undo")
    assert points(app).tolist() == before.tolist()


def test_a_diverging_run_says_why(app):
    load(app, "line")
    app.fill("run_rate", "5")
    assert app["race_status"].text().startswith("A: Diverged at step")
    assert app["standings"].columns["status"][0] == "stopped"
    app.click("add_run")
    assert not app["add_run"].isEnabled()


def test_a_bad_point_is_named_and_leaves_the_frame_alone(app):
    spans = app["fit0"].spans
    app.click("show_points")
    app.enter("points", 0, 0, "foo")
    assert app["race_status"].text().startswith("Data, row 1, x1")
    assert app["training_loss"].text() == "—"
    app.trigger("undo")
    assert app["fit0"].spans == spans


def test_the_steps_can_be_typed_over_while_it_plays(app):
    app["steps"].setFocus()
    app["steps"].selectAll()
    app.click("race_step")
    assert app["steps"].selectedText() == "600"


def test_standings_show_a_rare_class_and_a_run_that_only_guesses(app):
    load(app, "blobs")
    plain, weighted = (int(each[:-1]) for each in app["standings"].columns["dog recall"])
    assert plain + 20 < weighted
    load(app, "xor")
    assert app["standings"].columns["status"][0] == "≈ guessing"


def test_landscapes_stand_side_by_side_after_a_race_of_networks(app):
    load(app, "moons")
    app.click("add_run")
    load(app, "imbalanced")
    assert len({app[f"terrain{place}"].parent().parent().y() for place in range(3)}) == 1


def test_the_keyboard_removes_a_point(app):
    app["fit0"].setFocus()
    app.press(Key.Key_Space)
    app.press(Key.Key_Delete)
    assert len(points(app)) == 199


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)], ids=str)
def test_no_words_overlap_or_are_cut_in_any_preset(launch, size):
    app, found = launch(size=size), {}
    for name in training_presets():
        load(app, name)
        for step in (0, 100_000):
            app.state.race.go_to(step)
            app.rest()
            found[name, step] = faults(app.window, 0)
    assert {name: each for name, each in found.items() if each} == {}
