"""From formats 1 and 2, in which Train had one neuron and followed Explore's options."""

from dataclasses import replace

import numpy as np

from lossviz.analysis.training.learner import own_options
from lossviz.scene.lesson import Lesson
from lossviz.scene.pages import Run, Training
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table

_TRAIN_PANELS = {"standings", "fit", "learning", "terrains", "playback"}
# What Train opened on in those formats.
_FIRST_NEURON = Training(
    Table(np.array([[1.0, 0.0]])),
    start=(2, 2),
    steps=300,
    runs=tuple(Run(loss, "sigmoid", "sgd", 0.15) for loss in ("bce", "mse")),
)


def with_neuron(scene: Scene, training: Training) -> Scene:
    """Each run takes over the options that it followed."""
    options = scene.shared_options
    runs = tuple(replace(run, options=own_options(run.loss, options)) for run in training.runs)
    return scene.with_pages(training=replace(training, runs=runs))


def with_first_neuron(lesson: Lesson) -> Lesson:
    """A step that showed Train's opening example keeps the one that it showed."""
    steps, source = list(lesson.steps), 0
    for place, step in enumerate(lesson.steps):
        source = place if step.scene else source
        scene = steps[source].scene
        if scene and not scene.pages.training and _TRAIN_PANELS.intersection(step.panels):
            steps[source] = replace(steps[source], scene=with_neuron(scene, _FIRST_NEURON))
    return replace(lesson, steps=tuple(steps))
