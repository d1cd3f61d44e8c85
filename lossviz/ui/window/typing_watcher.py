"""Decides whether an arrow key belongs to the focused text field, or to the window's shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLineEdit, QWidget

_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
_ENDING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class TypingWatcher(QObject):
    """A field keeps the arrows from a click or a key in it, until Enter or Esc.

    Focus alone is not enough: it stays after Enter, and lands on a field when a panel hides.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._is_typing = False
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._is_typing = True
        elif isinstance(event, QKeyEvent):
            if event.key() in _ENDING_KEYS:
                self._is_typing = False
            elif event.type() == QEvent.Type.KeyPress and event.text():
                self._is_typing = True
            elif event.type() == QEvent.Type.ShortcutOverride and event.key() in _ARROWS:
                event.setAccepted(self._is_typing)
                return True
        return False

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, QLineEdit) and new.window() is self._window:
            self._is_typing = new.isModified() or _edits_a_table(new)
            new.installEventFilter(self)


def _edits_a_table(field: QWidget) -> bool:
    """Such a field exists only while it is typed in."""
    parent = field.parentWidget()
    return parent is not None and isinstance(parent.parentWidget(), QAbstractItemView)
