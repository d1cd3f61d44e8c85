"""The Train page: a small network, and up to four ways to train it."""

from pathlib import Path

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QSizePolicy

from lossviz.scene.scene import Scene
from lossviz.text.message import tr
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.data_controls import DataControls
from lossviz.ui.train.importing import TrainingImporter
from lossviz.ui.train.landscapes import TERRAINS, LandscapesCard
from lossviz.ui.train.learning_curves import CurveCard
from lossviz.ui.train.network_card import NetworkCard
from lossviz.ui.train.points_table import PointsTable
from lossviz.ui.train.predictions_card import PredictionsCard
from lossviz.ui.train.setup_card import SetupCard
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Segments, column, row
from lossviz.ui.widgets.guard import guarded

# In ems, without the table. With less room, the cards beside the predictions fold into tabs.
_ROOM_FOR_ALL = 80, 42


def _tab_titles() -> dict[str, str]:
    return {"network": tr("Network"), "landscape": tr("Landscape"), "curves": tr("Curves")}


class TrainPage(Page):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._race, self._importer = state.race, TrainingImporter(self, state, theme)
        self._data, self._table = DataControls(state, theme), PointsTable(state, theme)
        self._data.table_toggled.connect(self.mark_stale)
        self._race.changed.connect(self.mark_stale)
        self._network, self._landscapes = NetworkCard(state, theme), LandscapesCard(state, theme)
        self._cards = {
            self._network: "network",
            self._landscapes: "landscape",
            CurveCard(state, theme, "loss"): "curves",
            CurveCard(state, theme, "quality"): "curves",
        }
        self._tabs = Segments("train_tabs", tr("Choose the panel to show."))
        self._tabs.chosen.connect(self.mark_stale)
        predictions, self._grid = PredictionsCard(state, theme), QGridLayout()
        for card in (predictions, *self._cards):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for card in self._cards:  # one that is never placed would outlive the page
            card.setParent(self)
            card.hide()
        left, right = column(self._data, (predictions, 1)), column(self._tabs, (self._grid, 1))
        self._middle = row(self._table, (left, 4), (right, 6))
        self.setLayout(column(SetupCard(state, theme), (self._middle, 1)))
        self.gaps = [left, right, self._middle, self._grid]
        self._arranged_for = LastSeen[tuple[str, bool, bool, bool]]()

    def paste(self) -> None:
        """While the table is not showing, a paste is a whole set of points."""
        self._importer.paste_whole(QApplication.clipboard().text())

    def take_file(self, path: Path) -> bool:
        self._importer.open_whole(path)
        return True

    def as_opened(self, scene: Scene) -> Scene:
        return scene.with_pages(training=scene.as_opened().pages.training)

    def bring_up(self, panel: str) -> None:
        tab = "curves" if panel.startswith("learning") else ""
        if panel in TERRAINS:
            self._landscapes.take_looks(*TERRAINS[panel])
            tab = "landscape"
        if panel.startswith("network"):
            self._network.show_gradients(panel == "network")
            tab = "network"
        if panel == "points":
            self._data.show_table()
        self._tabs.offer(_tab_titles(), tab or self._tabs.choice or "network")
        self.mark_stale()

    def views(self) -> list[tuple[str, ...]]:
        runs = self._race.training.runs
        bars = ("standings", "playback") if len(runs) > 1 else ("playback",)
        network = [("playback", "network")] * any(run.hidden for run in runs)
        return [
            (*bars, "fit", "learning"),
            *network,
            (*bars, "terrains"),
            ("run", "playback", "fit"),
        ]

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.mark_stale()

    def refresh(self) -> None:
        self._race.sync()
        px, has_table = self.theme.px, self._data.shows_table
        self._table.setVisible(has_table)
        self.main_table = self._table.main_table if has_table else self
        width = self.width() - has_table * self._table.width()
        is_roomy = width >= px(_ROOM_FOR_ALL[0]) and self.height() >= px(_ROOM_FOR_ALL[1])
        self._tabs.offer(_tab_titles(), self._tabs.choice or "network")
        self._tabs.setVisible(not is_roomy)
        # A chain rule needs the room of all four.
        has_chain = self._race.selected_parameter is not None and not self.state.is_hidden
        shown = self._tabs.choice if not is_roomy else "network" if has_chain else ""
        has_neurons = any(each.is_neuron for each in self._race.learners)
        wanted = shown, is_roomy, len(self._race.training.runs) > 1, has_neurons
        if self._arranged_for.changes_to(wanted):
            self._arrange(*wanted)

    def _arrange(self, shown: str, is_roomy: bool, is_race: bool, has_neurons: bool) -> None:
        """Each place is a row, a column and how many columns it spans."""
        cards = [card for card, tab in self._cards.items() if shown in ("", tab)]
        places = [(0, 0, 1), (1, 0, 1)] if shown else [(0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 1)]
        if has_neurons and not shown:  # there is little network, and a landscape for each loss
            places = [(1, 0, 1), (0, 0, 3), (1, 1, 1), (1, 2, 1)]
        for card in self._cards:
            self._grid.removeWidget(card)
        for card, (down, across, span) in zip(cards, places, strict=False):
            self._grid.addWidget(card, down, across, 1, span)
        for card in self._cards:
            card.setVisible(card in cards)
        for across in range(3):
            self._grid.setColumnStretch(across, across <= max(place[1] for place in places))
        self._grid.setRowStretch(0, 4 if shown else 5)
        self._grid.setRowStretch(1, 4 * (len(cards) > 1))
        self._middle.setStretch(1, 5 if not is_roomy or (is_race and not has_neurons) else 4)
        self._middle.setStretch(2, 5 if not is_roomy else 8 if has_neurons else 6)
