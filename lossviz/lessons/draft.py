"""The teacher's own lesson, which several windows may change. Steps are matched by their ids."""

import uuid
from dataclasses import fields, replace
from difflib import SequenceMatcher
from typing import Any, TypeVar

from lossviz.scene.lesson import Lesson, Step, check_length
from lossviz.text.message import tr

T = TypeVar("T")

EMPTY = Lesson("", ())


def step_ids(lesson: Lesson) -> list[str]:
    return [step.id for step in lesson.steps]


def is_same(first: Lesson, second: Lesson) -> bool:
    return step_ids(first) == step_ids(second) and first == second


def with_new_ids(lesson: Lesson) -> Lesson:
    return replace(lesson, steps=tuple(map(_with_new_id, lesson.steps)))


def with_step(lesson: Lesson, step: Step) -> Lesson:
    check_length(len(lesson.steps) + 1)
    lesson = lesson if lesson.steps else Lesson(tr("My lesson"), ())
    return replace(lesson, steps=(*lesson.steps, _with_new_id(step)))


def without_step(lesson: Lesson, step_id: str) -> Lesson:
    return replace(lesson, steps=tuple(step for step in lesson.steps if step.id != step_id))


def with_step_moved(lesson: Lesson, place: int, way: int) -> Lesson:
    steps = list(lesson.steps)
    steps.insert(max(place + way, 0), steps.pop(place))
    return replace(lesson, steps=tuple(steps))


def merged(base: Lesson, mine: Lesson, theirs: Lesson) -> Lesson:
    """`theirs` with what changed from `base` to `mine`. Where the two clash, mine is the later."""
    old, own, other = ({step.id: step for step in each.steps} for each in (base, mine, theirs))
    steps = {key: step for key, step in other.items() if key not in old}
    for key, step in own.items():
        if key in old and key in other:
            steps[key] = _merged_step(old[key], step, other[key])
        elif step != old.get(key):
            steps[key] = step
    order = _merged_order(list(old), list(own), list(other))
    title = _newer(base.title, mine.title, theirs.title if theirs.steps else mine.title)
    summary = _newer(base.summary, mine.summary, theirs.summary if theirs.steps else mine.summary)
    kept = tuple(steps[key] for key in order if key in steps)
    return Lesson(title, kept, summary=summary) if steps else EMPTY


def _with_new_id(step: Step) -> Step:
    return replace(step, id=uuid.uuid4().hex)


def _newer(base: T, mine: T, theirs: T) -> T:
    return theirs if mine == base != theirs else mine


def _merged_step(base: Step, mine: Step, theirs: Step) -> Step:
    values: dict[str, Any] = {
        each.name: _newer(*(getattr(step, each.name) for step in (base, mine, theirs)))
        for each in fields(Step)
    }
    return Step(**values)


def _merged_order(base: list[str], mine: list[str], theirs: list[str]) -> list[str]:
    """Their order, in which each step that I added or moved goes before the one it precedes."""
    blocks = SequenceMatcher(None, base, mine, autojunk=False).get_matching_blocks()
    unmoved = {key for _, start, size in blocks for key in mine[start : start + size]}
    order = [key for key in theirs if key in unmoved or key not in mine]
    place = len(order)
    for key in reversed(mine):
        if key in order:
            place = order.index(key)
        else:
            order.insert(place, key)
    return order
