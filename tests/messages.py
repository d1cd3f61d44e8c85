"""Every text that needs a translation. `python -m tests.messages` brings zh_CN.po up to date."""

import ast
import json
from pathlib import Path

import polib

from lossviz.files.built_in.lessons import lesson_named, lesson_names
from lossviz.lessons.wording import reworded
from lossviz.losses.catalogue import LOSSES

ROOT = Path(__file__).parents[1]
RESOURCES = ROOT / "resources" / "lossviz_resources"


def messages():
    """Each text, with its plural or None, and the file that it is first found in."""
    found = {}
    for path in sorted((ROOT / "lossviz").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = getattr(getattr(node, "func", None), "id", "")
            if name in ("tr", "Message", "Counted") and isinstance(node.args[0], ast.Constant):
                plural = node.args[1].value if name == "Counted" else None
                found.setdefault(node.args[0].value, (plural, path.relative_to(ROOT).as_posix()))
    presets = json.loads((RESOURCES / "presets.json").read_bytes())
    entries = [
        *json.loads((RESOURCES / "examples.json").read_bytes()),
        *presets["training"],
        *presets["models"],
    ]
    texts = [
        text
        for e in entries
        for text in (
            *map(e.get, ("group", "title", "note")),
            *e.get("class_names", ()),
            *e.get("row_names", ()),
        )
        if text
    ]
    texts += [
        name
        for loss in LOSSES.values()
        for name in (*loss.example.class_names, *loss.example.row_names)
    ]
    for text in texts:
        found.setdefault(text, (None, "examples"))
    for lesson in map(lesson_named, lesson_names()):
        for text in words_of(lesson):
            found.setdefault(text, (None, f"lessons/{lesson.name}"))
    return found


def words_of(lesson):
    found = []
    reworded(lesson, lambda text: found.append(text) or text)
    return found


def update():
    path = RESOURCES / "zh_CN.po"
    old = polib.pofile(str(path))
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for text, (plural, source) in messages().items():
        blank = polib.POEntry(
            msgid=text, msgid_plural=plural or "", msgstr_plural={0: ""} if plural else {}
        )
        new.append(entry := old.find(text) or blank)
        entry.occurrences = [(source, "")]
    new.save(str(path))
    print(f"{len(new.untranslated_entries())} of {len(new)} entries need a translation")


if __name__ == "__main__":
    update()
