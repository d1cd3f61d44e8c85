"""Reading, saving and refusing files."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

import lossviz
from lossviz.files.scenes.scene_file import open_file, save_file
from lossviz.scene.arguments import read_arguments
from tests.benchmarks.inputs import classifier, seconds


def as_csv(rows, columns, separator=",", point="."):
    logits, classes = classifier(rows, columns)
    lines = (
        separator.join([*map(repr, row), f"c{c}"])
        for row, c in zip(logits.tolist(), classes, strict=True)
    )
    header = separator.join([*(f"c{c}" for c in range(columns)), "label"])
    return "\n".join([header, *lines]).replace(".", point)


def on_file(name, write, read):
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        return [seconds(read, path) for _ in range(3)]


def reading(make_text, read=lossviz.read_table):
    return on_file("a.csv", lambda path: path.write_text(make_text()), read)


def refuse(path):
    with suppress(lossviz.InputError):
        lossviz.read_table(path)
        raise AssertionError("it was not refused")


def saving(measured):
    save = partial(save_file, read_arguments("cross_entropy", classifier(100_000, 10), {}))
    return on_file("a.lossviz", save, measured or save)


def pasting():
    text = str(np.random.default_rng().normal(size=(100_000, 10)).tolist())
    return [seconds(lossviz.parse_table, text) for _ in range(3)]


def cases():
    return {
        "files: CSV, 100,000 × 10": partial(reading, partial(as_csv, 100_000, 10)),
        "files: CSV, 32 × 30,522": partial(reading, partial(as_csv, 32, 30_522)),
        "files: CSV, 333,333 × 2": partial(reading, partial(as_csv, 333_333, 2)),
        "files: CSV with decimal commas, 100,000 × 10": partial(
            reading, partial(as_csv, 100_000, 10, ";", ",")
        ),
        "files: CSV, 900,000 × 10": partial(reading, partial(as_csv, 900_000, 10)),
        "files: refuse a CSV of 290 MB": partial(reading, lambda: "0.125,2\n" * 36_000_000, refuse),
        "files: paste a list, 100,000 × 10": pasting,
        "files: save a scene, 100,000 × 10": partial(saving, None),
        "files: open a scene, 100,000 × 10": partial(saving, open_file),
    }
