"""The ready-made set-ups of the Train and Compare pages. The first of each is what it opens on."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from lossviz.analysis.compare.chart import AXES
from lossviz.analysis.training.shapes import drawn
from lossviz.scene.pages import LossChart, Model, Models, Recipe, Run, Training
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text import language
from lossviz.text.message import Message


def _entries(page: str) -> list[dict[str, Any]]:
    return json.loads((files("lossviz_resources") / "presets.json").read_bytes())[page]


def _table(rows: list[list[float]]) -> Table:
    return Table(np.array(rows, dtype=np.float64))


class TrainingPreset(NamedTuple):
    title: Message
    # What to look for.
    note: Message
    training: Training


def training_presets() -> dict[str, TrainingPreset]:
    return _training_presets(language.code)


@cache
def _training_presets(_language: str) -> dict[str, TrainingPreset]:
    found = {}
    for entry in _entries("training"):
        recipe = Recipe(**entry["recipe"]) if "recipe" in entry else None
        training = Training(
            Table(drawn(recipe)) if recipe else _table(entry["points"]),
            tuple(entry.get("start", (0, 0))),
            entry["steps"],
            tuple(_run(entry.get("shared", {}) | run) for run in entry["runs"]),
            class_names=tuple(str(Message(name)) for name in entry.get("class_names", ())),
            held_out=entry.get("held_out", 0),
            recipe=recipe,
        )
        found[entry["id"]] = TrainingPreset(
            Message(entry["title"]), Message(entry["note"]), training
        )
    return found


def _run(fields: dict[str, Any]) -> Run:
    options = fields.get("options", {}).items()
    own: dict[str, Any] = (
        {"activation": None, "optimizer": "sgd"}
        | fields
        | {
            "hidden": tuple(fields.get("hidden", ())),
            "options": {key: _table([v]) if isinstance(v, list) else v for key, v in options},
        }
    )
    return Run(**own)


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
    return scene.pages.training or next(iter(training_presets().values())).training


def chart_of(scene: Scene) -> LossChart:
    return scene.pages.chart or chart_preset(next(iter(AXES)))


def models_of(scene: Scene) -> Models:
    return scene.pages.models or next(iter(model_presets().values()))[1]
