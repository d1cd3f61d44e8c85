"""The whole window at 1920 × 1080, from an input event to the end of the paint it causes."""

from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF

from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import one_hot
from lossviz.scene.arguments import example_scene, read_arguments
from tests.benchmarks.inputs import SHAPES, classifier, seconds
from tests.driver import Driver, Key

FRAMES = 60


def edits(app):
    """Type over a cell that is no axis, so that the landscape changes, and press Enter."""
    table, kind = app.document.scene.predictions, app.document.scene.kind("predictions")
    cells = product(range(min(table.shape[0], 3)), range(min(table.shape[1], 3)))
    cell = next((cell for cell in cells if cell not in app.document.axes), (0, 0))
    for frame in range(FRAMES):
        app.click_cell("predictions", *cell)
        app.type(f"{kind.confine(table.value(cell) + 0.09 * np.sin(frame + 1)):.4f}")
        yield seconds(app.press, Key.Key_Return)


def drags(app, name="landscape"):
    plot = app[name]
    start = plot.position_of(plot.point)
    app.grab(plot, start)
    for frame in range(FRAMES):
        yield seconds(app.move, plot, start + 60 * QPointF(np.sin(frame / 3), np.cos(frame / 3)))
    app.let_go(plot, start)


def scrubs(app):
    app.click_cell("predictions", 0, 2)
    start = QPointF(app.centre("predictions", 0, 2))
    app.grab(app["predictions"], start)
    for frame in range(FRAMES):
        yield seconds(app.move, app["predictions"], start + QPointF(20 + frame, 0))


def pans(app):
    plot = app["landscape"]
    start = plot.box.scenePos() + QPointF(50, 50)
    app.grab(plot, start)
    for frame in range(FRAMES):
        yield seconds(app.move, plot, start + QPointF(20 + 3 * frame, frame))


def repaints(app):
    return (seconds(app.window.repaint) for _ in range(FRAMES))


def loss_changes(app):
    return (seconds(app.choose, "loss", name) for name in LOSSES)


def presented(gesture, app):
    app.window.theme.set_presenting(True)
    app.rest()
    return gesture(app)


def timed(gesture, make_scene):
    app = Driver(make_scene(), (1920, 1080))
    app.rest()
    times = list(gesture(app))
    assert app.document.evaluation, app.status
    app.close()
    return times


def example(name):
    return example_scene(name, LOSSES[name].example)


def large(shape):
    return read_arguments("cross_entropy", classifier(*shape), {})


def unfoldable():
    logits, classes = classifier(32, 30_522)
    tables = logits, one_hot(classes[:, None], 30_522)
    return read_arguments("mse", tables, {"activation": "softmax"})


def cases():
    first = partial(example, "cross_entropy")
    found = {
        "repaint everything": (repaints, first),
        "scrub a number": (scrubs, first),
        "drag on the loss curve": (partial(drags, name="loss_curve"), first),
        "pan": (pans, first),
        "edit, presenting": (partial(presented, edits), first),
        "drag, presenting": (partial(presented, drags), first),
        "change the loss": (loss_changes, first),
    }
    scenes = {name: partial(example, name) for name in LOSSES}
    scenes |= {f"{shape[0]:,} × {shape[1]:,}": partial(large, shape) for shape in SHAPES}
    scenes["softmax → MSE, 32 × 30,522"] = unfoldable
    for name, scene in scenes.items():
        found[f"edit, {name}"] = (edits, scene)
        found[f"drag, {name}"] = (drags, scene)
    return {f"window: {name}": partial(timed, *case) for name, case in found.items()}
