"""All the words of a lesson, to translate or to list."""

from collections.abc import Callable
from dataclasses import replace

from lossviz.scene.lesson import Exercise, Lesson, Step
from lossviz.scene.scene import Scene
from lossviz.text import language

Rewording = Callable[[str], str]


def translated(lesson: Lesson) -> Lesson:
    """Only the lessons that ship with lossviz are. A teacher's words stay as they were typed."""
    return reworded(lesson, language.translations.gettext) if lesson.name else lesson


def reworded(lesson: Lesson, reword: Rewording) -> Lesson:
    def said(text: str) -> str:
        return text and reword(text)

    steps = tuple(_step(step, said) for step in lesson.steps)
    return replace(lesson, title=said(lesson.title), summary=said(lesson.summary), steps=steps)


def named_like(scene: Scene, other: Scene) -> Scene:
    """With the other scene's names for its rows, columns and classes."""
    names = dict(zip(_names(scene), _names(other), strict=False))
    return renamed(scene, lambda name: names.get(name, name))


def _names(scene: Scene) -> list[str]:
    found: list[str] = []

    def note(name: str) -> str:
        found.append(name)
        return name

    renamed(scene, note)
    return found


def _step(step: Step, said: Rewording) -> Step:
    return replace(
        step,
        headline=said(step.headline),
        caption=said(step.caption),
        names=tuple(map(said, step.names)),
        readings=tuple((said(label), value) for label, value in step.readings),
        scene=step.scene and renamed(step.scene, said),
        exercise=step.exercise and _exercise(step.exercise, said),
    )


def _exercise(exercise: Exercise, said: Rewording) -> Exercise:
    replies = (replace(r, text=said(r.text), why_wrong=said(r.why_wrong)) for r in exercise.replies)
    return replace(
        exercise,
        replies=tuple(replies),
        hint=said(exercise.hint),
        explanation=said(exercise.explanation),
        solution=exercise.solution and renamed(exercise.solution, said),
    )


def renamed(scene: Scene, said: Rewording) -> Scene:
    def each(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(said, names))

    if models := scene.pages.models:
        classes, rows = each(models.class_names), each(models.row_names)
        models = replace(models, class_names=classes, row_names=rows)
    if training := scene.pages.training:
        classes, columns = each(training.class_names), each(training.column_names)
        training = replace(training, class_names=classes, column_names=columns)
    return replace(
        scene.with_pages(models=models, training=training),
        class_names=each(scene.class_names),
        row_names=each(scene.row_names),
    )
