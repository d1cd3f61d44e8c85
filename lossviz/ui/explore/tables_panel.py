"""The tables, the gradient and the loss's options, in a column or side by side."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from lossviz.losses.kinds import PREDICTIONS, Kind
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.explore.gradient_table import GradientSection
from lossviz.ui.explore.options import OptionsForm
from lossviz.ui.explore.scene_tables import PredictionSection, SceneSection
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.section import Section
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, column

_OPTIONS_WIDTH, _PADDING, _GAP = 18, 0.7, 0.8
_MOST_ROWS, _MOST_COLUMNS = 6, 8
# A table's key, shape and kind.
_Form = tuple[str, tuple[int, int], Kind]


class TablesPanel(Panel):
    needs_curtain = False
    refreshes_on_resize = True

    def __init__(
        self, state: ViewState, theme: Theme, extras: Collection[str] = ("gradient", "options")
    ) -> None:
        super().__init__(state, theme, "card", title=tr("Tables"))
        self._tables: dict[str, SceneSection] = {PREDICTIONS: PredictionSection(state, theme)}
        self.main_table: QWidget = self._tables[PREDICTIONS].view
        self._gradient = [GradientSection(state, theme)] if "gradient" in extras else []
        self._options = OptionsForm(state, theme) if "options" in extras else None
        self._stack = column(*filter(None, [self._options]), STRETCH)
        self._sheet = QWidget()
        self._sheet.setProperty("look", "sheet")
        self._sheet.setLayout(self._stack)
        scroller = QScrollArea()
        scroller.setWidget(self._sheet)
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(scroller))
        self._widths, self._is_across = (0, 0), False
        self._arranged_for = LastSeen[tuple[list[_Form], Labels, tuple[int, ...]]]()
        self._sections()

    def allow_width(self, least: int, most: int, is_across: bool = False) -> None:
        self._widths, self._is_across = (least, most), is_across
        self.refresh()

    def natural_size(self, is_across: bool) -> QSize:
        """What it takes to show everything, up to a classroom's rows and columns."""
        px, sizes = self.theme.px, []
        for section in self._sections():
            # They hear of a change only after this panel does.
            section.view.keeps_header = is_across  # so that rows line up
            section.ensurePolished()
            section.restyle()
            section.refresh()
            sizes.append(section.wanted_size(_MOST_ROWS, _MOST_COLUMNS))
        if self._options:
            sizes.append(
                QSize(px(_OPTIONS_WIDTH), px(1.8) * len(self.document.scene.loss_type.options()))
            )
        widths, heights = [size.width() for size in sizes], [size.height() for size in sizes]
        gaps = px(_GAP) * (len(sizes) - 1)
        inner = (
            QSize(sum(widths) + gaps, max(heights))
            if is_across
            else QSize(max(widths), sum(heights) + gaps)
        )
        # With room for a scroll bar.
        return inner + QSize(px(2 * _PADDING + 0.6 * (not is_across)) + 8, px(0.9) + 10)

    def restyle(self) -> None:
        self.pad(_PADDING, 0.45, 0)

    def refresh(self) -> None:
        scene, px = self.document.scene, self.theme.px
        forms = [(key, scene.full_shape(key), scene.kind(key)) for key in scene.roles]
        room_given = self.theme.em, *self._widths, self._is_across, self.height()
        # A new width would move a plot from under the mouse.
        if self.document.is_dragging or not self._arranged_for.changes_to(
            (forms, scene.labels, room_given)
        ):
            return
        directions = QBoxLayout.Direction
        self._stack.setDirection(
            directions.LeftToRight if self._is_across else directions.TopToBottom
        )
        is_roomy = self._is_across or self.height() > px(36)
        self._stack.setSpacing(px(_GAP if is_roomy else 0.3))
        is_crowded = scene.predictions.shape[0] > 3 and not self._is_across
        wanted = self.natural_size(self._is_across).width() + px(0.7) * is_crowded
        self.setFixedWidth(max(min(wanted, self._widths[1]), self._widths[0]))
        for key, table in self._tables.items():
            table.setVisible(key in scene.roles)
        for place, section in enumerate(self._sections()):
            self._stack.removeWidget(section)
            self._stack.insertWidget(
                place,
                section,
                100,
                Qt.AlignmentFlag.AlignTop if self._is_across else Qt.AlignmentFlag(0),
            )
            room = self.width() - px(2 * _PADDING + 0.6) - 4
            if self._is_across:
                room = section.wanted_size(_MOST_ROWS, _MOST_COLUMNS).width()
            section.fit(room, _MOST_ROWS if self._is_across else 12, self._is_across)
            if self._is_across:
                section.setFixedSize(section.wanted_size(_MOST_ROWS, _MOST_COLUMNS))

    def _sections(self) -> Sequence[Section[CellView]]:
        """Those of the present loss, in order."""
        for key in self.document.scene.roles:
            if key not in self._tables:
                self._tables[key] = SceneSection(self.state, self.theme, key)
        sections = [*(self._tables[key] for key in self.document.scene.roles), *self._gradient]
        for section in sections:
            if section.parent() is None:
                self._stack.insertWidget(0, section)
        return sections
