"""The tables, the gradient and the loss's options, in a column or side by side."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QMenu, QScrollArea, QWidget

from lossviz.losses.kinds import PREDICTIONS, Kind
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.explore.gradient_table import GradientSection
from lossviz.ui.explore.options import OptionsForm
from lossviz.ui.explore.scene_tables import SceneSection
from lossviz.ui.explore.size_bar import SizeBar
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.cell_view import CellView
from lossviz.ui.tables.section import LEAST_ROWS, Section
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, column

_OPTIONS_WIDTH, _PADDING, _GAP, _NARROW_GAP = 18, 0.7, 0.8, 0.3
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
        self.extras = extras
        self._tables: dict[str, SceneSection] = {}
        self._gradient = [GradientSection(state, theme)] if "gradient" in extras else []
        self._options = OptionsForm(state, theme) if "options" in extras else None
        self._box = column()
        self._stack = column((self._box, 100), *filter(None, [self._options]), STRETCH)
        self._sheet = QWidget()
        self._sheet.setProperty("look", "sheet")
        self._sheet.setLayout(self._stack)
        scroller = self._scroller = QScrollArea()
        scroller.setWidget(self._sheet)
        scroller.setWidgetResizable(True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._widths, self._is_across = (0, 0), False
        self._is_abreast = self._is_measuring = False
        self._arranged_for = LastSeen[tuple[list[_Form], Labels, tuple[object, ...]]]()
        self._sections()
        predictions = self._tables[PREDICTIONS]
        self.main_table: QWidget = predictions.view
        bars = [] if predictions.is_hosted else [SizeBar(state, theme, self._offer_removals)]
        self.setLayout(column(*bars, (scroller, 1)))

    def allow_width(self, least: int, most: int, is_across: bool = False) -> None:
        self._widths, self._is_across = (least, most), is_across
        self.refresh()

    def natural_size(self, is_across: bool) -> QSize:
        """What it takes to show everything, up to a classroom's rows and columns."""
        # Measuring restyles the sections, so whatever was arranged must be arranged again.
        self._arranged_for.forget()
        return self._measure(is_across, self._has_single_columns and not is_across)

    def restyle(self) -> None:
        self.pad(_PADDING, 0.45, 0)

    def refresh(self) -> None:
        scene, px = self.document.scene, self.theme.px
        forms = [(key, scene.full_shape(key), scene.kind(key)) for key in scene.roles]
        room_given = self.theme.em, *self._widths, self._is_across, self.height()
        titles = scene.loss, scene.loss_or_default.keeps_terms
        # A new width would move a plot from under the mouse.
        if self.document.is_dragging or not self._arranged_for.changes_to(
            (forms, scene.labels, (*room_given, *titles))
        ):
            return
        is_across, (least, most) = self._is_across, self._widths
        self._is_abreast = self._has_single_columns and not is_across
        wanted = self._measure(is_across, self._is_abreast).width()
        if self._is_abreast and wanted > most:
            self._is_abreast, wanted = False, self._measure(is_across, False).width()
        is_crowded = scene.predictions.shape[0] > 3 and not (is_across or self._is_abreast)
        self.setFixedWidth(max(min(wanted + px(0.7) * is_crowded, most), least))
        self._arrange_boxes()
        for key, table in self._tables.items():
            table.setVisible(key in scene.roles)
        for place, section in enumerate(self._sections()):
            self._box.removeWidget(section)
            top = Qt.AlignmentFlag.AlignTop if is_across else Qt.AlignmentFlag(0)
            self._box.insertWidget(place, section, 100, top)
            self._fit(section)

    @property
    def _has_single_columns(self) -> bool:
        """Such tables stand abreast: side by side, with one header for their rows."""
        scene = self.document.scene
        is_single = all(scene.full_shape(key)[1] == 1 for key in scene.roles)
        return is_single and not scene.labels.are_classes

    def _measure(self, is_across: bool, is_abreast: bool) -> QSize:
        px, sizes = self.theme.px, []
        has_names = bool(self.document.scene.class_names)
        self._is_measuring = True
        for place, section in enumerate(self._sections()):
            # They hear of a change only after this panel does.
            section.view.keeps_header = is_across or (is_abreast and has_names)  # rows line up
            section.view.row_names.setHidden(is_abreast and place > 0)
            section.set_narrow(is_abreast)
            section.ensurePolished()
            section.restyle()
            section.refresh()
            sizes.append(self._wanted_size(section, is_abreast))
        self._is_measuring = False
        if is_abreast:
            sizes = [_joined(sizes, px(_NARROW_GAP), is_across=True)]
        if self._options:
            # Beside the tables they cannot borrow the tables' width for their sliders.
            width = px(_OPTIONS_WIDTH + 3 * is_across)
            sizes.append(QSize(width, px(1.8) * self._options.most_lines()))
        # With room for a scroll bar.
        margins = QSize(px(2 * _PADDING + 0.6 * (not is_across)) + 8, px(0.9) + 10)
        return _joined(sizes, px(_GAP), is_across) + margins

    def _wanted_size(self, section: Section[CellView], is_abreast: bool) -> QSize:
        size = section.wanted_size(_MOST_ROWS, _MOST_COLUMNS)
        if is_abreast:  # its scroll bar can come with fewer rows, on a short screen
            size.setWidth(section.wanted_size(LEAST_ROWS, _MOST_COLUMNS).width())
        return size

    def _arrange_boxes(self) -> None:
        px, is_across, is_abreast = self.theme.px, self._is_across, self._is_abreast
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        gap = px(_GAP if is_across or self.height() > px(36) else 0.3)
        self._stack.setDirection(across if is_across else down)
        self._stack.setSpacing(gap)
        self._box.setDirection(across if is_across or is_abreast else down)
        self._box.setSpacing(px(_NARROW_GAP) if is_abreast else gap)
        self._box.setAlignment(Qt.AlignmentFlag.AlignLeft if is_abreast else Qt.AlignmentFlag(0))
        policies = Qt.ScrollBarPolicy
        self._scroller.setHorizontalScrollBarPolicy(
            policies.ScrollBarAsNeeded if is_across else policies.ScrollBarAlwaysOff
        )

    def _fit(self, section: Section[CellView]) -> None:
        size = self._wanted_size(section, self._is_abreast)
        if self._is_across:
            section.fit(size.width(), _MOST_ROWS, is_whole=True)
            section.setFixedSize(size)
        elif self._is_abreast:
            section.fit(size.width(), 12, is_whole=False)
            section.setFixedWidth(size.width())
        else:
            section.fit(self.width() - self.theme.px(2 * _PADDING + 0.6) - 4, 12, is_whole=False)

    def _follow_refit(self) -> None:
        if not self._is_measuring:
            self._arranged_for.forget()
            self.refresh()

    def _scroll_together(self, position: int) -> None:
        if self._is_abreast or self._is_across:
            for section in (*self._tables.values(), *self._gradient):
                if section.isVisible():
                    section.view.verticalScrollBar().setValue(position)

    def _offer_removals(self, menu: QMenu) -> None:
        self._tables[self.state.selected_key].offer_removals(menu)

    def _sections(self) -> Sequence[Section[CellView]]:
        """Those of the present loss, in order."""
        for key in self.document.scene.roles:
            if key not in self._tables:
                self._tables[key] = SceneSection(self.state, self.theme, key)
        sections = [*(self._tables[key] for key in self.document.scene.roles), *self._gradient]
        for section in sections:
            if section.parent() is None:
                self._box.insertWidget(0, section)
                section.refitted.connect(self._follow_refit)
                section.view.verticalScrollBar().valueChanged.connect(self._scroll_together)
        return sections


def _joined(sizes: Sequence[QSize], gap: int, is_across: bool) -> QSize:
    widths, heights = [size.width() for size in sizes], [size.height() for size in sizes]
    gaps = gap * (len(sizes) - 1)
    if is_across:
        return QSize(sum(widths) + gaps, max(heights))
    return QSize(max(widths), sum(heights) + gaps)
