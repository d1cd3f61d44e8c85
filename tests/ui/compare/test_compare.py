from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from tests.driver import LEFT, PLAIN
from tests.ui.legibility import painted_texts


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
    table = app["model0"]
    buttons = [each for each in table.parent().children() if isinstance(each, QToolButton)]
    assert [each.geometry().intersects(table.geometry()) for each in buttons] == [False, False]


def test_the_bars_of_each_model_are_named(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")
    assert "Loss by row" in painted_texts(app.window)
