"""Running optimisers on neurons."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from lossviz.analysis.landscape.sampling import BUDGET, in_strips
from lossviz.analysis.training.neuron import Neuron
from lossviz.analysis.training.optimisers import optimiser_named
from lossviz.losses.numerics import Array, quietly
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
    path, losses = path.copy(), losses.copy()
    path[step:] = losses[step:] = np.nan
    return Fit(path, losses, cause.filled(step=step))
