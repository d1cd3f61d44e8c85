import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QToolButton

from lossviz.text.message import Message
from lossviz.ui.state.view_state import Offer
from lossviz.ui.style.palette import DARK


def filled(app):
    buttons = app.window.findChildren(QToolButton)
    return [b.text() for b in buttons if b.isVisible() and b.property("look") == "primary"]


def test_a_page_has_one_filled_button(app):
    assert filled(app) == ["Present"]
    app.state.set_offer(Offer(Message("Start"), print, "primary"))
    for action, text in [
        ("compare", "Present"),
        ("train", "Play"),
        ("lessons", "Present"),
        ("explore", "Start"),
        ("add_step", "Next"),
    ]:
        app.trigger(action)
        assert filled(app) == [text]


def test_a_notice_stays_on_its_page(app):
    app.state.tell(Message("It is on the clipboard."))
    assert "clipboard" in app.status
    app.trigger("train")
    assert "clipboard" not in app["race_status"].text()


def test_another_kind_of_loss_opens_its_example_and_offers_the_old_numbers(app):
    logits = app.document.scene.predictions
    app.choose("loss", "l1")
    assert app.document.scene.predictions.shape == (4, 1)
    assert app["offer"].text() == "Keep my numbers"
    app.click("offer")
    assert (app.document.scene.loss, app.document.scene.predictions) == ("l1", logits)
    app.trigger("undo")
    assert app.loss == "0.9759"
    assert not app.document.history.can_undo


def test_a_loss_with_the_same_picture_keeps_the_numbers(launch):
    app = launch("l1")
    app.choose("loss", "huber")
    assert (app.loss, app["offer"].isVisible()) == ("0.5000", False)


def test_touched_numbers_stay(app):
    app.enter("predictions", 0, 0, "2")
    typed = app.document.scene.predictions
    app.choose("loss", "triplet_margin")
    assert app.document.scene.predictions == typed


def luminance(colour):
    red, green, blue = (((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_the_dark_map_brightens_steadily_and_is_never_green():
    heat = [QColor(name) for name in DARK.heat]
    assert sorted(heat, key=luminance) == heat
    assert all(each.green() < min(each.red(), each.blue()) for each in heat)
    for mark in (DARK.prediction, DARK.gradient, DARK.target):
        assert (luminance(mark) + 0.05) / (luminance(heat[-1]) + 0.05) > 2.8


@pytest.mark.parametrize("selector", ["activation", "loss"])
def test_a_dark_drop_down_has_no_white_bars(app, qapp, selector):
    app.window.theme.toggle_dark()
    app[selector].showPopup()
    app.settle()
    image = qapp.activePopupWidget().grab().toImage()
    app[selector].hidePopup()
    rows = range(image.height())
    assert max(image.pixelColor(image.width() - 4, y).lightness() for y in rows) < 190
