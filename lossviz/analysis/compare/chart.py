"""Many losses along one shared axis, for one prediction whose target is 0 or the true label."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.curves import CellSlice, Curves, Kink
from lossviz.analysis.landscape.sampling import last
from lossviz.losses import kinds
from lossviz.losses.activations import IDENTITY, activation_for
from lossviz.losses.base import Loss
from lossviz.losses.catalogue import LOSSES, can_compare
from lossviz.losses.kinds import Width
from lossviz.losses.numerics import Array, Interval, sigmoid
from lossviz.losses.options import Option, Weights
from lossviz.scene.arguments import read_arguments
from lossviz.text.message import Message


class ChartAxis(NamedTuple):
    title: Message
    meaning: Message
    span: Interval
    # The losses and the probe that it opens with.
    losses: tuple[str, ...]
    probe: float


AXES = {
    "residual": ChartAxis(
        Message("Residual"), Message("residual p − y"), (-3, 3), ("mse", "l1", "huber"), 1.5
    ),
    "probability": ChartAxis(
        Message("Probability"),
        Message("probability given to the true label"),
        (0.01, 0.99),
        ("bce", "mse", "focal"),
        0.2,
    ),
    "logit": ChartAxis(
        Message("Logit"),
        Message("logit of the true label; sigmoid turns it into p"),
        (-5, 5),
        ("bce_with_logits", "mse", "focal"),
        -3,
    ),
    "margin": ChartAxis(
        Message("Margin"),
        Message("margin y × score"),
        (-2, 3),
        ("hinge", "soft_margin", "mse"),
        0.5,
    ),
}


def losses_along(axis: str) -> list[type[Loss]]:
    def fits(kind: kinds.Kind) -> bool:
        is_from_logit = kind in (kinds.LOGIT, kinds.SCORE) or activation_for(kind) is not IDENTITY
        return kind is kinds.REAL or (is_from_logit and axis != "residual")

    return [
        loss
        for loss in LOSSES.values()
        if can_compare(loss)
        and fits(loss.roles[0].kind)
        and loss.roles[1].kind is not kinds.CLASS_LIST
    ]


def charted_options(name: str) -> dict[str, Option]:
    """Those options of a loss that shape its line."""
    return {
        option: described
        for option, described in LOSSES[name].options().items()
        if described.is_shared and not described.is_reduction and not isinstance(described, Weights)
    }


def line_subject(name: str, axis: str, options: Mapping[str, object]) -> object:
    """All that a loss's line depends on."""
    keys = [described.key for described in LOSSES[name].options().values()]
    return axis, {key: options[key] for key in keys if key in options}


class ChartLine:
    """A loss for classes is shown on two classes, the other one's logit being 0."""

    def __init__(self, name: str, axis: str, options: Mapping[str, object]) -> None:
        loss = LOSSES[name]
        self.title, self.subject = loss.title, line_subject(name, axis, options)
        self._is_probability = axis == "probability"
        kind = loss.roles[0].kind
        is_squashed = kind is kinds.REAL and axis in ("probability", "logit")
        activation = activation_for(kinds.PROBABILITY if is_squashed else kind).name
        tables: list[object] = [[0], [0 if axis == "residual" else 1]]
        if loss.picks_a_class:
            tables = [[[0, 0]], [0] if loss.roles[1].width is Width.ONE else [[1, 0]]]
        scene = replace(read_arguments(name, tables, {"activation": activation}), options=options)
        self._slice = CellSlice(Evaluation(scene), (0, 0))
        ends = self._logits(np.array(AXES[axis].span))
        self.curves = self._along_axis(last(self._slice.trace((ends[0], ends[1]))))

    def read_off(self, x: float) -> tuple[float, float]:
        z = self._logits(np.array([x]))
        return self._slice.values(z).item(), (self._slice.slopes(z)[0] / self._stretch(z)).item()

    def _logits(self, xs: Array) -> Array:
        return np.log(xs / (1 - xs)) if self._is_probability else xs

    def _stretch(self, z: Array) -> Array:
        return sigmoid(z) * sigmoid(-z) if self._is_probability else np.ones_like(z)

    def _along_axis(self, curves: Curves) -> Curves:
        if not self._is_probability:
            return curves
        kinks = [
            Kink(
                sigmoid(np.array(k.x)).item(),
                k.values,
                tuple(k.slopes / self._stretch(np.array(k.x))),
            )
            for k in curves.kinks
        ]
        return Curves(
            sigmoid(curves.xs), curves.values, curves.slopes / self._stretch(curves.xs), kinks
        )
