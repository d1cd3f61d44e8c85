"""Live controls for the options of whichever loss is chosen."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from lossviz.scene.scene import Scene
from lossviz.ui.panels.option_controls import OptionControl, option_control
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    label,
)


class OptionsForm(Panel):
    """The reduction is left out: it has its place beside the loss."""

    needs_curtain = False
    padding = 0, 0, 0.15

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._grid = QGridLayout(self)
        self._grid.setColumnStretch(1, 1)
        self._loss = ""
        self._controls: list[OptionControl] = []

    def restyle(self) -> None:
        self._grid.setHorizontalSpacing(self.theme.px(0.6))

    def refresh(self) -> None:
        if self._loss != self.document.scene.loss:
            self._loss = self.document.scene.loss
            self._rebuild()
        for control in self._controls:
            control.show_value(self.theme)

    def _rebuild(self) -> None:
        for child in self.children():
            if isinstance(child, QWidget):
                child.hide()
                child.deleteLater()
        options = self.document.scene.loss_type.options()
        self._controls = [
            option_control(self.document, name, described, partial(Scene.option, name=name))
            for name, described in options.items()
            if not described.is_reduction
        ]
        for place, control in enumerate(self._controls):
            title = label(control.described.label)
            title.setToolTip(control.toolTip())
            self._grid.addWidget(title, place, 0)
            self._grid.addWidget(control, place, 1)
