"""Checking an answer against the live scene."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from lossviz.analysis.evaluation.evaluation import try_evaluating
from lossviz.analysis.landscape.descent import Descent, can_move_all, default_rate
from lossviz.lessons.facts import Facts, fact_named
from lossviz.lessons.templates import computed
from lossviz.losses.kinds import PREDICTIONS
from lossviz.scene.lesson import Exercise
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.text.numbers import brief, percent, read_number

CHOICE_LETTERS = "ABCD"
_TOLERANCE = 0.01


class Verdict(NamedTuple):
    is_right: bool
    # It may name the scene's facts.
    why: str = ""


@dataclass
class Attempt:
    """How far a student has come with an exercise."""

    # The choice's place, or the number as it was typed; and the scene that it was given for.
    given: int | str | None = None
    scene: Scene | None = None
    shows_hint: bool = False
    shows_answer: bool = False
    # It has been solved, or its answer has been shown.
    is_settled: bool = False


def right_choices(exercise: Exercise, facts: Facts) -> list[int]:
    return [place for place, each in enumerate(exercise.replies) if computed(each.test, facts)]


def answer_text(exercise: Exercise, facts: Facts) -> str:
    """The right choice or number. A goal's answer is a scene."""
    if exercise.kind == "choice":
        places = right_choices(exercise, facts)
        return ", ".join(f"{CHOICE_LETTERS[p]} ({exercise.replies[p].text})" for p in places)
    if exercise.kind == "goal" or (value := computed(exercise.answer, facts)) is None:
        return ""
    return percent(value) if _is_a_share(exercise) else brief(round(value, 12))


def judge_choice(exercise: Exercise, facts: Facts, place: int) -> Verdict:
    right = right_choices(exercise, facts)
    if not right:
        return Verdict(False, tr("No choice fits the numbers as they are now."))
    return Verdict(place in right, exercise.replies[place].why_wrong * (place not in right))


def judge_number(exercise: Exercise, facts: Facts, typed: str) -> Verdict:
    given, wanted = read_number(typed), computed(exercise.answer, facts)
    if given is None or given != given:
        return Verdict(False, tr("Type one number, such as 0.25, 1/4 or 25%."))
    if wanted is None:
        return Verdict(False, tr("The numbers on screen give no answer yet."))
    if _is_a_share(exercise) and given > 1:
        given /= 100
    if _is_near(given, wanted):
        return Verdict(True)
    for reply in exercise.replies:
        if (mistake := computed(reply.test, facts)) is not None and _is_near(given, mistake):
            return Verdict(False, reply.why_wrong)
    if _is_near(-given, wanted):
        return Verdict(False, tr("The size is right, but the sign is wrong."))
    if _is_near(given, wanted, 10 * _TOLERANCE):
        return Verdict(False, tr("That is close. Work it out to three significant figures."))
    return Verdict(False, tr("That is too high.") if given > wanted else tr("That is too low."))


def judge_goal(exercise: Exercise, facts: Facts, scene: Scene) -> Verdict:
    if computed(exercise.answer, facts):
        start = scene.as_opened()
        changed = _changed(start, scene) - (set() if exercise.solution else {PREDICTIONS})
        solution = solution_of(exercise, facts, start) if changed else None
        if solution and changed - _changed(start, solution):
            return Verdict(False, tr("You changed something that was given. Start again."))
        return Verdict(True)
    faults = (reply.why_wrong for reply in exercise.replies if computed(reply.test, facts))
    return Verdict(False, next(faults, tr("The goal is not reached yet.")))


def solution_of(exercise: Exercise, facts: Facts, start: Scene) -> Scene | None:
    """A scene that reaches the goal: the teacher's, or else the first on the way downhill."""
    if exercise.solution:
        return replace(exercise.solution, origin=start.origin)
    if (evaluation := try_evaluating(start)[0]) and can_move_all(start):
        descent = Descent(evaluation, ())
        for step in range(descent.length + 1):
            reached = descent.trail(descent.reach(step, default_rate(start), True))[-1]
            if computed(exercise.answer, replace(facts, evaluation=reached)):
                return reached.scene
    return None


def _changed(before: Scene, after: Scene) -> set[str]:
    def parts(scene: Scene) -> dict[str, object]:
        training = scene.pages.training
        return {**scene.tables, **scene.options, **(vars(training) if training else {})}

    old, new = parts(before), parts(after)
    return {name for name in old | new if old.get(name) != new.get(name)}


def _is_a_share(exercise: Exercise) -> bool:
    fact = fact_named(exercise.answer.strip().removeprefix("$"))
    return fact is not None and fact.written is percent


def _is_near(given: float, wanted: float, tolerance: float = _TOLERANCE) -> bool:
    """Two decimals are enough unless the answer is small. A count has to be exact."""
    allowed = max(tolerance * abs(wanted), 0.00501 if abs(wanted) >= 0.05 else 1e-9)
    if wanted.is_integer() and tolerance == _TOLERANCE:
        allowed = min(allowed, 0.5)
    return abs(given - wanted) <= allowed
