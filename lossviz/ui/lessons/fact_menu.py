"""A menu of the live numbers that a step has."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton

from lossviz.lessons.facts import FACTS, LETTERS_OF, Facts
from lossviz.lessons.templates import filled
from lossviz.text.message import tr
from lossviz.ui.widgets.controls import button_text, menu_button, named

_ABOUT = {"train": ("run", "points"), "compare": ("model",)}


def facts_on(page: str, facts: Facts) -> Iterator[tuple[str, str]]:
    """The $name and the meaning of each that has a value on this page."""
    for stem, fact in FACTS.items():
        if fact.of not in _ABOUT.get(page, ("scene", "cell")):
            continue
        for letter in LETTERS_OF.get(fact.of, [""]):
            name = f"{stem}_{letter}" if letter else stem
            if facts.value(name) is not None:
                yield (
                    f"${name}",
                    f"{fact.meaning} ({letter.upper()})" if letter else str(fact.meaning),
                )


def insert_button(
    subject: Callable[[], tuple[str, Facts]], field: Callable[[], QLineEdit]
) -> QToolButton:
    """`subject` gives the page and its facts, and `field` is where the name goes."""

    def insert(name: str) -> None:
        field().insert(f"{name} ")
        field().setFocus()

    def fill(menu: QMenu) -> None:
        page, facts = subject()
        for name, meaning in facts_on(page, facts):
            text = f"{button_text(meaning)}\t{name} = {filled(name, facts)}"
            menu.addAction(text, partial(insert, name))

    tip = tr("Insert a number that follows the scene.")
    return named(menu_button(tr("Live number"), tip, fill), "insert_fact")
