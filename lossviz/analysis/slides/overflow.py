"""Softmax's exponentials against the largest number that a float type holds."""

import math

import numpy as np

from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.pictures.marks import (
    Area,
    Colour,
    Figure,
    Handle,
    Mark,
    Pane,
    Scale,
    Stroke,
    Tag,
    points,
    rectangle,
)
from lossviz.analysis.pictures.subject import Subject, two_decimals
from lossviz.analysis.slides.bars import SHARES, bar, slots
from lossviz.losses.precision import largest_number, rounded
from lossviz.scene.scene import Scene
from lossviz.text.labels import Cell
from lossviz.text.message import tr


def draw(subject: Subject) -> Figure:
    scene, block = subject.scene, subject.block(1, subject.across(10, 5))
    precision, heat = scene.pages.working, scene.temperature
    dtype, logits = precision.dtype, block.part.inputs[0] / heat
    shift = float(logits.max()) if precision.subtracts_largest else 0.0
    exponents = rounded(rounded(logits, dtype) - rounded(shift, dtype), dtype)
    powers = rounded(np.exp(exponents), dtype)
    shares = rounded(powers / rounded(powers.sum(), dtype), dtype)
    limit = math.log(largest_number(dtype))
    up = subject.frames.span("exponents", [0, limit, *exponents], (0.15, 0.25))
    across = slots([scene.labels.column(column) for column in block.columns])
    end = across.span[1]
    backdrop: list[Mark] = [
        Area(rectangle(0, limit, end, max(up[1], limit)), "error", 0.1),
        Stroke(points((0, limit), (end, limit)), "error", 0.7, "dashed"),
        Stroke(points((0, 0), (end, 0)), "muted", 0.3),
        Tag(tr("too large for {dtype}", dtype=dtype), (end, up[1]), (-1, 1), "error", distance=0.1),
    ]
    raised: list[Mark] = []
    divided: list[Mark] = []
    for place, cell in enumerate(block):
        z, power, share = (float(each[cell[1]]) for each in (exponents, powers, shares))
        colour: Colour = "prediction" if 0 < power < math.inf else "error"
        at = place + 0.5, z
        raised += [
            Stroke(points((at[0], 0), at), colour),
            _handle(cell, at, shift, heat),
            Tag(f"exp = {subject.result(power)}", at, (0, -1 if z >= 0 else 1), colour, True, 0.7),
        ]
        is_lost = math.isnan(share) or colour == "error"
        text = subject.result(two_decimals(share))
        height = 0 if subject.is_hidden or math.isnan(share) else share
        divided += bar(place, height, text, "error" if is_lost else "prediction", is_lost)
    band: list[Mark] = []
    if (true := int(block.part.loss.cell_targets(block.tables)[0].argmax())) in block.columns:
        x, top = true - block.columns.start + 0.5, SHARES.span[1]
        band = [
            Area(rectangle(x - 0.45, 0, x + 0.45, top), "target", 0.1),
            Tag(tr("true class"), (x, top), (0, 1), "target", distance=0.1),
        ]
    title = tr("logit − largest logit") if precision.subtracts_largest else tr("logits")
    panes = [
        Pane(across, Scale(up), raised, title, backdrop),
        Pane(across, SHARES, divided, f"→ {tr('softmax p')}", band),
    ]
    return Figure(panes, block.rows, len(block.columns), aspect=0.01)


def _handle(cell: Cell, at: tuple[float, float], shift: float, temperature: float) -> Handle:
    def move(scene: Scene, _: float, height: float) -> Scene:
        return drag(scene, [cell], [round(temperature * (height + shift), 4)])

    return Handle(at, move, "prediction", cells=[cell])
