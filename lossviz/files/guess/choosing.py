"""From every pairing that a file allows to its models, or to a question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import blocks_of, blocks_within
from lossviz.files.guess.hints import AUXILIARY, Hint
from lossviz.files.guess.matching import forced, matched
from lossviz.files.guess.model_columns import is_arbitrary, models_for, without_overlaps
from lossviz.files.guess.pairing import Pairing
from lossviz.files.guess.reshaping import have_same_rows
from lossviz.files.guess.target_columns import (
    likeliest_targets,
    may_be_targets,
    rank_as_targets,
    target_doubt,
)
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import quietly
from lossviz.text.message import Message

_MOST_READINGS = 8


class Guess(NamedTuple):
    # Without a question: a pairing for each model. With one: the readings to choose from, if any.
    pairings: list[Pairing]
    question: Message | None = None


@quietly
def guess(
    sheets: Sequence[Sheet], predictions: Block | None = None, targets: Block | None = None
) -> Guess:
    """`sheets` are `prepared`. What the user has given of the two tables is not doubted."""
    if predictions and targets:
        return Guess(_as_given(predictions, targets))
    blocks = blocks_of(sheets)
    options = [
        _as_given(predictions, block, must_fit=True) if predictions else models_for(block, blocks)
        for block in ([targets] if targets else blocks)
        if targets or (may_be_targets(block) and not (predictions and predictions.overlaps(block)))
    ]
    options = [own for own in options if own and (targets or rank_as_targets(own) > -2)]
    options = likeliest_targets(options)
    if not targets:
        for own in options:
            doubt = target_doubt(max(own, key=lambda each: each.skill), blocks)
            own[:] = [each.doubted(doubt) for each in own]
    if len(sheets) == 2 and all(sheet.axes is not None for sheet in sheets) and not targets:
        return Guess(_two_arrays(blocks, options, predictions))
    if not options or (len(options) > 1 and all(is_arbitrary(own[0]) for own in options)):
        return Guess([], Message("No columns could be told apart as predictions and targets."))
    readings = [pairing for own in options for pairing in own][:_MOST_READINGS]
    if len(options) > 1:
        return Guess(readings, Message("More than one column could be the targets."))
    if sure := [each for each in options[0] if not each.doubt]:
        return Guess(sure)
    return Guess(readings, readings[0].doubt)


def lone_table(sheets: Sequence[Sheet]) -> dict[str, Block]:
    """For a file with only predictions or only targets: which of the two, and where."""
    blocks = [b for b in blocks_of(sheets) if b.hint not in AUXILIARY]
    if scores := [b for b in blocks if b.hint is not Hint.TARGET and not b.is_labels]:
        best = max(scores, key=lambda b: (b.is_distribution, b.hint.says_prediction, b.width))
        return {PREDICTIONS: best}
    return {TARGETS: max(blocks, key=lambda b: (b.hint is Hint.TARGET, b.width))} if blocks else {}


def _as_given(predictions: Block, targets: Block, must_fit: bool = False) -> list[Pairing]:
    """The marked columns as one model if they fit so, and otherwise as several."""
    if not have_same_rows(predictions.sheet, targets.sheet):
        return [] if must_fit else [forced(predictions, targets)]
    whole = matched(predictions, targets)
    if not whole or whole.doubt:
        parts = filter(None, (matched(part, targets) for part in blocks_within(predictions)))
        models = without_overlaps([each for each in parts if not each.doubt])
        if sum(each.predictions.width for each in models) == predictions.width:
            return models
    if whole:
        return [whole if must_fit else replace(whole, doubt=None)]
    return [] if must_fit else [forced(predictions, targets)]


def _two_arrays(
    blocks: list[Block], options: list[list[Pairing]], predictions: Block | None
) -> list[Pairing]:
    """Unless numbers or names say otherwise, they are in PyTorch's order."""
    if len(options) == 1 and not options[0][0].doubt:
        return options[0]
    first, second = blocks
    is_reversed = first.hint is Hint.TARGET or second.hint.says_prediction
    is_reversed |= first.width == 1 < second.width and first.is_whole
    if predictions.sheet is second.sheet if predictions else is_reversed:
        first, second = second, first
    return _as_given(first, second)
