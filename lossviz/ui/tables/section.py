"""A table with its title, its buttons and its margin."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy, QToolButton, QWidget

from lossviz.losses import kinds
from lossviz.losses.kinds import PREDICTIONS, Width
from lossviz.scene.codings import recode_targets
from lossviz.text.labels import derivative
from lossviz.text.message import tr
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.tables import menu
from lossviz.ui.tables.models import GradientModel, SceneModel, TableModel
from lossviz.ui.tables.notes import RowNotes
from lossviz.ui.tables.view import TableView
from lossviz.ui.widgets.controls import (
    STRETCH,
    Line,
    Segments,
    button,
    column,
    explained,
    label,
    row,
)


class Section(Panel):
    def __init__(
        self, model: TableModel, theme: Theme, tone: str, notes: type[RowNotes] = RowNotes
    ) -> None:
        super().__init__(model.document, theme)
        self.title = label(look="title", tone=tone)
        self.subtitle = Line("caption")
        self.view = TableView(model, theme)
        self.notes = notes(self.view, theme)
        self.heading = row(self.title, self.subtitle)
        self.heading.setStretch(1, 1)
        body = row(self.view, self.notes)
        body.setSpacing(0)
        body.setStretch(0, 1)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.footing = row(STRETCH)
        layout = column(self.heading)
        layout.addLayout(body, 1)
        layout.addLayout(self.footing)
        self.setLayout(layout)

    @property
    def _is_hosted(self) -> bool:
        return isinstance(self.theme, Magnified)

    def titles(self) -> tuple[str, str]:
        raise NotImplementedError

    def restyle(self) -> None:
        self.pad(0, 0, 0.1)
        self.heading.setSpacing(self.theme.px(0.4))
        # In a panel host the tables may be magnified, which the window's style sheet is not.
        size = f"font-size: {self.theme.px(1.05)}px" if self._is_hosted else ""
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
        self.subtitle.is_optional = self._is_hosted
        self.view.refresh()
        self.notes.setMinimumWidth(self.notes.wanted_width())
        self.notes.update()

    def wanted_size(self, most_rows: int, most_columns: int) -> QSize:
        size = self.view.content_size(most_rows, most_columns)
        title = self.theme.metrics(1.05, bold=True).horizontalAdvance(self.title.text())
        bar = self.theme.px(0.7) * (self.view.table.shape[0] > most_rows)
        width = max(size.width() + bar + self.notes.wanted_width(), title) + 4
        return QSize(width, size.height() + self._bars_height())

    def _bars_height(self) -> int:
        """From the widgets, since a layout's own hint lags behind a change."""

        heights = (
            max((each.sizeHint().height() for each in self._shown_in(bar)), default=0)
            for bar in (self.heading, self.footing)
        )
        return sum(heights) + self.theme.px(0.2) + 2

    def _shown_in(self, bar: QBoxLayout) -> list[QWidget]:
        items = (item for item in map(bar.itemAt, range(bar.count())) if item)
        return [each for item in items if (each := item.widget()) and not item.isEmpty()]

    def fit(self, width: int, most_rows: int, is_whole: bool) -> None:
        """Take no more room than the cells need. A section that `is_whole` gets all of that."""
        rows, columns = self.view.table.shape
        least_rows = most_rows if is_whole else 3
        bar, most = self.theme.px(0.6) + 1, self.view.content_size(most_rows, columns)
        across = most.width() + bar * (rows > least_rows)
        is_too_wide = across + self.notes.wanted_width() > width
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


class SceneSection(Section):
    needs_curtain = False

    def __init__(self, document: Document, theme: Theme, key: str) -> None:
        tone = "prediction" if key == PREDICTIONS else "target"
        super().__init__(SceneModel(document, key), theme, tone)
        self._key = key
        self._form = Segments(
            f"{key}_form", tr("Give each target as one class, or as a probability for every class.")
        )
        self._form.chosen.connect(self._convert)
        self.heading.addWidget(self._form)

    def titles(self) -> tuple[str, str]:
        scene = self.document.scene
        role = scene.roles[self._key]
        kind = "" if role.width is Width.EITHER else str(scene.kind(self._key).plural)
        return str(role.title), kind

    def refresh(self) -> None:
        scene = self.document.scene
        if self._key not in scene.roles:
            return
        self._form.setVisible(scene.roles[self._key].width is Width.EITHER and not self._is_hosted)
        holds_classes = scene.kind(self._key) is kinds.CLASS
        self._form.offer({True: tr("Class"), False: tr("One-hot")}, holds_classes)
        super().refresh()

    def _convert(self, to_classes: bool) -> None:
        now, wanted = (
            self.document.scene.kind(self._key),
            kinds.CLASS if to_classes else kinds.SHARE,
        )
        self.document.edit(tr("Convert the targets"), lambda s: recode_targets(s, now, wanted))


class PredictionSection(SceneSection):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, PREDICTIONS)
        add_row = button(tr("+ Row"), tr("Add a row to every table."), self._add_row, "link")
        self._add = button("", tr("Add a column to the predictions."), self._add_column, "link")
        remove = button(tr("− Remove"), tr("Remove the selected row or column."), look="link")
        self._buttons = [add_row, self._add, remove]
        self._removals = QMenu(remove)
        self._removals.aboutToShow.connect(self._offer_removals)
        remove.setMenu(self._removals)
        remove.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for name, each in {"add_row": add_row, "add_column": self._add, "remove": remove}.items():
            each.setObjectName(name)
            self.footing.insertWidget(self.footing.count() - 1, each)

    def refresh(self) -> None:
        for each in self._buttons:
            each.setHidden(self._is_hosted)
        super().refresh()
        self._add.setText(
            tr("+ Class") if self.document.scene.labels.are_classes else tr("+ Column")
        )

    def titles(self) -> tuple[str, str]:
        title, kind = super().titles()
        rows, columns = self.document.scene.predictions.shape
        sized = tr("{kind}, {rows:,} × {columns:,}", kind=kind, rows=rows, columns=columns)
        return title, kind if self._is_hosted else sized

    def _add_row(self) -> None:
        menu.add_row(self.document)

    def _add_column(self) -> None:
        menu.add_column(self.document)

    def _offer_removals(self) -> None:
        self._removals.clear()
        menu.add_removals(self._removals, self.view)


class GradientSection(Section):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(GradientModel(document), theme, "gradient")

    def titles(self) -> tuple[str, str]:
        symbol = derivative("L", self.document.scene.kind(PREDICTIONS).symbol)
        evaluation = self.document.evaluation
        if evaluation and evaluation.loss.keeps_terms:
            return tr("Gradient"), tr("{derivative}, of the sum", derivative=symbol)
        return tr("Gradient"), symbol
