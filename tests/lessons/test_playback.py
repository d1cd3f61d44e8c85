"""Playing a lesson needs no Qt."""

from types import SimpleNamespace

from lossviz.files.built_in.examples import examples
from lossviz.lessons.playback import Playback
from lossviz.scene.entry import type_cells
from lossviz.scene.history import History
from lossviz.scene.lesson import Change, Lesson, Step

SCENE = examples()["mse"].scene
STEPS = Step("a", (), SCENE), Step("b", ()), Step("c", (), change=Change("l1"))


def state_of(scene):
    document = SimpleNamespace(scene=scene, history=History(), commit=lambda: None)
    return SimpleNamespace(document=document, discard=lambda: None)


def playing(*lessons):
    return Playback(lessons, state_of, lambda _: None)


def test_a_step_goes_on_with_the_numbers_of_the_one_before():
    playback = playing(Lesson("Own", STEPS))
    first = playback.state
    first.document.scene = type_cells(SCENE, "predictions", {(0, 0): "9"})
    playback.advance(1)
    assert playback.state is first
    playback.advance(1)
    scene = playback.state.document.scene
    assert (scene.loss, scene.predictions.value((0, 0))) == ("l1", 9)


def test_only_lessons_of_the_course_lead_to_each_other():
    playback = playing(Lesson("1", STEPS[:1], "one"), Lesson("2", STEPS, "two"))
    playback.open(Lesson("Own", STEPS[:1]))
    assert (playback.neighbour(-1), playback.neighbour(1)) == (None, None)
    playback.go_to(playback.lessons[0])
    playback.advance(1)
    assert (playback.current.lesson.name, playback.place) == ("two", 0)
    playback.go_to(playback.current, 2)
    assert playback.neighbour(1) is None
