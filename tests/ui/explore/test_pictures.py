"""Each kind of picture, dragged in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from lossviz.ui.plots.picture_pane import PicturePane
from tests.cases import assert_close, random_scene
from tests.driver import Key
from tests.ui.legibility import faults, painted_texts

SIZE = (1920, 1080)


def handle_of(app, key, shape=None, pane=None):
    """The first one for that table, or with no `key` the one for the option."""
    panes = [app[f"picture{pane}"]] if pane else app.window.findChildren(PicturePane)
    return next(
        (each, at)
        for each in panes
        for grip, at in zip(each.grips, each.handles(), strict=True)
        if (grip.key == key and shape in (None, grip.shape) if key else grip.colour == "advice")
        and (grip.colour == "advice") == (key is None)
    )


def drag_to(app, key, goal, **which):
    pane, at = handle_of(app, key, **which)
    goal = [at[axis] if goal[axis] is None else goal[axis] for axis in (0, 1)]
    app.drag(pane, pane.position_of(at), pane.position_of(goal))


def assert_one_undo_step(app, start):
    assert app.document.scene != start
    app.trigger("undo")
    assert app.document.scene == start
    assert not app.document.history.can_undo


ANCHOR = [[0, 0]], [[-1, 0]], [[1.5, 0]]
PAIR = [[1, 0]], [[0, 1]], [1]


@pytest.mark.parametrize(
    ("loss", "tables", "key", "goal", "row"),
    [
        ("mse", ([0, 3], [2, 3]), "predictions", (None, 1), [1]),
        ("l1", ([0, 3], [2, 3]), "targets", (None, 1), [1]),
        ("cross_entropy", ([[1, 0, 0]], [1]), "predictions", (None, -1), [-1, 0, 0]),
        ("cross_entropy", ([[1, 0, 0]], [1]), "targets", (2.5, None), [2]),
        ("categorical_cross_entropy", ([[0.5, 0.5]], [1]), "predictions", (None, 0.2), [0.2, 0.8]),
        ("kl_div", ([[-1, -1]], [[0.9, 0.1]]), "targets", (None, 0.4), [0.4, 0.6]),
        ("bce_with_logits", ([2], [1]), "predictions", (0.5, None), [0]),
        ("bce", ([0.5], [1]), "targets", (0.7, None), [0.7]),
        ("hinge", ([0.5], [1]), "predictions", (-0.5, None), [-0.5]),
        ("margin_ranking", ([0], [1], [1]), "partner", (0.5, None), [0.5]),
        ("multi_margin", ([[1, 0]], [1]), "predictions", (-0.5, None), [-0.5, 0]),
        ("gaussian_nll", ([0], [2], [1]), "predictions", (1, None), [1]),
        ("gaussian_nll", ([0], [2], [1]), "variance", (-2, None), [4]),
        ("gaussian_nll", ([0], [2], [1]), "targets", (1, None), [1]),
        ("poisson_nll", ([0], [3]), "predictions", (np.e, None), [1]),
        ("poisson_nll", ([0], [3]), "targets", (2.2, None), [2]),
        ("triplet_margin", ANCHOR, "predictions", (-0.5, 0.5), [-0.5, 0.5]),
        ("triplet_margin", ANCHOR, "negative", (1, 1), [1, 1]),
        ("cosine_embedding", PAIR, "partner", (0.5, 0.5), [0.5, 0.5]),
    ],
)
def test_a_drag_sets_the_cell_as_one_undo_step(launch, loss, tables, key, goal, row):
    app = launch(loss, *tables, size=SIZE)
    start = app.document.scene
    drag_to(app, key, goal)
    assert_close(app.document.scene.tables[key].values[0], row, atol=0.021)
    assert_one_undo_step(app, start)


def test_a_bar_and_the_point_on_the_curve_move_the_logit(launch):
    app = launch("cross_entropy", [[0, 0, 0]], [0], size=SIZE)
    drag_to(app, "predictions", (None, 0.5), pane=1)
    assert app.document.scene.predictions.value((0, 0)) == pytest.approx(np.log(2), abs=0.01)
    drag_to(app, "predictions", (0.8, None), pane=2)
    assert app.document.evaluation.value == pytest.approx(-np.log(0.8), abs=0.01)


@pytest.mark.parametrize(
    ("loss", "tables", "goal", "option", "value"),
    [
        ("huber", ([4], [0]), (None, 2), "delta", 2),
        ("hinge_embedding", ([0.2], [-1]), (0.5, None), "margin", 0.5),
        ("multi_margin", ([[1, 0]], [1]), (-0.5, None), "margin", 0.5),
        ("triplet_margin", ANCHOR, (0, 1.5), "margin", 0.5),
    ],
)
def test_a_threshold_or_a_margin_is_dragged_too(launch, loss, tables, goal, option, value):
    app = launch(loss, *tables, size=SIZE)
    start = app.document.scene
    drag_to(app, None, goal)
    assert app.document.scene.option(option) == pytest.approx(value, abs=0.02)
    assert_one_undo_step(app, start)


@pytest.mark.parametrize(
    ("loss", "tables", "row"),
    [
        ("hinge", ([0.5], [1]), [-1]),
        ("cosine_embedding", PAIR, [-1]),
        ("multi_margin", ([[1, 0]], [1]), [0]),
        ("multilabel_margin", ([[1, 0, 0]], [[2, -1, -1]]), [0, 2, -1]),
    ],
)
def test_a_click_on_a_label_changes_it(launch, loss, tables, row):
    app = launch(loss, *tables, size=SIZE)
    start, (pane, at) = app.document.scene, handle_of(app, "targets", "switch")
    spot = pane.position_of(at) + QPointF(30, 5)
    app.grab(pane, spot)
    app.let_go(pane, spot)
    assert app.document.scene.tables["targets"].values[0].tolist() == row
    assert_one_undo_step(app, start)


@pytest.mark.parametrize(
    ("key", "shape", "goal", "box"),
    [
        ("predictions", "dot", (0.5, -0.3), [0.5, -0.3, 2, 2]),
        ("predictions", "dot", (2.5, 0), [1.88, 0, 2, 2]),
        ("predictions", "grip", (2, 1.5), [1, 0.5, 3, 2.5]),
        ("targets", "grip", (2, 2.5), [0.5, 1, 3.5, 4]),
    ],
)
def test_a_box_is_dragged_by_a_corner_or_its_middle(launch, key, shape, goal, box):
    app = launch("iou", [[0, 0, 2, 2]], [[1, 1, 4, 4]], size=SIZE)
    start = app.document.scene
    drag_to(app, key, goal, shape=shape)
    assert_close(app.document.scene.tables[key].values[0], box, atol=0.03)
    assert_one_undo_step(app, start)


@pytest.mark.parametrize("key", ["predictions", "teacher"])
def test_a_bar_at_a_temperature_moves_the_undivided_logit(launch, key):
    app = launch("distillation", [[0, 0, 0]], [[0, 0, 0]], size=SIZE)
    drag_to(app, key, (None, 0.5), pane=1)
    assert app.document.scene.tables[key].value((0, 0)) == pytest.approx(2 * np.log(2), abs=0.02)


def test_a_stroke_paints_or_erases_every_tile_that_it_crosses(launch):
    app = launch("dice", np.full((3, 5), 0.2), np.eye(3, 5), size=SIZE)
    start, (first, second) = app.document.scene, (app[f"picture{i}"] for i in (0, 1))
    app.grab(first, first.position_of((0.5, -1.5)))
    app.move(first, end := first.position_of((4.5, -1.5)))
    app.let_go(first, end)
    assert app.document.scene.predictions.values.tolist() == [[0.2] * 5, [0.9] * 5, [0.2] * 5]
    assert_one_undo_step(app, start)
    app.drag(second, second.position_of((0.5, -0.5)), second.position_of((1.5, -1.5)))
    assert app.document.scene.tables["targets"].values.sum() == 1


def test_the_picture_holds_still_during_a_drag_and_frames_the_numbers_after(launch):
    app = launch("mse", [0, 3], [2, 3], size=SIZE)
    pane, at = handle_of(app, "predictions")
    before = pane.spans
    app.grab(pane, pane.position_of(at))
    app.move(pane, end := pane.position_of(at) + QPointF(0, 2000))
    assert pane.spans == before
    app.let_go(pane, end)
    assert pane.spans[1][0] < app.document.scene.predictions.value((0, 0)) - 0.1


def test_taking_a_variance_shows_the_loss_against_it(launch):
    app = launch("gaussian_nll", [0], [2], [1], size=SIZE)
    drag_to(app, "variance", (-1.5, None))
    app.rest()
    assert (app.state.selected_key, app["gradient_curve"].axes[0].title) == ("variance", "variance")
    xs, losses = app["loss_curve"].trace.points.T
    assert_close(losses, (np.log(xs) + 4 / xs) / 2)
    app.drag_point("loss_curve", (4, 1))
    assert app.document.scene.tables["variance"].value((0, 0)) == pytest.approx(4, abs=0.05)


def test_a_target_under_its_prediction_is_held_by_its_rim(launch):
    app = launch("mse", [1, 0], [1, 3], size=SIZE)
    pane, at = handle_of(app, "targets")
    rim = pane.position_of(at) + QPointF(0.55 * app.window.theme.em, 0)
    app.drag(pane, rim, rim - QPointF(0, 60))
    assert app.document.scene.predictions.value((0, 0)) == 1
    assert app.document.scene.tables["targets"].value((0, 0)) > 1


def test_the_keyboard_moves_a_handle(launch):
    app = launch("hinge", [0.5], [1], size=SIZE)
    app["picture0"].setFocus()
    app.press(Key.Key_Right)
    assert app.document.scene.predictions.value((0, 0)) > 0.5


def test_the_arrows_beside_the_rows_turn_to_the_next(launch):
    app = launch(random_scene("cross_entropy", (300, 12)), size=SIZE)
    app.click("picture_next")
    assert (app["picture_rows"].text(), app.state.selected[0]) == ("Row 2 [1] of 300", 1)
    assert app["picture_remark"].text().endswith("of 12 columns")


def test_a_bad_cell_veils_the_picture_and_takes_its_handles(app):
    app.enter("predictions", 0, 0, "x")
    assert "Waiting for valid input" in painted_texts(app["picture0"].parent())
    assert app["picture0"].handles() == []


def test_all_three_plots_show_on_a_large_screen_and_are_tabs_on_a_small_one(launch):
    names = "picture0", "landscape", "gradient_curve"
    large, small = launch(size=SIZE), launch()
    assert [large[name].isVisible() for name in names] == [True, True, True]
    assert [small[name].isVisible() for name in names] == [True, False, False]
    small.click("panel_tabs", "Landscape and curves")
    assert [small[name].isVisible() for name in names] == [False, True, True]


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), SIZE], ids=str)
def test_no_words_overlap_or_are_cut_in_any_losss_example(launch, size):
    app, found = launch(size=size), {}
    for name, loss in LOSSES.items():
        app.document.load("", example_scene(name, loss.example))
        app.rest()
        found[name] = [each for each in faults(app.window, 0) if each != "scrolled"]
    assert {name: each for name, each in found.items() if each} == {}


def test_another_losss_picture_does_not_stay_behind_the_veil(app):
    app.enter("predictions", 0, 0, "x")
    app.choose("loss", "hinge")
    assert not any("softmax" in text for text in painted_texts(app["picture0"].parent()))
