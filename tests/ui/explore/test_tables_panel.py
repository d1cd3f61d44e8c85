from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider

from lossviz.losses.catalogue import loss_named
from lossviz.scene.arguments import example_scene
from lossviz.scene.lesson import Lesson, Step
from lossviz.ui.explore.gradient_table import GradientSection
from lossviz.ui.explore.tables_panel import TablesPanel
from tests.driver import Key
from tests.ui.legibility import painted_texts


def example(loss):
    return example_scene(loss, loss_named(loss).example)


def corner(app, widget):
    return widget.mapTo(app.window, QPoint())


def test_each_column_has_the_decimals_that_it_needs_in_paint_and_in_data(launch):
    values = [[1, 0.5, 0.99999, 1e-7], [-2, 0.25, 3, float(np.float32(0.1))]]
    app = launch("mse", values, np.zeros((2, 4)))
    cells = [["1", "0.50", "1.0000", "1e−7"], ["−2", "0.25", "3.0000", "0.1"]]
    assert app.cells("predictions") == cells
    for table in ("predictions", "gradient"):
        assert {*np.ravel(app.cells(table))} <= set(painted_texts(app[table]))


def test_only_the_rows_in_view_decide_the_decimals(launch):
    app = launch("mse", [*range(99), 0.125], [0] * 100)
    assert app.cells("predictions")[1] == ["1"]
    app.click_cell("predictions", 99, 0)
    assert app.cells("predictions")[98:] == [["98.000"], ["0.125"]]


def test_four_columns_fit_the_left_column(launch):
    app = launch(example("dice"))
    boxes = launch("mse", [[10.5, 20, 110.25, 220]] * 2, [[12, 25, 100, 200]] * 2)
    for each in (app, boxes):
        assert each.window.findChild(TablesPanel).width() <= 0.3 * 1280
        for table in ("predictions", "targets", "gradient"):
            assert each[table].horizontalHeader().length() <= each[table].viewport().width()


def test_columns_hold_still_in_a_scrub_and_widen_after_it(launch):
    app = launch("mse", [[1000] * 4], [[1000] * 4])
    view = app["predictions"]
    app.click_cell("predictions", 0, 0)
    start, width = app.centre("predictions", 0, 0), view.columnWidth(0)
    app.grab(view, start)
    app.move(view, start - QPoint(123_456, 0))
    assert view.columnWidth(0) == width
    app.let_go(view, start - QPoint(123_456, 0))
    assert view.columnWidth(0) > width
    assert app.cells("predictions")[0][0] == "−1233560"
    assert view.horizontalHeader().length() <= view.viewport().width()


@pytest.mark.parametrize("loss", ["cross_entropy", "mse"])
@pytest.mark.parametrize("name", ["add_row", "add_column"])
def test_the_buttons_stay_under_the_mouse(launch, loss, name):
    app = launch(example(loss))
    place = corner(app, app[name])
    for _ in range(11):
        app.click(name)
        assert corner(app, app[name]) == place
    assert max(app.document.scene.predictions.shape) > 11


def are_abreast(app, tables):
    corners = [corner(app, app[table].viewport()) for table in tables]
    lefts = [each.x() for each in corners]
    return len({each.y() for each in corners}) == 1 and lefts == sorted(set(lefts))


def test_one_column_tables_stand_side_by_side_also_in_a_lesson(launch):
    app = launch(replace(example("gaussian_nll"), class_names=("height",)))
    tables = ["predictions", "targets", "variance", "gradient"]
    assert are_abreast(app, tables)
    app.click("add_column")
    assert not are_abreast(app, tables)
    app.trigger("undo")
    app.trigger("add_step")
    assert app.window.pages.name == "lessons"
    assert are_abreast(app, tables[:3])


def test_tables_side_by_side_scroll_together(launch):
    app = launch("mse", range(100), [0] * 100)
    app["targets"].verticalScrollBar().setValue(40)
    assert [app[table].rowAt(0) for table in ("predictions", "gradient")] == [40, 40]


def test_selecting_a_variance_shows_its_gradient(launch):
    app = launch("gaussian_nll", [1, 1], [2, 3], [0.5, 2])
    subtitle = app.window.findChild(GradientSection).subtitle
    app.click_cell("variance", 0, 0)
    app.press(Key.Key_Down)
    assert (app.state.selected, app.state.selected_key) == ((1, 0), "variance")
    # (1/v − (p − y)²/v²) / 4
    assert (subtitle.text(), app.cells("gradient")) == ("∂L/∂v", [["−0.500"], ["−0.125"]])
    assert [app[t].is_prominent for t in ("predictions", "variance")] == [False, True]
    app.click_cell("gradient", 0, 0)
    assert (app.state.selected, app.state.selected_key) == ((0, 0), "variance")
    app["predictions"].setFocus()
    assert subtitle.text() == "∂L/∂p"


def test_a_cursor_that_follows_selects_nothing(launch):
    app = launch(example("triplet_margin"))
    app.click_cell("predictions", 0, 0)
    app.state.select((0, 1), "negative")
    assert (app["predictions"].current, app.state.selected_key) == ((0, 1), "negative")
    assert app.window.findChild(GradientSection).subtitle.text() == "∂L/∂Negative"


def test_the_menu_sets_an_axis_and_the_cell_shows_its_direction(app):
    app.click_cell("predictions", 2, 1)
    actions = {each.text(): each for each in app["predictions"].menu().actions()}
    actions["Use as the landscape’s vertical axis"].trigger()
    assert app.state.axes[1] == (2, 1)
    assert app["predictions"].cells.format.marks[2, 1] == "↕"


def test_options_at_their_defaults_fold_and_others_stay(app):
    def shown():
        return [n for n in ("label_smoothing", "weight", "ignore_index") if app[n].isVisible()]

    assert (shown(), app["temperature_slider"].isVisible()) == ([], True)
    app.click("more_options")
    assert len(shown()) == 3
    app.fill("weight", "1, two")
    app.click("more_options")
    assert shown() == ["weight"]
    app.click_cell("predictions", 0, 0)
    app.trigger("undo")
    assert shown() == []


def test_a_slider_stays_as_it_is_dragged_to_its_default(launch):
    app = launch("focal", [1], [1], alpha=0.5)
    slider = app["alpha_slider"]
    assert isinstance(slider, QSlider)
    slider.setSliderDown(True)
    slider.setValue(25)
    assert app.document.scene.option("alpha") == 0.25
    assert slider.isVisible()
    slider.setSliderDown(False)
    app.click_cell("targets", 0, 0)
    assert (slider.isVisible(), app["gamma_slider"].isVisible()) == (False, True)


def test_a_lesson_shows_every_option(app):
    app.window.pages.play(Lesson("", (Step("", ("tables", "options"), app.document.scene),)))
    app.settle()
    assert app["weight"].isVisible()
