"""Which class each label of a column stands for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lossviz.files.guess.block import Block, mostly
from lossviz.files.guess.hints import Words, truth_of, words_of
from lossviz.text.headers import class_names
from lossviz.text.message import Message

_IGNORED, _VOID = "-100", 255
_MOST_SEARCHED = 500


class Coding(NamedTuple):
    # A label that is missing here stays as it was written, and the window marks it.
    classes: dict[str, int]
    remark: Message | None = None
    # Whether the columns bear the labels' own names.
    is_by_name: bool = False
    # Whether only the numbers can tell that it is right.
    is_assumed: bool = False
    # A label that marks the rows to leave out.
    ignored: int | None = None


def coding_for_columns(scores: Block, labels: Block) -> Coding | None:
    """For predictions with a column for each class."""
    assert labels.categories
    names = [name for name in labels.categories.names if name != _IGNORED]
    is_mask = labels.sheet.layout and len(labels.sheet.layout.inner) > 1
    if is_mask and names[1:][-1:] == [str(_VOID)] and float(names[-2]) < scores.width < _VOID:
        return Coding({}, Message("Pixels with the label 255 are ignored."), ignored=_VOID)
    found = _columns_named(scores, names)
    if labels.is_text:
        is_found = np.array([*(name in found for name in labels.categories.names), True])
        if mostly(is_found[labels.categories.places]):
            return Coding(found, is_by_name=True)
    elif len(found) == len(names):
        return Coding(found)
    else:
        low, high = (float(names[end]) for end in (0, -1))
        if low >= 0 and high < scores.width:
            return Coding({})
        if low >= 1 and high == scores.width:
            remark = Message("The labels count from 1, so label 1 is class 0.")
            return Coding({name: int(name) - 1 for name in names}, remark)
    if len(names) != scores.width:
        return None
    remark = Message("The columns are taken to be in this order: {names}.", names=", ".join(names))
    return Coding({name: place for place, name in enumerate(names)}, remark, is_assumed=True)


def codings_for_one_column(scores: Block, labels: Block) -> list[Coding]:
    """For the score of one of two classes: the coding, or both if no name tells which is right."""
    assert labels.categories
    names = labels.categories.names
    if not labels.is_text and labels.is_in_unit_range:
        names = ["0", "1"]
    if len(names) != 2:
        return []
    codings = [
        Coding({no: 0, yes: 1}, Message("“{yes}” counts as 1, and “{no}” as 0.", yes=yes, no=no))
        for no, yes in (names, names[::-1])
    ]
    if not labels.is_text:
        usual = Coding({}) if names == ["0", "1"] else codings[0]
        names_first = scores.words in [(stem, names[0]) for stem in ("p", "prob", "proba")]
        return [codings[1] if names_first else usual]
    words = [words_of(name) for name in names]
    # `p_not_spam` holds both `spam` and `not spam`, and is about the longer.
    held = [len(each) * _holds(scores.words, each) for each in words]
    if held[0] != held[1]:
        named = int(held[1] > held[0])
        is_negated = bool({"not", "non", "no"} & set(scores.words) - set(words[named]))
        return [codings[int(named == is_negated)]._replace(is_by_name=True)]
    truths = [truth_of(each) for each in words]
    if set(truths) == {False, True}:
        return [codings[truths.index(False)]]
    return [coding._replace(is_assumed=True) for coding in codings]


def _columns_named(scores: Block, labels: list[str]) -> dict[str, int]:
    """The column that bears each label's name, by the strictest spelling that finds the most."""
    shown = class_names(scores.headers)
    truths = [{True: "1", False: "0", None: ""}[truth_of(each)] for each in scores.members]
    spellings = [
        _unique_places([name.casefold() for name in shown], [each.casefold() for each in labels]),
        _unique_places(scores.members, [words_of(each) for each in labels]),
        _unique_places(truths, labels),
    ]
    if scores.width <= _MOST_SEARCHED:
        headers = [words_of(header) for header in scores.headers]
        holders = ([c for c, h in enumerate(headers) if _holds(h, words_of(n))] for n in labels)
        spellings.append([each[0] if len(each) == 1 else None for each in holders])
    matches = [
        {label: place for label, place in zip(labels, places, strict=True) if place is not None}
        for places in spellings
    ]
    return max(matches, key=lambda match: len(set(match.values())))


def _unique_places(names: Sequence[object], wanted: Sequence[object]) -> list[int | None]:
    places = {name: place for place, name in enumerate(names)}
    return [places.get(name) if len(places) == len(names) else None for name in wanted]


def _holds(words: Words, part: Words) -> bool:
    return bool(part) and any(words[at : at + len(part)] == part for at in range(len(words)))
