"""The list of losses: grouped by task, and filtered as you type."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QListWidgetItem, QWidget

from lossviz.losses.base import Loss
from lossviz.losses.catalogue import GROUPS, LOSSES
from lossviz.losses.search import found
from lossviz.text.message import tr
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Selector, column, named, tip_text
from lossviz.ui.widgets.guard import guarded

_NAME = Qt.ItemDataRole.UserRole
_GROUP_OF = {loss: group for group, losses in GROUPS.items() for loss in losses}
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class LossSelector(Selector):
    def __init__(self, theme: Theme, name: str, offers: Callable[[type[Loss]], bool]) -> None:
        super().__init__(
            name,
            tr("The loss function. Type to search, by PyTorch’s and Keras’s names too."),
        )
        self._theme = theme
        self._offers = offers
        self.setProperty("look", "loss")
        self.offer({name: loss.title for name, loss in LOSSES.items() if offers(loss)})
        # No QFrame: style sheets pass over one that is a combo box's child.
        self._popup = QWidget(self, Qt.WindowType.Popup)
        self._popup.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._popup.setProperty("look", "popup")
        self._popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._filter = named(QLineEdit(), f"{name}_filter", tr("Search the losses"))
        self._filter.setPlaceholderText(tr("Search, such as MAE or BCEWithLogitsLoss"))
        self._filter.setToolTip(self.toolTip())
        self._filter.textChanged.connect(self._list_matches)
        self._filter.installEventFilter(self)
        self._list = named(QListWidget(), f"{name}_list", tr("Losses"))
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.itemClicked.connect(self._choose)
        self._popup.setLayout(column(self._filter, self._list))
        self._popup.setContentsMargins(5, 5, 5, 5)

    def showPopup(self) -> None:
        self._filter.clear()
        self._list_matches()
        corner = self.mapToGlobal(QPoint(0, self.height()))
        room = self.screen().availableGeometry().bottom() - corner.y()
        self._popup.resize(self._theme.px(23), min(room, self._theme.px(56)))
        self._popup.move(corner)
        self._popup.show()
        self._filter.setFocus()

    def hidePopup(self) -> None:
        self._popup.hide()
        super().hidePopup()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum():
            self.showPopup()
            self._filter.setText(event.text())
        else:
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in _LIST_KEYS:
                return QApplication.sendEvent(self._list, event)
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._choose(self._list.currentItem())
                return True
        return False

    def _list_matches(self) -> None:
        query = self._filter.text()
        self._list.clear()
        items: list[QListWidgetItem] = []
        fitting = list(filter(self._offers, found(query)))
        # A group stands where its most fitting loss does.
        for group in dict.fromkeys(_GROUP_OF[loss] for loss in fitting):
            self._add_heading(str(group))
            for loss in (loss for loss in fitting if _GROUP_OF[loss] is group):
                items.append(item := QListWidgetItem(f"   {loss.title}", self._list))
                item.setData(_NAME, loss.name)
                item.setToolTip(tip_text(loss.when_to_use))
        if not items:
            self._add_heading(tr("No loss has that name"))
            return
        best = None if query else self.currentData()
        self._list.setCurrentItem(next((i for i in items if i.data(_NAME) == best), items[0]))

    def _add_heading(self, text: str) -> None:
        heading = QListWidgetItem(text, self._list)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setFont(self._theme.font(0.88, bold=True))
        heading.setForeground(self._theme.palette.muted)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_NAME):
            self.hidePopup()
            self.setCurrentIndex(self.findData(item.data(_NAME)))
