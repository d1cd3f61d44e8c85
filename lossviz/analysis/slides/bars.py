"""What the pictures with bars share."""

from collections.abc import Sequence

from lossviz.analysis.pictures.marks import Area, Colour, Mark, Scale, Tag, rectangle

SHARES = Scale((0, 1.2), ticks=[(0, "0"), (0.5, "0.5"), (1, "1")])


def slots(names: Sequence[str], title: str = "") -> Scale:
    return Scale((0, len(names)), title, [(place + 0.5, name) for place, name in enumerate(names)])


def bar(
    place: int, height: float, text: str, colour: Colour, is_strong: bool = False
) -> list[Mark]:
    x, height = place + 0.5, min(height, 1e300)
    return [
        Area(rectangle(x - 0.32, 0, x + 0.32, height), colour, 0.75 if is_strong else 0.35),
        Tag(text, (x, max(height, 0)), (0, -1), colour, is_strong, distance=0.2),
    ]
