"""Fills the shipped Qt style sheet with a theme's colours and lengths."""

import re
from functools import cache
from importlib.resources import files

from lossviz.ui.style.palette import Palette
from lossviz.ui.style.theme import Theme


def style_sheet(theme: Theme) -> str:
    """`@name` is a colour of the palette, and `1.5em` becomes pixels."""
    sheet = _coloured(theme.palette)
    sheet = re.sub(
        r"(?<=font-size: )([\d.]+)em", lambda s: f"{theme.text_px(float(s[1]))}px", sheet
    )
    return re.sub(r"([\d.]+)em\b", lambda size: f"{theme.px(float(size[1]))}px", sheet)


@cache
def _coloured(palette: Palette) -> str:
    sheet = (files("lossviz_resources") / "window.qss").read_text(encoding="utf-8")
    return re.sub(r"@(\w+)", lambda name: getattr(palette, name[1]).name(), sheet)
