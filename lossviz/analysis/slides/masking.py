"""Explore's pictures as a slide shows them."""

import re

from lossviz.analysis.pictures.marks import Figure, Handle, Mark, Pane, Square, Tag, Tiles

_LAST_NUMBER = re.compile(r"(?:≈ ?)?−?(?:\d[\d.]*(?:e−?\d+)?|∞|NaN)(?!.*[\d∞])")


def without_arrows(figure: Figure) -> Figure:
    def still(mark: Mark) -> Mark:
        if isinstance(mark, Tiles):
            return mark._replace(pulls=None)
        return mark._replace(pull=(0, 0)) if isinstance(mark, Handle) else mark

    panes = [pane._replace(marks=list(map(still, pane.marks))) for pane in figure.panes]
    return figure._replace(panes=panes)


def masked(pane: Pane, every_number: bool = False) -> Pane:
    """Results are bold, or else come last in a title. They become question marks."""

    def covered(mark: Mark) -> Mark:
        if isinstance(mark, Square):
            return mark._replace(text="?")
        if isinstance(mark, Tag) and (mark.is_bold or every_number):
            return mark._replace(text=_LAST_NUMBER.sub("?", mark.text))
        return mark

    pane = pane._replace(marks=list(map(covered, pane.marks)))
    if every_number:
        return pane
    title, across = (_LAST_NUMBER.sub("?", text) for text in (pane.title, pane.x.title))
    return pane._replace(
        title=title, x=pane.x._replace(title=across if pane.y.ticks == [] else pane.x.title)
    )
