"""Every snippet, run. PyTorch is no dependency, so these are skipped without it."""

import pytest

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.snippet import snippet
from lossviz.files.built_in.examples import examples
from lossviz.losses.catalogue import LOSSES
from lossviz.losses.options import Choice
from lossviz.scene.arguments import example_scene
from lossviz.scene.layout import as_rows
from lossviz.scene.structure import add_row, remove_rows
from lossviz.scene.tensors import with_class_axis
from tests.cases import assert_close, reference, refusal, scene_of, tables_of, varied_scenes

pytest.importorskip("torch")
# PyTorch says this of kl_div, as the advice does.
pytestmark = pytest.mark.filterwarnings("ignore:reduction. .mean. divides the total loss")


def scenes():
    for name, loss in LOSSES.items():
        scene = example_scene(name, loss.example)
        yield f"own-{name}", scene
        for option in loss.options().values():
            for choice in option.choices if isinstance(option, Choice) else ():
                yield f"own-{name}-{option.key}-{choice}", scene.with_option(option.key, choice)
    for name, example in examples().items():
        yield f"example-{name}", example.scene
    for case in reference("worked_examples") + reference("losses") + reference("more_losses"):
        if "value" in case:
            yield case["id"], scene_of(case["loss"], *tables_of(case), **case["options"])
    for case in reference("many_axes"):
        scene = scene_of(case["loss"], *tables_of(case), **case["options"])
        yield f"axes-{case['id']}", scene
        yield f"axes-{case['id']}-broken", remove_rows(add_row(scene), [0])
        if scene.has_columns(scene.second_key) and not refusal(moved := with_class_axis(scene, 0)):
            yield f"axes-{case['id']}-first", moved
    yield from ((name, scene) for name, scene in varied_scenes().items() if not refusal(scene))


@pytest.mark.parametrize("scene", [pytest.param(scene, id=name) for name, scene in scenes()])
def test_the_snippet_gives_the_value_and_gradient_on_the_screen(scene):
    evaluation, printed = Evaluation(scene), []
    exec(snippet(evaluation), {"print": lambda *values, sep: printed.extend(values)})
    loss, gradient = (each.detach().numpy() for each in printed)
    assert_close(loss.sum(), evaluation.value)
    axis = scene.layout.axis if scene.tensor_shape else 1
    assert gradient.shape == (scene.tensor_shape or scene.predictions.shape)
    assert_close(as_rows(gradient, axis), evaluation.gradient())
    if evaluation.loss.keeps_terms:
        terms = loss if evaluation.loss.per_row else as_rows(loss, axis)
        assert_close(terms.ravel(), evaluation.problem.terms()[0].ravel())
