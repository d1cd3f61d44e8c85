from string import Formatter, Template

import polib

from tests.messages import RESOURCES, messages

CATALOGUE = {entry.msgid: entry for entry in polib.pofile(str(RESOURCES / "zh_CN.po"))}


def placeholders(text, is_caption):
    if is_caption:
        return set(Template(text).get_identifiers())
    return {field[1:] for field in Formatter().parse(text) if field[1]}


def test_the_catalogue_has_exactly_the_products_texts():
    assert {text for text, entry in CATALOGUE.items() if entry.translated()} == set(messages())


def test_placeholders_match():
    for text, (plural, source) in messages().items():
        entry, is_caption = CATALOGUE[text], source.startswith("lessons/")
        translation = entry.msgstr_plural[0] if plural else entry.msgstr
        assert placeholders(translation, is_caption) == placeholders(plural or text, is_caption), (
            text
        )
