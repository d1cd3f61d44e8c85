"""Numbers as people read and type them."""

import math
import re
import unicodedata
from collections.abc import Iterable

_DASHES = str.maketrans(dict.fromkeys("−‐‒–—", "-") | {"。": ".", "∞": "inf"})
_PLAIN = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_WORDS = {"": math.nan, "nan": math.nan, "true": 1.0, "false": 0.0}


def fixed(value: float) -> str:
    """Four decimals; scientific below 1e-4 and from 1e9."""
    return f"{value + 0.0:.4f}" if _is_plain(value) else f"{value:.4e}"


def typeset(value: float) -> str:
    """`fixed` with real minus and infinity signs, and shorter where it is scientific."""
    text = fixed(value)
    return with_signs(f"{value:.2e}" if "e" in text else text)


def brief(value: float) -> str:
    """`typeset` without trailing zeros, for numbers inside a sentence or a sum."""
    digits, e, exponent = typeset(value).partition("e")
    return digits.rstrip("0").removesuffix(".") + e + exponent


def percent(share: float, decimals: int = 0) -> str:
    """With more decimals where it would pass for none or all."""
    while decimals < 6 and 0 < min(share, 1 - share) < 10.0 ** -(decimals + 2):
        decimals += 1
    return f"{share:.{decimals * (0 < share < 1)}%}"


def decimals_needed(values: Iterable[float]) -> int:
    """The fewest, up to four, for a column. 0.99999 is not round, but a float32's 0.1 is."""
    needed = 0
    for value in values:
        if _is_plain(value):
            needed = max(needed, len(f"{value:.6f}".rstrip("0").partition(".")[2]))
            if needed >= 4:
                return 4
    return needed


def in_column(value: float, decimals: int) -> str:
    """`brief`, but with the decimals of its column."""
    return f"{value + 0.0:.{decimals}f}".replace("-", "−") if _is_plain(value) else brief(value)


def operand(value: float) -> str:
    """`brief`, in brackets where its sign would follow an operator."""
    return f"({brief(value)})" if value < 0 else brief(value)


def exact(value: float) -> str:
    """The shortest text that reads back as the same number; nothing for an empty cell."""
    return "" if math.isnan(value) else repr(float(value) + 0.0).removesuffix(".0")


def python_literal(value: float) -> str:
    return repr(value) if math.isfinite(value) else f'float("{value}")'


def with_signs(text: str) -> str:
    text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text) if "e" in text else text
    return text.replace("-", "−").replace("inf", "∞").replace("nan", "NaN")


def plain_punctuation(text: str) -> str:
    """Full-width and typographic characters as their ASCII twins."""
    if text.isascii():
        return text
    # Raised digits and fractions stay, or 10² would read as 102.
    return re.sub(r"[^\x00-\x7f²³¹¼-¾⁰-₉⅐-⅞]+", _plain_run, text)


def _is_plain(value: float) -> bool:
    return value == 0 or 1e-4 <= abs(value) < 1e9


def _plain_run(run: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", run[0]).translate(_DASHES)


def read_number(text: str) -> float | None:
    """What was typed in a cell: NaN when it is empty, None when it is not surely one number."""
    text = plain_punctuation(text).strip().lower()
    if text in _WORDS:
        return _WORDS[text]
    if text.endswith("%"):
        text = text[:-1] + "/100"
    numerator, slash, denominator = text.partition("/")
    top, bottom = _decimal(numerator), _decimal(denominator) if slash else 1.0
    return None if top is None or not bottom or math.isinf(bottom) else top / bottom


def _decimal(text: str) -> float | None:
    text = text.strip()
    if _THOUSANDS.fullmatch(text) or text.endswith(","):  # 1,250 is 1.25 to some and 1250 to others
        return None
    text = text.replace(",", ".")
    return float(text) if _PLAIN.fullmatch(text) else None
