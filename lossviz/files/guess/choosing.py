"""From every pairing that a file allows to its models, or to a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.candidates import blocks_of, blocks_within
from lossviz.files.guess.hints import Hint, subject_of
from lossviz.files.guess.matching import forced, is_hard, matched
from lossviz.files.guess.pairing import Pairing
from lossviz.files.guess.reshaping import have_same_rows
from lossviz.files.tables.sheet import Sheet
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.losses.numerics import quietly
from lossviz.text.message import Message

T = TypeVar("T")
_MOST_READINGS = 8
# From this many rows on, a model's being always or never right is no longer chance.
_MANY_ROWS = 30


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
        _as_given(predictions, block, must_fit=True) if predictions else _models_of(block, blocks)
        for block in ([targets] if targets else blocks)
        if targets or (_may_be_targets(block) and not (predictions and predictions.overlaps(block)))
    ]
    options = _likeliest([own for own in options if own and (targets or _rank(own) > -2)])
    if not targets:
        doubts = [_target_doubt(max(own, key=lambda each: each.skill), blocks) for own in options]
        options = [
            [each.doubted(d) for each in own] for own, d in zip(options, doubts, strict=True)
        ]
    if len(sheets) == 2 and all(sheet.axes is not None for sheet in sheets) and not targets:
        return Guess(_two_arrays(blocks, options, predictions))
    if not options or (len(options) > 1 and all(_is_arbitrary(own[0]) for own in options)):
        return Guess([], Message("No columns could be told apart as predictions and targets."))
    readings = [pairing for own in options for pairing in own][:_MOST_READINGS]
    if len(options) > 1:
        return Guess(readings, Message("More than one column could be the targets."))
    if sure := [each for each in options[0] if not each.doubt]:
        return Guess(sure)
    return Guess(readings, readings[0].doubt)


def lone_table(sheets: Sequence[Sheet]) -> dict[str, Block]:
    """For a file with only predictions or only targets: which of the two, and where."""
    blocks = [b for b in blocks_of(sheets) if b.hint not in (Hint.BOOKKEEPING, Hint.DERIVED)]
    if scores := [b for b in blocks if b.hint is not Hint.TARGET and not b.is_labels]:
        return {
            PREDICTIONS: max(
                scores, key=lambda b: (b.is_distribution, b.hint.says_prediction, b.width)
            )
        }
    return {TARGETS: max(blocks, key=lambda b: (b.hint is Hint.TARGET, b.width))} if blocks else {}


def _as_given(predictions: Block, targets: Block, must_fit: bool = False) -> list[Pairing]:
    """The marked columns as one model if they fit so, and otherwise as several."""
    if not have_same_rows(predictions.sheet, targets.sheet):
        return [] if must_fit else [forced(predictions, targets)]
    whole = matched(predictions, targets)
    if not whole or whole.doubt:
        parts = filter(None, (matched(part, targets) for part in blocks_within(predictions)))
        models = _apart([each for each in parts if not each.doubt])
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
    if predictions.sheet is second.sheet if predictions else is_reversed:
        first, second = second, first
    return _as_given(first, second)


def _may_be_targets(block: Block) -> bool:
    return not block.hint.says_prediction and block.hint is not Hint.DERIVED


def _models_of(targets: Block, blocks: list[Block]) -> list[Pairing]:
    pairings = [
        pairing
        for block in blocks
        if block.hint not in (Hint.DERIVED, Hint.BOOKKEEPING, Hint.TARGET)
        and not block.overlaps(targets)
        and have_same_rows(block.sheet, targets.sheet)
        and (pairing := matched(block, targets))
    ]
    best = _best(pairings, lambda each: _evidence(each) and each.predictions.sheet is targets.sheet)
    best = _best(_best(best, _evidence), lambda each: each.loss != "mse" and not each.doubt)
    if any(each.follows for each in pairings if _is_rival(each, best) or each in best):
        # Numbers on another scale altogether are no model of these targets, but a weak one is.
        best = [
            each
            for each in pairings
            if (each in best and (each.loss != "mse" or each.skill > -3)) or _is_rival(each, best)
        ]
    models = _without_copies(_apart(best))
    if (
        models
        and not _evidence(first := models[0])
        and (not _uses_everything(first, blocks) or (_is_arbitrary(first) and targets.headers))
    ):
        cause = Message("No column is named as the predictions, or follows the targets.")
        return [each.doubted(cause) for each in models]
    return models


def _is_rival(pairing: Pairing, best: list[Pairing]) -> bool:
    """Whether less plainly named numbers are one more model of the same kind as the `best`."""
    own, first = pairing.predictions, best[0]
    is_alike = (pairing.loss, own.width) == (first.loss, first.predictions.width)
    if not is_alike or pairing.doubt or own.sheet is not first.predictions.sheet:
        return False
    is_beside_named = any(each.predictions.hint.says_prediction for each in best)
    if own.hint is Hint.PERHAPS_PREDICTION:
        return pairing.skill > (-0.25 if is_beside_named and pairing.loss != "mse" else -1)
    is_weak_model = pairing.loss == "bce" and pairing.skill > -0.25
    return not is_beside_named and (pairing.follows or is_weak_model)


def _evidence(pairing: Pairing) -> int:
    """How plainly these are predictions: 2 by their form or name, 1 by following the targets."""
    predictions = pairing.predictions
    has_classes = predictions.width > 1 == pairing.targets.width
    if is_hard(pairing) or (pairing.doubt and pairing.loss == "mse"):
        return 0
    if predictions.hint.says_prediction or predictions.is_distribution or pairing.loss == "nll":
        return 2
    if predictions.hint is Hint.PERHAPS_PREDICTION:
        return 2 if pairing.follows or (has_classes and not pairing.doubt) else 1
    if has_classes and not pairing.doubt:
        return 1 + pairing.coding.is_by_name
    return int(pairing.follows and not pairing.doubt)


def _apart(pairings: list[Pairing]) -> list[Pairing]:
    """Of those that share columns, the one that has a column for each class, or else the widest."""

    def preference(pairing: Pairing) -> tuple[bool, int]:
        labels, width = pairing.targets.categories, pairing.predictions.width
        has_spare = pairing.predictions.is_run and labels is not None and width > len(labels.names)
        return has_spare, -width

    kept: list[Pairing] = []
    for pairing in sorted(pairings, key=preference):
        if not any(pairing.predictions.overlaps(each.predictions) for each in kept):
            kept.append(pairing)
    return sorted(kept, key=lambda each: each.predictions.columns[0])


def _without_copies(pairings: list[Pairing]) -> list[Pairing]:
    """Logits and their own probabilities are one model, and the logits have more digits."""

    def is_copy(copy: Pairing, source: Pairing) -> bool:
        last = np.s_[:, -min(copy.outputs.shape[1], source.outputs.shape[1]) :]
        return np.allclose(copy.outputs[last], source.outputs[last], atol=0.006, equal_nan=True)

    sources = [each for each in pairings if each.loss in ("cross_entropy", "bce_with_logits")]
    return [
        each
        for each in pairings
        if each in sources or not any(is_copy(each, source) for source in sources)
    ]


def _uses_everything(pairing: Pairing, blocks: list[Block]) -> bool:
    pair = pairing.predictions, pairing.targets
    return all(
        block.is_text
        or block.hint in (Hint.BOOKKEEPING, Hint.DERIVED)
        or any(map(block.overlaps, pair))
        for block in blocks
    )


def _is_named_in(pairing: Pairing) -> bool:
    """Whether the predictions bear the name of the targets, as `pred_price` does of `price`."""
    predictions, targets = pairing.predictions, pairing.targets
    if targets.width > 1:
        is_alike = bool(targets.headers) and predictions.members == targets.members
        return is_alike and (predictions.hint.says_prediction or pairing.loss == "bce")
    own = subject_of(targets.words)
    is_named = predictions.hint is not Hint.NONE and own == subject_of(predictions.words)
    return pairing.coding.is_by_name or bool(own and is_named)


def _target_rank(pairing: Pairing) -> int:
    hint = pairing.targets.hint
    if hint is Hint.TARGET:
        return 3
    ranks = {Hint.PERHAPS_TARGET: 1, Hint.PERHAPS_PREDICTION: -1, Hint.BOOKKEEPING: -2}
    return 2 if _is_named_in(pairing) and not _is_chosen_class(pairing) else ranks.get(hint, 0)


def _rank(models: list[Pairing]) -> int:
    return max(map(_target_rank, models))


def _is_chosen_class(pairing: Pairing) -> bool:
    """Whether the targets are always the likeliest class, as a column of predicted classes is."""
    outputs, wanted = pairing.outputs, pairing.wanted
    if not pairing.targets.categories or pairing.loss == "mse":
        return False
    if outputs.shape[1] == 1:
        return bool(((outputs > 0.5) == (wanted == 1)).all())
    return bool((outputs.argmax(axis=1) == wanted.argmax(axis=1)).all())


def _likeliest(options: list[list[Pairing]]) -> list[list[Pairing]]:
    """Of the possible targets, each with its models, those that nothing ranks lower."""
    options = [own for own in options if not any(_is_part_of(own, each) for each in options)]
    options = _best(options, lambda own: _rank(own) == 3)
    options = _best(options, lambda own: max(map(_evidence, own)))
    options = _best(options, _rank)
    options = _best(options, lambda own: any(not each.doubt for each in own))
    options = _best(options, lambda own: any(each.follows for each in own))
    kept: list[list[Pairing]] = []
    # The last first: of two readings that give one loss, targets follow their predictions.
    for own in reversed(options):
        if kept and _are_one_table(own[0].targets, kept[0][0].targets):
            kept[0] = own + kept[0]
        elif not any(_are_equivalent(own, other) for other in kept):
            kept.insert(0, own)
    return kept


def _is_part_of(models: list[Pairing], others: list[Pairing]) -> bool:
    """Whether the other reading explains these targets: as part of its own, or as a model."""
    own, other = models[0], others[0]
    if own.targets.width < other.targets.width and own.targets.overlaps(other.targets):
        return _rank(others) >= max(_rank(models), 2)
    is_model = any(own.targets.overlaps(each.predictions) and not each.doubt for each in others)
    return is_model and own.loss == "mse" != other.loss and _rank(models) <= _rank(others)


def _are_one_table(first: Block, second: Block) -> bool:
    """As where each model has a sheet, with a copy of the targets."""
    return first.sheet is not second.sheet and bool(first.headers) and first.has_cells_of(second)


def _are_equivalent(first: list[Pairing], second: list[Pairing]) -> bool:
    if len(first) != len(second):
        return False
    a, b = first[0], second[0]
    if a.predictions is b.predictions:
        return np.array_equal(a.wanted, b.wanted, equal_nan=True)
    is_swapped = a.predictions.overlaps(b.targets) and b.predictions.overlaps(a.targets)
    return is_swapped and len(first) == 1 and a.loss == b.loss == "mse"


def _is_arbitrary(pairing: Pairing) -> bool:
    """Two columns of numbers among others, of which no name says that either is a prediction."""
    is_unnamed = pairing.predictions.hint is pairing.targets.hint is Hint.NONE
    return is_unnamed and pairing.loss == "mse"


def _target_doubt(pairing: Pairing, blocks: list[Block]) -> Message | None:
    targets, rank = pairing.targets, _target_rank(pairing)
    unclear = Message("It is not clear which column holds the targets.")
    if _is_arbitrary(pairing) and not _uses_everything(pairing, blocks):
        return unclear
    if rank > 1 or not (targets.headers or targets.sheet.axes):
        return None
    has_many = targets.rows >= _MANY_ROWS
    if has_many and _is_chosen_class(pairing):
        return Message("The targets may be the model’s own predicted classes.")
    is_unrelated = rank < 1 and not pairing.follows and (has_many or pairing.skill < -1)
    return unclear if is_unrelated or any(block.hint is Hint.TARGET for block in blocks) else None


def _best(items: list[T], rank: Callable[[T], int]) -> list[T]:
    ranks = [rank(item) for item in items]
    top = max(ranks, default=0)
    return [item for item, own in zip(items, ranks, strict=True) if own == top]
