import numpy as np
import pytest
from PySide6.QtCore import QTimer

from lossviz.files.built_in.presets import training_presets
from lossviz.scene.arguments import read_arguments
from lossviz.ui.train.page import TrainPage
from lossviz.ui.window.page_stack import PAGES


def pictures(app, prepares):
    if prepares:
        app.window.pages.prepare_pages()
    app.rest()
    app.choose("loss", "huber")
    found = {}
    for page in PAGES:
        app.trigger(page)
        app.rest()
        found[page] = app.window.grab().toImage()
    return found


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_a_page_that_was_prepared_looks_like_one_that_was_not(launch, size):
    plain, prepared = (pictures(launch(size=size), each) for each in (False, True))
    assert [page for page in PAGES if plain[page] != prepared[page]] == []


def test_nothing_is_prepared_until_the_window_stops_painting(app, qtbot):
    (painter := QTimer(app.window, interval=0)).timeout.connect(app.window.update)
    painter.start()
    app.window.pages.prepare_pages()
    app.idle(700)
    assert not app.window.findChild(TrainPage)
    painter.stop()
    qtbot.waitUntil(lambda: bool(app.window.findChild(TrainPage)), timeout=30_000)
    assert (app.window.pages.name, app.window.isWindowModified()) == ("explore", False)


def test_a_race_that_is_opened_afterwards_still_shows_its_end(app):
    app.window.pages.prepare_pages()
    app.rest()
    training = training_presets()["spirals"].training
    app.document.load("", app.document.scene.with_pages(training=training))
    app.trigger("train")
    app.rest()
    assert app.state.race.step == training.steps


def test_no_network_is_trained_unasked_beside_a_large_table(launch):
    app = launch(read_arguments("mse", (np.ones(20_000), np.zeros(20_000)), {}))
    app.window.pages.prepare_pages()
    app.rest()
    assert app.window.findChild(TrainPage)
    assert app.state.race.results == []


def test_steps_that_another_window_added_since_are_there(launch):
    first, second = launch(), launch()
    second.window.pages.prepare_pages()
    second.rest()
    first.trigger("add_step")
    first.window.pages.draft.keep()
    second.trigger("lessons")
    playback = second.window.pages.player.playback
    assert (len(playback.draft.lesson.steps), playback.shows_contents) == (1, True)
