"""The left column: the tables, the gradient and the loss's options."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from lossviz.losses.catalogue import LOSSES
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.message import tr
from lossviz.ui.controls import column
from lossviz.ui.document import Document
from lossviz.ui.panel import Panel
from lossviz.ui.panels.options import OptionsForm
from lossviz.ui.tables.section import GradientSection, PredictionSection, SceneSection, Section
from lossviz.ui.theme import Theme

_LEAST_WIDTH = 20
_PADDING = 0.7


class NumbersPanel(Panel):
    def __init__(
        self, document: Document, theme: Theme, extras: Collection[str] = ("gradient", "options")
    ) -> None:
        super().__init__(document, theme, "card")
        self.setAccessibleName(tr("Tables"))
        self._extras = extras
        keys = dict.fromkeys(role.key for loss in LOSSES.values() for role in loss.roles)
        self._tables: dict[str, Section] = {
            key: PredictionSection(document, theme)
            if key == PREDICTIONS
            else SceneSection(document, theme, key)
            for key in keys
        }
        self.first_table = self._tables[PREDICTIONS].view
        self._gradient = GradientSection(document, theme)
        self._stack = column()
        for section in (*self._tables.values(), self._gradient):
            self._stack.addWidget(section, 100)
        self._gradient.setHidden("gradient" not in extras)
        if "options" in extras:
            self._stack.addWidget(OptionsForm(document, theme))
        self._stack.addStretch(1)
        sheet = QWidget()
        sheet.setProperty("look", "sheet")
        sheet.setLayout(self._stack)
        scroller = QScrollArea()
        scroller.setWidget(sheet)
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(scroller))
        self._most_width = self._least_width = 0
        self._arranged_for: object = None

    def allow_width(self, width: int, fills: bool = False) -> None:
        self._most_width, self._least_width = width, width if fills else 0
        self.refresh()

    def restyle(self) -> None:
        self.pad(_PADDING, 0.45, 0)

    def refresh(self) -> None:
        scene, px = self.document.scene, self.theme.px
        forms = [(key, scene.full_shape(key), scene.kind(key)) for key in scene.roles]
        state = (
            forms,
            scene.labels,
            self.theme.em,
            self._most_width,
            self._least_width,
            self.height(),
        )
        if state == self._arranged_for:
            return
        self._arranged_for = state
        for key, section in self._tables.items():
            section.setVisible(key in scene.roles)
        shown = [self._tables[key] for key in scene.roles] + [self._gradient] * (
            "gradient" in self._extras
        )
        for place, section in enumerate(shown):
            self._stack.removeWidget(section)
            self._stack.insertWidget(place, section, 100)
            section.refresh()
        is_crowded = scene.predictions.shape[0] > 3
        # With room for the column's own scroll bar, and for the tables' if they have many rows.
        margins = px(2 * _PADDING + 0.6) + 4
        wanted = max(each.wanted_width(8) for each in shown) + margins + px(0.7) * is_crowded
        self.setFixedWidth(
            max(
                min(wanted, self._most_width),
                px(_LEAST_WIDTH if "options" in self._extras else 13),
                self._least_width,
            )
        )
        self._stack.setSpacing(px(0.8 if self.height() > px(36) else 0.3))
        for section in shown:
            section.fit(self.width() - margins, is_crowded)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()
