"""Two tables of predictions against one of targets."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from lossviz.analysis.compare.models import EvaluatedModel, side_scene, with_rows
from lossviz.files.built_in.presets import model_presets, models_of
from lossviz.scene.pages import Models
from lossviz.text.message import tr
from lossviz.ui.compare.model_card import ModelCard
from lossviz.ui.compare.model_tables import edit_models
from lossviz.ui.state.panel import Card, Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Selector, button, column, label, row


class ModelsPanel(Panel):
    needs_curtain = False
    padding = 0, 0, 0.45

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        tip = tr("Replace all three tables with a ready-made pair of models.")
        self._presets = Selector("models_preset", tip, tr("Preset"))
        self._presets.setPlaceholderText(tr("Your own data"))
        self._presets.offer({name: title for name, (title, _) in model_presets().items()})
        self._presets.chosen.connect(self._load)
        buttons = [
            button(
                text,
                tip,
                partial(edit_models, self.document, text, partial(with_rows, change=change)),
                "link",
            )
            for text, tip, change in (
                (tr("+ Row"), tr("Add a row to every table."), 1),
                (tr("− Row"), tr("Remove the last row."), -1),
            )
        ]
        self._shared = Card(state, theme)
        note = label(tr("Both models have the same targets."), tone="muted")
        self._shared.setLayout(row(self._presets, *buttons, STRETCH, note))
        self._sides = row()
        self._shown = LastSeen[Models]()
        self._models = [
            EvaluatedModel(side_scene(models_of(self.document.scene), side)) for side in (0, 1)
        ]
        self._cards = [ModelCard(state, theme, *each) for each in enumerate(self._models)]
        self.main_table = self._cards[0].main_table
        for card in self._cards:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._sides.addWidget(card, 1)
        self.setLayout(column(self._shared, (self._sides, 1)))

    def trimmings(self) -> Sequence[QWidget]:
        return [self._shared]

    def make_plain(self) -> None:
        super().make_plain()
        for card in self._cards:
            card.make_plain()

    def restyle(self) -> None:
        self._shared.pad(0.7, 0.3, 0.8)
        self._sides.setSpacing(self.theme.px(0.45))
        self._shared.setHidden(self.theme.presenting)

    def refresh(self) -> None:
        if self._shown.changes_to(models := models_of(self.document.scene)):
            presets = model_presets().items()
            self._presets.show_choice(next((n for n, (_, each) in presets if each == models), None))
            for side, model in enumerate(self._models):
                if (scene := side_scene(models, side)) != model.scene:
                    self._models[side] = EvaluatedModel(scene, model.evaluation)
        for side, card in enumerate(self._cards):
            card.show_model(self._models[side], self._models[1 - side])

    def _load(self, name: str) -> None:
        self.document.commit()  # what is half typed belongs to the old numbers
        edit_models(self.document, tr("Open an example"), lambda _: model_presets()[name][1])
