"""The reference cases, and ways to turn them into scenes."""

import json
from pathlib import Path

import numpy as np

from lossviz.analysis.evaluation import Evaluation
from lossviz.scene.arguments import read_arguments


def reference(name):
    text = (Path(__file__).parent / "reference" / f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text)


def case_id(case):
    return case["id"]


def tables_of(case):
    return [np.array(table, dtype=float) for table in case["tables"]]


def scene_of(loss, *tables, **options):
    return read_arguments(loss, tables, options)


def evaluation_of(loss, *tables, **options):
    return Evaluation(scene_of(loss, *tables, **options))


def assert_close(actual, expected, rtol=1e-9, atol=1e-12):
    expected = np.array(expected, dtype=float)
    assert np.shape(actual) == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol)
