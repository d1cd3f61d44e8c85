"""Switching language makes every widget afresh, and none of that may show."""

import pytest

from lossviz.files.built_in.lessons import lesson_named
from lossviz.ui.lessons.capture import captured
from tests.driver import Key


def view(app):
    app.rest()
    return captured(app.window.pages.current)


def zoomed_surface(app):
    app.show_plots()
    app["landscape"].set_spans((-1, 2), (0, 3))
    app["landscape"].navigated.emit()
    app.click("landscape_view", "Surface")
    app["landscape_surface"].turn = 1.0


def chain_rule(app):
    if app["panel_tabs"].isVisible() and not app["working_drawer"].isVisible():
        app.click("panel_tabs", "Working")
    app.show_working()
    app.click("working_tabs", "Chain rule")


def more_options(app):
    app.click("more_options")


def models(app):
    app.trigger("compare")
    app.click("compare_tabs", "Models")


def random_surface(app):
    app.show_train(with_table=True)
    if app["train_tabs"].isVisible():
        app.click("train_tabs", "Landscape")
    app.click("terrain_plane")
    app.click("terrain_view", "Surface")
    app.state.race.go_to(40)


def weights(app):
    app.show_train()
    app.click("network_lines", "Weights")


def last_chart(app):
    app.trigger("diagnose")
    if app["diagnose_tabs"].isVisible():
        app.click("diagnose_tabs", "Calibration")


def third_slide(app):
    app.present(app.window.size().toTuple())
    for _ in range(2):
        app.press(Key.Key_PageDown)


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
@pytest.mark.parametrize(
    "set_up",
    [
        zoomed_surface,
        chain_rule,
        more_options,
        models,
        random_surface,
        weights,
        last_chart,
        third_slide,
    ],
)
def test_the_view_stays_as_it_was(launch, set_up, size):
    set_up(app := launch(size=size))
    before = view(app)
    for _ in range(2):
        app.trigger("language")
        after = view(app)
        assert (set(after.panels), after.view) == (set(before.panels), before.view)


def test_a_page_that_was_not_showing_keeps_its_view_too(app):
    zoomed_surface(app)
    before = view(app)
    app.trigger("train")
    for action in ("language", "language", "explore"):
        app.trigger(action)
    assert view(app) == before


def test_a_lessons_race_stays_at_its_step(app):
    app.window.pages.play(lesson_named("optimisers"))
    app.window.pages.active.race.go_to(12)
    app.trigger("language")
    assert app.window.pages.active.race.step == 12
