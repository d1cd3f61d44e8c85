"""The field's terms in both languages, for explaining whichever one the mouse is over."""

import re
from functools import lru_cache
from typing import NamedTuple

from lossviz.text.message import Message


class Term(NamedTuple):
    english: str
    chinese: str
    meaning: Message


TERMS = (
    Term("loss", "损失", Message("One number for how wrong the predictions are.")),
    Term("gradient", "梯度", Message("How fast the loss changes as each number changes.")),
    Term("prediction", "预测值", Message("The model’s output.")),
    Term("target", "真实值", Message("The correct output, or ground truth.")),
    Term(
        "logit",
        "对数几率",
        Message("A raw score, which sigmoid or softmax turns into a probability."),
    ),
    Term("activation", "激活函数", Message("A function applied to the model’s raw output.")),
    Term("reduction", "归约", Message("How the terms of a loss become one number.")),
    Term("landscape", "损失地形", Message("The loss as a height above two of the numbers.")),
    Term("sigmoid", "S 形函数", Message("Squashes one number to between 0 and 1.")),
    Term(
        "softmax",
        "归一化指数函数",
        Message("Turns a row of scores into probabilities that sum to 1."),
    ),
    Term("cross-entropy", "交叉熵", Message("The mean surprise, −ln p, at the true outcome.")),
    Term(
        "entropy",
        "熵",
        Message("A distribution’s own uncertainty: the least cross-entropy it allows."),
    ),
    Term(
        "KL divergence",
        "KL 散度",
        Message("How much cross-entropy exceeds the entropy. It is 0 for a perfect match."),
    ),
    Term(
        "likelihood",
        "似然",
        Message("The probability that the model gave to what really happened."),
    ),
    Term(
        "NLL",
        "负对数似然",
        Message("Negative log-likelihood: −ln of the true outcome’s probability."),
    ),
    Term("BCE", "二元交叉熵", Message("Binary cross-entropy, for labels that are each 0 or 1.")),
    Term("MSE", "均方误差", Message("Mean squared error.")),
    Term("L1", "平均绝对误差", Message("Mean absolute error.")),
    Term("residual", "残差", Message("The prediction minus the target.")),
    Term("margin", "间隔", Message("How far the right answer leads.")),
    Term("outlier", "离群值", Message("A value far from all the others.")),
    Term("median", "中位数", Message("The middle value: half lie above it and half below.")),
    Term("one-hot", "独热", Message("A row with 1 at the true class and 0 elsewhere.")),
    Term(
        "label smoothing",
        "标签平滑",
        Message("Moving a little of each target to the other classes."),
    ),
    Term("focal", "焦点损失", Message("BCE with easy examples down-weighted.")),
    Term("learning rate", "学习率", Message("What the gradient is multiplied by to make a step.")),
    Term("momentum", "动量", Message("Adds up past gradients, as a rolling ball gathers speed.")),
    Term("optimiser", "优化器", Message("The rule that turns gradients into steps.")),
    Term(
        "chain rule",
        "链式法则",
        Message("The slope of a chain of functions is the product of their slopes."),
    ),
)
_BY_SPELLING = {name.lower(): term for term in TERMS for name in (term.english, term.chinese)}


def _any_of(names: list[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_ENGLISH, _CHINESE = _any_of([t.english for t in TERMS]), _any_of([t.chinese for t in TERMS])
PATTERN = re.compile(rf"(?ia)(?<![a-z])({_ENGLISH})(?:s|es)?(?![a-z])|({_CHINESE})")


def term_at(match: re.Match[str]) -> Term:
    return _BY_SPELLING[(match[1] or match[2]).lower()]


@lru_cache(maxsize=512)
def terms_in(text: str) -> list[Term]:
    return list(dict.fromkeys(map(term_at, PATTERN.finditer(text))))
