"""The Explore page: one loss on one set of numbers, from every side."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.explore.curves_card import CurvesCard
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.rows import LEAST_ROWS, RowsCard
from lossviz.ui.explore.setup import SetupBar
from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.explore.working_panel import WorkingPanel
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Segments, column, row
from lossviz.ui.widgets.guard import guarded

# In ems: on a smaller page the plots, or the working, fold into tabs.
_WIDE, _TALL = 72, 46


class ExplorePage(Page):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._tables = TablesPanel(state, theme)
        self.main_table: QWidget = self._tables.main_table
        self._landscape = LandscapeCard(state, theme)
        self._curves = CurvesCard(state, theme)
        self._working = WorkingPanel(state, theme)
        self._tabs = Segments("panel_tabs", tr("Choose the panel to show."))
        self._tabs.chosen.connect(self._arrange)
        self._plots = row()
        self._rows = RowsCard(state, theme)
        self._side = QWidget()
        self._side_stack = column(self._curves, self._rows)
        self._side.setLayout(self._side_stack)
        for card, share in ((self._landscape, 5), (self._side, 4)):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._plots.addWidget(card, share)
        self._main = column(self._tabs, (self._plots, 1))
        self._middle = row(self._tables, (self._main, 1))
        self._page = column(SetupBar(state, theme), (self._middle, 1), self._working)
        self.setLayout(self._page)
        self.gaps = [self._plots, self._main, self._middle, self._side_stack]
        self._landscape.view_chosen.connect(lambda view: self._curves.show_bars(view == "triangle"))

    def take_focus(self) -> None:
        self.main_table.setFocus()

    def as_opened(self, scene: Scene) -> Scene:
        return replace(scene.as_opened(), pages=scene.pages)

    def views(self) -> list[tuple[str, ...]]:
        view = {"map": "landscape"}.get(self._landscape.view, self._landscape.view)
        beside = "bars" if view == "triangle" else "curves"
        is_wide = self.window().width() > 1.55 * self.window().height()
        stacked = [("setup", "tables", view), ("setup", "tables", "gradient", beside)]
        return [
            *([("setup", "tables", view, beside)] if is_wide else stacked),
            ("value", "tables", "options", "working"),
            ("value", "tables", "gradient", "chain_rule"),
        ]

    def restyle(self) -> None:
        super().restyle()
        self._arrange()

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        has_row_losses = evaluation is None or evaluation.row_losses is not None
        self._rows.setVisible(
            self.document.scene.predictions.shape[0] >= LEAST_ROWS and has_row_losses
        )

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        px = self.theme.px
        is_wide, is_tall = self.width() >= px(_WIDE), self.height() >= px(_TALL)
        self._tables.allow_width(px(20), round(self.width() * (0.36 if is_wide else 0.45)))
        tabs = {"landscape": tr("Landscape"), "curves": tr("Curves")}
        if is_wide:
            tabs = {"landscape": tr("Plots")}
        if not is_tall:
            tabs["working"] = tr("Working")
        chosen = self._tabs.choice if self._tabs.choice in tabs else "landscape"
        self._tabs.offer(tabs, chosen)
        self._tabs.setVisible(len(tabs) > 1)
        self._landscape.setVisible(chosen == "landscape")
        self._side.setVisible(chosen == ("landscape" if is_wide else "curves"))
        self._working.setVisible(is_tall or chosen == "working")
        now, wanted = (self._plots, self._page) if is_tall else (self._page, self._plots)
        if now.indexOf(self._working) >= 0:
            now.removeWidget(self._working)
            wanted.addWidget(self._working, 0 if is_tall else 1)
