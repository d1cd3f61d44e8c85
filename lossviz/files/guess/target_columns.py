"""Which of the blocks that have models are the targets, and whether that is in doubt."""

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.hints import Hint, subject_of
from lossviz.files.guess.model_columns import evidence, is_arbitrary, top_ranked, uses_everything
from lossviz.files.guess.pairing import Pairing
from lossviz.text.message import Message

# From this many rows on, a model's being always or never right is no longer chance.
_MANY_ROWS = 30


def may_be_targets(block: Block) -> bool:
    return not block.hint.says_prediction and block.hint is not Hint.DERIVED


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


def rank_as_targets(models: list[Pairing]) -> int:
    return max(map(_target_rank, models))


def _is_chosen_class(pairing: Pairing) -> bool:
    """Whether the targets are always the likeliest class, as a column of predicted classes is."""
    outputs, wanted = pairing.outputs, pairing.wanted
    if not pairing.targets.categories or pairing.loss == "mse":
        return False
    if outputs.shape[1] == 1:
        return bool(((outputs > 0.5) == (wanted == 1)).all())
    return bool((outputs.argmax(axis=1) == wanted.argmax(axis=1)).all())


def likeliest_targets(options: list[list[Pairing]]) -> list[list[Pairing]]:
    """Of the possible targets, each with its models, those that nothing ranks lower."""
    options = [own for own in options if not any(_is_part_of(own, each) for each in options)]
    options = top_ranked(options, lambda own: rank_as_targets(own) == 3)
    options = top_ranked(options, lambda own: max(map(evidence, own)))
    options = top_ranked(options, rank_as_targets)
    options = top_ranked(options, lambda own: any(not each.doubt for each in own))
    options = top_ranked(options, lambda own: any(each.follows for each in own))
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
        return rank_as_targets(others) >= max(rank_as_targets(models), 2)
    is_model = any(own.targets.overlaps(each.predictions) and not each.doubt for each in others)
    is_weaker = is_model and own.loss == "mse" != other.loss
    return is_weaker and rank_as_targets(models) <= rank_as_targets(others)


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


def target_doubt(pairing: Pairing, blocks: list[Block]) -> Message | None:
    targets, rank = pairing.targets, _target_rank(pairing)
    unclear = Message("It is not clear which column holds the targets.")
    if is_arbitrary(pairing) and not uses_everything(pairing, blocks):
        return unclear
    if rank > 1 or not (targets.headers or targets.sheet.axes):
        return None
    has_many = targets.rows >= _MANY_ROWS
    if has_many and _is_chosen_class(pairing):
        return Message("The targets may be the model’s own predicted classes.")
    is_unrelated = rank < 1 and not pairing.follows and (has_many or pairing.skill < -1)
    return unclear if is_unrelated or any(block.hint is Hint.TARGET for block in blocks) else None
