"""A menu of things to tick, which stays open until it is dismissed."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from lossviz.ui.widgets.guard import guarded

_TICKING_KEYS = Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter


class TickingMenu(QMenu):
    def add_submenu(self, title: str) -> "TickingMenu":
        self.addMenu(menu := TickingMenu(title, self))
        return menu

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        action = self.actionAt(event.position().toPoint())
        if action and action.isCheckable():
            action.trigger()
        else:
            super().mouseReleaseEvent(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        action = self.activeAction()
        if action and action.isCheckable() and event.key() in _TICKING_KEYS:
            action.trigger()
        else:
            super().keyPressEvent(event)
