import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.driver import Driver, Key

FIRST_STEPS = [Driver.show_plots, Driver.show_working]


def test_advice_has_a_fix_that_can_be_undone(app):
    app.choose("loss", "nll")
    app.choose("activation", None)
    assert "needs log-probabilities" in app.status
    app.click("fix")
    assert app.loss == "0.9759"
    assert not app["fix"].isVisible()
    app.trigger("undo")
    assert "needs log-probabilities" in app.status


def test_an_error_has_a_fix(launch):
    app = launch("cross_entropy", [[0, 1], [1, 0]], [2, 1])
    app.click("fix")
    assert app.cells("targets") == [["class 1"], ["class 0"]]


def test_two_mistakes_are_shown_in_turn(launch):
    app = launch("sigmoid-then-cross-entropy")
    assert "Sigmoid squeezes" in app.status
    app.click("next_advice")
    assert "row 2 sum to 2" in app.status


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("mae", "l1"),
        ("nn.BCEWithLogitsLoss()", "bce_with_logits"),
        ("KLDivergence", "kl_div"),
        ("hinge", "hinge"),
        ("smooth l1", "smooth_l1"),
    ],
)
def test_the_selector_filters_as_you_type(app, query, name):
    QTest.keyClick(app["loss"], query[0])
    QTest.keyClicks(app["loss_filter"], query[1:])
    assert app["loss_list"].count() < 10
    QTest.keyClick(app["loss_filter"], Key.Key_Return)
    assert app.document.scene.loss == name
    assert not app["loss_list"].isVisible()


def test_a_third_table_is_named_for_what_it_is(app):
    app.choose("loss", "triplet_margin")
    titles = [app[key].accessibleName() for key in ("predictions", "partner", "negative")]
    assert titles == ["Anchor", "Positive", "Negative"]
    assert not app["targets"].isVisible()


def test_a_typo_in_a_formula_is_selected(app):
    app.choose("loss", "custom")
    app.fill("formula", "(p - y)**2 + abz(p)")
    assert app["formula"].selectedText() == "abz"
    assert "Did you mean abs?" in app.status


@pytest.mark.parametrize(
    "text", ["**".join("p" * 25), "abs(" * 28 + "p" + ")" * 28, "p<y", "1e-9*p"]
)
def test_any_formula_can_be_typeset(launch, text):
    app = launch("custom", [1.0], [0.5], formula=text)
    assert not app["typeset_formula"].usual_size().isEmpty()


def test_code_and_latex_are_copied(app):
    app.click("working_tabs", "Code")
    app.trigger("copy_pytorch")
    assert QApplication.clipboard().text() == app["code"].toPlainText()
    assert "F.cross_entropy(z, classes)" in app["code"].toPlainText()
    app.trigger("copy_latex")
    assert QApplication.clipboard().text().startswith(r"L = {-}\frac{1}{N}")


@pytest.mark.parametrize("name", LOSSES)
def test_every_loss_can_be_explored(launch, name):
    app = launch(example_scene(name, LOSSES[name].example))
    before = app.loss
    plot = app["landscape"]
    app.drag_point("landscape", [0.87 * low + 0.13 * high for low, high in plot.spans])
    assert app.loss == f"{app.document.evaluation.value:.4f}" != before
    app.click("working_tabs", "Chain rule")
    assert app["chain_rule"].blocks


@pytest.mark.parametrize("name", [name for name in LOSSES if not LOSSES[name].takes_boxes()])
def test_every_loss_is_drawn_on_a_single_cell(launch, name):
    app = launch(name, *[[[0.5]], *[[[0]]] * (len(LOSSES[name].roles) - 1)])
    app.drag_point("landscape", [0.7 * low + 0.3 * high for low, high in app["landscape"].spans])
    app.rest()
    assert app["landscape"].map.heights.shape == (256, 256)
