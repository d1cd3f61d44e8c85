"""Sentences that stay templates until they are shown, so that they can be translated."""

from lossviz.text import language


class Message:
    """A whole sentence or label with its values. `str()` translates it and fills them in."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self._translated().format(**self.values)

    def __repr__(self) -> str:
        return f"Message({self.template!r}, {self.values})"

    def _translated(self) -> str:
        return language.translations.gettext(self.template)

    def filled(self, **values: object) -> "Message":
        return Message(self.template, **self.values, **values)


class Counted(Message):
    """A message whose wording depends on the count `{n}`."""

    def __init__(self, one: str, many: str, n: int, /, **values: object) -> None:
        super().__init__(one, n=n, **values)
        self._many = many
        self._count = n

    def _translated(self) -> str:
        return language.translations.ngettext(self.template, self._many, self._count)


def tr(template: str, /, **values: object) -> str:
    """Translate at once, for text that goes straight to the screen."""
    return str(Message(template, **values))
