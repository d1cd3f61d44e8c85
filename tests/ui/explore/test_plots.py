import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

import lossviz
from lossviz.analysis.landscape.simplex import point_of, split
from lossviz.text.numbers import typeset
from lossviz.ui.plots import painting
from tests.cases import assert_close
from tests.driver import PLAIN, Driver, Key
from tests.ui.legibility import painted_texts

FIRST_STEPS = [Driver.show_plots]


def pixels_of(plot):
    """The colours inside its frame."""
    image = plot.grab(plot.box.sceneBoundingRect().toRect()).toImage()
    return np.frombuffer(image.constBits(), np.uint32).copy()


def test_dragging_the_point_sets_both_cells_in_one_step(app):
    plot = app["landscape"]
    spans, colours = plot.spans, plot.colours
    assert plot.hint
    app.drag_point("landscape", (-2, 3))
    assert app.cells("predictions")[0] == ["−2.0000", "3.0000", "0.1936"]
    assert (plot.spans, plot.colours, plot.hint) == (spans, colours, "")
    pixel = plot.grab().toImage().pixelColor(plot.position_of((-2, 3)).toPoint())
    assert pixel == app.window.theme.palette.prediction
    app.trigger("undo")
    assert app.loss == "0.9759"
    assert not app.document.history.can_undo


def test_a_click_places_the_point(app):
    plot = app["landscape"]
    app.grab(plot, plot.position_of((3, -1)))
    app.let_go(plot, plot.position_of((3, -1)))
    assert app.cells("predictions")[0][:2] == ["3.0000", "−1.0000"]


def test_the_map_shows_the_true_loss_after_an_edit(app):
    app.enter("predictions", 0, 2, "2")
    at_once, tables = app["landscape"].map, app.document.evaluation.problem.tables
    app.rest()
    assert app["landscape"].map.heights.shape == (256, 256)
    for shown in (at_once, app["landscape"].map):
        expected = lossviz.landscape(
            "cross_entropy", *tables, cells=app.state.axes, x=shown.xs, y=shown.ys
        )
        assert_close(shown.heights, expected)


def test_zoom_and_pan_redraw_the_map_and_edit_nothing(app):
    plot = app["landscape"]
    at = plot.position_of((-2, -2))
    app.drag(plot, at, plot.position_of((0, -2)))
    assert plot.spans[0] == pytest.approx((-6, 2))
    wheel = QWheelEvent(
        at,
        plot.mapToGlobal(at),
        QPoint(),
        QPoint(0, 120),
        Qt.MouseButton.NoButton,
        PLAIN,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    assert np.ptp(plot.spans[0]) < 8
    assert (plot.map.xs[0], plot.map.xs[-1]) == plot.spans[0]
    assert not app.document.history.can_undo
    app.choose_from_menu("landscape_options", "Fit the axes to the numbers")
    assert plot.spans[0] == (-4, 4)


def test_hovering_reads_off_the_loss(launch):
    app = launch("mse")
    app.move(app["landscape"], app["landscape"].position_of((4, 3)), held=False)
    assert app["landscape_note"].text().split() == ["(4,", "3)", "L", "=", "1.6667"]


def test_axes_refit_for_a_typed_value_outside_them(app):
    app.enter("predictions", 2, 1, "2")
    assert app["landscape"].spans[0] == (-4, 4)
    app.enter("predictions", 2, 1, "50")
    assert app["landscape"].spans[0][1] > 50


def test_the_log_scale_is_refused_where_losses_are_negative(launch):
    for example, is_log in [("bce", True), ("nll-only-picks", False)]:
        app = launch(example)
        app.choose_from_menu("landscape_options", "Logarithmic colours")
        assert app["landscape"].colours.is_log == is_log
    assert "above 0" in app["landscape_note"].text()


def test_one_cell_is_plotted_against_its_target(launch):
    app = launch("bce-soft-label-at-its-minimum")
    plot = app["landscape"]
    assert plot.axes[1].title == "target"
    assert not np.nan_to_num(plot.map.arrow_slopes[:, 1]).any()
    assert np.isfinite(plot.map.best).mean() > 0.9
    app.drag_point("landscape", (0.25, 0.5))
    assert (app.cells("predictions"), app.cells("targets")) == ([["0.25"]], [["0.5"]])


@pytest.mark.parametrize("name", ["loss_curve", "gradient_curve"])
def test_each_curve_has_a_point_to_drag(app, name):
    app.click_cell("gradient", 1, 2)
    app.drag_point(name, (-1.5, app[name].point[1]))
    assert app.cells("predictions")[1][2] == "−1.5000"
    assert f"{app['loss_curve'].point[1]:.4f}" == app.loss
    assert typeset(app["gradient_curve"].point[1]) == app.cells("gradient")[1][2]


def test_floor_and_kink_are_marked(launch):
    assert launch()["loss_curve"].floors[0].value == pytest.approx(0.6913, abs=5e-5)
    ((x, limits),) = launch("l1")["gradient_curve"].trace.breaks
    assert (x, *limits) == pytest.approx((2, -1 / 3, 1 / 3))


def test_plots_say_when_they_rescale_or_sum(launch):
    for example, words in [("model-1", "rescale"), ("bce-per-cell", "sum of the terms")]:
        app = launch(example)
        assert words in app["landscape_note"].text()
        assert words in app["curves_note"].text()


def test_a_pin_outlasts_a_change_of_loss(launch):
    app = launch("confidently-wrong-mse")
    stalled = app["gradient_curve"].trace
    app.click("pin")
    app.choose("loss", "bce")
    app.click("offer")
    assert app["gradient_curve"].ghost is stalled
    assert app["gradient_curve"].point[1] > 25 * stalled.point[1]
    assert "0.9644" in app["curves_note"].text()
    app.click("pin")
    assert app["gradient_curve"].ghost is None


@pytest.mark.parametrize("text", ["1e300", "-1e308", "inf", "-inf", "1e-320", "0", "1"])
@pytest.mark.parametrize(
    "example", ["cross-entropy", "l1", "mse", "model-1", "confidently-wrong-bce"]
)
def test_extreme_numbers_are_drawn_without_a_fault(launch, qtbot, example, text):
    app = launch(example)
    app.enter("predictions", *app.state.axes[0], text)
    app.choose_from_menu("landscape_options", "Logarithmic colours")
    app.rest()
    plot = app["landscape"]
    app.drag(plot, plot.box.scenePos() + QPointF(9, 9), plot.box.scenePos() + QPointF(60, 60))
    assert np.isfinite(plot.spans).all()
    with qtbot.capture_exceptions() as faults:
        is_veiled = "Waiting for valid input" in painted_texts(app.window)
    assert faults == []
    assert is_veiled == (app.document.evaluation is None)
    if not is_veiled:
        palette = app.window.theme.palette
        heat = palette.heat_map.getLookupTable(nPts=256, mode="qcolor")
        assert np.isin(pixels_of(plot), [c.rgb() for c in heat]).mean() > 0.1
        assert (pixels_of(app["gradient_curve"]) == palette.gradient.rgb()).any()


def test_a_whole_descent_is_one_undo_step(app, qtbot):
    app.show_working()
    app.choose_from_menu("landscape_options", "Show the step and the learning rate")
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
    assert split(app.document.evaluation, 0).divergence < 1e-3


def test_arrow_keys_move_a_plots_point(app):
    app["landscape"].setFocus()
    app.press(Key.Key_Right)
    app.press(Key.Key_Down)
    assert app.cells("predictions")[0][:2] == ["1.0100", "0.3900"]


def test_the_triangle_is_current_after_a_descent_on_the_map(app):
    app.click("landscape_view", "Triangle")
    before = app["triangle"].map.heights
    app.click("landscape_view", "Contours")
    app.enter("predictions", 1, 0, "3")
    app.click_cell("predictions", 0, 0)
    rise = float(app.loss) - 0.9759
    app.choose_from_menu("landscape_options", "Move only these two numbers")
    app["descent_slider"].setValue(1)
    app.click("landscape_view", "Triangle")
    assert app["triangle"].map.heights - before == pytest.approx(rise, abs=2e-4)


def test_the_surface_is_fine_at_rest(app, monkeypatch):
    counts = []
    monkeypatch.setattr(
        painting, "quads", lambda _, corners, *__, **___: counts.append(len(corners))
    )
    app.click("landscape_view", "Surface")
    app.enter("predictions", 0, 2, "2")
    app.drag(app["landscape_surface"], QPoint(20, 20), QPoint(90, 40))
    assert sum(counts[-12:]) == 28**2
    app.rest()
    assert sum(counts[-12:]) == 72**2


@pytest.mark.parametrize("name", ["landscape", "loss_curve"])
@pytest.mark.parametrize("centre", [(0, 0), (1, 1e-3), (-1e20, 0)])
def test_no_zoom_is_too_deep_to_draw(launch, name, centre):
    app = launch("mse", size=(1920, 1080))
    plot = app[name]
    plot.set_spans(*((at - abs(at) - 1, at + abs(at) + 1) for at in centre))
    for _ in range(45):
        plot.box.scaleBy((1e-8, 1e-8), center=centre)
        plot.navigated.emit()
        app.settle()
        assert np.isfinite(plot.scale).all()
