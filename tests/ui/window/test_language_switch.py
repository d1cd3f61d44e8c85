import gc

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from lossviz.text.message import Message
from lossviz.ui.state.view_state import Offer
from lossviz.ui.window.page_stack import PAGES


def switch(app):
    app.trigger("language")
    app.rest()


def test_an_untouched_example_and_an_offer_change_language_too(app):
    app.state.set_offer(Offer(Message("Keep my numbers"), print))
    switch(app)
    assert app.document.scene.class_names == ("猫", "狗", "猪")
    assert not str(app.state.offer.text).isascii()
    switch(app)
    assert app.document.scene.class_names == ("cat", "dog", "pig")
    assert (app.window.isWindowModified(), app.document.history.can_undo) == (False, False)


def test_the_users_own_names_stay(launch):
    app = launch("cross_entropy", [[1.0, 2.0]], [0], class_names=["cat", "dog"])
    switch(app)
    assert app.document.scene.class_names == ("cat", "dog")


def test_the_curves_keep_their_zoom(app):
    app.show_plots()
    app["gradient_curve"].set_spans((0.25, 1.5), (-1, 1))
    app["gradient_curve"].navigated.emit()
    switch(app)
    assert [app[name].spans[0] for name in ("loss_curve", "gradient_curve")] == [(0.25, 1.5)] * 2


def test_a_descent_can_still_be_put_back(app):
    app.show_plots()
    before = app.document.evaluation.value
    app["descent_slider"].setValue(20)
    switch(app)
    assert app["descent_slider"].isVisible()
    assert app["descent_back"].isVisible()
    app["descent_back"].click()
    assert app.document.evaluation.value == before


def test_the_rows_keep_their_sorting(launch):
    app = launch("mse", np.arange(12.0), np.zeros(12))
    app.trigger("diagnose")
    app.window.pages.current.focusWidget().horizontalHeader().sectionClicked.emit(0)
    switch(app)
    assert app.window.pages.current.focusWidget().model().index(0, 0).data().startswith("1 ")


@pytest.mark.parametrize("size", [(960, 600), (1920, 1080)])
def test_pages_that_are_made_anew_leave_no_widget_behind(launch, size):
    app, counts = launch(size=size), []
    for _ in range(3):
        for page in PAGES:
            app.trigger(page)
            app.rest()
        app.window.pages.rebuild()
        for _ in range(2):  # what one round frees lets go of more
            app.settle()
            gc.collect()
        counts.append(len(QApplication.allWidgets()))
    assert counts[2] <= counts[1]
