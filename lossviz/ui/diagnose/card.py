"""What the Diagnose page's cards share."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line


class DiagnosisCard(Panel):
    """It also refreshes as more of the diagnosis comes in."""

    padding = 0.7, 0.45, 0.1

    def __init__(self, state: ViewState, theme: Theme, title: str, name: str) -> None:
        super().__init__(state, theme, "card", title)
        self.title, self.hint = Line("title", f"{name}_title"), Line("caption", f"{name}_hint")
        self.title.say(title, tone="")
        state.diagnosis.changed.connect(self.mark_stale)

    def trimmings(self) -> Sequence[QWidget]:
        return [self.hint]

    def restyle(self) -> None:
        self.hint.setFixedHeight(self.theme.px(1.4))
