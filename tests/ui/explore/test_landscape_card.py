import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QAbstractButton

from lossviz.analysis.landscape.moves import drag
from lossviz.files.built_in.lessons import lesson_named
from lossviz.scene.table import Table
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.plots import painting
from lossviz.ui.storage.pictures import film
from tests.driver import Driver
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_plots]


def card_of(app):
    return app.window.findChild(LandscapeCard)


def test_the_card_opens_with_few_controls(app):
    buttons = card_of(app).findChildren(QAbstractButton)
    shown = {each.text() for each in buttons if each.isVisible()}
    assert shown == {"Options", "Contours", "Surface", "Triangle", "Descend"}


def test_a_descent_can_be_filmed_while_its_sliders_are_folded(app, tmp_path):
    assert list(film(app.export_subject().make(), app.window, tmp_path / "descent.gif"))[-1] == 1
    with Image.open(tmp_path / "descent.gif") as gif:
        assert gif.n_frames > 50
    assert app.loss == "0.9759"


def test_the_landscape_follows_the_selection_with_no_undo_step(app):
    for cell, axes in [
        ((0, 1), ((0, 0), (0, 1))),
        ((0, 2), ((0, 0), (0, 2))),
        ((0, 0), ((0, 0), (0, 2))),
        ((1, 1), ((1, 2), (1, 1))),
        ((2, 2), ((2, 1), (2, 2))),
    ]:
        app.click_cell("predictions", *cell)
        assert (app.state.axes, app["landscape"].cut) == (axes, axes.index(cell))
    assert app["landscape"].axes[0].title == "logit of dog, row 3"
    app.state.go_to_row(1)
    assert app.state.selected == app.state.axes[0] == (1, 2)
    assert not app.document.history.can_undo


def test_rows_with_one_free_number_change_one_axis(launch):
    app = launch("mse")
    app.click_cell("predictions", 2, 0)
    assert app.state.axes == ((0, 0), (2, 0))
    app = launch("categorical_cross_entropy", [[0.3, 0.7], [0.6, 0.4]], [0, 1])
    app.click_cell("predictions", 0, 1)
    assert app.state.axes == ((0, 1), (1, 1))


def test_dragging_the_selected_prediction_moves_the_point_and_not_the_ground(app):
    plot = app["landscape"]
    app.state.select((2, 2))
    app.document.begin_gesture("Drag", [(2, 2)])
    ground = plot.map
    app.document.continue_gesture(lambda scene: drag(scene, [(2, 2)], [3]))
    app.state.select((0, 0))
    assert (plot.map, plot.point[1]) == (ground, 3)
    app.document.end_gesture()
    assert app.state.axes == ((0, 0), (0, 1))


def test_the_axes_stay_as_a_rival_overtakes(app):
    app.document.edit("Edit", lambda scene: drag(scene, [(0, 2)], [3]))
    assert app.state.axes == ((0, 0), (0, 1))


def test_chosen_axes_stay_while_the_selection_is_in_their_rows(launch):
    app = launch("bce")
    chosen = app.state.axes
    app.click_cell("predictions", 0, 0)
    assert app.state.axes == chosen
    app.click_cell("predictions", 1, 2)
    assert app.state.axes == ((1, 0), (1, 2))
    app.click_cell("predictions", 0, 0)
    assert app.state.axes == chosen


def test_chosen_axes_that_a_smaller_table_lacks_give_way(launch):
    app = launch("bce")
    halves = Table(np.full((2, 2), 0.5))
    app.document.edit("Paste", lambda s: s.with_tables(dict.fromkeys(s.roles, halves)))
    assert app.state.axes == ((0, 0), (0, 1))


def test_axes_can_be_chosen_from_two_rows(app):
    for axis, cell in enumerate([(0, 2), (2, 1)]):
        app.click_cell("predictions", *cell)
        app.state.set_axis(axis, cell)
    assert app.state.axes == ((0, 2), (2, 1))
    app.trigger("undo")
    assert app.state.axes == ((2, 1), (2, 0))


def test_a_cell_of_another_table_brings_its_row_and_no_cut(launch):
    app = launch("mse")
    app.state.select((2, 0), "targets")
    assert (app.state.axes, app["landscape"].cut) == (((0, 0), (2, 0)), None)


@pytest.mark.parametrize("view", ["Contours", "Surface"])
@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("mse",), "minimum"),
        (("cross-entropy",), "lower this way"),
        (("hinge", [0, 0], [1, -1]), "flat minimum"),
        (("cross_entropy", [[1, 0]], [[0.7, 0.3]]), "valley of minima"),
        (("bce-soft-label-at-its-minimum",), "best prediction"),
    ],
)
def test_the_lowest_place_is_named(launch, view, arguments, name):
    app = launch(*arguments)
    app.click("landscape_view", view)
    assert name in painted_texts(card_of(app))


def test_the_surface_has_contours_and_a_drop_line(launch, monkeypatch):
    app, lines, rules = launch("mse"), [], []
    app.click("landscape_view", "Surface")
    monkeypatch.setattr(painting, "segments", lambda _, ends, *__: lines.append(len(ends)))
    monkeypatch.setattr(painting, "rule", lambda _, start, end, *__: rules.append((*start, *end)))
    surface = app["landscape_surface"]
    painted_texts(surface)
    x, y = surface.position_of(app["landscape"].point).toTuple()
    assert sum(lines) > 1000
    assert np.allclose(rules[-1][:3], (x, y, x))
    assert rules[-1][3] > y + 5


def test_descend_moves_every_prediction_unless_told_not_to(app):
    start = app.document.scene.predictions.values
    app["descent_slider"].setValue(100)
    assert (app.document.scene.predictions.values != start).all()
    app.click("descent_back")
    app.choose_from_menu("landscape_options", "Move only these two numbers")
    app["descent_slider"].setValue(100)
    assert (app.document.scene.predictions.values != start).sum() == 2


@pytest.mark.parametrize("ending", ["playing", "paused", "ended", "another page"])
def test_one_click_puts_the_numbers_back(app, qtbot, ending):
    app.enter("predictions", 0, 0, "2")
    start = app.document.scene
    app.click("descent_play")
    qtbot.waitUntil(lambda: app["descent"].step > 1)
    if ending == "paused":
        app.click("descent_play")
    elif ending == "ended":
        app["descent_slider"].setValue(100)
    elif ending == "another page":
        app.trigger("train")
        app.trigger("explore")
    app.click("descent_back")
    assert (app.document.scene, app.state.trail) == (start, [])
    assert app["descent_play"].text() == "Descend"
    assert not app["descent_back"].isVisible()


def test_a_descent_does_not_play_on_behind_another_page(app):
    app["descent"].toggle()
    app.trigger("train")
    assert app["descent_play"].text() == "Descend"


def test_the_lesson_on_soft_labels_descends_to_the_label(app, qtbot):
    app.window.pages.play(lesson_named("soft-labels"))
    for _ in range(4):
        app.click("lesson_next")
    app.drag_point("landscape", (0.2, 0.9))
    app.click("descent_play")
    qtbot.waitUntil(lambda: app["descent_back"].isVisible())
    app["descent_slider"].setValue(100)
    assert app["landscape"].point == pytest.approx([0.9, 0.9])


def test_a_later_edit_is_never_put_back(app):
    app["descent_slider"].setValue(5)
    app.enter("predictions", 0, 0, "2")
    assert not app["descent_back"].isVisible()


@pytest.mark.parametrize("size", [(960, 516), (1024, 768), (1920, 1080)])
def test_every_slider_has_a_label(launch, size):
    app = launch(size=size)
    app["descent_slider"].setValue(12)
    app.settle()
    assert {"Step 12 of 100", "Learning rate"} <= set(painted_texts(card_of(app)))
    assert min(app[f"descent_{name}"].width() for name in ("slider", "rate_slider")) > 50
    app.trigger("train")
    assert {"Step 0 of 600", "Learning rate"} <= set(painted_texts(app.window))
