"""Every loss, in the order of the selector."""

from lossviz.losses import (
    binary,
    boxes,
    custom,
    distillation,
    distributions,
    imbalance,
    likelihood,
    margins,
    multilabel_margin,
    regression,
    robust,
    similarity,
)
from lossviz.losses.base import Loss
from lossviz.losses.kinds import TARGETS
from lossviz.text.errors import look_up
from lossviz.text.message import Message

GROUPS: dict[Message, tuple[type[Loss], ...]] = {
    Message("Regression"): (
        regression.MeanSquaredError,
        regression.L1,
        robust.Huber,
        robust.SmoothL1,
        regression.RootMeanSquaredError,
        robust.LogCosh,
        robust.Quantile,
        boxes.IntersectionOverUnion,
    ),
    Message("Multi-class classification"): (
        likelihood.CrossEntropy,
        likelihood.CategoricalCrossEntropy,
        likelihood.NegativeLogLikelihood,
    ),
    Message("Binary labels"): (
        binary.BinaryCrossEntropyWithLogits,
        binary.BinaryCrossEntropy,
        imbalance.Focal,
        imbalance.Dice,
        binary.MultiLabelSoftMargin,
    ),
    Message("Distributions and counts"): (
        distributions.KullbackLeibler,
        distillation.Distillation,
        distributions.Poisson,
        distributions.Gaussian,
    ),
    Message("Margins"): (
        margins.Hinge,
        margins.SoftMargin,
        margins.MultiMargin,
        multilabel_margin.MultiLabelMargin,
    ),
    Message("Similarity and ranking"): (
        similarity.Triplet,
        similarity.CosineEmbedding,
        similarity.MarginRanking,
        similarity.HingeEmbedding,
    ),
    Message("Your own"): (custom.Custom,),
}
LOSSES = {loss.name: loss for group in GROUPS.values() for loss in group}
_OPTIONS = [each for loss in LOSSES.values() for each in loss.options().values()]
REDUCTION_KEYS = {each.key for each in _OPTIONS if each.is_reduction}
UNSHARED_KEYS = {each.key for each in _OPTIONS if not each.is_shared}


def can_compare(loss: type[Loss]) -> bool:
    """Whether it takes only predictions and the plain targets that other losses could share."""
    return [role.key for role in loss.roles[1:]] == [TARGETS] and not loss.takes_boxes()


def loss_named(name: object) -> type[Loss]:
    return look_up(name, LOSSES, Message("There is no loss {name!r}. Choose one of: {known}."))
