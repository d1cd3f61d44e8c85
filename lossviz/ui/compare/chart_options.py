"""Live controls for the options of the losses that are compared."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from lossviz.analysis.compare.chart import charted_options
from lossviz.files.built_in.presets import chart_of
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.ui.panels.option_controls import OptionControl, Options, option_control
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import column, label, short_title


def _value(scene: Scene, loss: str, name: str) -> object:
    return scene.options.get(LOSSES[loss].described(name).key, getattr(LOSSES[loss], name))


class ChartOptions(Panel):
    """They are the scene's own options, so the other pages follow them."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._area = QScrollArea(widgetResizable=True)
        self._area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self._area))
        self._controls: list[OptionControl] = []
        self._built = LastSeen[tuple[str, ...]]()
        self._shown = LastSeen[tuple[Options, InputError | None]]()

    def restyle(self) -> None:
        self._built.forget()

    def refresh(self) -> None:
        scene = self.document.scene
        if self._built.changes_to(losses := chart_of(scene).losses):
            self._rebuild(losses)
        if self._shown.changes_to((scene.options, self.document.error)):
            for control in self._controls:
                control.show_value(self.theme)

    def _rebuild(self, losses: tuple[str, ...]) -> None:
        sheet, px = QWidget(), self.theme.px
        sheet.setProperty("look", "sheet")
        grid = QGridLayout(sheet)
        grid.setContentsMargins(0, 0, px(0.2), 0)
        grid.setHorizontalSpacing(px(0.6))
        grid.setVerticalSpacing(px(0.15))
        grid.setColumnStretch(1, 1)
        self._controls = []
        for loss in losses:
            if options := charted_options(loss):
                heading = label(short_title(LOSSES[loss].title), "title")
                grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for name, described in options.items():
                value_of = partial(_value, loss=loss, name=name)
                control = option_control(self.document, f"{loss}_{name}", described, value_of)
                control.show_value(self.theme)
                title, place = label(described.label), grid.rowCount()
                title.setToolTip(control.toolTip())
                grid.addWidget(title, place, 0)
                grid.addWidget(control, place, 1)
                self._controls.append(control)
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(sheet)
        self.setMaximumHeight(sheet.sizeHint().height())
