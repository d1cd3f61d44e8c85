"""Shows a few named panels of one document, large."""

from collections.abc import Iterator, Sequence
from itertools import product

from PySide6.QtCore import QSize
from PySide6.QtGui import QCursor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLayout, QSizePolicy, QWidget

from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.lessons.panel_registry import PANELS, PanelKind, is_plot
from lossviz.ui.panels.page import Page
from lossviz.ui.state.panel import Card, Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Magnified, Theme
from lossviz.ui.train.race_bar import RaceBar
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import column, row, set_tone
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.playback_controls import PlaybackControls


class _Frame(Card):
    padding = 0.7, 0.45, 0

    def __init__(self, inner: Panel) -> None:
        super().__init__(inner.state, inner.theme, inner.accessibleName())
        self.setLayout(row(inner))


class PanelHost(Panel):
    """A double click on a panel's edge or title makes it fill the host, and brings it back."""

    needs_curtain = False
    padding = 0, 0, 0.4

    def __init__(self, state: ViewState, theme: Theme, large: Theme | None = None) -> None:
        """With a `large` theme for their pictures, the panels are plain."""
        super().__init__(state, theme)
        self._large, self.is_plain = large, large is not None
        # By their names. The tables' panel has several.
        self._built: dict[tuple[str, ...], Panel] = {}
        self._tables: list[TablesPanel] = []
        self._magnified = Magnified(theme, self)
        self._arranged_for = LastSeen[tuple[list[tuple[int, int]], str, str | None, int]]()
        self._shown: dict[Panel, PanelKind] = {}
        self.enlarged: Panel | None = None
        self._above, self._beside, self._below, self._grid = (
            column(),
            row(),
            column(),
            QGridLayout(),
        )
        self._gridded = QWidget()
        self._gridded.setLayout(self._grid)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._middle = row((self._beside, 4), self._gridded)
        self._stack = column(self._above, (self._middle, 3), self._below)
        self.setLayout(self._stack)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_panels(self, names: Sequence[str], highlight: str = "") -> None:
        parts = tuple(name for name, kind in PANELS.items() if name in names and not kind.make)
        others = [(name,) for name in names if name in PANELS and name not in parts]
        keys = dict.fromkeys([parts] * bool(parts) + others)
        for panel, layout in product(self._shown, self._layouts()):
            layout.removeWidget(panel)
        self._shown, self.enlarged = {}, None
        plots = [key for key in keys if is_plot(key[0])]
        # A whole page's worth: the first plot is large, and the others share a grid.
        gridded = plots[1:] if len(plots) > 2 else []
        for key in sorted(keys, key=lambda key: (not PANELS[key[0]].is_bar, key != ("points",))):
            kind = PANELS[key[0]]
            panel = self._built[key] = self._built.get(key) or self._make(key, kind)
            if kind.is_bar:
                is_below = self.is_plain and key == ("playback",)
                (self._below if is_below else self._above).addWidget(panel)
                panel.catch_up()
            elif key in gridded:
                across = 1 + (len(gridded) > 2)
                self._grid.addWidget(panel, *divmod(gridded.index(key), across))
            elif kind.needs_frame and len(plots) > 1:
                self._below.addWidget(panel, 1)
                panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            else:
                # A colour bar takes much of a landscape's width.
                stretch = 4 if key == ("landscape",) else 3
                self._beside.addWidget(panel, stretch * (key not in (parts, ("points",))))
            set_tone(panel, "highlight" if highlight in key else "")
            self._shown[panel] = kind
        self.main_table = next(filter(None, (each.main_table for each in self._shown)), None)
        self._arrange()

    def prepare(self, names: Sequence[str], size: QSize) -> Iterator[None]:
        """Does the slow part of showing these panels while it is still hidden."""
        for name in names:
            panel = self._built[name,] = self._make((name,), PANELS[name])
            panel.setParent(self)
            panel.resize(size)
            panel.catch_up()
            yield

    @property
    def race_controls(self) -> PlaybackControls | None:
        bars = (each for each in self._shown if isinstance(each, RaceBar) and each.isVisible())
        return next((bar.playback for bar in bars), None)

    def toggle_enlarged(self, target: QWidget | None = None) -> None:
        """By default the panel under the mouse, or else the last."""
        target = target or self.childAt(self.mapFromGlobal(QCursor.pos()))
        # A bar cannot grow.
        panels = [each for each, kind in self._shown.items() if not kind.is_bar] or [*self._shown]
        hit = (each for each in panels if target and (each is target or each.isAncestorOf(target)))
        self.enlarged = None if self.enlarged else next(hit, panels[-1])
        self._arrange()

    def restyle(self) -> None:
        for layout in (*self._layouts(), self._middle):
            layout.setSpacing(self.theme.px(0.4))

    def refresh(self) -> None:
        if self.document.gesture:
            return
        scene = self.document.scene
        shapes = [scene.tables[key].shape for key in scene.roles]
        if self._arranged_for.changes_to((shapes, scene.loss, scene.activation, self.theme.em)):
            self._arrange()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_enlarged(self.childAt(event.position().toPoint()))

    def _layouts(self) -> list[QLayout]:
        return [self._above, self._beside, self._below, self._grid]

    def _make(self, names: tuple[str, ...], kind: PanelKind) -> Panel:
        panel: Panel
        if kind.make is None:
            self._tables.append(panel := TablesPanel(self.state, self._magnified, names))
        else:
            theme = self._large if self._large and not kind.magnifies else self.theme
            panel = kind.make(self.state, theme)
            panel = _Frame(panel) if kind.needs_frame else panel
            if not kind.is_bar:
                panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if self.is_plain and not panel.is_plain:
            panel.make_plain()
        return panel

    def _arrange(self) -> None:
        wanted = [self.enlarged] if self.enlarged else list(self._shown)
        for panel in self._built.values():
            if panel not in wanted:
                panel.hide()
        self._beside.setDirection(QBoxLayout.Direction.LeftToRight)
        for panel in wanted:
            if tables := next((each for each in self._tables if each is panel), None):
                self._place_tables(tables, [each for each in wanted if each is not panel])
            panel.show()

        def holds(layout: QLayout) -> int:
            return sum(
                layout.indexOf(each) >= 0 and not self._shown[each].is_bar for each in wanted
            )

        for line in range(self._grid.rowCount()):
            self._grid.setRowStretch(line, self._grid.itemAtPosition(line, 0) is not None)
        in_grid, has_tables = holds(self._grid), any(each in self._tables for each in wanted)
        self._middle.setStretch(0, (4 + 4 * has_tables) * bool(holds(self._beside)))
        self._gridded.setVisible(bool(in_grid))
        self._middle.setStretch(1, 6 if in_grid > 2 else 4 * bool(in_grid))
        self._stack.setStretch(
            1, 3 * bool(in_grid or holds(self._beside) or not holds(self._below))
        )
        self._stack.setStretch(2, bool(holds(self._below)))

    def _place_tables(self, tables: TablesPanel, others: list[Panel]) -> None:
        """Beside a plot, above the working, or alone; and as large as the room allows."""
        beside = [each for each in others if not self._shown[each].is_bar]
        above = sum(
            each.sizeHint().height() + self.theme.px(0.4) for each in others if each not in beside
        )
        width, height = self.width(), self.height() - above

        def room(is_across: bool, width_share: float, height_share: float) -> float:
            size = tables.natural_size(is_across) * (self.theme.em / self._magnified.em)
            return 0.97 * min(
                width_share * width / size.width(), height_share * height / size.height()
            )

        is_across = room(True, 1, 1) >= 0.97 and all(
            self._shown[each].needs_frame for each in beside
        )
        if not beside:
            is_across = room(True, 1, 1) > room(False, 1, 1)
        shares = (
            (1.0, 1.0)
            if not beside
            else (1.0, 0.36)
            if is_across
            else (0.36 / max(len(beside) - 1, 1), 1.0)
        )
        self._magnified.magnify(
            min(max(room(is_across, *shares), 1), 2 if len(beside) < 2 else 1.2)
        )
        fills = is_across or not beside
        most = round(width * (0.58 if len(beside) < 2 else 0.42 if len(beside) < 3 else 0.36))
        tables.allow_width(width * fills, width if fills else most, is_across)
        is_stacked = is_across and bool(beside)
        tables.setMaximumHeight(tables.natural_size(True).height() if is_stacked else 2**24 - 1)
        tables.setMinimumHeight(tables.maximumHeight() * is_stacked)
        if is_stacked:
            self._beside.setDirection(QBoxLayout.Direction.TopToBottom)


class HostedPage(Page):
    """A page whose panels are those of a lesson step or a slide."""

    host: PanelHost | None = None

    def show_panels(self, names: Sequence[str], highlight: str = "") -> None:
        if self.host:
            self.host.show_panels(names, highlight)
            self.main_table = self.host.main_table

    def toggle_enlarged(self) -> None:
        if self.host:
            self.host.toggle_enlarged()

    @property
    def has_enlarged(self) -> bool:
        return bool(self.host and self.host.enlarged)
