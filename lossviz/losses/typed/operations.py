"""Everything that a typed formula may use, each with its derivative and its spellings."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lossviz.losses.numerics import Array, indicator, limit_product, log_sigmoid, masked, sigmoid

Function = Callable[..., Any]


class Operation(NamedTuple):
    value: Callable[..., Array]
    # The derivative with respect to each argument.
    partials: Callable[..., Sequence[Any]]
    latex: str
    torch: str
    arity: int = 1
    # A quantity that changes sign at the kink or jump.
    crease: Callable[..., Array] | None = None
    # How tightly it binds, for brackets; 9 never needs any.
    rank: int = 9
    # Whether its slope can be infinite or undefined.
    is_steep: bool = False


def _unary(name: str, value: Function, slope: Function, **traits: Any) -> Operation:
    latex, torch = rf"\mathrm{{{{{name}}}}}({{0}})", f"torch.{name}({{0}})"
    return Operation(value, lambda a: [slope(a)], latex, torch)._replace(**traits)


_cornered = partial(_unary, crease=lambda a: a)
_steep = partial(_unary, is_steep=True)


def _extreme(name: str, value: Function, wins: Function) -> Operation:
    """At a tie neither argument wins, so the slope there is 0."""

    def partials(a: Array, b: Array) -> list[Array]:
        return [indicator(wins(a, b)), indicator(wins(b, a))]

    latex, torch = rf"\{name}({{0}},\,{{1}})", f"{name}imum({{0}}, {{1}})"
    return Operation(value, partials, latex, torch, 2, np.subtract)


def _comparison(test: Function, latex: str, sign: str) -> Operation:
    return Operation(
        lambda a, b: indicator(test(a, b)),
        lambda a, b: [0, 0],
        f"[{{0}} {latex} {{1}}]",
        f"({{0}} {sign} {{1}}).double()",
        2,
        np.subtract,
    )


_LN = _steep("ln", np.log, lambda a: 1 / a, torch="torch.log({0})")
SQRT = _steep("sqrt", np.sqrt, lambda a: 0.5 / np.sqrt(a))
FUNCTIONS = {
    "abs": _cornered("abs", np.abs, np.sign, latex="|{0}|"),
    "sign": _cornered("sign", np.sign, lambda a: 0),
    "relu": _cornered("relu", lambda a: np.maximum(a, 0), lambda a: indicator(a > 0)),
    "sqrt": SQRT,
    "exp": _unary("exp", np.exp, np.exp),
    "ln": _LN,
    "log": _LN,
    "log2": _steep("log2", np.log2, lambda a: 1 / (a * np.log(2))),
    "log10": _steep("log10", np.log10, lambda a: 1 / (a * np.log(10))),
    "log1p": _steep("log1p", np.log1p, lambda a: 1 / (1 + a)),
    "sin": _unary("sin", np.sin, np.cos),
    "cos": _unary("cos", np.cos, lambda a: -np.sin(a)),
    "sinh": _unary("sinh", np.sinh, np.cosh),
    "cosh": _unary("cosh", np.cosh, np.sinh),
    "tanh": _unary("tanh", np.tanh, lambda a: np.cosh(a) ** -2),
    "sigmoid": _unary("sigmoid", sigmoid, lambda a: sigmoid(a) * sigmoid(-a)),
    "softplus": _unary(
        "softplus", lambda a: -log_sigmoid(-a), sigmoid, torch="(-F.logsigmoid(-{0}))"
    ),
    "min": _extreme("min", np.minimum, np.less),
    "max": _extreme("max", np.maximum, np.greater),
    "where": Operation(
        lambda test, a, b: np.asarray(np.where(test != 0, a, b)),
        lambda test, a, b: [0, indicator(test != 0), indicator(test == 0)],
        r"\mathrm{{where}}({0},\,{1},\,{2})",
        "torch.where({0} != 0, {1}, {2})",
        3,
    ),
}
POWER = Operation(
    np.power,
    lambda a, b: [masked(b, a ** (b - 1)), masked(a**b, np.log(a))],
    "{0}^{{{1}}}",
    "({0} ** {1})",
    rank=4,
    is_steep=True,
)
OPERATORS: dict[type[ast.AST], Operation] = {
    ast.Add: Operation(np.add, lambda a, b: [1, 1], "{0} + {1}", "({0} + {1})", rank=1),
    ast.Sub: Operation(np.subtract, lambda a, b: [1, -1], "{0} - {1}", "({0} - {1})", rank=1),
    ast.Mult: Operation(
        limit_product, lambda a, b: [b, a], r"{0} \cdot {1}", "({0} * {1})", rank=2
    ),
    ast.Div: Operation(
        np.divide, lambda a, b: [1 / b, -a / b**2], "{0}/{1}", "({0} / {1})", rank=2, is_steep=True
    ),
    ast.Pow: POWER,
    ast.USub: Operation(np.negative, lambda a: [-1], "{{-}}{0}", "(-{0})", rank=2),
    ast.UAdd: Operation(np.positive, lambda a: [1], "{0}", "{0}", rank=2),
    ast.Lt: _comparison(np.less, "<", "<"),
    ast.LtE: _comparison(np.less_equal, r"\leq", "<="),
    ast.Gt: _comparison(np.greater, ">", ">"),
    ast.GtE: _comparison(np.greater_equal, r"\geq", ">="),
    ast.Eq: _comparison(np.equal, "=", "=="),
    ast.NotEq: _comparison(np.not_equal, r"\neq", "!="),
}
CONSTANTS = {"pi": (np.pi, r"\pi"), "e": (np.e, "e")}
# What the PyTorch code of a formula may call, to have the slopes that are shown here.
TORCH_HELPERS = {
    f"{name}imum": (
        f"def {name}imum(a, b):  # slope 0 at a tie, where torch.{name}imum gives each side half\n"
        f"    return torch.where(a == b, a.detach(), torch.{name}imum(a, b))"
    )
    for name in ("min", "max")
} | {
    "guarded": (
        "def guarded(x):  # a slope of 0 times an infinite one is 0, and not NaN\n"
        "    x = x.clone()\n"
        "    x.register_hook(lambda slope: slope.where(~slope.isnan(), 0))\n"
        "    return x"
    )
}
