"""Contents, progress, exercises, races, and the way out to a full page."""

import pytest
from PySide6.QtWidgets import QWidget

from lossviz.files.built_in.lessons import lesson_named
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from lossviz.scene.lesson import Exercise, Lesson, Step
from tests.driver import Key
from tests.ui.legibility import faults, painted_texts


def go(app, name, number):
    app.window.pages.play(lesson_named(name))
    playback = app.window.pages.player.playback
    playback.go_to(playback.current, number - 1)
    app.rest()
    return playback


def test_the_page_opens_on_the_contents_and_progress_outlasts_the_window(launch):
    app = launch()
    app.trigger("lessons")
    assert not app["lesson_bce"].thumbnail.isNull()
    app.click("lesson_what-a-loss-is")
    for _ in range(3):
        app.click("lesson_next")
    app.click("choice_C")
    go(app, "bce", 6)
    app.fill("answer", "1.61")

    later = launch()
    later.trigger("lessons")
    assert later["lesson_bce"].accessibleDescription() == "✓ Done"
    assert later["lesson_what-a-loss-is"].accessibleDescription() == "Step 4 of 7"
    later.click("lesson_what-a-loss-is")
    assert later["lesson_step"].text() == "4 / 7"
    later.click("contents_link")
    later.click("clear_progress")
    later.answer("Clear the progress")
    assert later["lesson_bce"].accessibleDescription() == ""


def test_a_wrong_choice_says_why_and_the_picture_keeps_its_secret_until_the_right_one(app):
    go(app, "what-a-loss-is", 4)
    place = app["choice_A"].mapTo(app.window, app["choice_A"].rect().center())
    app.click("hint")
    assert "Compare the areas" in app["feedback"].text()
    app.click("choice_B")
    assert app["feedback"].text() == "✗ That is its share before squaring."
    assert "3² = 9" not in painted_texts(app.window)
    app.click("choice_C")
    assert "9 out of 11, which is 82%" in app["feedback"].text()
    assert "3² = 9" in painted_texts(app.window)
    assert app["choice_A"].mapTo(app.window, app["choice_A"].rect().center()) == place


def test_the_answer_follows_a_drag(app):
    go(app, "what-a-loss-is", 4)
    pane = app["picture0"]
    x, y = pane.grips[-1].at
    app.drag(pane, pane.position_of((x, y)), pane.position_of((x, 20)))
    app.click("choice_A")
    assert app["feedback"].text().startswith("✓")


def test_an_answer_that_was_shown_is_not_counted_as_solved(app):
    playback = go(app, "what-a-loss-is", 7)
    app.click("show_answer")
    assert app["reading0"].text() == "0.04"
    assert app["summary"].text()
    playback.advance(-1)
    playback.advance(1)
    app.rest()
    assert not app.window.pages.player.progress(playback.current.lesson).solved
    app.click("again")
    assert (app["reading0"].text(), app["summary"].text()) == ("3.6667", "")


def test_an_exercise_with_a_broken_formula_says_so_and_lets_the_clicker_pass(app):
    steps = [
        Step("", ("picture",), app.document.scene, exercise=Exercise(kind, "$nothing < 1"))
        for kind in ("number", "goal")
    ]
    app.window.pages.play(Lesson("Broken", tuple(steps)))
    app.present((1280, 720))
    for _ in range(3):
        app.press(Key.Key_PageDown)
    assert "$nothing" in app["feedback"].text()
    assert app["lesson_step"].text() == "2 / 2"


def test_a_student_who_pages_past_an_exercise_is_not_told_its_answer(app):
    playback = go(app, "what-a-loss-is", 4)
    app.click("lesson_next")
    app.click("lesson_back")
    assert (playback.place, playback.state.is_hidden) == (3, True)


def test_a_drag_can_be_put_back_and_does_not_reach_the_next_step(app):
    playback = go(app, "slow-learning", 1)
    pane = app["picture0"]
    app.drag(pane, pane.position_of(pane.grips[0].at), pane.position_of((-3, 0)))
    assert playback.current.state(1).document.scene.predictions.value((0, 0)) == 4
    app.click("put_back")
    assert "0.982" in app["caption"].text()
    assert app["put_back"].isHidden()


def test_a_race_waits_plays_and_is_found_finished_on_the_way_back(app, qtbot):
    playback = go(app, "optimisers", 1)
    race, start = playback.state.race, app["reading0"].text()
    app.press(Key.Key_PageDown)
    qtbot.waitUntil(lambda: race.step > 1)
    assert (playback.place, app["reading0"].text() != start) == (0, True)
    for _ in range(2):
        app.press(Key.Key_PageDown)
    assert (playback.place, race.step) == (1, 0)
    app.press(Key.Key_PageUp)
    assert (playback.place, race.step) == (0, 30)


def test_steps_on_one_scene_move_into_each_other_and_leave_no_edit(app, qtbot):
    playback = go(app, "temperature", 1)
    app.press(Key.Key_PageDown)
    document = playback.state.document
    qtbot.waitUntil(lambda: document.scene.temperature > 1)
    assert document.gesture is None or document.scene.temperature < 5
    app.press(Key.Key_PageDown)
    assert (document.scene.temperature, document.history.count()) == (5, 0)
    app.rest()
    assert playback.state.document.scene.temperature == 0.25


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)])
@pytest.mark.parametrize(
    ("name", "number", "control"),
    [
        ("bce", 3, "loss"),
        ("optimisers", 3, "terrain0"),
        ("optimisers", 6, "learning_curve"),
        ("two-models", 1, "model0_loss"),
        ("one-outlier", 3, "chart_losses"),
    ],
)
def test_one_key_opens_the_step_with_all_its_controls_and_brings_it_back(
    app, size, name, number, control
):
    playback = go(app, name, number)
    app.present(size)
    scene, words = playback.state.document.scene, app["caption"].text()
    app.press(Key.Key_O)
    tried = app.window.pages.active.document
    assert (app[control].isVisible(), tried.scene) == (True, scene)
    assert app.window.pages.current.width() <= size[0]
    tried.edit("", lambda own: own.with_option("reduction", "sum"))
    app.press(Key.Key_O)
    assert (app["caption"].isVisible(), app["caption"].text()) == (True, words)
    assert playback.state.document.scene is scene
    app.press(Key.Key_F9)
    assert app.window.pages.active.document is tried
    app.press(Key.Key_Escape)
    assert (app["caption"].isVisible(), app.window.theme.presenting) == (True, True)


@pytest.mark.parametrize("size", [(800, 600), (1024, 768)])
def test_the_formula_never_disappears(app, size):
    steps = [Step("", ("value", "picture"), example_scene(n, k.example)) for n, k in LOSSES.items()]
    app.window.pages.play(Lesson("Formulas", tuple(steps)))
    app.present(size)
    for _ in steps:
        formula = app["typeset_formula"]
        assert formula.isVisible()
        assert formula.width() >= 0.7 * formula.usual_size().width(), formula.latex
        app.press(Key.Key_PageDown)


@pytest.mark.parametrize(
    ("caption", "letters"),
    [
        (r"Half: \(\frac{$loss}{2}\).", "Half: ."),
        (r"\(\text{损失} = x\)", "损失"),
        (r"Open \( only", r"Open \( only"),
        (r"Bad \(\frac{\left(\) stays", r"Bad \(\frac{\left(\) stays"),
        (r"Wide \(a\hspace{9999em}b\)", r"Wide \(a\hspace{9999em}b\)"),
        ('<img src="x"> &amp;', '<img src="x"> &amp;'),
    ],
)
def test_maths_is_typeset_and_anything_else_stays_as_typed(app, caption, letters):
    app.window.pages.play(Lesson("Maths", (Step(caption, ("picture",), app.document.scene),)))
    app.settle()
    assert "".join(painted_texts(app["caption"])) == letters


def test_switching_language_keeps_the_step_its_edits_and_its_answer(app):
    playback = go(app, "likelihood", 6)
    app.fill("answer", "1.39")
    app.trigger("language")
    app.rest()
    assert playback.state.document.scene.class_names == ("猫", "狗", "猪")
    assert (playback.place, app["feedback"].text()[:4]) == (5, "✓ 答案")
    assert faults(app.window, 8) == []
    assert app.window.findChild(QWidget, "contents").isHidden()


def test_a_full_page_that_was_left_no_longer_follows_its_step(app):
    pages = app.window.pages
    pages.play(lesson_named("4"))
    for _ in range(3):
        pages.toggle_full_page()
        app.settle()
    pages.active.panel_wanted.emit("diagnose", "")
    app.rest()
    assert app["row_list"].isVisible()
