"""Small widgets that the panels share. Their looks are in `window.qss`."""

import html
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QPointF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from lossviz.text.glossary import Term, terms_in
from lossviz.ui.widgets.guard import guarded

Widget = TypeVar("Widget", bound=QWidget)
Clicked = Callable[..., object]
STRETCH = None
# A pair also gives the item's share of the spare room.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def row(*items: Item) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items)


def column(*items: Item) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    for item, share in (each if isinstance(each, tuple) else (each, 0) for each in items):
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def tip_text(text: object) -> str:
    """Tooltips guess at markup, so text that may hold a user's words is escaped."""
    return f"<qt>{html.escape(str(text))}</qt>"


def explained(text: str, with_text: bool = True) -> str:
    """A tooltip: the text, and each term in it explained and given in both languages."""
    parts = [html.escape(text)] if with_text and text else []
    parts += [term_tip(term) for term in terms_in(text)[:3]]
    return "<qt>" + "<hr>".join(parts) + "</qt>" if parts else ""


def term_tip(term: Term) -> str:
    return f"<b>{term.english} · {term.chinese}</b><br>{html.escape(str(term.meaning))}"


def short_title(title: object) -> str:
    """A loss's title without its remark in brackets."""
    return re.split(r" \(|（", str(title))[0]


def button_text(text: object) -> str:
    """Buttons and menus read & as a mnemonic."""
    return str(text).replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    set_style(widget, "tone", tone)


def set_style(widget: QWidget, name: str, value: str) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def put_away(widgets: Iterable[QWidget], owner: QWidget) -> None:
    """Out of their layouts for good. They can still be told things, and none of it shows."""
    cupboard = QWidget(owner)
    cupboard.hide()
    for widget in widgets:
        widget.setParent(cupboard)


def named(widget: Widget, name: str, title: object = "") -> Widget:
    """The name is for tests, and the title for screen readers."""
    widget.setObjectName(name)
    widget.setAccessibleName(str(title))
    return widget


def label(text: object = "", look: str = "", tone: str = "", name: str = "") -> QLabel:
    made = named(QLabel(str(text)), name)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("look", look)
    made.setProperty("tone", tone)
    made.setToolTip(explained(str(text), with_text=False))
    return made


def button(
    text: object, tip: object, clicked: Clicked | None = None, look: str = "", name: str = ""
) -> QToolButton:
    made = named(QToolButton(), name)
    made.setText(button_text(text))
    made.setToolTip(tip_text(tip))
    made.setProperty("look", look)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if clicked:
        made.clicked.connect(clicked)
    return made


def menu_button(text: str, tip: str, fill: Callable[[QMenu], None], look: str = "") -> QToolButton:
    """Its menu is filled each time that it opens."""
    made = button(text, tip, look=look)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu := QMenu(made))
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return made


def add_check(menu: QMenu, text: str, is_checked: bool, toggled: Callable[[bool], object]) -> None:
    action = menu.addAction(text, lambda: toggled(not is_checked))
    action.setCheckable(True)
    action.setChecked(is_checked)


def number_field(name: str, title: object) -> QLineEdit:
    field = named(QLineEdit(), name, title)
    field.setAlignment(Qt.AlignmentFlag.AlignRight)
    field.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, False)
    return field


def toggle(text: object, tip: object, toggled: Clicked, name: str = "") -> QToolButton:
    made = button(text, tip, name=name)
    made.setCheckable(True)
    made.clicked[bool].connect(toggled)  # type: ignore[index]
    return made


class Line(QLabel):
    """One line of plain text that takes the room it is given; the tooltip has all of it."""

    def __init__(self, look: str = "", name: str = "") -> None:
        super().__init__()
        self.setObjectName(name)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        # Whether it is left out where it does not fit.
        self.is_optional = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, text: object, tone: str = "muted") -> None:
        set_tone(self, tone)
        if str(text) != self.text():
            self.setText(str(text))
            self.setToolTip(explained(str(text)))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        if self.is_optional and text != self.text():
            return
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Legend(QLabel):
    """Names in their colours, on one line or more."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWordWrap(True)

    def show_names(self, names: Iterable[tuple[str, QColor]]) -> None:
        spans = (
            f'<span style="color: {colour.name()}; white-space: pre">{html.escape(text)}</span>'
            for text, colour in names
        )
        if (text := " &nbsp; &nbsp; ".join(spans)) != self.text():
            self.setText(text)


class Selector(QComboBox):
    # Not for `show_choice`, which only follows the document.
    chosen = Signal(object)

    def __init__(self, name: str, tip: str, title: str = "") -> None:
        super().__init__()
        named(self, name, title).setToolTip(tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.currentIndexChanged.connect(self._changed)

    def offer(self, choices: Mapping[Any, object]) -> None:
        with QSignalBlocker(self):
            self.clear()
            for value, title in choices.items():
                self.addItem(str(title), value)

    def _changed(self) -> None:
        self.chosen.emit(self.currentData())

    def show_choice(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.findData(value))

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a selector must not change it

    @guarded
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
        self.choices: dict[Any, str] = {}

    @property
    def choice(self) -> Any:
        return list(self.choices)[max(self._group.checkedId(), 0)] if self.choices else None

    def offer(self, choices: Mapping[Any, object], current: Any) -> None:
        titles = {value: str(title) for value, title in choices.items()}
        old, is_new = self._group.buttons(), titles != self.choices
        if is_new:
            self.choices = titles
            for each in old:
                self._group.removeButton(each)
            for index, title in enumerate(titles.values()):
                segment = button(title, self._tip, look=self._look)
                segment.setCheckable(True)
                self._group.addButton(segment, index)
                self._box.addWidget(segment)
        if current in titles:
            self._group.button(list(titles).index(current)).setChecked(True)
        if is_new:
            # Only now: either can resize a panel or move the focus, and so come here again.
            for each in old:
                each.hide()
                each.deleteLater()
            for each in self._group.buttons():
                each.setVisible(each.group() is not None)

    def _clicked(self, index: int) -> None:
        self.chosen.emit(list(self.choices)[index])


class Cover(QLabel):
    """Lies over the whole of its parent, and keeps the mouse from what is beneath."""

    def __init__(self, parent: QWidget, look: str, text: str = "") -> None:
        super().__init__(text, parent)
        self.setObjectName(look)
        self.setProperty("look", look)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setGeometry(parent.rect())
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent):
            self.resize(event.size())
        return False

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.raise_()
