"""Distillation and IoU in the window, and the search for a loss."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from lossviz.analysis.compare.chart import AXES, losses_along
from lossviz.analysis.landscape.simplex import point_of
from lossviz.analysis.training.learner import can_train
from lossviz.losses.catalogue import LOSSES, can_compare
from lossviz.scene.arguments import example_scene
from tests.driver import Driver

FIRST_STEPS = [Driver.show_plots]


def test_a_student_and_its_teacher_drag_on_the_triangle(launch):
    app = launch(example_scene("distillation", LOSSES["distillation"].example))
    app.click("landscape_view", "Triangle")
    triangle, goal = app["triangle"], point_of(np.array([0.2, 0.6, 0.2]))
    forward, reverse = triangle.rings
    assert forward.divergence < reverse.divergence
    app.drag(triangle, triangle.position_of(triangle.target), triangle.position_of(goal))
    assert triangle.target == pytest.approx(goal, abs=0.01)
    app.drag_point("triangle", goal)
    assert max(ring.divergence for ring in triangle.rings) < 1e-3
    app.trigger("undo")
    app.trigger("undo")
    assert triangle.rings[0].divergence == forward.divergence


def test_a_box_is_named_by_its_corners_and_the_mouse_cannot_cross_them(launch):
    app = launch("iou", [[1, 2, 4, 5]], [[2, 1, 5, 4]])
    app.scrub("predictions", 0, 0, 900)
    assert app.document.scene.predictions.value((0, 0)) == pytest.approx(3.97)
    app.enter("predictions", 0, 3, "1")
    assert "row 1 [0], y2: y2 must exceed y1" in app.status


@pytest.mark.parametrize(
    ("query", "name"),
    [("二值交叉熵", "bce"), ("回归", "mse"), ("蒸馏", "distillation"), ("IoU", "iou")],
)
def test_the_search_lists_the_most_fitting_loss_first(app, query, name):
    app["loss"].showPopup()
    app["loss_filter"].insert(query)
    assert app["loss_list"].currentRow() == 1
    QTest.keyClick(app["loss_filter"], Qt.Key.Key_Return)
    assert (app.document.scene.loss, app.document.error) == (name, None)


@pytest.mark.parametrize("name", ["distillation", "iou"])
def test_compare_and_train_do_not_offer_them(name):
    loss = LOSSES[name]
    assert not can_train(loss)
    assert not can_compare(loss)
    assert not any(loss in losses_along(axis) for axis in AXES)
