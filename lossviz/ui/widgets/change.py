"""The one way to redraw only on a change."""

from typing import Generic, TypeVar

T = TypeVar("T")


class LastSeen(Generic[T]):
    """What a view last drew from."""

    def __init__(self) -> None:
        self._seen: list[T] = []

    def changes_to(self, value: T) -> bool:
        """Remembers `value`, and says whether it is the first or differs from the last."""
        is_new, self._seen = [value] != self._seen, [value]
        return is_new

    def forget(self) -> None:
        self._seen = []
