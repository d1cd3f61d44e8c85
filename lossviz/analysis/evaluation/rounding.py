"""The loss as a narrow float type computes it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lossviz.analysis.evaluation.evaluation import by_row
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import Work, value_from
from lossviz.losses.activations import IDENTITY
from lossviz.losses.binary import BinaryCrossEntropy
from lossviz.losses.notes import RoundingRecorder, WorkingStep
from lossviz.losses.numerics import Array, plain_arithmetic, quietly
from lossviz.losses.precision import FLOAT16, FLOAT32, rounded
from lossviz.scene.pages import Precision
from lossviz.text.message import Message


@quietly
def rounded_steps(
    part: Problem, first_title: Message, precision: Precision
) -> tuple[list[WorkingStep], tuple[Array, ...]]:
    """The steps, each rounded, from the inputs on; and the terms."""
    dtype = precision.dtype
    note = RoundingRecorder(dtype, precision.subtracts_largest)
    others = [
        rounded(table, dtype) if part.kind_at(place).is_real else table
        for place, table in enumerate(part.tables[1:], 1)
    ]
    terms = replace(part, tables=[note(first_title, part.inputs), *others]).terms(note)
    return note.steps, tuple(rounded(term, dtype) for term in terms)


def first_harm(steps: Sequence[WorkingStep]) -> tuple[WorkingStep, bool] | None:
    """The first step that overflows, or else the first that rounds a number away; and which."""
    for step in steps:
        if step.overflowed is not None and step.overflowed.any():
            return step, True
    vanishing = (step for step in steps if step.vanished is not None and step.vanished.any())
    return next(((step, False) for step in vanishing), None)


def as_pytorch_rounds(problem: Problem, dtype: str) -> Work[tuple[float, Array]]:
    """The value and the rows' sums. PyTorch's fused steps and its sums work in float32 inside."""
    loss, sums = problem.loss, []
    is_fused = loss.per_row or loss.built_in or isinstance(loss, BinaryCrossEntropy)
    inner = FLOAT16 if dtype == FLOAT16 and not is_fused else FLOAT32
    for _, part in problem.blocks():
        outputs = part.inputs
        with plain_arithmetic():
            if part.activation is not IDENTITY or part.temperature != 1:
                outputs = rounded(part.with_inputs(rounded(outputs, dtype)).activated()[0], dtype)
            tables = [
                table.astype(inner) if part.kind_at(place).is_real else table
                for place, table in enumerate([outputs, *part.tables[1:]])
            ]
            terms = [rounded(term, dtype) for term in Problem(IDENTITY, part.loss, tables).terms()]
        sums.append(by_row(part, terms))
        yield
    joined = np.concatenate(sums, axis=1)
    if loss.degree is None:  # its sums are results of their own
        return float(
            rounded(value_from(problem, rounded(joined.sum(axis=1, keepdims=True), dtype)), dtype)
        ), joined
    value = value_from(problem, joined)
    return value if loss.keeps_terms else float(rounded(value, dtype)), joined
