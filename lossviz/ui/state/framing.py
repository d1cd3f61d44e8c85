"""When a plot's axes are fitted afresh, and when they hold still."""

from typing import Generic, TypeVar

from lossviz.ui.state.view_state import ViewState
from lossviz.ui.widgets.change import LastSeen

Subject = TypeVar("Subject")
Position = TypeVar("Position")


class Framing(Generic[Subject, Position]):
    def __init__(self, state: ViewState) -> None:
        self._state = state
        self._subject = LastSeen[tuple[int, Subject]]()
        self._position = LastSeen[Position]()

    def is_due(self, subject: Subject, position: Position, is_inside: bool) -> bool:
        """When asked, for a new subject, or for a move out of the frame; never during a drag."""
        if self._state.document.is_dragging:
            return False
        has_moved = self._position.changes_to(position)
        is_new = self._subject.changes_to((self._state.fittings, subject))
        return is_new or (has_moved and not is_inside)
