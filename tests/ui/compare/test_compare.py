import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView, QToolButton

from lossviz.analysis.compare.chart import AXES
from lossviz.scene.pages import Model, Models
from lossviz.scene.table import Table
from tests.cases import scene_of
from tests.driver import LEFT, PLAIN
from tests.ui.legibility import painted, painted_texts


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


def test_models_stay_on_screen_when_the_widgets_are_made_afresh(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    app.window.commands.switch_language("en")
    app.settle()
    assert app["model0"].isVisible()


def test_no_button_covers_a_models_table_under_the_step_editor(launch):
    app = launch(size=(1280, 700))
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    app.trigger("add_step")
    app.rest()
    table, window = app["model0"], app.window
    table, *buttons = (
        QRect(each.mapTo(window, QPoint()), each.size())
        for each in [table, *table.parent().parent().findChildren(QToolButton)]
    )
    assert [each.intersects(table) for each in buttons] == [False, False]


def models_page(launch, predictions, targets, loss="cross_entropy", size=(1280, 720)):
    model = Model(loss, None, Table(np.array(predictions, dtype=float)))
    models = Models((model, model), Table(np.array(targets, dtype=float)))
    app = launch(scene_of("l1", [0], [0]).with_pages(models=models), size=size)
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    return app


def test_the_bars_have_a_title_axes_and_values_on_one_scale(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    shared = {"Loss by row", "loss", "row", "1", "2", "3", "0", "2.0"}
    assert shared | {"0.9163", "2.3026"} <= set(painted_texts(app["model0_bars"]))
    assert shared | {"0.3567", "1.204"} <= set(painted_texts(app["model1_bars"]))
    bars = app["model1_bars"]
    assert bars.height() == app["model0_bars"].height() > app.window.height() / 4
    (box,) = [box for text, box, _ in painted(bars) if text == "0.3567"][1:]
    app.grab(bars, box.center())
    assert app["model1"].current[0] == 1


@pytest.mark.parametrize("errors", [[0, 0], [1e308, 1], [np.inf, 1], [np.inf] * 2, [1e-320, 0]])
def test_the_bars_take_any_losses(launch, errors):
    app = models_page(launch, np.c_[errors], [[0], [0]], "l1")
    assert {"Loss by row", "0", "1", "2"} <= set(painted_texts(app["model0_bars"]))


@pytest.mark.parametrize(("rows", "columns"), [(3, 3), (60, 3), (60, 20)])
@pytest.mark.parametrize("is_one_hot", [False, True])
def test_targets_stay_level_with_their_predictions(launch, rows, columns, is_one_hot):
    classes = np.arange(rows) % columns
    targets = np.eye(columns)[classes] if is_one_hot else classes[:, None]
    app = models_page(launch, np.ones((rows, columns)), targets)
    own = app["model1"]
    beside = own.parent().parent().findChild(QTableView, "model_targets")

    def places(view):
        top = view.viewport().mapTo(app.window, QPoint()).y()
        return {row: top + view.rowViewportPosition(row) for row in view.visible_rows()}

    for row in (0, rows - 1, rows // 2):
        app.click_cell("model1", row, 0)
        assert row in places(own)
        assert places(own) == places(beside)
    beside.verticalScrollBar().setValue(rows)
    assert rows - 1 in places(own)
    assert places(own) == places(beside)


def labels_of(plot):
    names, area = [line.label for line in plot.lines], QRectF(plot.geometry())
    texts = painted(plot.parent())
    inside = [(text, box) for text, box, _ in texts if area.contains(box.center())]
    return [box.translated(-area.topLeft()) for text, box in inside if text.split(":")[0] in names]


def assert_labels_are_clear(plot):
    boxes = labels_of(plot)
    assert len(boxes) == sum(plot.holds(np.array([plot.probe, y])) for y in plot.readings)
    corner = plot.box.scenePos()
    for place, box in enumerate(boxes):
        assert not any(map(box.intersects, boxes[:place]))
        box = box.translated(-corner)
        assert plot.frame.contains(box)
        for line in plot.lines:
            xs, ys = plot.pixels(line.points).T
            ys = np.interp(np.linspace(box.left(), box.right(), 200), xs[xs == xs], ys[xs == xs])
            assert not ((box.top() < ys) & (ys < box.bottom())).any()


@pytest.mark.parametrize("axis", AXES.values(), ids=AXES)
def test_labels_keep_off_the_curves_and_each_other(app, axis):
    app.trigger("compare")
    app.click("chart_axis", str(axis.title))
    plots = app["chart_values"], app["chart_slopes"]
    for x in np.linspace(*axis.span, 9)[1:-1]:
        at = plots[0].position_of((x, np.mean(plots[0].spans[1])))
        app.grab(plots[0], at)
        app.let_go(plots[0], at)
        for plot in plots:
            assert_labels_are_clear(plot)


def test_an_option_is_dragged_live_as_one_step(app):
    app.trigger("compare")
    slider, plot = app["huber_delta_slider"], app["chart_values"]
    spans, start = plot.spans, QPoint(round(0.2 * slider.width()), slider.height() // 2)
    app.grab(slider, start)
    for x in (10, 20, 30):
        app.move(slider, start - QPoint(x, 0))
    delta = app.document.scene.options["delta"]
    assert delta < 1
    assert (plot.readings[2], plot.spans) == (pytest.approx(delta * (1.5 - delta / 2)), spans)
    app.let_go(slider, start - QPoint(30, 0))
    app.trigger("undo")
    assert (plot.readings[2], app["huber_delta"].text()) == (1, "1")


def test_options_follow_the_chosen_losses_and_are_reset(app):
    app.trigger("compare")
    app.click("chart_axis", "Logit")
    app.fill("focal_gamma", "0")
    bce, _, focal = app["chart_values"].readings
    assert focal == pytest.approx(0.25 * bce)
    app.fill("focal_gamma", "much")
    assert "is not a number" in app["chart_status"].text()
    app.trigger("reset")
    assert app.document.scene.options == {}
    assert app["huber_delta"].isVisible()


def test_a_half_typed_number_stays_with_the_models_that_a_preset_replaces(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    app.click_cell("model0", 0, 0)
    app.type("0.125")
    presets = app["models_preset"]
    presets.setCurrentIndex(presets.count() - 1)
    app.trigger("undo")
    assert float(app.cells("model0")[0][0]) == 0.125
