"""Two tables of predictions against one of targets."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSizePolicy

from lossviz.analysis.compare.models import SPARE_CLASS, EvaluatedModel, side_scene, with_rows
from lossviz.files.built_in.presets import model_presets, models_of
from lossviz.files.importing import whole_table
from lossviz.files.tables.sheet import Sheet
from lossviz.losses import kinds
from lossviz.scene.pages import Models
from lossviz.scene.table import Table
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.compare.model_card import FittedSection, ModelCard, edit_models
from lossviz.ui.state.panel import Card, Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.storage.importer import Importer
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.item_models import TableEdit, TableFormat
from lossviz.ui.tables.view import TableView
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Selector, button, column, row


class _Targets(FittedSection[tuple[Table, TableFormat]]):
    """They read as classes if either model has classes."""

    def __init__(self, state: ViewState, theme: Theme) -> None:
        view = TableView("model_targets", state, theme, self._edit)
        super().__init__(state, theme, view, "target")
        view.menu_opening.connect(view.offer_renaming)
        view.cells.renamed.connect(self._rename)
        Importer(view, state, theme).take_pastes(view, self._replace)

    def titles(self) -> tuple[str, str]:
        return tr("Targets"), ""

    def show_cells(self) -> None:
        self.view.show_table(*self.subject())

    def subject(self) -> tuple[Table, TableFormat]:
        models = models_of(self.document.scene)
        widest = max((each.predictions.shape for each in models.sides), key=lambda shape: shape[1])
        rows, columns = map(max, widest, models.targets.shape)
        are_classes = widest[1] > 1 == models.targets.shape[1]
        own = TableFormat((rows, columns), Labels(widest[1], are_classes, models.class_names))
        if are_classes:
            own = TableFormat((rows, 1), own.labels, kinds.CLASS, False, SPARE_CLASS)
        return models.targets, own

    def _edit(self, label: str, change: TableEdit) -> None:
        edit_models(self.document, label, lambda m: replace(m, targets=change(m.targets)))

    def _replace(self, sheet: Sheet) -> None:
        own = self.view.cells.format
        is_row = own.shape == (1, sheet.values.size)
        self._edit(tr("Paste"), lambda _: whole_table(sheet, own.labels.names, is_row))

    def _rename(self, place: int, name: str) -> None:
        names = self.view.cells.format.labels.names_with(place, name)
        edit_models(self.document, tr("Rename"), partial(replace, class_names=names))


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
        self._targets = _Targets(state, theme)
        self._buttons = [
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
        shared = row(column(self._presets, row(*self._buttons, STRETCH), STRETCH))
        shared.insertWidget(0, self._targets, 1)
        self._shared.setLayout(shared)
        self._sides = row()
        self._shown = LastSeen[Models]()
        self._models = [
            EvaluatedModel(side_scene(models_of(self.document.scene), side)) for side in (0, 1)
        ]
        self._cards = [ModelCard(state, theme, *each) for each in enumerate(self._models)]
        self.main_table = self._cards[0].main_table
        for card in self._cards:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._sides.addWidget(card, 1)
        self.setLayout(column(self._shared, (self._sides, 1)))

    def restyle(self) -> None:
        self._shared.pad(0.7, 0.45, 0.4)
        self._sides.setSpacing(self.theme.px(0.45))
        for widget in (self._presets, *self._buttons):
            widget.setHidden(self.theme.presenting)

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
        edit_models(self.document, tr("Open an example"), lambda _: model_presets()[name][1])
