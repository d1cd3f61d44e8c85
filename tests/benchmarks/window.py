"""The whole window at 1920 × 1080, from an input event to the end of the paint it causes."""

import gc
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from lossviz.files.built_in.presets import training_presets
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.numerics import one_hot
from lossviz.scene.arguments import example_scene, read_arguments
from lossviz.scene.pages import Run, Training
from lossviz.scene.table import Table
from lossviz.ui.plots.picture_pane import PicturePane
from lossviz.ui.widgets.progressive_job import ProgressiveJob
from lossviz.ui.window.page_stack import PAGES
from tests.benchmarks.inputs import SHAPES, classifier, seconds
from tests.cases import random_scene
from tests.driver import Driver, Key

FRAMES = 60


def edits(app):
    """Type over a cell and press Enter, which goes to the next row and its landscape."""
    table, kind = app.document.scene.predictions, app.document.scene.kind("predictions")
    cells = product(range(min(table.shape[0], 3)), range(min(table.shape[1], 3)))
    cell = next((cell for cell in cells if cell not in app.state.axes), (0, 0))
    for frame in range(FRAMES):
        app.click_cell("predictions", *cell)
        app.type(f"{kind.confine(table.value(cell) + 0.09 * np.sin(frame + 1)):.4f}")
        yield seconds(app.press, Key.Key_Return)


def selections(app):
    return (seconds(app.click_cell, "predictions", frame % 2, frame % 3) for frame in range(FRAMES))


def drags(app, name="landscape"):
    plot = app[name]
    start = plot.position_of(plot.point)
    app.grab(plot, start)
    for frame in range(FRAMES):
        yield seconds(app.move, plot, start + 60 * QPointF(np.sin(frame / 3), np.cos(frame / 3)))
    app.let_go(plot, start)


def picture_drags(app, key):
    """Only the moves that change a number count."""
    pane, at = picture_handle(app, key)
    start, reach = pane.position_of(at), pane.width() / (2 if pane.tiles else 8)
    app.grab(pane, start)
    for frame in range(FRAMES):
        before = app.document.scene
        time = seconds(
            app.move, pane, start + reach * QPointF(np.sin(frame / 3), np.cos(frame / 3))
        )
        if app.document.scene is not before:
            yield time
    app.let_go(pane, start)


def picture_handle(app, key):
    for pane in app.window.findChildren(PicturePane):
        if pane.tiles and pane.tiles.key == key:
            return pane, (1, -1)
        for grip, at in zip(pane.grips, pane.handles(), strict=True):
            if grip.key == key and grip.cells and grip.shape != "switch":
                return pane, at
    raise LookupError(key)


def scrubs(app):
    app.click_cell("predictions", 0, 2)
    start = QPointF(app.centre("predictions", 0, 2))
    app.grab(app["predictions"], start)
    for frame in range(FRAMES):
        yield seconds(app.move, app["predictions"], start + QPointF(20 + frame, 0))


def pans(app):
    return moves(app, "landscape", app["landscape"].box.scenePos() + QPointF(50, 50))


def repaints(app):
    return (seconds(app.window.repaint) for _ in range(FRAMES))


def loss_changes(app):
    return (seconds(app.choose, "loss", name) for name in LOSSES)


def moves(app, name, start):
    widget = app[name]
    app.grab(widget, start)
    for frame in range(FRAMES):
        yield seconds(app.move, widget, start + QPointF(20 + 3 * frame, frame))


def rotations(app):
    app.click("landscape_view", "Surface")
    return moves(app, "landscape_surface", QPointF(30, 30))


def triangle_drags(app, handle):
    app.click("landscape_view", "Triangle")
    plot = app["triangle"]
    return moves(app, "triangle", plot.position_of(plot.handles()[handle]))


def steps(app, playback="descent", page="explore"):
    app.trigger(page)
    app.rest()
    return (
        seconds(app[f"{playback}_slider"].setValue, step) + seconds(app.settle)
        for step in range(1, FRAMES)
    )


def on_page(page, gesture, app):
    app.trigger(page)
    app.rest()
    return gesture(app)


def probes(app):
    return moves(app, "chart_values", app["chart_values"].position_of((-2, 1)))


def model_edits(app):
    app.click("compare_tabs", "Models")
    for frame in range(FRAMES):
        app.click_cell("model0", 0, 2)
        app.type(f"0.{frame + 10}")
        yield seconds(app.press, Key.Key_Return)


def page_changes(app):
    for page in [*PAGES, *PAGES, *PAGES, "explore"][1:]:
        yield seconds(app.trigger, page)
        app.rest()


def after_a_pause(gesture, app):
    app.window.pages.prepare_pages()
    app.rest()
    return gesture(app)


def idle_pieces(app):
    app.window.pages.prepare_pages()
    return refinement(app, Driver.settle)


def diagnoses(app, until_complete=False):
    """Each time of a scene that nothing has been worked out for."""
    for number in range(5):
        app.trigger("explore")
        app.enter("predictions", 0, 0, str(number))
        opening = seconds(app.trigger, "diagnose")
        yield opening + seconds(app.rest) if until_complete else opening


def filterings(app):
    chart = app["class_losses"]
    for frame in range(FRAMES):
        app.grab(chart, at := chart.position_of((frame % 2, 0.01)))
        yield seconds(app.let_go, chart, at)


def lesson_steps(app):
    app.trigger("lessons")
    app.window.theme.set_presenting(True)
    app.press(Key.Key_PageDown)
    playback = app.window.pages.player.playback
    while playback.neighbour(1):
        app.rest()
        yield seconds(playback.advance, 1) + seconds(app.settle)


def refinement(app, change):
    """How long each turn of the event loop takes until every picture is whole."""
    yield seconds(change, app)
    while not all(each.is_done for each in app.window.findChildren(ProgressiveJob)):
        if (turn := seconds(QApplication.processEvents)) > 1e-3:
            yield turn


def arrival(app, change):
    yield seconds(list, refinement(app, change))


def presented(gesture, app):
    app.window.theme.set_presenting(True)
    app.rest()
    return gesture(app)


def refit(app):
    app.fill("run_rate", "0.2")
    app.state.refit()


def timed(gesture, make_scene):
    app = Driver(make_scene(), (1920, 1080))
    app.rest()
    gc.collect()  # the windows of earlier cases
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


def four_way(points=14):
    x = np.random.default_rng().normal(size=points)
    data = Table(np.stack([x, x + np.random.default_rng().normal(size=points) > 0], axis=1))
    runs = [
        ("bce", "sigmoid", "sgd"),
        ("mse", "sigmoid", "adam"),
        ("hinge", None, "momentum"),
        ("focal", None, "rmsprop"),
    ]
    training = Training(data, (-2.0, 2.0), 300, tuple(Run(*run, 0.1) for run in runs))
    return example("mse").with_pages(training=training)


def networks(runs=1, points=200):
    """2-8-8-3 on three spirals, with all the points to learn from."""
    spirals = training_presets()["spirals"].training
    values = np.resize(spirals.points.values, (points, 3))
    values[:, :2] += np.random.default_rng().normal(0, 0.02, (points, 2))
    optimisers = ("adam", "momentum", "rmsprop", "adamw")[:runs]
    own = tuple(replace(spirals.runs[0], optimizer=name) for name in optimisers)
    training = replace(spirals, points=Table(values), runs=own, held_out=0)
    return example("mse").with_pages(training=training)


def point_drags(app):
    plot = app["fit0"]
    return moves(app, "fit0", plot.position_of(plot.handles()[0]))


def rate_drags(app):
    slider = app["run_rate_slider"]
    slider.setSliderDown(True)
    for frame in range(FRAMES):
        yield seconds(slider.setValue, frame - 110) + seconds(app.settle)


def catching_up(gesture, app):
    """From the last move of a drag at 60 Hz until the run on screen is that move's."""
    for frame, _ in enumerate(gesture(app), 1):
        app.idle(8)
        if frame % 10 == 0:
            yield seconds(wait_for_race, app)


def wait_for_race(app):
    while app.state.race.is_stale or not app.state.race.is_complete:
        app.settle()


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
        "change the page, at once after the launch": (page_changes, first),
        "change the page": (partial(after_a_pause, page_changes), first),
        "each stall while the pages are prepared": (idle_pieces, first),
        "change the lesson step": (lesson_steps, first),
        "descend": (steps, first),
        "rotate the surface": (rotations, first),
        "drag the triangle's prediction": (partial(triangle_drags, handle=0), first),
        "drag the triangle's target": (partial(triangle_drags, handle=1), first),
        "drag the probe": (partial(on_page, "compare", probes), first),
        "edit a model": (partial(on_page, "compare", model_edits), first),
        "play a four-way race": (partial(steps, playback="race", page="train"), four_way),
        "drag a four-way race's start": (
            partial(on_page, "train", partial(drags, name="terrain0")),
            four_way,
        ),
        "1,000 points: each stall": (
            partial(on_page, "train", partial(refinement, change=refit)),
            partial(four_way, 1000),
        ),
        "1,000 points: full landscapes": (
            partial(on_page, "train", partial(arrival, change=refit)),
            partial(four_way, 1000),
        ),
    }
    train = partial(partial, on_page, "train")
    for name, scene in {
        "one network": networks,
        "four networks": partial(networks, 4),
        "a network on 10,000 points": partial(networks, points=10_000),
    }.items():
        found[f"play {name}"] = (partial(steps, playback="race", page="train"), scene)
        for what, gesture in (("a point", point_drags), ("the rate", rate_drags)):
            found[f"drag {what}, {name}"] = (train(gesture), scene)
            if "points" not in name:
                found[f"catch up with {what}, {name}"] = (
                    train(partial(catching_up, gesture)),
                    scene,
                )
    found["each stall, a network on 10,000 points"] = (
        train(partial(refinement, change=refit)),
        partial(networks, points=10_000),
    )
    scenes = {name: partial(example, name) for name in LOSSES}
    scenes |= {f"{shape[0]:,} × {shape[1]:,}": partial(large, shape) for shape in SHAPES}
    for size in ("100,000 × 10", "1,000 × 1,000", "1,000,000 × 10"):
        found[f"open Diagnose, {size}"] = (diagnoses, scenes[size])
        found[f"finish Diagnose, {size}"] = (partial(diagnoses, until_complete=True), scenes[size])
    found["filter on Diagnose"] = (partial(on_page, "diagnose", filterings), scenes["100,000 × 10"])
    scenes["softmax → MSE, 32 × 30,522"] = unfoldable
    for name, shape, activation in [
        ("multilabel_margin", (4, 1_000), None),
        ("multilabel_margin", (8, 30_000), None),
        ("multilabel_margin", (8, 30_000), "softmax"),
        ("multilabel_margin", (100_000, 10), None),
        ("multi_margin", (8, 30_000), None),
        ("triplet_margin", (8, 30_000), None),
        ("focal", (8, 30_000), "softmax"),
    ]:
        title = f"{f'{activation} → ' if activation else ''}{name}, {shape[0]:,} × {shape[1]:,}"
        scenes[title] = partial(random_scene, name, shape, activation)
        found[f"select, {title}"] = (selections, scenes[title])
    found["refine multilabel_margin, 4 × 1,000"] = (
        partial(arrival, change=lambda app: app.state.refit()),
        scenes["multilabel_margin, 4 × 1,000"],
    )
    for name, scene in scenes.items():
        found[f"edit, {name}"] = (edits, scene)
        found[f"drag, {name}"] = (drags, scene)
        found[f"drag in the picture, {name}"] = (partial(picture_drags, key="predictions"), scene)
    for name in LOSSES:
        scene = example(name)
        if scene.kind(key := scene.second_key).is_real:
            found[f"drag a target, {name}"] = (partial(picture_drags, key=key), scenes[name])
    return {f"window: {name}": partial(timed, *case) for name, case in found.items()}
