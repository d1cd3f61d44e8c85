"""The menu in which a teacher ticks a step's panels, numbers and sliders."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from lossviz.lessons.playback import Playback
from lossviz.scene.lesson import MOST_READINGS
from lossviz.text.message import tr
from lossviz.ui.lessons.fact_menu import facts_on
from lossviz.ui.lessons.panel_registry import PANEL_GROUPS, page_of
from lossviz.ui.lessons.readings import sliders_for
from lossviz.ui.lessons.step_facts import facts_of
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.widgets.controls import button_text
from lossviz.ui.widgets.ticking_menu import TickingMenu


class PanelMenu(TickingMenu):
    def __init__(
        self, parent: QWidget, playback: Playback[ViewState], change: Callable[..., None]
    ) -> None:
        """`change` takes the fields of the step that change."""
        super().__init__(parent)
        self._playback, self._change = playback, change
        self._ticks: dict[QAction, tuple[str, Any]] = {}
        self._submenus: list[TickingMenu] = []
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        for menu in self._submenus:
            menu.deleteLater()
        self.clear()
        self._ticks, self._submenus = {}, []
        state, step = self._playback.state, self._playback.step
        for title, kinds in PANEL_GROUPS.items():
            self._add(str(title), "panels", {name: kind.title for name, kind in kinds.items()})
        self.addSeparator()
        page, own = page_of(step.panels), {value for _, value in step.readings}
        offered = facts_on(page, facts_of(state, step))
        readings = [*step.readings, *((label, name) for name, label in offered if name not in own)]
        self._add(tr("Numbers beside it"), "readings", {each: each[0] for each in readings})
        self._add(tr("Sliders"), "sliders", sliders_for(state.document.scene, page == "train"))
        self._show_ticks()

    def _add(self, title: str, field: str, titles: Mapping[Any, object]) -> None:
        self._submenus.append(menu := self.add_submenu(title))
        menu.setEnabled(bool(titles))
        for item, text in titles.items():
            action = menu.addAction(button_text(text), partial(self._toggle, field, item))
            action.setCheckable(True)
            self._ticks[action] = field, item

    def _toggle(self, field: str, item: object) -> None:
        old = getattr(self._playback.step, field)
        new = tuple(each for each in old if each != item) if item in old else (*old, item)
        is_allowed = bool(new) if field == "panels" else len(new) <= MOST_READINGS
        self._change(**{field: new if is_allowed else old})
        self._show_ticks()

    def _show_ticks(self) -> None:
        """A submenu with a tick in it is bold."""
        for action, (field, item) in self._ticks.items():
            action.setChecked(item in getattr(self._playback.step, field))
        for menu in self._submenus:
            font = menu.menuAction().font()
            font.setBold(any(map(QAction.isChecked, menu.actions())))
            menu.menuAction().setFont(font)
