"""The one view for each kind of picture."""

from collections.abc import Callable

from lossviz.analysis.landscape.simplex import has_distribution
from lossviz.analysis.pictures import (
    boxes,
    class_shares,
    likelihoods,
    margin_lines,
    masks,
    residuals,
    vectors,
    yes_or_no,
)
from lossviz.analysis.pictures.marks import Figure
from lossviz.analysis.pictures.subject import Subject
from lossviz.losses.numerics import quietly
from lossviz.losses.presentation import Picture

VIEWS: dict[Picture, Callable[[Subject], Figure]] = {
    Picture.NUMBERS: residuals.draw,
    Picture.CLASSES: class_shares.draw,
    Picture.YES_OR_NO: yes_or_no.draw,
    Picture.MARGINS: margin_lines.draw,
    Picture.BELL: likelihoods.bells,
    Picture.COUNTS: likelihoods.counts,
    Picture.TRIPLET: vectors.triplets,
    Picture.ANGLES: vectors.angles,
    Picture.MASKS: masks.draw,
    Picture.BOXES: boxes.draw,
}


@quietly
def figure_of(subject: Subject, as_distributions: bool = False) -> Figure:
    """`as_distributions` sets a row beside its target, whatever the loss, where both are shares."""
    if as_distributions and has_distribution(subject.scene):
        return class_shares.draw(subject, as_distributions=True)
    return VIEWS[subject.evaluation.loss.picture](subject)
