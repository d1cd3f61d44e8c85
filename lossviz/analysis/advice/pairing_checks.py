"""Targets that fit the predictions far better in other rows, or under other labels."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from lossviz.analysis.advice import fixes
from lossviz.analysis.advice.chance import (
    CONVINCING,
    chance_of_a_hit,
    correlation,
    correlation_evidence,
    hit_evidence,
)
from lossviz.analysis.advice.findings import Advice, Fix
from lossviz.analysis.advice.trial import MOST_REWRITTEN, tried
from lossviz.analysis.diagnosis.baseline import guessing
from lossviz.analysis.diagnosis.readout import Readout, readout_of
from lossviz.analysis.diagnosis.task import SAMPLED_CELLS, Task, cell_labels, cell_outputs
from lossviz.analysis.diagnosis.tokens import is_text
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.evaluation.stepwise import Work, spread_rows
from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import Array
from lossviz.scene.layout import Layout
from lossviz.scene.scene import Scene
from lossviz.scene.structure import leave_out
from lossviz.scene.table import Table
from lossviz.text.headers import listed
from lossviz.text.labels import trimmed
from lossviz.text.message import Message

_LEAST_ROWS, _MOST_PERMUTED_CLASSES = 6, 1000
# As they are, the targets may show this share of the agreement that they have when moved. Any more,
# and it is a smooth series or a sound forecast from the last value.
_LEFT_OVER = 0.3
# A relabelling must bring the loss this far under guessing: even a fresh network sorts its inputs.
_UNDER_GUESSING = 0.8


def targets_shifted(evaluation: Evaluation) -> Work[Advice | None]:
    scene = evaluation.scene
    if len(evaluation.problem.inputs) < _LEAST_ROWS:
        return None
    readout = yield from readout_of(evaluation)
    for way in (1, -1) if readout.task is not Task.OTHER else ():
        has_partner = _has_neighbour(scene, way)
        if readout.task is Task.CLASSES:
            is_better = _classes_agree(readout, np.flatnonzero(has_partner), way)
        else:
            is_better = _cells_agree(evaluation, np.flatnonzero(has_partner), way)
            guess = (yield from guessing(evaluation)) if is_better else None
            is_better &= guess is None or evaluation.value >= guess.value
        yield
        if not is_better:
            continue
        message = Message("Each prediction fits the next row’s target far better than its own.")
        if way < 0:
            message = Message(
                "Each prediction fits the previous row’s target far better than its own."
            )
        elif readout.task is Task.CLASSES and scene.predictions.shape[1] >= _MOST_PERMUTED_CLASSES:
            message = Message(
                "Each prediction fits the next token far better than its own. Pair logits[:, :-1] "
                "with labels[:, 1:]."
            )
        fix = Fix(Message("Shift the targets"), partial(_shifted, way=way), is_light=True)
        advice = yield from tried(scene, Advice("targets_shifted", message, fix))
        if advice.outcome is not None and advice.outcome < evaluation.value:
            return advice
    return None


def _has_neighbour(scene: Scene, way: int) -> np.ndarray:
    """Whether the row that way is the next in the same sequence."""
    layout, rows = scene.layout or Layout(), scene.predictions.shape[0]
    positions = layout.positions(range(rows))
    follows = np.diff(positions) == 1
    if layout.inner:
        follows &= positions[1:] % layout.inner[-1] != 0
    return np.append(follows, False) if way > 0 else np.append(False, follows)


def _classes_agree(readout: Readout, rows: np.ndarray, way: int) -> bool:
    assert readout.answers
    true, predicted, is_counted = (
        readout.answers.true[:, 0],
        readout.answers.predicted[:, 0],
        readout.is_counted,
    )
    rows = rows[is_counted[rows + way]]
    if len(rows) < _LEAST_ROWS - 1:
        return False
    chance, now = chance_of_a_hit(true[rows + way], predicted[rows]), readout.accuracy or 0
    hits = int((true[rows + way] == predicted[rows]).sum())
    is_left = now - chance > _LEFT_OVER * (hits / len(rows) - chance)
    return not is_left and hit_evidence(hits, len(rows), max(chance, now)) > CONVINCING


def _cells_agree(evaluation: Evaluation, rows: np.ndarray, way: int) -> bool:
    problem = evaluation.problem
    if len(rows) < _LEAST_ROWS - 1:
        return False
    rows = rows[spread_rows((len(rows), problem.inputs.shape[1]), SAMPLED_CELLS)]
    own, moved = problem.part(rows), cell_labels(problem.part(rows + way))
    outputs = cell_outputs(own)
    now, then = correlation(outputs, cell_labels(own)), correlation(outputs, moved)
    noise = 2 / math.sqrt(len(rows))
    return (
        now < min(_LEFT_OVER * then + noise, 0.7 * then)
        and correlation_evidence(then, moved) > CONVINCING
    )


def _shifted(scene: Scene, way: int) -> Scene:
    """The last row of each sequence, or the first, is left without a target."""
    key, alone = scene.second_key, np.flatnonzero(~_has_neighbour(scene, way))
    moved = Table(np.roll(scene.tables[key].values, -way, axis=0))
    if scene.row_names and is_text(scene):  # a token is coloured by the loss of predicting it
        names = [*map(scene.labels.given_row_name, range(moved.shape[0]))]
        scene = replace(scene, row_names=trimmed(names[way:] + names[:way]))
    return leave_out(scene.with_tables({key: moved}), alone.tolist())


def classes_permuted(evaluation: Evaluation) -> Work[Advice | None]:
    scene = evaluation.scene
    if len(evaluation.problem.inputs) < _LEAST_ROWS:
        return None
    readout = yield from readout_of(evaluation)
    advice = None
    if readout.task is Task.CLASSES and scene.predictions.shape[1] <= _MOST_PERMUTED_CLASSES:
        advice = _other_order(scene, readout)
    elif readout.task is Task.YES_OR_NO:
        advice = _exchanged(evaluation)
    if advice is None:
        return None
    advice, guess = (yield from tried(scene, advice)), (yield from guessing(evaluation))
    outcome, limit = advice.outcome, min(evaluation.value, guess.value if guess else math.inf)
    return advice if outcome is not None and outcome < _UNDER_GUESSING * limit else None


def _exchanged(evaluation: Evaluation) -> Advice | None:
    scene, problem = evaluation.scene, evaluation.problem
    part = problem.part(spread_rows(problem.inputs.shape, SAMPLED_CELLS))
    labels = cell_labels(part)
    if correlation_evidence(-correlation(cell_outputs(part), labels), labels) <= CONVINCING:
        return None
    are_signs = scene.kind(scene.second_key) is kinds.SIGN
    message = Message("The predictions fit far better with the two labels exchanged.")
    exchange = np.negative if are_signs else partial(np.subtract, 1)
    fix = fixes.rewrite(Message("Exchange the labels"), scene.second_key, exchange)
    return Advice("classes_permuted", message, fix)


def _other_order(scene: Scene, readout: Readout) -> Advice | None:
    assert readout.answers
    true, predicted = (each[readout.is_counted, 0] for each in readout.answers[:2])
    if (order := _best_order(true, predicted, scene.predictions.shape[1])) is None:
        return None
    moved = np.flatnonzero(order != np.arange(len(order)))
    is_moved = np.isin(true, moved)
    now, then = (int((each == predicted)[is_moved].sum()) for each in (true, order[true]))
    count = int(is_moved.sum())
    usual = max(chance_of_a_hit(order[true[is_moved]], predicted), now / count)
    # Among so many orders, some would fit by chance.
    choices = math.lgamma(len(order) + 1) - math.lgamma(len(order) - len(moved) + 1)
    if then < 1.4 * now or hit_evidence(then, count, usual) <= CONVINCING + choices:
        return None
    message = Message(
        "The classes seem to be in another order. Labels fit these columns far better: {pairs}.",
        pairs=listed([f"{label} → {order[label]}" for label in moved.tolist()], 10),
    )

    def relabelled(targets: Array) -> Array:
        if targets.shape[1] > 1:
            return np.asarray(targets)[:, np.argsort(order)]
        is_class = targets != scene.loss_or_default.spare_class()
        return np.where(is_class, order[(targets * is_class).astype(np.intp)], targets)

    # The labels are the truth, so they stay unless the other table is too large to rewrite.
    fix = fixes.rewrite(
        Message("Reorder the columns"), PREDICTIONS, lambda p: np.asarray(p)[:, order]
    )
    if scene.predictions.values.size > MOST_REWRITTEN:
        fix = fixes.rewrite(Message("Relabel the targets"), scene.second_key, relabelled)
    return Advice("classes_permuted", message, fix)


def _best_order(true: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray | None:
    """Each label's column, the commonest pairs first. None if it gains little."""
    pairs, counts = np.unique(true.astype(np.intp) * classes + predicted, return_counts=True)
    order, is_taken = np.full(classes, -1), np.zeros(classes, bool)
    likeliest = np.argsort(-(counts + 0.5 * (pairs % (classes + 1) == 0)), kind="stable")
    for label, column in zip(*np.divmod(pairs[likeliest[: 20 * classes]], classes), strict=True):
        if order[label] < 0 and not is_taken[column]:
            order[label], is_taken[column] = column, True
    stays = (order < 0) & ~is_taken
    order[stays], is_taken[stays] = np.flatnonzero(stays), True
    order[order < 0] = np.flatnonzero(~is_taken)
    gains = np.bincount(true, (order[true] == predicted) * 1.0 - (true == predicted), classes)
    sizes = np.bincount(true, minlength=classes)
    for cycle in _cycles(order):
        if gains[cycle].sum() <= 0.1 * sizes[cycle].sum():
            order[cycle] = cycle
    return None if (order == np.arange(classes)).all() else order


def _cycles(order: np.ndarray) -> list[list[int]]:
    cycles, seen = [], set[int]()
    for start in range(len(order)):
        cycle, place = [], start
        while place not in seen:
            seen.add(place)
            cycle.append(place)
            place = int(order[place])
        cycles += [cycle] * (len(cycle) > 1)
    return cycles
