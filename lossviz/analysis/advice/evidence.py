"""Whether numbers between 0 and 1 are probabilities, or logits that lie there by chance.

A fresh model's logits are a narrow bell near 0, which is often all positive.
"""

from math import log

import numpy as np

from lossviz.losses.numerics import Array

_MOST_CELLS = 20_000
# A fresh model's logits seldom exceed these without some being negative. Its probabilities do.
_MOST_MEAN, _MOST_LOGIT = 0.4, 0.75
# The logarithm of the odds against chance that count as evidence.
_LOG_ODDS = log(100)
# Logits are no exact bell, so many of them would otherwise add up to any odds.
_SLIGHT_SKEW = 0.12


def are_unlike_logits(values: Array, labels: Array) -> bool:
    """For `values` that all lie between 0 and 1."""
    every = -(-values.size // _MOST_CELLS)
    values, labels = values[::every].ravel(), labels[::every].ravel().clip(0, 1)
    if values.size < 2:
        return False
    if values.mean() > _MOST_MEAN or values.max() > _MOST_LOGIT:
        return True
    # An answer of "yes" is rare among small logits, so then it is enough to beat a constant.
    needed = 0 if values.max() > 0.5 else _LOG_ODDS
    return _log_odds_of_labels(values, labels) > needed or _crowd_against_zero(values)


def _crowd_against_zero(values: Array) -> bool:
    """Whether they are far more like the sigmoid of a bell than like a bell."""
    p = values[values > 0]  # zeros are what an empty table is filled with
    if p.size < 2 or not np.ptp(p):
        return False
    log_odds_each = np.log(p.std() / np.log(p / (1 - p)).std()) - np.log(p * (1 - p)).mean()
    return bool(log_odds_each > max(_LOG_ODDS / p.size, _SLIGHT_SKEW))


def _log_odds_of_labels(values: Array, labels: Array) -> float:
    """How much better the values foretell the labels, as probabilities, than any constant."""

    def log_likelihood(p: Array) -> float:
        p = p.clip(1e-4, 1 - 1e-4)
        return float((labels * np.log(p) + (1 - labels) * np.log1p(-p)).sum())

    return log_likelihood(values) - log_likelihood(labels.mean(keepdims=True))
