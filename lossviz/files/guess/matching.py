"""Whether two blocks can be predictions and their targets, and under which loss."""

from dataclasses import replace

import numpy as np

from lossviz.files.guess.block import Block, mostly, rows_sum_to
from lossviz.files.guess.classes import Coding, coding_for_columns, codings_for_one_column
from lossviz.files.guess.hints import Hint
from lossviz.files.guess.pairing import Pairing
from lossviz.losses.numerics import quietly
from lossviz.text.message import Message

# With fewer numbers than this, logits may all lie in a probability's range by chance.
_MANY_CELLS = 20
_SCORES = (Hint.LOGIT, Hint.PROBABILITY)


@quietly
def matched(predictions: Block, targets: Block) -> Pairing | None:
    if predictions.is_text or not predictions.numbers.size:
        return None
    if targets.width > 1:
        return _cell_by_cell(predictions, targets)
    if predictions.width > 1:
        return _as_classes(predictions, targets) if targets.categories else None
    if targets.categories and (codings := codings_for_one_column(predictions, targets)):
        pairings = (_as_yes_or_no(predictions, targets, coding) for coding in codings)
        if best := max(filter(None, pairings), key=lambda each: each.skill, default=None):
            return best
    return None if targets.is_text else _as_numbers(predictions, targets)


@quietly
def forced(predictions: Block, targets: Block) -> Pairing:
    """For columns that must go together. Whatever does not fit is marked in the window."""
    if predictions.width > 1 and targets.categories:
        coding = coding_for_columns(predictions, targets) if targets.categories.names else None
        loss = _class_loss(predictions, targets)
        return Pairing(predictions, targets, loss, coding or Coding({}))
    is_yes_or_no = predictions.is_in_unit_range and targets.is_whole and targets.is_in_unit_range
    targets = _in_order_of(predictions, targets) or targets
    return Pairing(predictions, targets, "bce" if is_yes_or_no else "mse")


def _class_loss(predictions: Block, targets: Block) -> str:
    if predictions.is_distribution:
        return "categorical_cross_entropy"
    are_logarithms = targets.width == 1 and rows_sum_to(1, np.exp(predictions.sample))
    return "nll" if are_logarithms and predictions.hint is not Hint.LOGIT else "cross_entropy"


def _are_probabilities(block: Block) -> bool:
    if block.hint is Hint.PROBABILITY:
        return block.is_in_percent or mostly((block.numbers >= 0) & (block.numbers <= 1))
    return block.is_in_percent or (block.is_in_unit_range and block.hint is not Hint.LOGIT)


def _as_classes(predictions: Block, targets: Block) -> Pairing | None:
    coding = coding_for_columns(predictions, targets)
    if coding is None:
        # A label with no column is a fault to mark, and no reason to look for other targets.
        are_scores = predictions.hint in _SCORES and not _are_probabilities(predictions)
        if targets.hint is not Hint.TARGET or not (predictions.is_distribution or are_scores):
            return None
        coding = Coding({})
    pairing = Pairing(predictions, targets, _class_loss(predictions, targets), coding)
    if coding.is_assumed and not _peaks_on_each_class(pairing):
        pairing = pairing.doubted(Message("The columns do not say which class each one is."))
    if pairing.loss != "cross_entropy":
        return _unless_hard(pairing)
    assert targets.categories
    count = len(targets.categories.names)
    if not coding.is_by_name and _are_models(predictions, targets):
        return None
    is_named = predictions.hint is Hint.PROBABILITY
    if _are_probabilities(predictions) and (is_named or predictions.numbers.size >= _MANY_CELLS):
        return pairing.doubted(Message("The scores lie in 0 to 1, but their rows do not sum to 1."))
    if predictions.hint.says_prediction or (coding.is_by_name and count == predictions.width):
        return pairing
    # Inputs differ in scale, and among many rows no class is missing.
    sample = np.nan_to_num(predictions.sample, posinf=0, neginf=0)
    are_alike = sample.mean(axis=0).std() <= 1.5 * np.sqrt(sample.var(axis=0).mean())
    if predictions.is_run and not are_alike and pairing.skill <= 0 and predictions.rows > 2:
        return None
    if predictions.is_run and predictions.width > count:
        reaches_far = 10 <= predictions.width < 2 * targets.numbers.max(initial=0)
        is_likely = pairing.skill > 0 or (are_alike and reaches_far)
        is_likely &= predictions.rows < 5 * predictions.width
        is_likely |= coding.is_by_name and count == 1 and are_alike
    else:
        is_likely = pairing.follows or are_alike or predictions.rows < 3
    return pairing if is_likely else pairing.doubted(Message("These may be inputs, not logits."))


def _are_models(predictions: Block, targets: Block) -> bool:
    """Whether each column predicts the targets on its own, as no single class's logit does."""
    assert targets.categories
    is_binary = len(targets.categories.names) == 2
    if is_binary and _are_probabilities(predictions) and predictions.hint is not Hint.NONE:
        return True
    if predictions.hint is Hint.LOGIT and predictions.members == [("0",), ("1",)]:
        return False
    alone = (matched(replace(predictions, columns=[c]), targets) for c in predictions.columns)
    return all(each and each.skill > 0 for each in alone)


def _peaks_on_each_class(pairing: Pairing) -> bool:
    totals = np.nan_to_num(pairing.wanted).T @ np.nan_to_num(pairing.outputs)
    return bool((totals.argmax(axis=1) == np.arange(len(totals))).all())


def _as_yes_or_no(predictions: Block, targets: Block, coding: Coding) -> Pairing | None:
    scores, names = predictions.numbers, set(coding.classes)
    if _are_probabilities(predictions):
        pairing = Pairing(predictions, targets, "bce", coding)
        is_always_sure = scores.min() >= 0.5 and (pairing.wanted == 0).sum() > 1 and len(scores) > 4
        if is_always_sure and (predictions.hint is not Hint.PROBABILITY or pairing.skill <= 0):
            cause = Message("These may be the confidence in the predicted class, whichever it is.")
            pairing = pairing.doubted(cause)
    elif names == {"-1", "1"}:
        pairing = Pairing(predictions, targets, "soft_margin")
    elif names and not targets.is_text and scores.min() >= 0:
        return None  # two numbers to predict, such as ratings of 4 and 5
    else:
        pairing = Pairing(predictions, targets, "bce_with_logits", coding)
        is_near_unit = scores.min() > -0.5 and scores.max() < 1.5 and len(scores) >= _MANY_CELLS
        is_one_sided = scores.min() >= 0 and len(scores) > 4
        if predictions.hint is not Hint.LOGIT and (is_near_unit or is_one_sided):
            pairing = pairing.doubted(
                Message("These are not probabilities, and may not be logits.")
            )
    if coding.is_assumed and not pairing.follows:
        pairing = pairing.doubted(Message("Nothing says which of the two classes is predicted."))
    return _unless_hard(pairing)


def _as_numbers(predictions: Block, targets: Block) -> Pairing | None:
    if predictions.hint in _SCORES:
        if not targets.is_in_unit_range:
            return None
        loss = "bce" if _are_probabilities(predictions) else "bce_with_logits"
        return Pairing(predictions, targets, loss)
    pairing = _unless_hard(Pairing(predictions, targets, "mse"))
    is_share = predictions.is_in_unit_range and predictions.hint is not Hint.PREDICTION
    if targets.is_labels and (is_share or pairing.skill < -1):
        return pairing.doubted(Message("The targets look like classes, but only one has a score."))
    return pairing


def _cell_by_cell(predictions: Block, targets: Block) -> Pairing | None:
    if predictions.width != targets.width:
        return None
    if ordered := _in_order_of(predictions, targets):
        targets = ordered
    elif predictions.headers and targets.headers and not _may_pair_in_order(predictions, targets):
        return None
    if not targets.is_in_unit_range:
        is_share = predictions.is_distribution or predictions.hint in _SCORES
        return None if is_share else Pairing(predictions, targets, "mse")
    are_probabilities = _are_probabilities(predictions)
    if targets.is_distribution and (predictions.is_distribution or not are_probabilities):
        return _unless_hard(Pairing(predictions, targets, _class_loss(predictions, targets)))
    if targets.is_whole or predictions.hint in _SCORES:
        loss = "bce" if are_probabilities else "bce_with_logits"
        return _unless_hard(Pairing(predictions, targets, loss))
    return Pairing(predictions, targets, "mse")


def _in_order_of(predictions: Block, targets: Block) -> Block | None:
    """The targets, ordered by the names of the predictions. None unless they are the same."""
    column_of = dict(zip(targets.members, targets.columns, strict=False))
    if len(column_of) != targets.width or set(column_of) != set(predictions.members):
        return None
    return replace(targets, columns=[column_of[member] for member in predictions.members])


def _may_pair_in_order(predictions: Block, targets: Block) -> bool:
    is_named = predictions.hint.says_prediction and targets.hint is Hint.TARGET
    return is_named and set(predictions.members).isdisjoint(targets.members)


def is_hard(pairing: Pairing) -> bool:
    """Whether the predictions are chosen classes, which say nothing of how sure the model was."""
    predictions, targets = pairing.predictions, pairing.targets
    if predictions.hint in _SCORES or not predictions.is_whole:
        return False
    if predictions.width > 1 or pairing.loss != "mse":
        return predictions.is_in_unit_range or predictions.is_labels
    return predictions.is_labels and targets.is_labels


def _unless_hard(pairing: Pairing) -> Pairing:
    cause = Message("The predictions look like class labels, not probabilities or scores.")
    return pairing.doubted(cause if is_hard(pairing) else None)
