"""Live controls for the options of whichever loss is chosen. Those at their defaults fold away."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLabel

from lossviz.losses.options import Option
from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.panels.option_controls import OptionControl, option_control
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, button, column, label, row


def offered_options(scene: Scene) -> dict[str, Option]:
    """The reduction is left out: it has its place beside the loss."""
    options = scene.described_options()
    return {name: described for name, described in options.items() if not described.is_reduction}


class OptionsForm(Panel):
    needs_curtain = False
    padding = 0, 0, 0.15

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        tip = tr("Show or hide the options that are at their defaults.")
        self._more = button("", tip, self._toggle, "link", "more_options")
        self.setLayout(column(self._grid, row(self._more, STRETCH)))
        # A lesson's caption may be about any option, so there nothing folds.
        self.can_fold, self.is_open = not isinstance(theme, Magnified), False
        self._titles: dict[OptionControl, QLabel] = {}
        self._built_for = LastSeen[tuple[str, dict[str, Option]]]()
        self._folded = LastSeen[tuple[list[OptionControl], bool]]()
        # These are in view whatever their values.
        self._central: set[str] = set()

    def let_fold(self, is_open: bool) -> None:
        self.can_fold, self.is_open = True, is_open
        self.mark_stale()

    def most_lines(self) -> int:
        return len(offered_options(self.document.scene))

    def restyle(self) -> None:
        self._grid.setHorizontalSpacing(self.theme.px(0.6))
        self._grid.setVerticalSpacing(self.theme.px(0.15))

    def refresh(self) -> None:
        scene = self.document.scene
        if self._built_for.changes_to((scene.loss, options := offered_options(scene))):
            self._rebuild(options)
        spare = [each for each in self._titles if self._is_spare(each)]
        self._fold(spare if self.is_open else [c for c in spare if not self._is_in_use(c)])

    def _fold(self, spare: list[OptionControl]) -> None:
        if self._folded.changes_to((spare, self.is_open)):
            self._more.setText(tr("Fewer options") if self.is_open else tr("More options"))
            self._more.setVisible(bool(spare))
            for control, title in self._titles.items():
                for widget in (title, control):
                    widget.setVisible(self.is_open or control not in spare)
        for control in self._titles:
            if not control.isHidden():
                control.show_value(self.theme)

    def _toggle(self) -> None:
        self.document.commit()
        self.is_open = not self.is_open
        self._fold([each for each in self._titles if self._is_spare(each)])

    def _is_spare(self, control: OptionControl) -> bool:
        scene, error, key = self.document.scene, self.document.error, control.described.key
        if not self.can_fold or control.name in self._central or (error and error.option == key):
            return False
        return control.value == scene.default_option(control.name)

    def _is_in_use(self, control: OptionControl) -> bool:
        """One that returns to its default must not vanish from under the mouse or the keys."""
        if control.isHidden():
            return False
        has_focus = control.isAncestorOf(self.window().focusWidget())
        return has_focus or control.underMouse() or self.document.is_dragging

    def _rebuild(self, options: dict[str, Option]) -> None:
        old, self._titles, self.is_open = self._titles, {}, False
        for widget in (*old, *old.values()):
            widget.hide()
            widget.deleteLater()
        self._folded.forget()
        self._central = self.document.scene.central_options()
        for place, (name, described) in enumerate(options.items()):
            value_of = partial(Scene.option, name=name)
            control = option_control(self.document, name, described, value_of)
            title = self._titles[control] = label(described.label)
            title.setToolTip(control.toolTip())
            for side, widget in enumerate((title, control)):
                widget.hide()
                self._grid.addWidget(widget, place, side)
