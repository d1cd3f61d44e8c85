"""The classroom examples that ship with lossviz."""

import json
from importlib.resources import files
from typing import Any, NamedTuple

from lossviz.losses.catalogue import LOSSES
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
    for entry in _entries():
        name, group, title, loss = (entry.pop(key) for key in ("id", "group", "title", "loss"))
        scene = example_scene(loss, Example(**entry))
        found[name] = MenuExample(Message(group), Message(title), scene)
    return found


def example_names() -> dict[str, Message]:
    """The examples' names for rows and classes, by their text in the language that is in use."""
    lists = [entry.get(key, ()) for entry in _entries() for key in ("class_names", "row_names")]
    lists += [(*each.example.class_names, *each.example.row_names) for each in LOSSES.values()]
    return {str(Message(name)): Message(name) for names in lists for name in names}


def _entries() -> list[dict[str, Any]]:
    return list(json.loads((files("lossviz_resources") / "examples.json").read_bytes()))
