"""A parsed formula: its value, its exact slope, its kinks and its spellings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lossviz.losses.numerics import Array, masked, quietly
from lossviz.losses.typed.operations import POWER, Operation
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

    def value_and_slope(self, p: Array, y: Array) -> tuple[Array, Array]:
        if self.operation is None:
            return self.value(p, y), np.array(float(self.symbol == "p"))
        values, slopes = zip(*(each.value_and_slope(p, y) for each in self.arguments), strict=True)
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
            base, exponent = self.arguments
            if raised < _MOST_RAISED:
                return POWER.latex.format(
                    base.bracketed(p, raised, 9), exponent.latex(p, raised + 1)
                )
            return rf"{base.bracketed(p, raised, 9)} \uparrow {exponent.bracketed(p, raised, 9)}"
        # The last argument binds tighter, since a − (b − c) is not a − b − c.
        ranks = [self.rank] * (len(self.arguments) - 1) + [self.rank + 1]
        return self.operation.latex.format(
            *(
                argument.bracketed(p, raised, 0 if self.rank == 9 else rank)
                for argument, rank in zip(self.arguments, ranks, strict=True)
            )
        )

    def bracketed(self, p: str, raised: int, rank: int) -> str:
        text = self.latex(p, raised)
        return f"({text})" if self.rank < rank else text

    @quietly
    def torch(self, p: str, y: str, as_tensor: bool = False) -> str:
        if self.is_constant:
            literal = python_literal(float(self.value(np.zeros(()), np.zeros(()))))
            return (
                f"{p}.new_tensor({literal})"
                if as_tensor
                else f"({literal})"
                if "-" in literal
                else literal
            )
        if self.operation is None:
            return p if self.symbol == "p" else y
        return self.operation.torch.format(
            *(each.torch(p, y, self.rank == 9) for each in self.arguments)
        )
