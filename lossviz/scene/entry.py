"""Edits that take typed text. What cannot be read is kept as it was typed."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lossviz.losses.kinds import Kind
from lossviz.losses.options import Number, Option, Per, Text, Weights
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.labels import Cell, Labels
from lossviz.text.numbers import exact, plain_punctuation, read_number


def with_typed(table: Table, texts: Mapping[Cell, str], kind: Kind, labels: Labels) -> Table:
    entries: dict[Cell, float | str] = {}
    for cell, text in texts.items():
        number = read_number(text)
        if number is None and kind.holds_classes:
            number = read_class(text, labels.names)
        entries[cell] = text.strip() if number is None else number
    return table.with_cells(entries)


def type_cells(scene: Scene, key: str, texts: Mapping[Cell, str]) -> Scene:
    typed = with_typed(scene.tables[key], texts, scene.kind(key), scene.labels)
    return scene.with_tables({key: typed})


def read_class(text: str, names: tuple[str, ...]) -> int | None:
    """A class by its name, or as the table shows it: `cat`, `cat (0)`, `class 0`."""
    text = text.strip()
    for spelling in (str, str.casefold):
        matches = [i for i, name in enumerate(names) if spelling(name) == spelling(text)]
        if len(matches) == 1:
            return matches[0]
    shown = re.fullmatch(r".*\((\d{1,9})\)|class (\d{1,9})", plain_punctuation(text))
    return int(shown[1] or shown[2]) if shown else None


def name_class(scene: Scene, column: int, name: str) -> Scene:
    scene = replace(
        scene, class_names=scene.labels.names_with(column, name), is_untouched_example=False
    )
    # A target that was typed before its class had that name can be read now.
    for key in scene.roles:
        if scene.kind(key).holds_classes and scene.tables[key].texts:
            scene = type_cells(scene, key, scene.tables[key].texts)
    return scene


def name_row(scene: Scene, row: int, name: str) -> Scene:
    names = scene.labels.row_names_with(row, name)
    return replace(scene, row_names=names, is_untouched_example=False)


def with_typed_option(
    options: Mapping[str, object], described: Option, text: str, shape: tuple[int, int]
) -> dict[str, object]:
    """Set an option from its text field. An empty field restores the default."""
    value: object = read_number(text)
    if not text.strip():
        return {key: each for key, each in options.items() if key != described.key}
    if isinstance(described, Text):
        value = text
    elif isinstance(described, Number) and described.may_be_none and text.strip().lower() == "none":
        return {**options, described.key: None}
    elif isinstance(described, Weights):
        value = _read_weights(text, described.per, shape)
    return {**options, described.key: text.strip() if value is None else value}


def option_text(value: object) -> str:
    """The text that `with_typed_option` reads back as `value`."""
    if isinstance(value, Table):
        return "; ".join(", ".join(map(exact, row)) for row in value.values)
    if isinstance(value, int | float):
        return exact(value)
    return "" if value is None else str(value)


def _read_weights(text: str, per: Per, shape: tuple[int, int]) -> Table | None:
    lines = re.split(r"[;\n]|\]\s*,?\s*\[", plain_punctuation(text))
    words = [re.findall(r"[^\s,、\[\]()]+", line) for line in lines]
    rows = [[read_number(word) for word in row] for row in words if row]
    if len({len(row) for row in rows}) != 1 or any(None in row for row in rows):
        return None
    weights = np.array(rows, dtype=np.float64)
    if per is Per.CLASS:
        return Table(weights.reshape(1, -1))
    one_for_each_cell = len(weights) == 1 and weights.size == shape[0] * shape[1]
    return Table(weights.reshape(shape) if one_for_each_cell else weights)
