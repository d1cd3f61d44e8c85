"""The names in a table's header."""

import re
from collections.abc import Sequence
from itertools import takewhile


def shared_start(names: Sequence[Sequence[str]]) -> int:
    """How many words all the names start with."""
    return sum(1 for _ in takewhile(lambda same: len(set(same)) == 1, zip(*names, strict=False)))


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join([*names[:most], "…"] if len(names) > most else names)


def class_names(headers: Sequence[str]) -> tuple[str, ...]:
    """Headers without the words that they all share: logit_cat and logit_dog are cat and dog."""
    if len(headers) < 2:
        return ()
    words = [re.split(r"([\s_:.()\[\]-]+)", header) for header in headers]
    start, end = shared_start(words), shared_start([each[::-1] for each in words])
    names = tuple("".join(each[start : len(each) - end]) for each in words)
    return names if all(names) else tuple(headers)


def order_by_name(headers: Sequence[str], wanted: Sequence[str]) -> list[int] | None:
    """For each wanted name, the header that has it; None unless the names are the same."""
    own, others = ([name.casefold() for name in class_names(each)] for each in (headers, wanted))
    place = {name: column for column, name in enumerate(own)}
    is_same = own and len(place) == len(own) == len(others) and set(own) == set(others)
    return [place[name] for name in others] if is_same else None
