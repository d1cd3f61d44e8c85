"""Which blocks of a file are models of some given targets."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from lossviz.files.guess.block import Block
from lossviz.files.guess.hints import AUXILIARY, Hint
from lossviz.files.guess.matching import is_hard, matched
from lossviz.files.guess.pairing import Pairing
from lossviz.files.guess.reshaping import have_same_rows
from lossviz.text.message import Message

T = TypeVar("T")


def models_for(targets: Block, blocks: list[Block]) -> list[Pairing]:
    pairings = [
        pairing
        for block in blocks
        if block.hint not in (*AUXILIARY, Hint.TARGET)
        and not block.overlaps(targets)
        and have_same_rows(block.sheet, targets.sheet)
        and (pairing := matched(block, targets))
    ]
    best = top_ranked(
        pairings, lambda each: evidence(each) and each.predictions.sheet is targets.sheet
    )
    best = top_ranked(best, evidence)
    best = top_ranked(best, lambda each: each.loss != "mse" and not each.doubt)
    if any(each.follows for each in pairings if _is_rival(each, best) or each in best):
        # Numbers on another scale altogether are no model of these targets, but a weak one is.
        best = [
            each
            for each in pairings
            if (each in best and (each.loss != "mse" or each.skill > -3)) or _is_rival(each, best)
        ]
    models = _without_copies(without_overlaps(best))
    if not models or evidence(first := models[0]):
        return models
    if not uses_everything(first, blocks) or (is_arbitrary(first) and targets.headers):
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


def evidence(pairing: Pairing) -> int:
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


def without_overlaps(pairings: list[Pairing]) -> list[Pairing]:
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


def uses_everything(pairing: Pairing, blocks: list[Block]) -> bool:
    pair = pairing.predictions, pairing.targets
    return all(b.is_text or b.hint in AUXILIARY or any(map(b.overlaps, pair)) for b in blocks)


def is_arbitrary(pairing: Pairing) -> bool:
    """Two columns of numbers among others, of which no name says that either is a prediction."""
    is_unnamed = pairing.predictions.hint is pairing.targets.hint is Hint.NONE
    return is_unnamed and pairing.loss == "mse"


def top_ranked(items: list[T], rank: Callable[[T], int]) -> list[T]:
    ranks = [rank(item) for item in items]
    top = max(ranks, default=0)
    return [item for item, own in zip(items, ranks, strict=True) if own == top]
