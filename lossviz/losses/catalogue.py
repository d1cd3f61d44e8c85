"""Every loss, in the order of the selector."""

from lossviz.losses import binary, likelihood, regression
from lossviz.losses.base import Loss
from lossviz.text.errors import InputError
from lossviz.text.message import Message

LOSSES: dict[str, type[Loss]] = {
    loss.name: loss
    for loss in (
        regression.MeanSquaredError,
        regression.L1,
        likelihood.CrossEntropy,
        likelihood.CategoricalCrossEntropy,
        likelihood.NegativeLogLikelihood,
        binary.BinaryCrossEntropyWithLogits,
        binary.BinaryCrossEntropy,
    )
}


def loss_named(name: object) -> type[Loss]:
    if not isinstance(name, str) or name not in LOSSES:
        known = ", ".join(LOSSES)
        raise InputError(
            Message("There is no loss {name!r}. Choose one of: {known}.", name=name, known=known)
        )
    return LOSSES[name]
