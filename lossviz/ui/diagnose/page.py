"""The Diagnose page: why the loss on Explore is what it is."""

from dataclasses import replace

from PySide6.QtWidgets import QGridLayout, QSizePolicy

from lossviz.analysis.diagnosis.tokens import is_text
from lossviz.analysis.pictures.charts import charts_of
from lossviz.analysis.pictures.pixels import images_of
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.diagnose.chart_card import DiagnosisChart
from lossviz.ui.diagnose.findings_bar import FindingsBar
from lossviz.ui.diagnose.pixels_card import PixelsCard
from lossviz.ui.diagnose.rows_card import RowsCard
from lossviz.ui.diagnose.text_card import TextCard
from lossviz.ui.panels.page import Page
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Segments, column, row

# In ems: on a smaller page the charts fold into tabs.
_ROOM_FOR_FOUR = 66, 40
_TABS = {
    "text": Message("Text"),
    "pixels": Message("Pixels"),
    "concentration": Message("Loss"),
    "class_losses": Message("Classes"),
    "scatter": Message("Predicted"),
    "residuals": Message("Residuals"),
    "confusion": Message("Confusion"),
    "calibration": Message("Calibration"),
}


class DiagnosePage(Page):
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._rows = RowsCard(state, theme)
        self._rows.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._tabs = Segments("diagnose_tabs", tr("Choose the panel to show."))
        self._tabs.chosen.connect(self.mark_stale)
        self._grid = QGridLayout()
        self._beside = column(self._tabs, (self._grid, 1))
        self._body = row((self._rows, 2), (self._beside, 3))
        self.setLayout(column(FindingsBar(state, theme), (self._body, 1)))
        self.gaps = [self._grid, self._beside, self._body]
        self._cards: dict[str, Panel] = {}
        self._charts = ["concentration"]
        self._placed, self._opened = LastSeen[tuple[str, ...]](), LastSeen[int]()
        state.diagnosis.changed.connect(self.mark_stale)

    def take_focus(self) -> None:
        self._rows.table.setFocus()

    def as_opened(self, scene: Scene) -> Scene:
        return replace(scene.as_opened(), pages=scene.pages)

    def bring_up(self, panel: str) -> None:
        if panel in self._tabs.choices or (panel in _TABS and "charts" in self._tabs.choices):
            self._tabs.offer(self._tabs.choices, panel if panel in self._tabs.choices else "charts")
            self.mark_stale()

    def views(self) -> list[tuple[str, ...]]:
        charts = self._chart_names()
        pairs = [("findings", *charts[at : at + 2]) for at in range(1, len(charts), 2)]
        wholes = [("findings", name) for name in self._whole_names()]
        return [*wholes, ("findings", "rows", *charts[:1]), *pairs]

    def refresh(self) -> None:
        wide, tall = map(self.theme.px, _ROOM_FOR_FOUR)
        tabs = {name: str(_TABS[name]) for name in self._whole_names()}
        charts, shows_all = self._chart_names(), self.width() >= wide and self.height() >= tall
        tabs |= (
            {"charts": tr("Charts")} if shows_all else {name: str(_TABS[name]) for name in charts}
        )
        is_afresh = self._opened.changes_to(self.state.fittings)
        chosen = (
            self._tabs.choice if self._tabs.choice in tabs and not is_afresh else next(iter(tabs))
        )
        self._tabs.offer(tabs, chosen)
        self._tabs.setVisible(len(tabs) > 1)
        self._body.setStretch(0, 2 if shows_all else 3)
        self._place(tuple(charts) if chosen == "charts" else (chosen,))

    def _whole_names(self) -> list[str]:
        """Panels that take all the room beside the list."""
        scene = self.document.scene
        if not self.document.evaluation:
            return []
        return ["text"] if is_text(scene) else ["pixels"] if images_of(scene) else []

    def _chart_names(self) -> list[str]:
        """While there is no diagnosis the last ones keep their places, empty."""
        if found := self.state.diagnosis.current():
            self._charts = list(charts_of(found.evaluation, found.readout)) or self._charts
        return self._charts

    def _place(self, names: tuple[str, ...]) -> None:
        """Two abreast. With an odd number, the first takes a whole line."""
        if not self._placed.changes_to(names):
            return
        for name, card in self._cards.items():
            self._grid.removeWidget(card)
            if name not in names:
                card.hide()
        is_odd = len(names) % 2
        for place, name in enumerate(names):
            card = self._cards[name] = self._cards.get(name) or self._new_card(name)
            is_whole = is_odd and not place
            self._grid.addWidget(card, *divmod(place + (is_odd and place > 0), 2), 1, 1 + is_whole)
            card.show()
        for line in range(2):
            self._grid.setColumnStretch(line, 1)
            self._grid.setRowStretch(line, 2 * line < len(names))

    def _new_card(self, name: str) -> Panel:
        state, theme = self.state, self.theme
        whole = {"text": TextCard, "pixels": PixelsCard}.get(name)
        card: Panel = whole(state, theme) if whole else DiagnosisChart(state, theme, name)
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return card
