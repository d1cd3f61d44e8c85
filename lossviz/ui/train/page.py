"""The Train page: one neuron, and up to four ways to fit it."""

from PySide6.QtWidgets import QSizePolicy

from lossviz.scene.scene import Scene
from lossviz.ui.state.document import Document
from lossviz.ui.state.page import Page
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.data import DataCard, FitCard
from lossviz.ui.train.learning import LearningCard
from lossviz.ui.train.runs import RaceBar, RunsCard
from lossviz.ui.train.terrains import TerrainsCard
from lossviz.ui.widgets.controls import column, row


class TrainPage(Page):
    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        cards = (
            FitCard(document, theme),
            LearningCard(document, theme),
            TerrainsCard(document, theme),
        )
        for card in cards:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        progress = column()
        progress.addWidget(cards[0], 4)
        progress.addWidget(cards[1], 5)
        middle = row(DataCard(document, theme))
        middle.addLayout(progress, 2)
        middle.addWidget(cards[2], 3)
        page = column(RunsCard(document, theme), RaceBar(document, theme))
        page.addLayout(middle, 1)
        self.setLayout(page)
        self.gaps = [progress, middle]

    def as_opened(self, scene: Scene) -> Scene:
        return scene.with_pages(training=scene.as_opened().pages.training)

    def views(self) -> list[tuple[str, ...]]:
        return [("standings", "playback", "terrains"), ("standings", "playback", "fit", "learning")]
