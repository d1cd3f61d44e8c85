"""Each picture for a slide, by the name that lesson files use, and the scenes that it suits."""

from collections.abc import Callable
from typing import NamedTuple

from lossviz.analysis.evaluation.guessing import has_yardsticks
from lossviz.analysis.landscape.simplex import has_distribution
from lossviz.analysis.pictures.figures import figure_of
from lossviz.analysis.pictures.marks import Figure
from lossviz.analysis.pictures.subject import Subject
from lossviz.analysis.slides import backpropagation, classes, costs, curves, entropy, overflow
from lossviz.analysis.slides.masking import masked, without_arrows
from lossviz.losses import kinds
from lossviz.losses.catalogue import loss_named
from lossviz.losses.kinds import PREDICTIONS
from lossviz.losses.numerics import quietly
from lossviz.losses.presentation import Picture
from lossviz.scene.scene import Scene
from lossviz.text.message import Message


class SlidePicture(NamedTuple):
    title: Message
    draw: Callable[[Subject], Figure]
    suits: Callable[[Scene], bool] = lambda _: True

    @quietly
    def figure(self, subject: Subject) -> Figure | None:
        """It has no gradient arrows, which a lesson may not have come to yet."""
        return without_arrows(self.draw(subject)) if self.suits(subject.scene) else None


def _own_picture(subject: Subject) -> Figure:
    figure, panes = figure_of(subject), []
    for pane in figure.panes:
        pane = masked(pane) if subject.is_hidden else pane
        is_alone = len(figure.panes) == 1 == subject.scene.predictions.shape[0]
        panes.append(pane._replace(title="") if is_alone else pane)
    return figure._replace(panes=panes)


def _is(picture: Picture) -> Callable[[Scene], bool]:
    return lambda scene: scene.loss_type.picture is picture


_has_classes = _is(Picture.CLASSES)


def _has_logits(scene: Scene) -> bool:
    return scene.kind(PREDICTIONS) is kinds.LOGIT and scene.second_key == kinds.TARGETS


def _has_class_logits(scene: Scene) -> bool:
    return _has_classes(scene) and scene.kind(PREDICTIONS) is kinds.LOGIT


def _has_distributions(scene: Scene) -> bool:
    return _has_classes(scene) and has_distribution(scene)


def _has_class_models(scene: Scene) -> bool:
    models = scene.pages.models
    return bool(models and all(loss_named(m.loss).picture is Picture.CLASSES for m in models.sides))


SLIDE_PICTURES = {
    "simple_picture": SlidePicture(Message("The picture, without arrows"), _own_picture),
    "loss_curve": SlidePicture(Message("Loss curve and its minimum"), curves.loss_curve),
    "tangent": SlidePicture(Message("Loss curve and its slope"), curves.tangent),
    "against_square": SlidePicture(
        Message("Loss beside the square"), curves.against_the_square, _is(Picture.NUMBERS)
    ),
    "sigmoid": SlidePicture(Message("Sigmoid"), curves.sigmoid_curve, _has_logits),
    "bell": SlidePicture(Message("Bell and parabola"), curves.bell_and_parabola, _is(Picture.BELL)),
    "scores": SlidePicture(Message("Scores"), classes.inputs, _has_classes),
    "probabilities": SlidePicture(Message("Probabilities"), classes.probabilities, _has_classes),
    "logits": SlidePicture(
        Message("Logits and probabilities"), classes.logits_and_probabilities, _has_classes
    ),
    "softmax": SlidePicture(
        Message("Softmax, step by step"), classes.softmax_steps, _has_class_logits
    ),
    "sigmoid_and_softmax": SlidePicture(
        Message("Sigmoid and softmax"), classes.sigmoid_and_softmax, _has_class_logits
    ),
    "product": SlidePicture(Message("Product of probabilities"), classes.product, _has_classes),
    "surprise": SlidePicture(Message("The curve of −ln p"), classes.surprise, _has_classes),
    "grids": SlidePicture(Message("Grid of scores"), classes.grids, _has_classes),
    "entropy": SlidePicture(Message("Entropy as an area"), entropy.entropy, _has_distributions),
    "cross_entropy": SlidePicture(
        Message("Cross-entropy as an area"), entropy.cross_entropy, _has_distributions
    ),
    "overflow": SlidePicture(Message("Overflow"), overflow.draw, _has_class_logits),
    "backpropagation": SlidePicture(
        Message("Backpropagation through one unit"),
        backpropagation.draw,
        backpropagation.is_a_chain,
    ),
    "cell_costs": SlidePicture(
        Message("Cost of each cell"), classes.cell_costs, _is(Picture.YES_OR_NO)
    ),
    "row_costs": SlidePicture(
        Message("Loss by row"), costs.row_costs, lambda scene: scene.loss_or_default.degree == 1
    ),
    "against_guessing": SlidePicture(
        Message("Loss by row, against guessing"), costs.against_guessing, has_yardsticks
    ),
    "model_confidence": SlidePicture(
        Message("Two models’ confidence"), costs.model_confidence, _has_class_models
    ),
    "model_costs": SlidePicture(
        Message("Two models’ loss by row"), costs.model_costs, lambda s: bool(s.pages.models)
    ),
}
