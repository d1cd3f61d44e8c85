"""What the columns of a sheet are: predictions, targets, or neither."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import takewhile

import numpy as np

from lossviz.files.tables.sheet import Sheet
from lossviz.losses.numerics import Array
from lossviz.scene.entry import read_class


class Use(Enum):
    PREDICTIONS = auto()
    TARGETS = auto()
    NOTHING = auto()


def _pattern(words: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![a-z])({words})s?(?![a-z])|{chinese}")


_OUTPUT = _pattern("logit|prob|proba|probability|probabilities|score|output|p|z", "概率|得分|输出")
_PREDICTED = _pattern("pred|predicted|prediction|hat|yhat|estimate|forecast", "预测")
_TARGET = _pattern("target|label|true|truth|actual|gt|gold|observed|y", "标签|目标|真实|实际")
_CLASS = re.compile(r"(?i)class|category|species|类别")
_BOOKKEEPING = _pattern(
    "id|idx|index|row|epoch|step|fold|loss|gradient|weight|correct", "序号|编号|损失|梯度|^行$"
)


def guess_uses(sheets: Sequence[Sheet]) -> list[list[Use]]:
    """For each sheet, a use for each column. Arrays are used whole; else one sheet holds both."""
    uses = [[Use.NOTHING] * sheet.values.shape[1] for sheet in sheets]
    numeric = [
        place for place, sheet in enumerate(sheets) if not np.isnan(sheet.values[:100]).all()
    ]
    first = next((p for p in numeric if not _names_targets(sheets[p].name)), (numeric or [0])[0])
    others = [place for place in range(len(sheets)) if place != first]
    partner = next((p for p in others if _names_targets(sheets[p].name)), None)
    if partner is None and others and sheets[first].axes is not None:
        partner = others[0]
    if partner is None:
        uses[first] = _uses_in(sheets[first])
    else:
        uses[first] = [Use.PREDICTIONS] * len(uses[first])
        uses[partner] = [Use.TARGETS] * len(uses[partner])
    return uses


def _names_targets(name: str) -> bool:
    is_target = _TARGET.search(name) or _CLASS.fullmatch(name)
    return bool(is_target) and not _PREDICTED.search(name)


def _uses_in(sheet: Sheet) -> list[Use]:
    count = sheet.values.shape[1]
    names = sheet.columns or [""] * count
    sample = sheet.values[:1000]
    is_whole = ((sample == np.round(sample)) | np.isnan(sample)).all(axis=0)
    kept = [c for c in range(count) if not _BOOKKEEPING.search(names[c])] or list(range(count))
    targets = [c for c in kept if _names_targets(names[c])]
    rest = [c for c in kept if c not in targets]
    if not targets and len(rest) > 1 and sheet.axes is None:
        is_pair = len(rest) == 2 and not _OUTPUT.search(names[rest[1]])
        if is_pair or (is_whole[rest[-1]] and not is_whole[rest[:-1]].all()):
            targets = [rest.pop()]
    rest = [c for c in rest if not sheet.is_text(c)]
    # Beside scores for each class, a "predicted" column of whole numbers is their argmax.
    predicted = [c for c in rest if _PREDICTED.search(names[c])]
    if len(rest) - len(predicted) > 1 and is_whole[predicted].all() and not is_whole[rest].all():
        rest, predicted = [c for c in rest if c not in predicted], []
    chosen = set([c for c in rest if _OUTPUT.search(names[c])] or predicted or rest)
    if len(targets) != len(chosen):
        targets = targets[:1]
    uses = [Use.PREDICTIONS if column in chosen else Use.NOTHING for column in range(count)]
    for column in targets:
        uses[column] = Use.TARGETS
    return uses


def class_names(headers: Sequence[str]) -> tuple[str, ...]:
    """Headers without the words that they all share: logit_cat and logit_dog are cat and dog."""
    if len(headers) < 2:
        return ()
    words = [re.split(r"([\s_:.()\[\]-]+)", header) for header in headers]

    def shared(ends: list[list[str]]) -> int:
        return sum(1 for _ in takewhile(lambda same: len(set(same)) == 1, zip(*ends, strict=False)))

    start, end = shared(words), shared([each[::-1] for each in words])
    names = tuple("".join(each[start : len(each) - end]) for each in words)
    return names if all(names) else tuple(headers)


def matched_classes(sheet: Sheet, column: int, names: tuple[str, ...]) -> tuple[Array, np.ndarray]:
    """A column's values and texts, once the names in it are classes."""
    values = sheet.values[:, column].copy()
    texts = (
        np.full(len(values), "", dtype=object)
        if sheet.texts is None
        else sheet.texts[:, column].copy()
    )
    if names and all(name.isascii() and name.isdigit() for name in names):
        # Under the headers 1, 2, 3 the label 1 is the first class.
        numbers = np.array(names, dtype=np.float64)
        if np.isin(values, numbers).all():
            order = numbers.argsort()
            values = order[np.searchsorted(numbers[order], values)].astype(np.float64)
    classes = {text: read_class(text, names) for text in set(texts) if text}
    for row in np.flatnonzero(texts != ""):
        if (found := classes[texts[row]]) is not None:
            values[row], texts[row] = found, ""
    return values, texts
