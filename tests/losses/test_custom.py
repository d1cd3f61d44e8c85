import numpy as np
import pytest

import lossviz
from lossviz.analysis.landscape.curves import CellSlice
from lossviz.losses.typed.parser import parse
from tests.cases import assert_close, evaluation_of


def typed(formula, p=(0, 2, 6), y=(2, 2, 2)):
    return lossviz.evaluate("custom", p, y, formula=formula, reduction="none")


def test_value_and_exact_gradient():
    result = typed("abs(p - y)**1.5")
    assert_close(result.value, [2**1.5, 0, 8])
    assert_close(result.gradient, [-1.5 * 2**0.5, 0, 3])


@pytest.mark.parametrize("formula", ["(p-y)^2", " （p − y）²", "(p-y) × (p-y)"])
def test_formulas_as_people_type_them(formula):
    assert_close(typed(formula).value, [4, 0, 16])


@pytest.mark.parametrize(
    ("formula", "pointed_at", "cause"),
    [
        ("abs(p - y) + sqr(p)", "sqr", "Did you mean sqrt"),
        ("p^2 + q", "q", "unknown"),
        ("abs(p - y", "(", "no partner"),
        ("max(p)", "max(p)", "takes 2 arguments"),
        ("p.real", "p.real", "cannot be used"),
        ("p(y)", "p", "not a function"),
        ("__import__('os')", "'", "cannot be used"),
        ("exit()", "exit", "unknown"),
        ("p if y else 1", "p if y else 1", "cannot be used"),
        ("1j", "1j", "cannot be used"),
    ],
)
def test_a_typo_is_pointed_at(formula, pointed_at, cause):
    with pytest.raises(lossviz.InputError, match=cause) as raised:
        typed(formula)
    assert formula[slice(*raised.value.span)] == pointed_at


@pytest.mark.parametrize(
    "formula", ["", "2p", "-" * 250 + "p", "(" * 10_000, "abs(" * 55 + "p" + ")" * 55]
)
def test_nonsense_and_deep_nesting_are_refused(formula):
    with pytest.raises(lossviz.InputError):
        typed(formula)


def test_a_tower_of_powers_is_only_a_large_number():
    assert np.isinf(typed("9**9**9 + p").value).all()


def test_an_undefined_cell_is_named():
    with pytest.raises(lossviz.InputError, match=r"row 3 .2.: the loss is undefined"):
        typed("sqrt(5 - p)")


def test_brackets_survive_in_latex():
    assert (
        parse("-(p - (y - 1))**2 / (2*p)").latex("p") == r"{-}(p_i - (y_i - 1))^{2}/(2 \cdot p_i)"
    )


def test_a_jump_is_found():
    *_, curves = CellSlice(evaluation_of("custom", [0], [1], formula="p > y"), (0, 0)).trace(
        (-3, 4)
    )
    assert [(kink.x, *kink.values) for kink in curves.kinks] == [pytest.approx((1, 0, 1))]
