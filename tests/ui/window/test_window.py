from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QTableView,
    QToolButton,
    QTreeWidget,
)

import lossviz
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from lossviz.ui.plots.plot import Plot
from lossviz.ui.style.palette import DARK, LIGHT
from tests.cases import reference
from tests.driver import CTRL, SHIFT, Key


def test_the_examples_menu_gives_every_worked_value(app):
    for case in reference("worked_examples"):
        app.trigger(f"example_{case['id']}")
        total = case["value"] if isinstance(case["value"], float) else sum(map(sum, case["value"]))
        assert app.loss == f"{total:.4f}"


def test_log_softmax_then_nll_equals_cross_entropy(app):
    gradient = app.cells("gradient")
    app.choose("loss", "nll")
    app.choose("activation", None)
    assert app.loss != "0.9759"
    app.choose("activation", "log_softmax")
    assert (app.loss, app.cells("gradient")) == ("0.9759", gradient)


def test_options_are_live_and_the_formula_follows(app):
    formulas = {app["typeset_formula"].latex}
    app.click("reduction", "Sum")
    assert app.loss == "2.9277"
    formulas.add(app["typeset_formula"].latex)
    app.fill("weight", "2, 0, 0")
    assert app.loss == "1.7077"
    formulas.add(app["typeset_formula"].latex)
    slider = app["label_smoothing_slider"]
    app.drag(slider, QPoint(6, slider.height() // 2), slider.rect().center())
    assert 0.3 < float(app["label_smoothing"].text()) < 0.7
    assert len(formulas | {app["typeset_formula"].latex}) == 4
    assert app.document.history.count() == 3


def test_a_bad_option_is_marked_and_kept(app):
    app.fill("weight", "1, two")
    assert "Class weights" in app.status
    assert (app["weight"].text(), app["weight"].property("tone"), app.loss) == (
        "1, two",
        "error",
        "—",
    )
    app.fill("weight", "")
    assert app.loss == "0.9759"


def test_the_working_and_the_chain_rule_show_live_numbers(app):
    app.show_working()
    *grids, total = app["working"].blocks
    assert "divide by the sum" in grids[-3].title
    assert "pick, negate" in grids[-1].title
    assert grids[-3].cells[0][0].content == pytest.approx(0.4258, abs=5e-5)
    assert (*total.lines, total.result) == ("(0.8539 + 0.9127 + 1.1611) / 3", "= 0.9759")
    app.click("working_tabs", "Chain rule")
    factors, _, short = app["chain_rule"].blocks
    assert list(factors.row_labels[:2]) == ["∂L/∂p", "∂p/∂z"]
    assert (*short.lines, short.result) == ("(p − y)/N", "= (0.4258 − 1)/3", "= −0.1914")


def test_edited_tables_stay_until_an_example_is_asked_for(launch):
    app = launch("l1")
    app.enter("predictions", 0, 0, "5")
    app.choose("loss", "bce")
    assert app.cells("predictions")[0] == ["5"]
    app.click("use_example")
    assert app.loss == "0.5784"


def test_undo_redo_and_reset(app):
    app.enter("predictions", 0, 0, "3")
    edited = app.loss
    app.choose("loss", "mse")
    app.press(Key.Key_Z, CTRL)
    assert (app.loss, app["loss"].currentData()) == (edited, "cross_entropy")
    app.press(Key.Key_Z, CTRL | SHIFT)
    assert app["loss"].currentData() == "mse"
    last = app.loss
    app.trigger("reset")
    assert app.loss == "0.9759"
    app.trigger("undo")
    assert app.loss == last


def test_theme_and_text_size(app):
    height = app["loss_value"].height()
    app.trigger("dark")
    assert app.window.grab().toImage().pixelColor(2, 400) == DARK.window
    app.trigger("larger")
    assert app["loss_value"].height() > height
    assert not app.document.history.can_undo


def test_present_is_full_screen_and_escape_leaves(app):
    app.press(Key.Key_F5)
    assert app.window.isFullScreen()
    app.press(Key.Key_Escape)
    assert not app.window.isFullScreen()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
@pytest.mark.parametrize("name", LOSSES)
def test_controls_fit_and_explain_themselves(launch, name, size):
    app = launch(example_scene(name, LOSSES[name].example), size=size)
    kinds = (QToolButton, QComboBox, QLineEdit, QSlider, QLabel)
    shown = [
        w
        for kind in kinds
        for w in app.window.findChildren(kind)
        if not w.visibleRegion().isEmpty()
    ]
    boxes = [
        w.visibleRegion().boundingRect().translated(w.mapTo(app.window, QPoint())) for w in shown
    ]
    assert all(QRect(0, 0, *size).contains(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))
    for widget in shown:
        if isinstance(widget, QToolButton | QComboBox):
            assert widget.width() >= widget.minimumSizeHint().width()
        assert isinstance(widget, QLabel) or widget.toolTip() or widget.parent().toolTip()


def contrast(a, b):
    def luminance(colour):
        linear = [
            c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()
        ]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(a) / luminance(b), luminance(b) / luminance(a))


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_has_enough_contrast(palette):
    for role in ("text", "muted", "prediction", "target", "gradient", "error", "advice"):
        assert contrast(getattr(palette, role), palette.card) >= 4.5
    for role in ("negative", "positive", "picked", "error_fill", "selection"):
        assert contrast(palette.text, getattr(palette, role)) >= 4.5


def test_show_opens_the_given_numbers(qtbot):
    window = lossviz.show("mse", [0, 2, 3], [2, 2, 3], reduction="sum", block=False)
    qtbot.addWidget(window)
    assert window.isVisible()
    assert window.findChild(QLabel, "loss_value").text() == "4.0000"


@pytest.mark.parametrize("page", ["explore", "compare", "train", "lessons"])
def test_everything_is_reached_by_keyboard_and_has_a_name(app, page):
    app.trigger(page)
    kinds = (QToolButton, QComboBox, QLineEdit, QSlider, QTableView, QTreeWidget, Plot)
    wanted = {
        w
        for kind in kinds
        for w in app.window.findChildren(kind)
        if w.isVisible() and w.isEnabled()
    }
    assert all(each.accessibleName() or each.text() for each in wanted)
    for _ in range(150):
        app.press(Key.Key_Tab)
        reached = QApplication.focusWidget()
        group = reached.group() if isinstance(reached, QToolButton) else None
        # Within a group of buttons, the arrow keys go on.
        wanted -= {reached, *(group.buttons() if group else ())}
    assert not [each for each in wanted if each.isEnabled()]
