"""The formula of a scene in LaTeX, following its activation and options."""

import re

from lossviz.losses.options import TEMPERATURE
from lossviz.scene.scene import Scene

# Commands and the words that they set are passed over, so that only symbols are left.
_WORDS = r"\\(?:mathrm|text|operatorname|begin|end)\{[^}]*\}|\\[a-zA-Z]+"
# A logit, a prediction or what stands in for either; or any other table, known by its row index.
# The loss L and the weights w have that index too, but are no tables.
_SYMBOLS = re.compile(_WORDS + r"|(?P<first>[zpa])|(?P<other>y|(?![Lw])[a-zA-Z](?=_\{?i))")
_LOGITS = re.compile(_WORDS + r"|(?P<logit>z(?:_i|_\{[^}]*\})?)")


def formula(scene: Scene) -> str:
    text = _at_temperature_one(scene)
    if scene.temperature == 1 or TEMPERATURE.key in scene.loss_type.options():
        return text
    return _LOGITS.sub(lambda found: found[0] + ("/T" if found["logit"] else ""), text)


def coloured(latex: str, first: str, others: str) -> str:
    """A formula with the symbols of its first table in one colour, and the others' in another."""

    def paint(found: re.Match[str]) -> str:
        colour = first if found["first"] else others
        return rf"{{\textcolor{{{colour}}}{{{found[0]}}}}}" if found.lastgroup else found[0]

    return _SYMBOLS.sub(paint, latex)


def _at_temperature_one(scene: Scene) -> str:
    loss = scene.loss_or_default
    activation = scene.activation_function
    tables = [scene.tables[key].values for key in scene.roles]
    # z is a logit and p a prediction; what a loss takes in place of either is called a.
    own = loss.active_roles[0].kind.symbol
    symbol = own if own in ("p", "z") else "a"
    if activation.name:
        symbol = "p" if symbol == activation.symbol == "p" else "a"
    left = "L_i" if loss.keeps_terms else "L"
    text = f"{left} = {loss.latex(tables, symbol)}"
    if activation.name:
        return rf"{text},\quad {symbol} = {activation.latex}"
    return rf"{text},\quad a = \ln p" if own == "ln p" else text
