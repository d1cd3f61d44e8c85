"""What a column's name says about it. Names only break ties that the numbers leave."""

import re
from enum import Enum, auto

Words = tuple[str, ...]


class Hint(Enum):
    # Computed from the predictions, as an error or an interval is.
    DERIVED = auto()
    LOGIT = auto()
    PROBABILITY = auto()
    PREDICTION = auto()
    TARGET = auto()
    PERHAPS_PREDICTION = auto()
    PERHAPS_TARGET = auto()
    # Describes the row or the run, as an id, a fold or an input does.
    BOOKKEEPING = auto()
    NONE = auto()

    @property
    def says_prediction(self) -> bool:
        return self in (Hint.LOGIT, Hint.PROBABILITY, Hint.PREDICTION)


# Neither predictions nor targets.
AUXILIARY = (Hint.DERIVED, Hint.BOOKKEEPING)
# The first hint that has one of a name's words is the name's: `pred_label` is a prediction.
_VOCABULARY = {
    Hint.DERIVED: "err error resid residual diff std sd se var variance sigma lower upper lwr upr "
    "lo hi correct gradient entropy rank threshold abweichung fehler 误差 残差 梯度",
    Hint.LOGIT: "logit logodds",
    Hint.PROBABILITY: "prob proba probability probabilities softmax sigmoid wahrscheinlichkeit "
    "概率",
    Hint.PREDICTION: "pred predict predicted prediction hat forecast estimate estimated fitted "
    "guess vorhersage prognose 预测 估计",
    Hint.TARGET: "target label true truth actual gt gold observed obs outcome ist istwert "
    "tatsächlich 标签 目标 真实 真值 "
    "实际 观测",
    Hint.PERHAPS_PREDICTION: "p z score output out model baseline fit conf confidence student "
    "est oof ensemble naive linear logistic logreg ridge lasso tree forest rf xgb xgboost gbm lgbm "
    "catboost svm svr knn mlp 得分 分数 输出 置信度",
    Hint.PERHAPS_TARGET: "y class category mask teacher real expected measured 类别",
    Hint.BOOKKEEPING: "id idx index row unnamed epoch step batch fold seed split weight loss acc "
    "accuracy x feature feat input lag rolling trend 序号 编号 损失 权重 行",
}
_HINTS = {word: hint for hint, words in _VOCABULARY.items() for word in words.split()}
_CHINESE = "|".join(word for word in _HINTS if not word.isascii() and len(word) > 1)
# Runs of capitals, words in any case, numbers, and in Chinese the known words and what is between.
_WORD = re.compile(
    rf"y(?=hat|pred|prob|true|test)|[A-Z]+(?![a-zß-ÿ])|[A-ZÀ-Þ]?[a-zß-ÿ]+|\d+|{_CHINESE}"
    rf"|(?:(?!{_CHINESE})[^\W\d_A-Za-z])+"
)
_TRUTH = dict.fromkeys(["true", "yes", "y", "t", "positive", "pos", "是", "正", "阳性"], True)
_TRUTH |= dict.fromkeys(["false", "no", "n", "f", "negative", "neg", "否", "负", "阴性"], False)


def words_of(name: str) -> Words:
    """`trueLabel`, `true_label` and `True label` have the same words."""
    return tuple(word.casefold() for word in _WORD.findall(name))


def hint_of(words: Words) -> Hint:
    found = {_word_hint(word) for word in words}
    return next((hint for hint in Hint if hint in found), Hint.NONE)


def subject_of(words: Words) -> Words:
    """What a column is about, without its role: `price` for `predicted_price`."""
    return tuple(word for word in words if _word_hint(word) in (Hint.NONE, Hint.BOOKKEEPING))


def truth_of(words: Words) -> bool | None:
    """Whether a class is called yes or no, by any of the usual words."""
    return _TRUTH.get(words[0]) if len(words) == 1 else None


def _word_hint(word: str) -> Hint:
    return _HINTS.get(word) or _HINTS.get(word.removesuffix("s"), Hint.NONE)
