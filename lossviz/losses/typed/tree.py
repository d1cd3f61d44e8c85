"""A parsed formula: its value, its exact slope, its kinks and its spellings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lossviz.losses.numerics import Array, masked, quietly
from lossviz.losses.typed.operations import POWER, SQRT, Operation
from lossviz.text.numbers import python_literal

# Deeper exponents are written with an arrow: they would be too small to read.
_MOST_RAISED = 2


@dataclass(frozen=True)
class Node:
    """An operation on `arguments`, or else a leaf: `p`, `y`, or a number with its LaTeX."""

    operation: Operation | None = None
    arguments: tuple["Node", ...] = ()
    symbol: str = ""
    number: float | None = None

    @property
    def rank(self) -> int:
        return self.operation.rank if self.operation else 9

    @property
    def is_constant(self) -> bool:
        if self.operation is None:
            return self.number is not None
        return all(argument.is_constant for argument in self.arguments)

    @property
    def is_differentiable(self) -> bool:
        """Whether PyTorch's autograd would see it as a function of p."""
        if self.operation is None or self.operation.torch.endswith(".double()"):
            return self.symbol == "p"
        flowing = self.arguments[1:] if len(self.arguments) == 3 else self.arguments
        return any(argument.is_differentiable for argument in flowing)

    def value(self, p: Array, y: Array) -> Array:
        if self.operation is not None:
            return self.operation.value(*(argument.value(p, y) for argument in self.arguments))
        if self.number is not None:
            return np.array(self.number)
        return p if self.symbol == "p" else y

    def value_and_slope(self, p: Array, y: Array, by: str) -> tuple[Array, Array]:
        if self.operation is None:
            return self.value(p, y), np.array(float(self.symbol == by))
        values, slopes = zip(
            *(each.value_and_slope(p, y, by) for each in self.arguments), strict=True
        )
        parts = map(masked, self.operation.partials(*values), slopes)
        return self.operation.value(*values), np.asarray(sum(parts))

    def creases(self, p: Array, y: Array) -> Iterator[Array]:
        for argument in self.arguments:
            yield from argument.creases(p, y)
        if self.operation and self.operation.crease:
            yield self.operation.crease(*(argument.value(p, y) for argument in self.arguments))

    def latex(self, p: str, raised: int = 0) -> str:
        if self.operation is None:
            return {"p": f"{p}_i", "y": "y_i"}.get(self.symbol, self.symbol)
        if self.operation is POWER:
            base, exponent = self.arguments[0].bracketed(p, raised, 9), self.arguments[1]
            if raised < _MOST_RAISED:
                return POWER.latex.format(base, exponent.latex(p, raised + 1))
            return rf"{base} \uparrow {exponent.bracketed(p, raised, 9)}"
        # The last argument binds tighter, since a − (b − c) is not a − b − c.
        ranks = [self.rank] * (len(self.arguments) - 1) + [self.rank + 1]
        pairs = zip(self.arguments, ranks, strict=True)
        texts = (each.bracketed(p, raised, 0 if self.rank == 9 else rank) for each, rank in pairs)
        return self.operation.latex.format(*texts)

    def bracketed(self, p: str, raised: int, rank: int) -> str:
        text = self.latex(p, raised)
        return f"({text})" if self.rank < rank else text

    @quietly
    def torch(
        self, p: str, y: str, as_tensor: bool = False, in_piece: bool = False, guard: bool = False
    ) -> str:
        """Code that may call `TORCH_HELPERS`.

        Autograd makes NaN of 0 × ∞, which it meets at a cusp, and where something steep is
        `in_piece` of a piecewise function. Each p beneath those gets a `guard`.
        """
        if self.is_constant:
            literal = python_literal(self._constant)
            if as_tensor:
                return f"{p}.new_tensor({literal})"
            return f"({literal})" if "-" in literal else literal
        operation = self.operation
        if operation is None:
            return y if self.symbol == "y" else f"guarded({p})" if guard else p
        guard = guard or self._may_have_cusp or (in_piece and self._may_be_steep)
        in_piece = in_piece or operation.crease is not None or operation.arity == 3
        return operation.torch.format(
            *(each.torch(p, y, self.rank == 9, in_piece, guard) for each in self.arguments)
        )

    @property
    def _constant(self) -> float:
        return float(self.value(np.zeros(()), np.zeros(())))

    @property
    def _may_have_cusp(self) -> bool:
        if self.operation is POWER:
            exponent = self.arguments[1]
            return not exponent.is_constant or exponent._constant < 1
        return self.operation is SQRT

    @property
    def _may_be_steep(self) -> bool:
        last = self.arguments[-1]
        # Such as p / 2 and p ** 2.
        is_plain = last.is_constant and last._constant.is_integer()
        return self.operation is not None and self.operation.is_steep and not is_plain
