"""The text that a scene's rows spell, where they are tokens."""

import re

import numpy as np

from lossviz.losses import kinds
from lossviz.losses.kinds import TARGETS
from lossviz.scene.scene import Scene
from lossviz.text.labels import legible

# How byte-level BPE, SentencePiece and decoded tokens begin a word.
_SPACES = "Ġ", "▁", " "
_LEAST_VOCABULARY, _SAMPLED = 100, 200


def is_text(scene: Scene) -> bool:
    """Sequences with names are. Flat rows are only if the classes look like a vocabulary."""
    labels, inner = scene.labels, scene.layout.inner if scene.layout else ()
    if not labels.are_classes or len(inner) > 1:
        return False
    has_words = bool(labels.names) and TARGETS in scene.roles and scene.kind(TARGETS) is kinds.CLASS
    if inner:
        return has_words or bool(labels.row_names)
    if len(labels.names) < _LEAST_VOCABULARY:
        return False
    if labels.row_names:
        return {*labels.row_names[:_SAMPLED]} - {""} <= {*labels.names}
    marked = sum(name.startswith((*_SPACES, "##")) for name in labels.names)
    return has_words and marked > len(labels.names) / 20


def tokens_of(scene: Scene, rows: range) -> list[tuple[str, str]]:
    """For each row, what parts it from the one before, and its letters."""
    labels = scene.labels
    if labels.row_names:
        names = [labels.given_row_name(row) for row in rows]
    else:
        classes = np.asarray(scene.tables[TARGETS].values[rows.start : rows.stop])[:, 0].tolist()
        names = [
            labels.given_name(int(each)) if 0 <= each < labels.columns else "" for each in classes
        ]
    is_spaced = any(name.startswith(_SPACES) for name in names) or max(map(len, names)) < 2
    tokens: list[tuple[str, str]] = []
    for row, name in zip(rows, names, strict=True):
        has_gap = name.startswith(_SPACES) if is_spaced else not name.startswith("##")
        has_gap |= len(name) > 2 and name[0] + name[-1] in ("<>", "[]")  # such as <pad>
        letters = re.sub(r"^([Ġ▁ ]|##)(?=.)", "", name).replace("Ġ", " ").replace("Ċ", "\n")
        gap = " " if has_gap and letters != " " else ""
        if scene.layout and scene.layout.inner and not scene.layout.index(row)[1]:
            gap = "\n"
        tokens.append((gap if tokens else "", legible(letters) or "·"))
    return tokens
