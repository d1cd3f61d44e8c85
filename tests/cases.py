"""The reference cases, and ways to turn them into scenes."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses import kinds
from lossviz.losses.activations import ACTIVATIONS, activation_named
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.kinds import Width
from lossviz.scene.arguments import read_arguments
from lossviz.scene.table import Table
from lossviz.text.errors import InputError

REFERENCE = Path(__file__).parent / "reference"
TYPED = [
    {
        "id": f"custom-{place}-mean",
        "loss": "custom",
        "tables": [np.ones((4, 3)), np.eye(4, 3)],
        "options": {"formula": text},
    }
    for place, text in enumerate(
        [
            "abs(p - y)**1.5",
            "where(p > y, sqrt(p*p + 1), cosh(p)) / (2 + sin(p)) - min(p, y/2) + max(p, 0.2)",
            "softplus(-p) * sigmoid(p) + tanh(p) + relu(p) + exp(-p) + cos(p) * sinh(p) + 2**p",
            "ln(1 + p^2) + log2(2 + p^2) + log10(3 + p^2) + log1p(p^2) + sign(p) * pi",
        ]
    )
]

_LOGITS = np.random.default_rng(1).normal(size=(4, 11))
_BOXES = np.array([[0, 0.5, 2, 2], [0.5, 0, 1.5, 3], [4, 4, 5, 6], [3, 0.5, 4, 1]])
OTHERS = [
    {"id": f"{loss}-{place}-mean", "loss": loss, "tables": [table, table], "options": options}
    for place, (loss, table, options) in enumerate(
        [
            ("distillation", _LOGITS[:, :3], {}),
            ("distillation", _LOGITS, {"reduction": "sum"}),
            ("distillation", _LOGITS, {"reverse": True}),
            ("distillation", _LOGITS[:, :2], {"reverse": True, "reduction": "none"}),
            ("iou", _BOXES, {}),
            ("iou", _BOXES, {"generalized": True}),
            ("dice", np.eye(4, 3), {"per_class": True}),
        ]
    )
]


def reference(name):
    text = (REFERENCE / f"{name}.json").read_text(encoding="utf-8")
    return json.loads(text)


def case_id(case):
    return case["id"]


def tables_of(case):
    return [np.array(table, dtype=float) for table in case["tables"]]


def scene_of(loss, *tables, **options):
    return read_arguments(loss, tables, options)


def evaluation_of(loss, *tables, **options):
    return Evaluation(scene_of(loss, *tables, **options))


def random_boxes(random, rows):
    near = random.uniform(0.1, 1, (rows, 2))
    return np.hstack([near, near + random.uniform(0.7, 2, (rows, 2))])


def random_scene(name, shape, activation=None):
    """Valid tables of any shape for any loss, though boxes have four columns.

    A list of classes names half of them.
    """
    random, (rows, columns) = np.random.default_rng(0), shape

    def table(kind, width):
        if kind is kinds.CLASS_LIST:
            lists = random.random(shape).argsort(axis=1)
            return np.where(np.arange(columns) < columns // 2, lists, -1)
        if kind is kinds.CLASS or width is Width.EITHER:
            return random.integers(columns, size=rows)
        if kind is kinds.SIGN:
            return random.choice([-1, 1], rows if width is Width.ONE else shape)
        if LOSSES[name].takes_boxes():
            return random_boxes(random, rows)
        if kind.sums_to_one:
            return random.dirichlet(np.ones(columns), rows)
        is_free = kind.limits == kinds.EVERYWHERE
        return random.normal(size=shape) if is_free else random.uniform(0.01, 0.99, shape)

    first, *others = LOSSES[name].roles
    inputs = table(activation_named(activation).takes(first.kind), first.width)
    tables = (table(role.kind, role.width) for role in others)
    return scene_of(name, inputs, *tables, activation=activation)


def varied_scenes():
    """The reference's options and targets, with fresh predictions behind each activation."""
    random, scenes = np.random.default_rng(7), {}
    for case in [*reference("losses"), *TYPED, *OTHERS]:
        scene = scene_of(case["loss"], *tables_of(case), **case["options"])
        shape = scene.predictions.shape
        if shape[0] < 4:  # a kink or an extreme, which fresh predictions would miss
            continue
        is_plain = case["id"].endswith("mean") or "reduction" not in case["options"]
        for activation in ACTIVATIONS if is_plain else [scene.activation_function]:
            varied = replace(scene, activation=activation.name)
            bounded = varied.kind("predictions").domain != kinds.EVERYWHERE
            values = random.uniform(0.1, 0.9, shape) if bounded else random.normal(size=shape)
            values = random_boxes(random, shape[0]) if varied.loss_type.takes_boxes() else values
            name = f"{case['id']}-{activation.name}"
            scenes[name] = varied.with_tables({"predictions": Table(values)})
            if varied.kind("predictions") is kinds.LOGIT and case["id"].endswith("mean"):
                scenes[f"{name}-tempered"] = scenes[name].with_option("temperature", 0.7)
    return scenes


def refusal(scene):
    """The code of the error that the scene raises, or None."""
    try:
        Evaluation(scene)
    except InputError as error:
        return error.code or str(error)
    return None


def assert_close(actual, expected, rtol=1e-9, atol=1e-12):
    expected = np.array(expected, dtype=float)
    assert np.shape(actual) == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=rtol, atol=atol)
