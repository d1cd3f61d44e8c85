"""The classroom examples that ship with lossviz."""

import json
from importlib.resources import files
from typing import NamedTuple

from lossviz.losses.presentation import Example
from lossviz.scene.arguments import example_scene
from lossviz.scene.scene import Scene
from lossviz.text.message import Message

FIRST_EXAMPLE = "cross-entropy"


class MenuExample(NamedTuple):
    group: Message
    title: Message
    scene: Scene


def examples() -> dict[str, MenuExample]:
    found = {}
    for entry in json.loads((files("lossviz_resources") / "examples.json").read_bytes()):
        name, group, title, loss = (entry.pop(key) for key in ("id", "group", "title", "loss"))
        scene = example_scene(loss, Example(**entry))
        found[name] = MenuExample(Message(group), Message(title), scene)
    return found
