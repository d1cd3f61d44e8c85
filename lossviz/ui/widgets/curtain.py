"""What stands in for a panel while the results are hidden."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from lossviz.ui.widgets.controls import Cover


class Curtain(Cover):
    """Nothing is left beneath it for the keyboard, a screen reader or an exported PDF to find."""

    def __init__(self, panel: QWidget) -> None:
        self._panel = panel
        super().__init__(panel, "curtain", "?")
        self._hidden: list[QWidget] = []

    def hide_contents(self) -> None:
        self.show()
        focused = self.window().focusWidget()
        if focused and self._panel.isAncestorOf(focused):
            self.setFocus()  # or it would pass to a field, which would take the presenter's keys
        for child in self._panel.children():
            if isinstance(child, QWidget) and child is not self and child.isVisibleTo(self._panel):
                _keep_room(child, True)
                child.hide()
                self._hidden.append(child)

    def remove(self) -> None:
        """Give the panel its contents back."""
        self._panel.removeEventFilter(self)
        for child in self._panel.children():
            if isinstance(child, QWidget) and child in self._hidden:
                _keep_room(child, False)
                child.show()
        if self.hasFocus():
            self._panel.setFocus()
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QPaintEvent):
            return super().eventFilter(watched, event)
        if self._panel.testAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent):
            with QPainter(self._panel) as painter:
                painter.fillRect(event.rect(), self._panel.window().palette().base())
        return True


def _keep_room(widget: QWidget, keeps: bool) -> None:
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(keeps)
    widget.setSizePolicy(policy)
