"""How unlikely it is that chance gave an agreement, as the logarithm of the odds against it."""

import math

import numpy as np

from lossviz.losses.numerics import Array

# One in ten thousand.
CONVINCING = math.log(1e4)


def hit_evidence(hits: float, count: int, usual: float) -> float:
    """For so many hits, where each has the `usual` chance. It is Chernoff's bound."""
    usual = min(max(usual, 0.5 / max(count, 1) ** 2), 1)
    if not count or (share := hits / count) <= usual:
        return 0.0
    misses = (count - hits) * math.log((1 - share) / (1 - usual)) if share < 1 else 0
    return hits * math.log(share / usual) + misses


def chance_of_a_hit(true: np.ndarray, predicted: np.ndarray) -> float:
    """If the predictions had nothing to do with the targets."""
    length = int(max(true.max(), predicted.max())) + 1
    counts = (np.bincount(each, minlength=length) / len(each) for each in (true, predicted))
    return float(np.dot(*counts))


def correlation(first: Array, second: Array) -> float:
    """Over all the cells, each column about its own mean. 0 where it has none."""
    a, b = (each - each.mean(axis=0) for each in (first, second))
    value = float((a * b).sum() / np.sqrt((a * a).sum()) / np.sqrt((b * b).sum()))
    return value if math.isfinite(value) else 0.0


def correlation_evidence(value: float, targets: Array) -> float:
    """No more than the orders in which the targets could have come: a few may fit exactly."""
    counts = np.unique(targets[:2000], return_counts=True)[1]
    orders = math.lgamma(counts.sum() + 1) - sum(
        math.lgamma(n + 1) for n in counts.tolist() if n > 1
    )
    if value <= 0:
        return 0.0
    is_continuous = counts.max() == 1 and targets.size > 5
    evidence = -(targets.size - 2) / 2 * math.log(max(1 - value**2, 1e-12))
    return evidence if is_continuous else min(evidence, orders)
