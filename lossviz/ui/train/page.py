"""The Train page: one neuron, and up to four ways to fit it."""

from PySide6.QtWidgets import QSizePolicy

from lossviz.scene.scene import Scene
from lossviz.ui.panels.page import Page
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.data import DataCard
from lossviz.ui.train.fit import FitCard
from lossviz.ui.train.learning import LearningCard
from lossviz.ui.train.race_bar import RaceBar
from lossviz.ui.train.runs_card import RunsCard
from lossviz.ui.train.terrains import TerrainsCard
from lossviz.ui.widgets.controls import column, row


class TrainPage(Page):
    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        cards = (
            FitCard(state, theme),
            LearningCard(state, theme),
            TerrainsCard(state, theme),
        )
        for card in cards:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        progress = column((cards[0], 4), (cards[1], 5))
        middle = row(data := DataCard(state, theme), (progress, 2), (cards[2], 3))
        self.main_table = data.main_table
        self.setLayout(column(RunsCard(state, theme), RaceBar(state, theme), (middle, 1)))
        self.gaps = [progress, middle]

    def as_opened(self, scene: Scene) -> Scene:
        return scene.with_pages(training=scene.as_opened().pages.training)

    def views(self) -> list[tuple[str, ...]]:
        return [("standings", "playback", "terrains"), ("standings", "playback", "fit", "learning")]
