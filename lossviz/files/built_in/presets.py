"""The ready-made set-ups of the Train and Compare pages. The first of each is what it opens on."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from lossviz.analysis.compare.chart import AXES
from lossviz.scene.pages import LossChart, Model, Models, Run, Training
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text import language
from lossviz.text.message import Message


def _entries(page: str) -> list[dict[str, Any]]:
    return json.loads((files("lossviz_resources") / "presets.json").read_bytes())[page]


def _table(rows: list[list[float]]) -> Table:
    return Table(np.array(rows, dtype=np.float64))


@cache
def training_presets() -> dict[str, tuple[Message, Training]]:
    found = {}
    for entry in _entries("training"):
        runs = tuple(Run(*run) for run in entry["runs"])
        training = Training(_table(entry["points"]), tuple(entry["start"]), entry["steps"], runs)
        found[entry["id"]] = Message(entry["title"]), training
    return found


def model_presets() -> dict[str, tuple[Message, Models]]:
    return _model_presets(language.code)


@cache
def _model_presets(_language: str) -> dict[str, tuple[Message, Models]]:
    found = {}
    for entry in _entries("models"):
        a, b = (Model(loss, activation, _table(rows)) for loss, activation, rows in entry["sides"])
        names = tuple(str(Message(name)) for name in entry["class_names"])
        models = Models((a, b), _table(entry["targets"]), names)
        found[entry["id"]] = Message(entry["title"]), models
    return found


def chart_preset(axis: str) -> LossChart:
    return LossChart(axis, AXES[axis].losses, AXES[axis].probe)


def training_of(scene: Scene) -> Training:
    return scene.pages.training or next(iter(training_presets().values()))[1]


def chart_of(scene: Scene) -> LossChart:
    return scene.pages.chart or chart_preset(next(iter(AXES)))


def models_of(scene: Scene) -> Models:
    return scene.pages.models or next(iter(model_presets().values()))[1]
