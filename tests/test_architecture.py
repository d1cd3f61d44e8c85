"""Rules of the layout that import-linter cannot check."""

import ast
from pathlib import Path

import lossviz
from lossviz.losses.catalogue import LOSSES


def test_no_code_under_ui_names_a_loss():
    known = {*LOSSES, *(loss.__name__ for loss in LOSSES.values())}
    for path in (Path(lossviz.__file__).parent / "ui").rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        words = {getattr(n, part, None) for n in nodes for part in ("id", "attr", "name", "value")}
        assert not words & known, path
