"""A row of predictions as the probabilities that it stands for."""

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.subject import temperatures
from lossviz.losses import kinds
from lossviz.losses.activations import LOG_SOFTMAX, SIGMOID, SOFTMAX, tempered
from lossviz.losses.numerics import Array, log_sigmoid, quietly


@quietly
def row_shares(evaluation: Evaluation, row: int) -> tuple[Array, Array]:
    """The logarithms of its probabilities, and each class's share of its target."""
    part = evaluation.problem.row(row)
    tables = part.activated()
    outputs, true = tables[0][0], part.loss.cell_targets(tables)[0]
    if part.loss.built_in is SIGMOID:
        return log_sigmoid(outputs), true
    if part.loss.built_in is SOFTMAX:
        return LOG_SOFTMAX.apply(tempered(outputs, temperatures(evaluation.scene)[1], True)), true
    if part.output_kind is kinds.LOG_PROBABILITY or part.activation is LOG_SOFTMAX:
        return outputs, true
    if part.activation.logarithm:
        return part.activation.logarithm.apply(part.divided()[0]), true
    return np.log(outputs), true
