"""A table with its title, its buttons and its margin."""

from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.notes import Note, RowNotes
from lossviz.ui.widgets.controls import (
    STRETCH,
    Line,
    column,
    explained,
    label,
    row,
)

# A table shrinks to this many rows, and then scrolls.
LEAST_ROWS = 3
View = TypeVar("View", bound=CellView, covariant=True)


class Section(Panel, Generic[View]):
    # Its columns took another width, so it wants another size.
    refitted = Signal()

    def __init__(self, state: ViewState, theme: Theme, view: View, tone: str) -> None:
        super().__init__(state, theme)
        self.title = label(look="title", tone=tone)
        self.subtitle = Line("caption")
        self.view, view.tone = view, tone
        view.refused.connect(lambda cause: self.state.refuse(cause))
        self._is_narrow = False
        self.notes = RowNotes(view, theme, self.row_notes)
        self.heading = row(self.title, (self.subtitle, 1))
        body = row((self.view, 1), self.notes)
        body.setSpacing(0)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.footing = row(STRETCH)
        self.setLayout(column(self.heading, (body, 1), self.footing))

    @property
    def is_hosted(self) -> bool:
        return isinstance(self.theme, Magnified)

    def titles(self) -> tuple[str, str]:
        raise NotImplementedError

    def show_cells(self) -> None:
        raise NotImplementedError

    def row_notes(self, row: int) -> list[Note]:
        return []

    def notes_width(self) -> int:
        return 0

    def subtitles(self) -> list[str]:
        """All that it may have while the tables keep their form."""
        return [self.subtitle.text()]

    def set_narrow(self, is_narrow: bool) -> None:
        """A narrow section has its subtitle below its title. `restyle` must follow."""
        self._is_narrow = is_narrow

    def restyle(self) -> None:
        self.pad(0, 0, 0.1)
        directions = QBoxLayout.Direction
        self.heading.setDirection(
            directions.TopToBottom if self._is_narrow else directions.LeftToRight
        )
        self.heading.setSpacing(0 if self._is_narrow else self.theme.px(0.4))
        # In a panel host the tables may be magnified, which the window's style sheet is not.
        size = f"font-size: {self.theme.px(1.05)}px" if self.is_hosted else ""
        if size != self.title.styleSheet():
            self.title.setStyleSheet(size)
            self.view.setStyleSheet(f"QLineEdit {{ {size} }}")
        self.footing.setContentsMargins(self.theme.px(1), 0, 0, 0)

    def refresh(self) -> None:
        title, subtitle = self.titles()
        if title != self.title.text():
            self.title.setText(title)
            self.title.setToolTip(explained(title, with_text=False))
        self.view.setAccessibleName(title)
        self.subtitle.say(subtitle)
        self.subtitle.is_optional = self.is_hosted
        self.show_cells()
        self.notes.setMinimumWidth(self.notes_width())
        self.notes.update()
        if not self.document.gesture and self.view.fit_columns(self.state.fittings):
            self.refitted.emit()

    def wanted_size(self, most_rows: int, most_columns: int) -> QSize:
        size = self.view.content_size(most_rows, most_columns)
        title = self.theme.metrics(1.05, bold=True).horizontalAdvance(self.title.text())
        if self._is_narrow:
            advance = self.subtitle.fontMetrics().horizontalAdvance
            title = max(title, *map(advance, self.subtitles()))
        bar = self.theme.px(0.7) * (self.view.cells.format.shape[0] > most_rows)
        width = max(size.width() + bar + self.notes_width(), title) + 4
        return QSize(width, size.height() + self._bars_height())

    def _bars_height(self) -> int:
        """From the widgets, since a layout's own hint lags behind a change."""
        heights = (
            max((each.sizeHint().height() for each in self._shown_in(bar)), default=0)
            for bar in (self.heading, self.footing)
        )
        subtitle = self.subtitle.sizeHint().height() * self._is_narrow
        return sum(heights) + subtitle + self.theme.px(0.2) + 2

    def _shown_in(self, bar: QBoxLayout) -> list[QWidget]:
        items = (item for item in map(bar.itemAt, range(bar.count())) if item)
        return [each for item in items if (each := item.widget()) and not item.isEmpty()]

    def fit(self, width: int, most_rows: int, is_whole: bool) -> None:
        """Take no more room than the cells need. A section that `is_whole` gets all of that."""
        rows, columns = self.view.cells.format.shape
        least_rows = most_rows if is_whole else LEAST_ROWS
        bar, most = self.theme.px(0.6) + 1, self.view.content_size(most_rows, columns)
        across = most.width() + bar * (rows > least_rows)
        is_too_wide = across + self.notes_width() > width
        # Left to itself, each scroll bar can stay only because the other takes its room.
        policy = {
            True: Qt.ScrollBarPolicy.ScrollBarAsNeeded,
            False: Qt.ScrollBarPolicy.ScrollBarAlwaysOff,
        }
        self.view.setVerticalScrollBarPolicy(policy[rows > least_rows])
        self.view.setHorizontalScrollBarPolicy(policy[is_too_wide])
        self.view.setMinimumHeight(
            self.view.content_size(least_rows, 1).height() + bar * is_too_wide
        )
        self.view.setMaximumSize(across, most.height() + bar * is_too_wide)
        self.setMinimumSize(0, 0)
        self.setMaximumSize(2**24 - 1, self._bars_height() + self.view.maximumHeight())
