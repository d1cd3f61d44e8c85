"""The language that messages are shown in."""

import io
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

LANGUAGES = ("en", "zh_CN")

code = "en"
translations = NullTranslations()


def use(language: str) -> None:
    global code, translations
    code, translations = language, NullTranslations()
    if language != "en":
        import polib

        catalogue = (files("lossviz_resources") / f"{language}.po").read_text(encoding="utf-8")
        translations = GNUTranslations(io.BytesIO(polib.pofile(catalogue).to_binary()))
