"""What every lesson of the course has."""

from importlib.resources import files

import pytest

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.exercises import judge_choice, judge_goal, judge_number
from lossviz.text.language import LANGUAGES
from tests.lessons.course import PLACES, seen

NAMES = """what-a-loss-is one-outlier likelihood cross-entropy distributions two-models bce
soft-labels slow-learning sigmoid-or-softmax imbalance optimisers temperature overflow gaussian
decision-boundaries overfitting landscapes language-models embeddings"""
EXERCISES = [place for place in PLACES if seen(*place).step.exercise]


def test_the_lessons_keep_their_names_and_numbers():
    assert lesson_names() == NAMES.split()


@pytest.mark.parametrize("name", lesson_names())
def test_a_lesson_is_a_few_pictures_and_ends_with_an_exercise_and_a_summary(name):
    lesson = lesson_named(name)
    assert len(lesson.steps) <= 8
    assert lesson.steps[-1].exercise
    assert 20 < len(lesson.summary) < 100
    for step in lesson.steps:
        assert step.headline
        assert step.is_plain
        assert len(step.readings) <= 2
        assert 1 <= len(set(step.panels) - {"playback"}) <= 2
        assert "tables" not in step.panels
        assert step.exercise or not step.caption.endswith("?")  # or nothing would answer it
    for code in LANGUAGES:
        assert (files("lossviz_resources") / "thumbnails" / f"{name}.{code}.png").is_file()


@pytest.mark.parametrize(("name", "number"), EXERCISES)
def test_an_exercise_has_one_answer_and_says_why_the_others_are_wrong(name, number):
    step = seen(name, number)
    exercise, facts = step.step.exercise, step.facts
    assert exercise.hint
    assert exercise.explanation
    reasons = [reply.why_wrong for reply in exercise.replies]
    assert reasons
    assert all(reasons)
    if exercise.kind == "choice":
        verdicts = [judge_choice(exercise, facts, place) for place in range(len(reasons))]
        assert sum(each.is_right for each in verdicts) == 1
    elif exercise.kind == "number":
        mistakes = [repr(step(reply.test)) for reply in exercise.replies]
        assert [judge_number(exercise, facts, each).why for each in mistakes] == reasons
    else:
        assert judge_goal(exercise, facts, step.scene).why in reasons
        assert step.solved(exercise.answer)
