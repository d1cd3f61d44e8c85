from dataclasses import replace

import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.exercises import judge_choice, judge_goal, judge_number, solution_of
from lossviz.lessons.facts import FACTS, LETTERS_OF, Facts
from lossviz.lessons.templates import computed, filled, for_paper, unknown_name
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.lesson import Exercise, Reply
from lossviz.text.errors import InputError
from tests.cases import random_scene, scene_of
from tests.lessons.course import seen

SCENE = scene_of("mse", [21, 22, 22], [20, 23, 19]).as_origin()


def facts(scene=SCENE):
    return Facts(Evaluation(scene), (0, 0), None, None, list)


def moved(key, values):
    return SCENE.with_tables({key: scene_of("mse", values, values).predictions})


def test_a_cells_fact_can_name_its_row_and_column():
    text = "$error $error_3 $error_3_1 $error_4 $error_1_2 $error_0 $loss_1 $row_share_3 $$ $rate_e"
    assert filled(text, facts()) == "1 3 3 — — $error_0 $loss_1 82% $ $rate_e"


def test_hidden_results_are_question_marks_and_inputs_are_not():
    assert filled("$prediction $target $loss $gradient", facts(), True) == "21 20 ? ?"


@pytest.mark.parametrize("name", LOSSES)
def test_every_fact_has_a_number_or_none_on_every_loss(name):
    other = seen("overfitting", 1).facts
    own = replace(
        other, evaluation=Evaluation(random_scene(name, (3, 4))), models=seen("bce", 5).facts.models
    )
    for stem, fact in FACTS.items():
        assert "$" not in filled(f"${stem}_a" if fact.of in LETTERS_OF else f"${stem}", own)


@pytest.mark.parametrize("formula", ["$lose < 1", "p + 1", "$loss <", "__import__('os')", "", "$"])
def test_a_formula_that_cannot_be_read_is_refused(formula):
    with pytest.raises(InputError):
        computed(formula, facts())


@pytest.mark.parametrize(
    ("answer", "typed", "why"),
    [
        ("$loss", "3.6667", ""),
        ("$loss", "3.67", ""),
        ("$loss", " 11/3 ", ""),
        ("$loss", "３，６７", ""),
        ("$loss", "11", "That is the sum."),
        ("$loss", "-3.67", "sign"),
        ("$loss", "3.5", "close"),
        ("$loss", "5", "too high"),
        ("$loss", "inf", "too high"),
        ("$loss", "1", "too low"),
        ("$loss", "", "Type one number"),
        ("$loss", "three", "Type one number"),
        ("$row_share_3", "82", ""),
        ("$row_share_3", "82%", ""),
        ("$row_share_3", "0.82", ""),
        ("117", "116", "close"),
        ("0.003", "0", "too low"),
        ("0", "0", ""),
        ("$entropy", "1", "no answer"),
    ],
)
def test_a_number_is_judged_as_a_teacher_would(answer, typed, why):
    exercise = Exercise("number", answer, (Reply("$total", "That is the sum."),))
    verdict = judge_number(exercise, facts(), typed)
    assert (verdict.is_right, why in verdict.why) == (not why, True)


def test_the_right_choice_follows_the_scene():
    exercise = Exercise(
        "choice", "", (Reply("$loss < 1", "No.", "a"), Reply("$loss >= 1", "", "b"))
    )
    assert judge_choice(exercise, facts(), 0) == (False, "No.")
    assert judge_choice(exercise, facts(moved("predictions", [20, 23, 19])), 0) == (True, "")


def test_moving_the_targets_does_not_reach_a_goal():
    exercise = Exercise("goal", "$loss < 0.1")
    fair, unfair = moved("predictions", [20, 23, 19]), moved("targets", [21, 22, 22])
    assert judge_goal(exercise, facts(fair), fair).is_right
    assert "given" in judge_goal(exercise, facts(unfair), unfair).why


def test_gradient_descent_finds_the_answer_to_a_goal_that_has_none_stored():
    solution = solution_of(Exercise("goal", "$loss < 0.1"), facts(), SCENE)
    assert 0.01 < Evaluation(solution).value < 0.1
    assert solution_of(Exercise("goal", "$loss < -1"), facts(), SCENE) is None


def test_only_a_goal_asks_for_a_drag_on_paper():
    steps = (step for name in lesson_names() for step in lesson_named(name).steps)
    asking = [step for step in steps if "drag" in for_paper(step.caption).lower().split()]
    assert {step.exercise and step.exercise.kind for step in asking} == {"goal"}


def test_the_mark_for_the_screen_is_a_whole_name():
    assert for_paper("It is $loss. $on_screen Drag it.") == "It is $loss."
    assert for_paper("$on_screens stay") == "$on_screens stay"
    assert unknown_name("It is $loss. $on_screen Drag it.") is None
