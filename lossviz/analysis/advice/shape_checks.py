"""Tensors whose shapes PyTorch would read in another way than was meant."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.row_block import RowBlock, sums_to_one
from lossviz.analysis.evaluation.problem import Problem
from lossviz.losses.activations import SOFTMAX
from lossviz.losses.kinds import Width
from lossviz.scene.layout import Shape
from lossviz.scene.tensors import squeezed, sums_along, with_class_axis
from lossviz.text.message import Message
from lossviz.text.numbers import fixed

# Working out PyTorch's answer takes rows² terms.
_MOST_BROADCAST_ROWS = 1000
_LEAST_VOCABULARY = 1000


def class_axis(block: RowBlock) -> Advice | None:
    scene = block.scene
    if not (layout := scene.layout) or not (shape := scene.tensor_shape):
        return None
    last = len(shape) - 1
    use_last = partial(with_class_axis, axis=last)
    if layout.is_guessed and scene.labels.are_classes:
        message = Message(
            "Only the last axis fits the targets, so it is taken for the classes. PyTorch "
            "needs them along axis 1: use movedim(-1, 1)."
        )
        return Advice(
            "class_axis", message, Fix(Message("Keep the last axis"), use_last), is_aside=True
        )
    key = scene.second_key
    has_softmax = block.activation.per_row or block.loss.built_in is SOFTMAX
    if layout.axis != 1 or not has_softmax or not scene.has_columns(key):
        return None
    fix = Fix(Message("Use the last axis"), use_last)
    if not scene.kind(key).sums_to_one:
        message = Message(
            "Softmax runs along axis 1, as in PyTorch. If the last axis is a vocabulary of "
            "{count:,}, choose that with class_axis=-1.",
            count=shape[last],
        )
        is_text = last == 2 and shape[last] >= max(_LEAST_VOCABULARY, 5 * shape[1])
        return Advice("class_axis", message, fix) if is_text else None
    if sums_to_one(block.problem.tables[1]).all():
        return None
    message = Message(
        "The targets sum to 1 along the last axis, but PyTorch takes the classes along axis 1."
    )
    first_item = layout.tensor(scene.tables[key].values[: layout.item_size])
    return Advice("class_axis", message, fix) if sums_along(first_item, last) else None


def broadcast(block: RowBlock) -> Advice | None:
    shapes, count = block.scene.given_shapes, block.evaluation.problem.inputs.size
    widths = zip(shapes, (role.width for role in block.scene.roles.values()), strict=False)
    paired = {shape for shape, width in widths if width is Width.LIKE_PREDICTIONS}
    if count == 1 or paired != {(count,), (count, 1)}:
        return _many_axes_paired(block, paired)
    message = Message(
        "Shapes ({n}, 1) and ({n},) are paired row by row here. PyTorch would refuse them."
    )
    if block.evaluation.loss.torch_broadcasts:
        message = Message(
            "Shapes ({n}, 1) and ({n},) are paired row by row here. PyTorch would compare every "
            "row with every other."
        )
        if count <= _MOST_BROADCAST_ROWS and block.problem.inputs.shape[1] == 1:
            message = Message(
                "Shapes ({n}, 1) and ({n},) are paired row by row here. PyTorch would compare "
                "every row with every other, and return {value}.",
                value=_broadcast_result(block.evaluation.problem),
            )
    return Advice("broadcast", message.filled(n=count))


def _many_axes_paired(block: RowBlock, shapes: set[Shape]) -> Advice | None:
    if len(shapes) < 2 or max(map(len, shapes)) < 3 or len(set(map(squeezed, shapes))) > 1:
        return None
    own, other, *_ = sorted(shapes, key=len, reverse=True)
    message = Message(
        "Shapes {own} and {other} are paired cell by cell here. PyTorch would refuse them."
    )
    if block.evaluation.loss.torch_broadcasts:
        with suppress(ValueError):
            if math.prod(result := np.broadcast_shapes(*shapes)) == math.prod(own):
                return None
            message = Message(
                "Shapes {own} and {other} are paired cell by cell here. PyTorch would broadcast "
                "them to {result}, and compare cells that do not belong together.",
                result=result,
            )
    return Advice("broadcast", message.filled(own=own, other=other))


def _broadcast_result(problem: Problem) -> Message | str:
    first, second, *others = problem.tables
    count = len(first)
    if problem.loss.keeps_terms:
        return Message("a table of {n} × {n}", n=count)
    square = replace(problem, tables=[np.broadcast_to(first, (count, count)), second.T, *others])
    sums = [term.sum(axis=0 if problem.loss.by_column else None) for term in square.terms()]
    return fixed(
        float(np.sum(problem.loss.finish(sums, problem.loss.divisor(square.tables).value)))
    )
