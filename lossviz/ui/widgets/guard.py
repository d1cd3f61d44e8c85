"""Keeps an exception from reaching Qt from the handler of an event."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

from lossviz.losses.numerics import quietly

P = ParamSpec("P")


def guarded(method: Callable[P, None]) -> Callable[P, None]:
    """PySide leaves such an exception pending while Qt carries on, and that can crash."""
    quiet = quietly(method)

    @wraps(method)
    def reporting(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            quiet(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return reporting
