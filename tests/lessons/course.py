"""A step of the course without a window."""

from dataclasses import replace
from functools import cache, cached_property
from types import SimpleNamespace

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race
from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.facts import Facts
from lossviz.lessons.playback import OpenLesson
from lossviz.lessons.templates import computed
from lossviz.scene.history import History

PLACES = [
    (name, number)
    for name in lesson_names()
    for number in range(1, len(lesson_named(name).steps) + 1)
]


class Seen:
    """Calling it computes a formula of the step's facts."""

    def __init__(self, name, number, step, scene):
        self.name, self.number, self.step, self.scene = name, number, step, scene
        pages, cell = scene.pages, step.cell or (0, 0)
        self.facts = Facts(Evaluation(scene), cell, pages.training, pages.models, lambda: self.runs)

    def __call__(self, formula):
        return computed(formula, self.facts)

    @cached_property
    def runs(self):
        training = self.scene.pages.training
        return Race(training, TrainingSet(training), []).finished()

    @property
    def before(self):
        return seen(self.name, self.number - 1)

    @property
    def solved(self):
        return self.showing(self.step.exercise.solution)

    def showing(self, scene):
        return Seen(self.name, self.number, self.step, scene)

    def with_cell(self, value, cell=(0, 0)):
        table = self.scene.predictions.with_cells({cell: value})
        return self.showing(self.scene.with_tables({"predictions": table}))

    def with_run(self, **changes):
        training = self.scene.pages.training
        runs = (replace(training.runs[0], **changes),)
        return self.showing(self.scene.with_pages(training=replace(training, runs=runs)))


def _state(scene):
    return SimpleNamespace(document=SimpleNamespace(scene=scene, history=History()))


@cache
def seen(name, number):
    opened = OpenLesson(lesson_named(name), _state)
    step, scene = opened.lesson.steps[number - 1], opened.state(number - 1).document.scene
    return Seen(name, number, step, scene)
