"""The frame of a landscape over one neuron's weight and bias."""

from collections.abc import Sequence

import numpy as np

from lossviz.analysis.training.learner import Learner
from lossviz.losses.numerics import Array, Interval, quietly


@quietly
def neuron_spans(learner: Learner, start: Interval, paths: Sequence[Array]) -> list[Interval]:
    """It holds the start and the least-squares line, and widens for the `paths`."""
    objective = learner.objective
    x, y = (
        np.clip(c, -1e70, 1e70) for c in (objective.inputs[0], objective.problem.tables[1][:, 0])
    )
    if learner.data.classes:
        goal, least = np.zeros(2), np.array([4 / max(np.abs(x).mean(), 1e-9), 4])
    else:
        weight = np.nan_to_num(((x - x.mean()) * y).mean() / x.var(), posinf=0, neginf=0)
        goal = np.array([weight, y.mean() - weight * x.mean()])
        least = np.maximum(np.abs(goal) / 2, 1e-3)
    reach = np.maximum(1.25 * np.abs(np.clip(start, -1e70, 1e70) - goal), least).clip(max=1e71)
    low, high = goal - reach, goal + reach
    if paths:
        seen = np.vstack(paths)
        low = np.clip(seen.min(axis=0) - 0.16 * reach, low - 4 * reach, low)
        high = np.clip(seen.max(axis=0) + 0.16 * reach, high, high + 4 * reach)
    return list(zip(low.tolist(), high.tolist(), strict=True))
