"""A list of recovery copies to choose from."""

from collections.abc import Callable, Sequence
from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from lossviz.scene.scene import Scene
from lossviz.text.errors import InputError
from lossviz.text.message import tr
from lossviz.ui.dialogs.simple import paragraph, push_button
from lossviz.ui.storage.recovery import Recovery
from lossviz.ui.widgets.controls import STRETCH, column, named, row, tip_text


class CopiesDialog(QDialog):
    """Its default button hands one copy to `take`. The caller adds the others."""

    def __init__(
        self,
        parent: QWidget,
        text: str,
        copies: Sequence[Recovery],
        take_title: str,
        take: Callable[[Recovery], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Unsaved work"))
        self._copies = list(copies)
        self._list = named(QTreeWidget(), "copies", tr("Unsaved work"))
        self._list.setRootIsDecorated(False)
        self._list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._list.setHeaderLabels([tr("When"), tr("Loss"), tr("Tables")])
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.addTopLevelItems([_item(each) for each in copies])
        first = push_button(take_title, self.accept, lambda: take(self._chosen()[0]))
        self._buttons = row(STRETCH, first)
        layout = column(paragraph(text), self._list, self._buttons)
        em = parent.fontMetrics().height()
        layout.setContentsMargins(em, em, em, em)
        self.setLayout(layout)
        self.resize(min(52 * em, parent.width()), min(18 * em, parent.height()))
        first.setDefault(True)
        self._list.itemSelectionChanged.connect(lambda: first.setEnabled(len(self._chosen()) == 1))
        self._list.itemDoubleClicked.connect(first.click)
        self._list.setCurrentIndex(self._list.model().index(0, 0))

    def add_button(self, title: str, *slots: Callable[[], object]) -> None:
        self._buttons.insertWidget(1, push_button(title, *slots))

    def remove_chosen(self, removed: Callable[[Recovery], object]) -> None:
        """Takes them off the list, which closes once it is empty."""
        for copy in self._chosen():
            place = self._copies.index(copy)
            self._list.takeTopLevelItem(place)
            del self._copies[place]
            removed(copy)
        if not self._copies:
            self.accept()

    def _chosen(self) -> list[Recovery]:
        return [self._copies[index.row()] for index in self._list.selectionModel().selectedRows()]


def _item(copy: Recovery) -> QTreeWidgetItem:
    try:
        scene = copy.read(shapes_only=True)
        loss, sizes = str(scene.loss_type.title), _sizes(scene)
    except InputError as error:
        loss, sizes = "", str(error)
    item = QTreeWidgetItem([f"{datetime.fromtimestamp(copy.time):%Y-%m-%d %H:%M}", loss, sizes])
    item.setData(2, Qt.ItemDataRole.ToolTipRole, tip_text(sizes))
    return item


def _sizes(scene: Scene) -> str:
    tables = [(str(role.title), scene.tables[key]) for key, role in scene.roles.items()]
    if training := scene.pages.training:
        tables.append((tr("Train"), training.points))
    if models := scene.pages.models:
        tables.append((tr("Compare"), models.sides[0].predictions))
    return " · ".join(f"{title} {each.shape[0]:,} × {each.shape[1]:,}" for title, each in tables)
