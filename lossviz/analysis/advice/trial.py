"""What the loss would be after a fix."""

from dataclasses import replace

import numpy as np

from lossviz.analysis.advice.findings import Advice
from lossviz.analysis.evaluation.evaluation import try_evaluating
from lossviz.analysis.evaluation.stepwise import Work, value_of
from lossviz.analysis.evaluation.validation import unchecked_problem
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError

_MOST_AT_ONCE, MOST_REWRITTEN = 200_000, 15_000_000


def tried(scene: Scene, advice: Advice) -> Work[Advice]:
    """With its outcome, unless the fix leaves no loss or would rewrite a huge table."""
    fix, size = advice.fix, scene.predictions.values.size
    if fix is None or advice.is_aside or advice.outcome is not None:
        return advice
    if size > MOST_REWRITTEN and not fix.is_light:
        return advice
    try:
        fixed = fix.edit(scene)
        if size > _MOST_AT_ONCE:
            value = yield from value_of(unchecked_problem(fixed))
        else:
            value = getattr(try_evaluating(fixed)[0], "value", np.nan)
    except (InputError, ValueError, IndexError):  # the tables no longer fit each other
        return advice
    return advice if np.isnan(value) else replace(advice, outcome=value)
