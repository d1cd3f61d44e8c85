"""Running optimisers on neurons, and `lossviz.fit`."""

import math
import operator
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from lossviz.analysis.sampling import BUDGET, completed, in_strips
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.optimisers import optimiser_named
from lossviz.losses.catalogue import loss_named
from lossviz.losses.numerics import Array, quietly
from lossviz.scene.arguments import as_array, read_arguments
from lossviz.scene.table import MAX_CELLS
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# A parameter this many times the size of the problem will not come back.
_RUNAWAY = 1e12


@dataclass(frozen=True, eq=False)
class Fit:
    # (steps + 1, 2) and (steps + 1,), the start first. NaN from where a run stopped.
    path: Array
    losses: Array
    # Why it stopped early, or None.
    stopped: Message | None


def fit(
    loss: str,
    /,
    inputs: Any,
    targets: Any,
    *,
    start: Any = (0.0, 0.0),
    optimizer: str = "sgd",
    lr: Any = 0.1,
    steps: int = 300,
    activation: str | None = None,
    **options: Any,
) -> Fit:
    """Fit activation(w·x + b) to the targets by full-batch descent, as `torch.optim` does."""
    x, y = as_array(inputs, Message("Inputs")), as_array(targets, Message("Targets"))
    first = as_array(start, Message("Start")).ravel()
    if x.size != y.size or any(table.size not in (*table.shape, 1) for table in (x, y)):
        raise InputError(Message("Give one input and one target for each point."))
    if first.shape != (2,) or not np.isfinite(first).all():
        raise InputError(Message("start must be two finite numbers, (w, b)."))
    lr = lr.item() if getattr(lr, "shape", None) == () else lr
    if not isinstance(lr, Real) or not 0 <= float(lr) < math.inf:
        raise InputError(Message("lr must be a number, at least 0."))
    if not hasattr(steps, "__index__") or not 0 <= operator.index(steps) < MAX_CELLS / 2:
        raise InputError(
            Message("steps must be a whole number from 0 to {limit:,}.", limit=MAX_CELLS // 2 - 1)
        )
    values = read_arguments(loss, [x.ravel()] * len(loss_named(loss).roles), options).options
    neuron = Neuron(loss, activation, x.reshape(-1, 1), y.reshape(-1, 1), values)
    result = completed(run_together(neuron, [(optimizer, float(lr))], first, steps))[0]
    if result.stopped and np.isnan(result.losses[0]):
        raise InputError(result.stopped)
    return result


def run_together(
    neuron: Neuron, settings: Sequence[tuple[str, float]], start: Array, steps: int
) -> Generator[None, None, list[Fit]]:
    """One run for each optimiser and rate. They share each call into NumPy, which is the cost."""
    steppers = [(optimiser_named(name).stepper(), rate) for name, rate in settings for _ in "wb"]
    position = start.tolist() * len(settings)
    history = [position]

    @quietly
    def advance(count: int) -> None:
        nonlocal position
        for _ in range(count):
            gradients = neuron.gradients(np.array(position).reshape(-1, 2)).ravel().tolist()
            position = [
                at - rate * step(g)
                for at, g, (step, rate) in zip(position, gradients, steppers, strict=True)
            ]
            history.append(position)

    stretch = max(BUDGET // (len(settings) * len(neuron.inputs) * 4 + 1500), 1)
    for done in range(0, steps, stretch):
        if done:
            yield
        advance(min(stretch, steps - done))
    fits = []
    for path in np.array(history).reshape(steps + 1, -1, 2).swapaxes(0, 1):
        cost = 4 * len(path) * len(neuron.inputs)
        losses = yield from in_strips(lambda strip: neuron.values(*strip.T), path, cost)
        fits.append(_cut_short(neuron, path, losses))
    return fits


@quietly
def _cut_short(neuron: Neuron, path: Array, losses: Array) -> Fit:
    size = 1 + np.abs(path[0]).max() + np.abs(neuron.problem.tables[1]).max()
    has_run_away = ~(np.abs(path).max(axis=1) < _RUNAWAY * size)
    is_bad = has_run_away | ~np.isfinite(losses)
    if not is_bad.any():
        return Fit(path.copy(), losses, None)
    step = int(is_bad.argmax())
    if has_run_away[step] or np.isinf(losses[step]):
        cause = Message("Diverged at step {step}: each step overshoots further. Lower the rate.")
    else:
        cause = Message(
            "Stopped at step {step}: the output is not one that this loss takes. Add a sigmoid."
        )
    is_kept = np.arange(len(path)) < step
    return Fit(
        np.where(is_kept[:, None], path, np.nan),
        np.where(is_kept, losses, np.nan),
        cause.filled(step=step),
    )
