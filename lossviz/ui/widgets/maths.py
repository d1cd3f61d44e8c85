"""LaTeX as a drawing."""

from functools import lru_cache

import ziamath

# Qt reads only SVG 1.2 Tiny.
ziamath.config.svg2 = False
TYPESET_SIZE = 24


@lru_cache(maxsize=256)
def typeset_svg(latex: str, colour: str, is_inline: bool = False) -> bytes:
    """Its baseline is at y = 0."""
    svg = ziamath.Latex(latex, size=TYPESET_SIZE, color=colour, inline=is_inline).svg()
    # Otherwise Qt outlines each letter in black when it exports vectors.
    return svg.replace("<path ", '<path stroke-width="0" ').encode()
