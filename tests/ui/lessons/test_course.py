"""The twenty lessons, as a teacher clicks through them and as a student solves them."""

import re

import numpy as np
import pytest

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.exercises import CHOICE_LETTERS, right_choices
from lossviz.lessons.templates import computed
from lossviz.ui.lessons.prose import Prose
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.plots.picture_pane import PicturePane
from tests.driver import CTRL, Key
from tests.ui.legibility import faults, painted_texts

# The worked figures, each of which its lesson must show.
FIGURES = {
    "what-a-loss-is": ["0.6667", "1.3333"],
    "likelihood": ["−0.534"],
    "cross-entropy": ["0.9759"],
    "two-models": ["1.3784", "0.6391"],
    "bce": ["0.5784"],
    "slow-learning": ["17", "117"],
    "sigmoid-or-softmax": ["1.4965"],
    "imbalance": ["85"],
}


def words(app):
    return " ".join(each.text() for each in app.window.findChildren(Prose) if each.isVisible())


def panes(app):
    return [each for each in app.window.findChildren(PicturePane) if each.isVisible()]


def reach_the_goal(app, step):
    """By mouse, to where Show the answer would put each point or slider."""
    app.click("show_answer")
    app.rest()
    places = [[grip.at for grip in pane.grips] for pane in panes(app)]
    sliders = [app[f"{name}_slider"] for name in step.sliders]
    values = [slider.value() for slider in sliders]
    app.click("again")
    for slider, value in zip(sliders, values, strict=True):
        slider.setValue(value)
    for _ in range(0 if sliders else 6):  # a drag stops at the frame, and may move other points
        for pane, own in zip(panes(app), places, strict=True):
            for place, wanted in enumerate(own):
                at = pane.grips[place].at
                if not np.allclose(at, wanted, atol=0.02) and pane.grips[place].cells:
                    app.drag(pane, pane.position_of(at), pane.position_of(wanted))
    app.rest()


def solve(app, step):
    facts = facts_of(app.window.pages.active, step)
    if step.exercise.kind == "choice":
        (right,) = right_choices(step.exercise, facts)
        app.click(f"choice_{CHOICE_LETTERS[right]}")
    elif step.exercise.kind == "number":
        app.fill("answer", f"{computed(step.exercise.answer, facts):.3g}")
    else:
        reach_the_goal(app, step)


@pytest.mark.parametrize(("language", "size"), [("en", (1920, 1080)), ("zh_CN", (1024, 768))])
def test_a_clicker_walks_the_whole_course_and_a_student_solves_it(app, language, size):
    if language != "en":
        app.trigger("language")
    app.press(Key.Key_4, CTRL)
    app.present(size)
    player, found = app.window.pages.player, {}
    assert faults(app.window, size[1] / 40) == []
    for name in lesson_names():
        lesson, said = lesson_named(name), ""
        for place, step in enumerate(lesson.steps, 1):
            app.press(Key.Key_PageDown)
            app.rest()
            assert (player.playback.current.lesson.name, app["lesson_step"].text()) == (
                name,
                f"{place} / {len(lesson.steps)}",
            )
            trouble = faults(app.window, size[1] / 40)
            if "playback" in step.panels:
                race = player.playback.state.race
                assert race.step == 0
                app.press(Key.Key_PageDown)
                assert app["race"].is_playing
                app.press(Key.Key_PageDown)
                assert race.step == race.training.steps
            if step.exercise:
                assert app["summary"].text() == ""
                solve(app, step)
                assert app["feedback"].text().startswith("✓"), (name, place, words(app))
            app.rest()
            said += f" {words(app)}"
            assert not {"$", "—"} & set(words(app))
            assert not [text for text in painted_texts(app.window) if "\\" in text]
            assert bool(re.search("[一-鿿]", app["headline"].text())) == (language != "en")
            if trouble := trouble + faults(app.window, size[1] / 40):
                found[name, place] = trouble
        assert app["summary"].text()
        assert set(FIGURES.get(name, [])) <= set(re.findall(r"−?\d+(?:\.\d+)?", said))
        assert player.progress(lesson).is_done(lesson)
    assert found == {}


@pytest.mark.parametrize(("language", "size"), [("en", (1024, 768)), ("zh_CN", (1280, 720))])
def test_a_clicker_alone_answers_every_question_legibly(app, language, size):
    if language != "en":
        app.trigger("language")
    app.press(Key.Key_4, CTRL)
    app.present(size)
    player, found = app.window.pages.player, {}
    for opened in player.playback.lessons:
        for place, step in enumerate(opened.lesson.steps):
            player.playback.go_to(opened, place)
            app.rest()
            trouble = faults(app.window, size[1] / 40)
            if step.exercise:
                app.press(Key.Key_PageDown)
                app.rest()
                assert player.playback.place == place
                assert step.exercise.explanation[:3] in app["feedback"].text()
                trouble += faults(app.window, size[1] / 40)
                feedback = app["feedback"]
                assert feedback.visibleRegion().boundingRect() == feedback.rect()
            if trouble:
                found[opened.lesson.name, place + 1] = trouble
        assert not player.progress(opened.lesson).solved
    assert found == {}
