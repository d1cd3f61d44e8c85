"""Small widgets that the panels share. Their looks are in `window.qss`."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

STRETCH = None


def row(*items: QWidget | QLayout | None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: QWidget | QLayout | None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...]
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def tip_text(text: object) -> str:
    """Tooltips guess at markup, so text that may hold a user's words is escaped."""
    return f"<qt>{html.escape(str(text))}</qt>"


def button_text(text: object) -> str:
    """Buttons and menus read & as a mnemonic."""
    return str(text).replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    if widget.property("tone") != tone:
        widget.setProperty("tone", tone)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def label(text: object = "", look: str = "", tone: str = "") -> QLabel:
    made = QLabel(str(text))
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("look", look)
    made.setProperty("tone", tone)
    return made


def button(
    text: object, tip: object, clicked: Callable[..., object] | None = None, look: str = ""
) -> QToolButton:
    made = QToolButton()
    made.setText(button_text(text))
    made.setToolTip(tip_text(tip))
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if clicked:
        made.clicked.connect(clicked)
    return made


def toggle(text: object, tip: object, toggled: Callable[[bool], object]) -> QToolButton:
    made = button(text, tip)
    made.setCheckable(True)
    made.clicked[bool].connect(toggled)  # type: ignore[index]
    return made


class Line(QLabel):
    """One line of plain text that takes the room it is given; the tooltip has all of it."""

    def __init__(self, look: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: object, tone: str = "muted") -> None:
        set_tone(self, tone)
        if str(text) != self.text():
            self.setText(str(text))
            self.setToolTip(tip_text(text) if text else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Selector(QComboBox):
    def __init__(self, name: str, tip: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setToolTip(tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setItemDelegate(QStyledItemDelegate(self))

    def show_choice(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a selector must not change it

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        size = self.font().pixelSize() * 0.26
        tip = QPointF(self.width() - 3.2 * size, (self.height() + size) / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.palette().text(), size / 2.5))
            painter.drawPolyline([tip - QPointF(size, size), tip, tip + QPointF(size, -size)])


class Segments(QFrame):
    """A few buttons of which one is chosen: side by side, or as tabs down an edge."""

    chosen = Signal(object)

    def __init__(self, name: str, tip: object, as_tabs: bool = False) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setProperty("look", "" if as_tabs else "segments")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._tip = tip
        self._look = "tab" if as_tabs else "segment"
        self._box = column() if as_tabs else row()
        self._box.setSpacing(0)
        self.setLayout(self._box)
        self._group = QButtonGroup(self)
        self._group.idClicked.connect(self._clicked)
        self._choices: dict[Any, str] = {}

    @property
    def choice(self) -> Any:
        return list(self._choices)[max(self._group.checkedId(), 0)] if self._choices else None

    def offer(self, choices: Mapping[Any, object], current: Any) -> None:
        titles = {value: str(title) for value, title in choices.items()}
        if titles != self._choices:
            self._choices = titles
            for old in self._group.buttons():
                self._group.removeButton(old)
                old.hide()
                old.deleteLater()
            for index, title in enumerate(titles.values()):
                segment = button(title, self._tip, look=self._look)
                segment.setCheckable(True)
                self._group.addButton(segment, index)
                self._box.addWidget(segment)
                segment.show()
        if current in titles:
            self._group.button(list(titles).index(current)).setChecked(True)

    def _clicked(self, index: int) -> None:
        self.chosen.emit(list(self._choices)[index])
