"""The smallest network's numbers going forward, and its slopes multiplying on the way back."""

from dataclasses import replace

import numpy as np

from lossviz.analysis.pictures.marks import (
    Area,
    Figure,
    Mark,
    Pane,
    Scale,
    Stroke,
    Tag,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import Subject, rough
from lossviz.analysis.training.backpropagation import Flow
from lossviz.analysis.training.points import TrainingSet
from lossviz.analysis.training.race import Race
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr


def is_a_chain(scene: Scene) -> bool:
    """One point with one input, and one hidden unit."""
    return _start(scene) is not None


def draw(subject: Subject) -> Figure:
    start = _start(subject.scene)
    assert start
    assert subject.scene.pages.training
    flow, loss = start
    (first, second), (x, h, z) = flow.layers, (each.item() for each in flow.signals)
    w, outer = first.weights.item(), flow.slopes[1].item()
    values = [w, w * x + first.biases.item(), h, z, loss]
    slopes = [x, flow.network.activation.slope(np.array(h)).item(), second.weights.item(), outer]
    names = tr("weight"), tr("unit’s sum"), tr("unit’s output"), tr("score"), tr("loss")
    marks: list[Mark] = []
    for place, (name, value) in enumerate(zip(names, values, strict=True)):
        marks += [
            Area(rectangle(place - 0.42, 0.1, place + 0.42, 0.75), "prediction", 0.14),
            Tag(f"{name}\n{rough(value)}", (place, 0.425), (0, 0), "prediction", True, 0),
        ]
    operations = (
        tr("× input {input} + bias", input=rough(x)),
        subject.scene.pages.training.runs[0].hidden_activation,
        tr("× {weight} + bias", weight=rough(second.weights.item())),
        tr("loss"),
    )
    for place, (slope, operation) in enumerate(zip(slopes, operations, strict=True)):
        tip, tail = (place + 0.08, -0.15), (place + 0.92, -0.15)
        barbs = points((tip[0] + 0.1, -0.08), tip, (tip[0] + 0.1, -0.22))
        text = tr("slope {value}", value=subject.result(slope))
        marks += [
            Tag(f"{operation} →", (place + 0.5, 0.8), (0, -1), "prediction", distance=0.1),
            Stroke(points(tail, tip), "gradient"),
            Stroke(barbs, "gradient"),
            Tag(text, (place + 0.5, -0.24), (0, 1), "gradient", distance=0.1),
        ]
    factors = " × ".join(f"({rough(each)})" if each < 0 else rough(each) for each in slopes[::-1])
    total = f"{factors} = {rough(flow.gradients[0].item())}"
    text = tr("gradient of the weight: {value}", value="?" if subject.is_hidden else total)
    marks.append(Tag(text, (2, -0.8), (0, 0), "gradient", True, 0))
    pane = Pane(Scale((-0.5, 4.5), ticks=[]), Scale((-1.1, 1.15), ticks=[]), marks)
    rows, columns = subject.scene.predictions.shape
    return Figure([pane], range(rows), columns)


def _start(scene: Scene) -> tuple[Flow, float] | None:
    training = scene.pages.training
    if not training or training.points.shape != (1, 2) or training.runs[0].hidden != (1,):
        return None
    training = replace(training, steps=1, runs=training.runs[:1])
    try:
        (result,) = Race(training, TrainingSet(training), []).results()
    except InputError:
        return None
    flow = Flow(result, 0)
    return (flow, result.at(result.losses, 0)) if flow.network.sizes[-1] == 1 else None
