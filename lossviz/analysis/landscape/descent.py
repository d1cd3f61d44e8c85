"""Gradient descent on the predictions themselves."""

from collections.abc import Sequence

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.framing import LARGEST
from lossviz.analysis.landscape.moves import drag
from lossviz.analysis.landscape.slices import Slice
from lossviz.losses import kinds
from lossviz.losses.numerics import quietly, row_sum
from lossviz.scene.corners import uncrossed
from lossviz.scene.scene import Scene
from lossviz.scene.table import Table
from lossviz.text.errors import InputError
from lossviz.text.labels import Cell
from lossviz.text.message import Message

STEPS = 100
# Every step's table is kept, for scrubbing.
_MOST_KEPT_CELLS = 20_000_000


def default_rate(scene: Scene) -> float:
    """A probability has little room and steep walls, between which a longer step would bounce."""
    return 0.05 if np.isfinite(scene.kind(kinds.PREDICTIONS).limits).all() else 0.3


def can_move_all(scene: Scene) -> bool:
    return 2 * scene.predictions.values.size <= _MOST_KEPT_CELLS


def descent_length(scene: Scene) -> int:
    """Each step keeps the whole table if it may move all of it, and otherwise its rows' sums."""
    rows, columns = scene.predictions.shape
    return max(min(STEPS, _MOST_KEPT_CELLS // (rows * (columns if can_move_all(scene) else 1))), 2)


class Descent:
    """Steps are worked out when they are first asked for."""

    def __init__(self, start: Evaluation, cells: Sequence[Cell]) -> None:
        self._cells = cells
        self._steps = [start]
        self.length = descent_length(start.scene)
        self.stopped: Message | None = None

    def forget_after(self, step: int) -> None:
        del self._steps[step + 1 :]
        self.stopped = None

    def reach(self, step: int, rate: float, moves_all: bool) -> int:
        """Go on as far as `step`, and say how far that got."""
        while len(self._steps) <= step and not self.stopped:
            last = self._steps[-1]
            try:
                self._steps.append(Evaluation(self._next(last, rate, moves_all), last))
            except InputError:
                message = Message(
                    "The descent stopped at step {step}: it diverges or leaves the domain. Lower "
                    "the rate."
                )
                self.stopped = message.filled(step=len(self._steps))
        return min(step, len(self._steps) - 1)

    def scene(self, step: int) -> Scene:
        return self._steps[step].scene

    def trail(self, step: int) -> list[Evaluation]:
        return self._steps[: step + 1]

    @quietly
    def _next(self, now: Evaluation, rate: float, moves_all: bool) -> Scene:
        inputs, kind = now.problem.inputs, now.problem.kind
        if moves_all:
            before, slopes = inputs, now.gradient()
        else:
            before = np.array([inputs[cell] for cell in self._cells])
            slopes = np.ravel(Slice(now, self._cells, as_dragged=True).slopes(*before[:, None]))
        after = before - rate * slopes
        start = self._steps[0]
        moved = start.problem.inputs[slice(None) if moves_all else [r for r, _ in self._cells]]
        largest = np.abs(np.nan_to_num(moved, posinf=0, neginf=0)).max()
        size = 1 + largest + abs(start.value)
        if (np.isfinite(before) & ~(np.abs(after) < min(1e9 * size, LARGEST))).any():
            raise InputError(Message("The step is too large."))
        if not moves_all:
            return drag(now.scene, self._cells, after.tolist())
        after = uncrossed(inputs, after.clip(*kind.limits), now.scene.labels)
        if kind is kinds.DISTRIBUTION and inputs.shape[1] > 1:
            after = (after * row_sum(inputs) / row_sum(after)).clip(*kind.domain)
        return now.scene.with_tables({kinds.PREDICTIONS: Table(after)})
