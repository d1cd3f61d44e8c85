import json

import pytest

from lossviz.files.built_in.examples import examples
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.scene.lesson import Lesson, Step
from lossviz.ui.storage.settings import data_folder


def draft_path():
    return data_folder() / "my-lesson.lossviz"


def write_draft(captions):
    """With no ids, as earlier versions left it."""
    data_folder().mkdir(exist_ok=True)
    save_file(Lesson("Mine", (Step("", ("tables",), examples()["l1"].scene),)), draft_path())
    content = json.loads(draft_path().read_bytes())
    (step,) = content["lesson"]["steps"]
    content["lesson"]["steps"] = [step | {"caption": caption} for caption in captions]
    draft_path().write_text(json.dumps(content))


def captions(lesson):
    return "".join(step.caption for step in lesson.steps)


def draft_in(app):
    app.trigger("lessons")
    return app.window.pages.player.playback.draft


def at(app, place):
    app.window.activateWindow()
    app.trigger("lessons")
    app.window.pages.player.playback.go_to(draft_in(app), place)
    app.settle()


def reword(place, text):
    return lambda app: (at(app, place), app.fill("step_caption", text))


def remove(place):
    return lambda app: (at(app, place), app.click("step_remove"), app.answer("Remove"))


def move_down(place):
    return lambda app: (at(app, place), app.click("step_later"))


def add(text):
    return lambda app: (at(app, 0), app.trigger("add_step"), app.fill("step_caption", text))


def type_cell(place):
    return lambda app: (at(app, place), app.enter("predictions", 0, 0, "77"))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (reword(0, "A"), reword(1, "B"), "ABcde"),
        (reword(0, "A"), reword(0, "Z"), "Zbcde"),
        (reword(0, "A"), add("f"), "Abcdef"),
        (remove(1), add("f"), "acdef"),
        (remove(1), reword(0, "A"), "Acde"),
        (remove(1), reword(1, "B"), "aBcde"),
        (reword(1, "B"), remove(1), "acde"),
        (remove(1), move_down(1), "acde"),
        (move_down(0), reword(0, "A"), "bAcde"),
        (move_down(0), move_down(3), "baced"),
        (add("f"), add("g"), "abcdefg"),
        (type_cell(2), reword(2, "C"), "abCde"),
    ],
)
def test_two_windows_change_one_draft(launch, monkeypatch, one, other, expected):
    write_draft("abcde")
    apps = launch(), launch()
    for app in apps:
        at(app, 0)
        monkeypatch.setattr(app.window.pages.draft, "keep_soon", lambda: None)
        app.window.pages.draft._timer.stop()
    one(apps[0])
    apps[0].window.pages.draft.keep()
    value = (
        apps[0]
        .window.pages.player.playback.draft.as_it_stands()
        .steps[2]
        .scene.predictions.value((0, 0))
    )
    other(apps[1])
    for app in reversed(apps):
        app.window.pages.draft.keep()
        assert captions(draft_in(app).lesson) == expected
    stored = open_file(draft_path())
    assert captions(stored) == expected
    assert value in [step.scene.predictions.value((0, 0)) for step in stored.steps]


def test_equal_steps_stay_apart(app):
    for _ in range(3):
        app.trigger("add_step")
        app.window.pages.draft.keep()
    remove(1)(app)
    app.window.pages.draft.keep()
    assert len(open_file(draft_path()).steps) == 2


@pytest.mark.parametrize("is_storing", [False, True])
def test_the_201st_step_is_refused_with_a_message(launch, is_storing):
    write_draft("x" * 199)
    first, second = launch(), launch()
    at(second, 0)
    first.trigger("add_step")
    if is_storing:
        second.window.pages.draft._start_storing()
        second.window.pages.draft._storing[1].result()
    second.trigger("add_step")
    assert "at most 200 steps" in second.dialog().text()
    second.answer("OK")
    second.window.pages.draft.keep()
    assert len(open_file(draft_path()).steps) == 200


def test_a_draft_that_outgrew_the_limit_opens_whole(app):
    write_draft("x" * 201)
    assert len(draft_in(app).lesson.steps) == 201
    remove(0)(app)
    app.window.pages.draft.keep()
    assert len(open_file(draft_path()).steps) == 200


def test_the_draft_beside_a_damaged_one_is_reopened(launch):
    write_draft("a")
    draft_path().write_text("damaged")
    add_to = launch()
    add_to.trigger("add_step")
    add_to.window.pages.draft.keep()
    assert len(draft_in(launch()).lesson.steps) == 1
    assert draft_path().read_text() == "damaged"


def test_closing_asks_when_the_draft_cannot_be_kept(app):
    app.trigger("add_step")
    draft_path().mkdir(parents=True)
    assert not app.window.close()
    app.answer("Don’t save")
    assert not app.window.isVisible()
