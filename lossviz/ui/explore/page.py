"""The Explore page: one loss on one set of numbers, from every side."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.explore.curves_card import CurvesCard
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.explore.setup import SetupBar
from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.explore.working_panel import WORKING_PAGES, WorkingPanel
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Segments, column, row
from lossviz.ui.widgets.guard import guarded

# In ems: on a smaller page the plots and the working fold into tabs.
_WIDE, _TALL = 72, 46
_ROOM_FOR_ALL = 96, 50
# The tabs that may hold a panel, by its name in lessons.
_TABS_OF = {
    "picture": ["picture"],
    **{name: ["landscape"] for name in ("landscape", "surface", "triangle")},
    **{name: ["curves", "landscape"] for name in ("curves", "loss_curve", "tangent")},
    **{name: ["working"] for name in WORKING_PAGES},
}


class ExplorePage(Page):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._tables = TablesPanel(state, theme)
        self.main_table: QWidget = self._tables.main_table
        self._picture = PictureCard(state, theme)
        self._landscape = LandscapeCard(state, theme)
        self._curves = CurvesCard(state, theme)
        self._working = WorkingPanel(state, theme)
        self._tabs = Segments("panel_tabs", tr("Choose the panel to show."))
        self._tabs.chosen.connect(self._arrange)

        for card in (self._picture, self._landscape, self._curves):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._slices = column((self._landscape, 5), (self._curves, 4))
        self._plots = row((self._picture, 8), (self._slices, 7))
        self._main = column(self._tabs, (self._plots, 1))
        self._middle = row(self._tables, (self._main, 1))
        self._page = column(SetupBar(state, theme), (self._middle, 1), self._working)
        self.setLayout(self._page)
        self.gaps = [self._slices, self._plots, self._main, self._middle]

    def take_focus(self) -> None:
        self.main_table.setFocus()

    def as_opened(self, scene: Scene) -> Scene:
        opened = scene.as_opened()
        return replace(opened, pages=replace(scene.pages, working=opened.pages.working))

    def bring_up(self, panel: str) -> None:
        if panel in ("landscape", "surface", "triangle"):
            self._landscape.choose_view("map" if panel == "landscape" else panel)
        if panel in WORKING_PAGES:
            self._working.open_page(WORKING_PAGES.index(panel))
        tabs = (tab for tab in _TABS_OF.get(panel, ()) if tab in self._tabs.choices)
        if tab := next(tabs, None):
            self._tabs.offer(self._tabs.choices, tab)
            self._arrange()

    def views(self) -> list[tuple[str, ...]]:
        view = {"map": "landscape"}.get(self._landscape.view, self._landscape.view)
        beside = "bars" if view == "triangle" else "curves"
        is_wide = self.window().width() > 1.55 * self.window().height()
        stacked = [("setup", "tables", view), ("setup", "tables", "gradient", beside)]
        starts_on_picture = self._tabs.choice == "picture" and (
            view == "landscape" or self._landscape.isHidden()
        )
        picture = [("setup", "tables", "options", "picture")]
        plots = [("setup", "tables", view, beside)] if is_wide else stacked
        return [
            *(picture + plots if starts_on_picture else plots + picture),
            ("value", "tables", "options", "working", "precision"),
            ("value", "tables", "gradient", "chain_rule"),
        ]

    def restyle(self) -> None:
        super().restyle()
        self._arrange()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        px = self.theme.px
        is_wide, is_tall = self.width() >= px(_WIDE), self.height() >= px(_TALL)
        self._tables.allow_width(px(20), round(self.width() * (0.36 if is_wide else 0.45)))
        tabs = {"picture": tr("Picture"), "landscape": tr("Landscape"), "curves": tr("Curves")}
        if is_wide:
            tabs = {"picture": tr("Picture"), "landscape": tr("Landscape and curves")}
        if self.width() >= px(_ROOM_FOR_ALL[0]) and self.height() >= px(_ROOM_FOR_ALL[1]):
            tabs = {"picture": tr("Picture")}
        if not is_tall:
            tabs["working"] = tr("Working")
        chosen = self._tabs.choice if self._tabs.choice in tabs else "picture"
        self._tabs.offer(tabs, chosen)
        self._tabs.setVisible(len(tabs) > 1)

        shows_all = len(tabs) == 1
        ways = QBoxLayout.Direction
        self._slices.setDirection(ways.TopToBottom if shows_all else ways.LeftToRight)
        self._picture.setVisible(chosen == "picture")
        self._landscape.setVisible(shows_all or chosen == "landscape")
        self._curves.setVisible(shows_all or chosen == ("landscape" if is_wide else "curves"))
        self._working.set_foldable(is_tall)
        self._working.setVisible(is_tall or chosen == "working")
        now, wanted = (self._plots, self._page) if is_tall else (self._page, self._plots)
        if now.indexOf(self._working) >= 0:
            now.removeWidget(self._working)
            wanted.addWidget(self._working, 0 if is_tall else 1)
