"""The language that messages are shown in."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

LANGUAGES = ("en", "zh_CN")

code = "en"
translations = NullTranslations()


def use(language: str) -> None:
    global code, translations
    code, translations = language, catalogue(language)


@cache
def catalogue(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    import polib

    text = (files("lossviz_resources") / f"{language}.po").read_text(encoding="utf-8")
    return GNUTranslations(io.BytesIO(polib.pofile(text).to_binary()))
