import ast

import numpy as np
import pytest

import lossviz
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.explain.snippet import snippet
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.arguments import example_scene
from tests.cases import evaluation_of


def test_the_snippet_carries_every_option_and_digit():
    options = {"weight": [1, 2], "label_smoothing": 0.1, "activation": "log", "reduction": "none"}
    assert snippet(evaluation_of("cross_entropy", [[1 / 3, 2]], [1], **options)).splitlines()[
        1:6
    ] == [
        "p = torch.tensor([[0.3333333333333333, 2.0]], dtype=torch.float64, requires_grad=True)",
        "classes = torch.tensor([1])",
        "output = p.log()",
        "weight = torch.tensor([1.0, 2.0], dtype=torch.float64)",
        'loss = F.cross_entropy(output, classes, reduction="none", '
        "label_smoothing=0.1, weight=weight)",
    ]


@pytest.mark.parametrize("name", LOSSES)
def test_every_snippet_defines_the_names_it_uses(name):
    tree = ast.parse(snippet(Evaluation(example_scene(name, LOSSES[name].example))))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    assert {node.id for node in names} <= stored | {"torch", "F", "print", "float"}
    assert "loss" in stored


# Run in PyTorch 2.13, each of these snippets gave the gradient beside it.
@pytest.mark.parametrize(
    ("formula", "code", "gradient"),
    [
        ("max(0, p - y)", "(maximum(p.new_tensor(0.0), (p - y)))", 0),
        ("min(p, y)", "torch.where(a == b, a.detach(), torch.minimum(a, b))", 0),
        ("sqrt(abs(p - y)) + p", "(torch.sqrt(torch.abs((guarded(p) - y))) + p)", 1),
        ("where(p > y, (p - y)**1.5, 0)", "((guarded(p) - y) ** 1.5)", 0),
        ("abs(p - y)**1.5", "(torch.abs((p - y)) ** 1.5)", 0),
    ],
)
def test_a_formulas_snippet_has_our_slope_at_a_kink(formula, code, gradient):
    evaluation = evaluation_of("custom", [1], [1], formula=formula)
    assert evaluation.gradient().item() == gradient
    text = snippet(evaluation)
    assert code in text
    nodes = list(ast.walk(ast.parse(text)))
    called = {n.func.id for n in nodes if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)}
    assert called - {"print"} == {n.name for n in nodes if isinstance(n, ast.FunctionDef)}


def test_the_snippet_of_a_perfect_rmse_takes_no_root_of_zero():
    assert "loss = (p - y).norm() / p.numel() ** 0.5" in snippet(evaluation_of("rmse", [1], [1]))


def test_a_formula_that_pytorch_makes_nan_of_says_so():
    (advice,) = lossviz.evaluate("custom", [0], [0], formula="y * ln(p)").advice
    assert advice.code == "pytorch_differs"


def test_the_snippet_keeps_the_type_that_the_tables_came_in():
    code = snippet(evaluation_of("cross_entropy", np.float16([[1, 2]]), [0], weight=[1, 2]))
    assert (code.count("dtype=torch.float16"), code.count("torch.float64")) == (2, 0)
