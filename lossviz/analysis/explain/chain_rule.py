"""One cell's gradient, taken apart into the factors of the chain rule."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.losses.activations import IDENTITY
from lossviz.losses.numerics import Array, limit_product, quietly, scaled_sum
from lossviz.losses.presentation import bracketed
from lossviz.text.labels import Cell
from lossviz.text.numbers import brief, operand


class Factors(NamedTuple):
    """One entry for each output that the cell reaches: its whole row, behind a softmax."""

    columns: range
    output_symbol: str
    outer: Array
    inner: Array
    products: Array


@dataclass(frozen=True)
class ChainRule:
    input_symbol: str
    # None where nothing stands between the cell and the loss.
    factors: Factors | None
    # Without factors: ∂L/∂S and ∂S/∂(the cell), for the sum S of each kind of term.
    through_sums: list[tuple[float, float]]
    # The closed form in symbols and then in numbers, if it holds here.
    short_form: tuple[str, str] | None
    gradient: float


@quietly
def chain_rule(evaluation: Evaluation, cell: Cell) -> ChainRule:
    row, column = cell
    part = evaluation.problem.row(row)
    gradient = float(evaluation.gradient(np.s_[row : row + 1])[0, column])
    loss = part.loss
    built_in = loss.built_in if part.activation is IDENTITY else None
    activation = built_in or part.activation
    # A loss with a temperature of its own divides just before its built-in activation.
    temperature = evaluation.scene.temperature if built_in else part.temperature
    z = replace(part, temperature=temperature).divided()
    output = activation.apply(z)
    tables = [output, *part.tables[1:]]
    slopes = (loss.slope_behind_built_in(tables),) if built_in else loss.slopes(tables)

    factors = None
    if activation is not IDENTITY:
        columns = range(output.shape[1]) if activation.per_row else range(column, column + 1)
        reached = np.s_[0, columns.start : columns.stop]
        outer = scaled_sum(evaluation.scales, slopes)[reached]
        inner = activation.column_slopes(z, output, column)[reached] / temperature
        factors = Factors(columns, activation.symbol, outer, inner, limit_product(outer, inner))

    p = output[0, column] if activation.symbol == "p" else np.exp(output[0, column])
    y = loss.cell_targets(part.tables)[0, column]
    divisors, short = {"T": part.temperature, "N": evaluation.divisor.value}, None
    for template, form in evaluation.loss.short_forms().get(activation, {}).items():
        # Weights, clamps and targets that do not sum to 1 each break a closed form.
        if np.isclose(np.divide(form(p, y), prod(divisors.values())), gradient, rtol=1e-6, atol=0):
            short = _spelled_out(template, p, y, divisors)
            break

    def here(values: Array | float) -> float:
        return float(np.broadcast_to(values, output.shape)[0, column])

    through_sums = [
        (here(scale), here(slope)) for scale, slope in zip(evaluation.scales, slopes, strict=True)
    ]
    return ChainRule(part.kind.symbol, factors, through_sums, short, gradient)


def _spelled_out(template: str, p: float, y: float, divisors: dict[str, float]) -> tuple[str, str]:
    shown = {symbol: brief(value) for symbol, value in divisors.items() if value != 1}

    def spell(p: str, y: str, below: Iterable[str]) -> str:
        return template.format(p=p, y=y) + (f"/{bracketed(' · '.join(below))}" if shown else "")

    return spell("p", "y", shown), spell(operand(p), operand(y), shown.values())
