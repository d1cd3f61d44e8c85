"""LaTeX as a drawing. Setting a formula takes up to 50 ms, so the usual ones ship ready."""

import hashlib
import io
from functools import cache, lru_cache
from importlib.resources import files
from zipfile import ZipFile

TYPESET_SIZE = 24
# What a formula is set in, whatever the theme: its text, its first table, and the others.
INKS = "#010101", "#020202", "#030303"


def typeset_svg(latex: str, colours: tuple[str, ...], is_inline: bool = False) -> bytes:
    """With these colours for the `INKS`. Its baseline is at y = 0."""
    svg = _inked(latex, is_inline)
    for ink, colour in zip(INKS, colours, strict=False):
        svg = svg.replace(ink.encode(), colour.encode())
    return svg


def stored_name(latex: str, is_inline: bool) -> str:
    return hashlib.sha256(f"{is_inline} {latex}".encode()).hexdigest()[:16] + ".svg"


def set_afresh(latex: str, is_inline: bool) -> bytes:
    import ziamath

    ziamath.config.svg2 = False  # Qt reads only SVG 1.2 Tiny
    ziamath.config.precision = 2
    svg = ziamath.Latex(latex, size=TYPESET_SIZE, color=INKS[0], inline=is_inline).svg()
    # Otherwise Qt outlines each letter in black when it exports vectors.
    return svg.replace("<path ", '<path stroke-width="0" ').encode()


@lru_cache(maxsize=256)
def _inked(latex: str, is_inline: bool) -> bytes:
    name = stored_name(latex, is_inline)
    return _stored().read(name) if name in _stored().namelist() else set_afresh(latex, is_inline)


@cache
def _stored() -> ZipFile:
    return ZipFile(io.BytesIO((files("lossviz_resources") / "formulas.zip").read_bytes()))
