"""What kind of thing a scene predicts, and its outputs in those terms."""

from enum import Enum, auto

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.problem import Problem
from lossviz.analysis.evaluation.stepwise import spread_rows
from lossviz.analysis.evaluation.validation import is_ignored
from lossviz.losses import kinds
from lossviz.losses.activations import LOG_SOFTMAX, SOFTMAX, tempered
from lossviz.losses.kinds import TARGETS
from lossviz.losses.numerics import Array, sigmoid
from lossviz.losses.presentation import Picture

SAMPLED_CELLS = 200_000
_ON_NUMBERS = (Picture.NUMBERS, Picture.BELL, Picture.COUNTS)


class Task(Enum):
    # A row has one class. Soft targets and a teacher stand for their likeliest.
    CLASSES = auto()
    # Each cell has a label of its own.
    YES_OR_NO = auto()
    NUMBERS = auto()
    # Pairs, triplets, boxes and lists, which have only their losses.
    OTHER = auto()


def task_of(evaluation: Evaluation) -> Task:
    scene, problem = evaluation.scene, evaluation.problem
    kind = scene.kind(scene.second_key)
    compares = scene.second_key == TARGETS or problem.loss.picks_a_class
    if not compares or kind is kinds.CLASS_LIST or problem.loss.takes_boxes():
        return Task.OTHER
    if scene.labels.are_classes:
        return Task.CLASSES if problem.inputs.shape[1] > 1 else Task.OTHER
    if scene.loss_type.picture in _ON_NUMBERS:
        return Task.NUMBERS
    if kind is kinds.SIGN:
        return Task.YES_OR_NO if problem.output_kind is kinds.SCORE else Task.OTHER
    labels = problem.tables[1][spread_rows(problem.inputs.shape, SAMPLED_CELLS)]
    return Task.YES_OR_NO if ((labels == 0) | (labels == 1)).all() else Task.NUMBERS


def cell_outputs(part: Problem) -> Array:
    """What each prediction says its target is. A score against ±1 becomes a share of yes."""
    outputs = part.loss.meaning(part.activated()[0])
    return sigmoid(outputs) if part.kind_at(1) is kinds.SIGN else outputs


def cell_labels(part: Problem) -> Array:
    """The targets, on the scale of `cell_outputs`."""
    return (part.tables[1] + 1) / 2 if part.kind_at(1) is kinds.SIGN else part.tables[1]


def log_shares(part: Problem) -> Array | None:
    """ln p of each class, where the loss takes its rows for distributions."""
    if part.loss.built_in is SOFTMAX:
        own_temperature = getattr(part.loss, "temperature", 1.0)
        return LOG_SOFTMAX.apply(tempered(part.activated()[0], own_temperature, True))
    if part.activation.per_row:
        return LOG_SOFTMAX.apply(part.divided())
    if part.output_kind is kinds.LOG_PROBABILITY:
        return part.activated()[0]
    return np.log(part.activated()[0]) if part.output_kind is kinds.DISTRIBUTION else None


def counted_sample(evaluation: Evaluation, most_cells: int = SAMPLED_CELLS) -> Problem:
    """Rows from all over the table, without the ignored ones."""
    rows = spread_rows(evaluation.problem.inputs.shape, most_cells)
    return evaluation.problem.part(rows).part(~is_ignored(evaluation.scene, rows)[:, 0])
