"""The loss at each pixel, as a card of its own."""

from lossviz.text.message import tr
from lossviz.ui.panels.pixel_map import PixelMap
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import row


class PixelsCard(Panel):
    padding = 0.7, 0.45, 0

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", tr("Pixels"))
        self.setLayout(row(PixelMap(state, theme)))
