"""Finding a loss by any of its names or by its task, in English or Chinese."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from lossviz.losses.base import Loss
from lossviz.losses.catalogue import GROUPS, LOSSES, loss_named
from lossviz.text import language
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# The words for a task, and its losses from the most usual down.
_TASKS = {
    "regression 回归": "mse l1 huber smooth_l1 rmse log_cosh quantile gaussian_nll poisson_nll",
    "binary BinaryClassification 二分类 二元分类 二值分类": (
        "bce_with_logits bce focal hinge soft_margin"
    ),
    "multiclass MulticlassClassification 多分类 多类分类": (
        "cross_entropy categorical_cross_entropy nll multi_margin"
    ),
    "classification 分类": (
        "cross_entropy categorical_cross_entropy nll bce_with_logits bce focal hinge multi_margin"
    ),
    "multilabel MultilabelClassification 多标签 多标签分类": (
        "bce_with_logits bce multilabel_soft_margin multilabel_margin"
    ),
    "imbalance imbalanced 不平衡 不均衡 类别不平衡 样本不均衡": "focal dice",
    "segmentation 分割 图像分割 语义分割": "dice focal cross_entropy",
    "detection ObjectDetection 检测 目标检测": "iou smooth_l1 focal",
    "MetricLearning 度量学习 对比学习": "triplet_margin cosine_embedding hinge_embedding",
}
# It ends many names, and tells none apart.
_LOSS = re.compile(r"(loss(function)?|损失(函数)?)$")
# A shorter piece of a Latin word is in too many others: the "ce" of Dice.
_LEAST_PIECE = 3


def found(query: str) -> list[type[Loss]]:
    """The losses that a query fits, the most fitting first. An empty one fits all, in order."""
    words = [word for word in map(_bare, _words(query)) if word and word != "function"]
    whole = "".join(words)
    if not whole:
        return list(LOSSES.values())
    names = {loss: _names(loss, whole) for loss in LOSSES.values()}
    tasks = {task: [LOSSES[name] for name in own.split()] for task, own in _TASKS.items()}

    def has_words(texts: list[str]) -> bool:
        return all(any(_holds(text, word) for text in texts) for word in words)

    ranked = [
        *_named(whole),
        *(loss for task in tasks if whole in _spellings(task.split()) for loss in tasks[task]),
        *(loss for loss in names if any(s.startswith(whole) for s in _spellings(names[loss]))),
        *(loss for loss in names if has_words(names[loss])),
        *(loss for task in tasks if has_words(task.split()) for loss in tasks[task]),
        *(loss for group in GROUPS if has_words(_wordings(group, whole)) for loss in GROUPS[group]),
    ]
    return list(dict.fromkeys(ranked))


def loss_called(name: object) -> tuple[type[Loss], dict[str, Any]]:
    """By any of its names, with the options that the name implies, as SquaredHinge does."""
    if isinstance(name, str) and name in LOSSES:
        return LOSSES[name], {}
    (whole,) = _spellings([name if isinstance(name, str) else ""])
    for loss in _named(whole):
        variants = (own for alias, own in loss.variants.items() if [whole] == _spellings([alias]))
        return loss, dict(next(variants, {}))
    spelt = {s: loss for loss in reversed(LOSSES.values()) for s in _spellings(_names(loss, whole))}
    alike = [spelt[each] for each in get_close_matches(whole, spelt, 2, cutoff=0.7)]
    if near := [*dict.fromkeys(loss.name for loss in found(str(name)) + alike if whole)][:3]:
        message = Message("There is no loss {name!r}. Did you mean {near}?")
        raise InputError(message.filled(name=name, near=" / ".join(near)))
    return loss_named(name), {}


def _named(whole: str) -> list[type[Loss]]:
    """Its name in code comes first: "bce" also begins the title of `bce_with_logits`."""
    named = [loss for loss in LOSSES.values() if whole and whole in _spellings(_names(loss, whole))]
    return sorted(
        named, key=lambda loss: whole not in _spellings([loss.name, loss.torch_function()])
    )


def _names(loss: type[Loss], query: str) -> list[str]:
    titles = _wordings(loss.title, query)
    short = [re.split(r"[(（]", title)[0] for title in titles]
    return [
        loss.name,
        loss.torch_function(),
        *titles,
        *short,
        *loss.aliases.split(),
        *loss.variants,
    ]


def _wordings(message: Message, query: str) -> list[str]:
    """Reading a catalogue takes a moment, which a query in Latin letters is spared."""
    others = () if query.isascii() else language.LANGUAGES
    template = message.template
    return [
        str(message),
        template,
        *(language.catalogue(each).gettext(template) for each in others),
    ]


def _holds(text: str, word: str) -> bool:
    if word.isascii() and len(word) < _LEAST_PIECE:
        return any(each.startswith(word) for each in _words(text))
    # With its "loss", which may be half typed.
    return word in "".join(_words(text)) or f"{_spellings([text])[0]}loss".startswith(word)


def _spellings(names: Iterable[str]) -> list[str]:
    return [_bare("".join(_words(name))) for name in names]


def _bare(word: str) -> str:
    return _LOSS.sub("", word)


def _words(text: str) -> list[str]:
    # What comes before the last dot of nn.MSELoss() or keras.losses.Huber says nothing.
    return re.findall(r"[^\W_]+", text.casefold().rpartition(".")[2])
