"""Text and formulas whose $names are read from the live scene, so that edits leave them true."""

import math
import re
from string import Template

import numpy as np

from lossviz.lessons.facts import Facts, fact_named
from lossviz.losses.numerics import quietly
from lossviz.losses.typed.parser import parse
from lossviz.text.errors import InputError
from lossviz.text.message import Message

# The largest number that a typed formula may hold.
_HUGE = 9e307
# What follows it in a caption, such as “Drag the point”, would be of no use on paper.
_ON_SCREEN = re.compile(r"\$on_screen(?![A-Za-z0-9_]) ?")


def for_paper(caption: str) -> str:
    return _ON_SCREEN.split(caption)[0].rstrip()


def filled(text: str, facts: Facts, is_hidden: bool = False) -> str:
    """A name that is not known stays as it was typed."""
    template, values = Template(_ON_SCREEN.sub("", text)), {}
    for name in template.get_identifiers():
        if (fact := fact_named(name)) and is_hidden and not fact.is_given:
            values[name] = "?"
        elif fact:
            value = facts.value(name)
            values[name] = "—" if value is None else fact.written(round(value, 12))
    return template.safe_substitute(values)


def unknown_name(text: str) -> Message | None:
    template = Template(_ON_SCREEN.sub("", text))
    names = (name for name in template.get_identifiers() if not fact_named(name))
    return next((Message("There is no live number called ${name}.", name=n) for n in names), None)


@quietly
def computed(formula: str, facts: Facts) -> float | None:
    """None while it has no value. A comparison gives 1 or 0. Raises `InputError` if it is wrong."""
    if cause := unknown_name(formula):
        raise InputError(cause)
    template = Template(" * ".join(f"({each})" for each in re.split(r"\band\b|且", formula)))
    values = {name: facts.value(name) for name in template.get_identifiers()}
    known = {name: v for name, v in values.items() if v is not None and not math.isnan(v)}
    numbers = {name: f"({np.clip(known.get(name, 1), -_HUGE, _HUGE):.12g})" for name in values}
    try:
        tree = parse(template.safe_substitute(numbers))
    except InputError:
        tree = None
    if tree is None or not tree.is_constant:
        raise InputError(
            Message(
                "“{formula}” cannot be read. A live number starts with $, as in 2 * $loss.",
                formula=formula,
            )
        )
    value = float(tree.value(np.zeros(()), np.zeros(())))
    return None if len(known) < len(values) or math.isnan(value) else value
