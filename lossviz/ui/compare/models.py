"""Two tables of predictions against one of targets."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from lossviz.analysis.compare.models import (
    side_scene,
    targets_scene,
    with_rows,
    with_side,
    with_targets,
)
from lossviz.analysis.evaluation.verdicts import Outcome, Tally, row_outcomes, tally
from lossviz.files.built_in.presets import model_presets, models_of
from lossviz.losses.kinds import PREDICTIONS, TARGETS
from lossviz.scene.pages import Models
from lossviz.scene.scene import Scene
from lossviz.scene.structure import COLUMNS
from lossviz.text.message import Message, tr
from lossviz.text.numbers import typeset
from lossviz.ui.explore.rows import RowBars
from lossviz.ui.explore.setup import LossValue, Selectors
from lossviz.ui.explore.status import StatusLine
from lossviz.ui.state.document import Document, Edit
from lossviz.ui.state.facet import Facet
from lossviz.ui.state.panel import Card, Panel
from lossviz.ui.style.theme import Theme
from lossviz.ui.tables.models import PlainModel
from lossviz.ui.tables.notes import RowNotes, verdict_note
from lossviz.ui.tables.section import Section
from lossviz.ui.widgets.controls import STRETCH, Line, Selector, button, column, row
from lossviz.ui.widgets.guard import guarded


def _models_edit(change: Callable[[Models], Models]) -> Edit:
    return lambda scene: scene.with_pages(models=change(models_of(scene)))


def _facet(
    whole: Document,
    get: Callable[[Models], Scene],
    put: Callable[[Models, Scene], Models],
    parent: Panel,
) -> Facet:
    return Facet(
        whole,
        lambda scene: get(models_of(scene)),
        lambda scene, own: scene.with_pages(models=put(models_of(scene), own)),
        parent,
    )


def _error_rate(counts: Tally) -> Message:
    message = (
        Message("Wrong or tied: {wrong} of {rows}, {rate:.0%}")
        if counts.tied
        else Message("Wrong: {wrong} of {rows}, {rate:.0%}")
    )
    return message.filled(
        wrong=counts.not_right, rows=counts.judged, rate=counts.not_right / counts.judged
    )


class _RowLosses(RowNotes):
    # Of every row, as the card counted them.
    outcomes: np.ndarray | None = None

    def wanted_width(self) -> int:
        return self.theme.px(6.2)

    def notes(self, row: int) -> list[tuple[str, QColor]]:
        evaluation, palette = self.view.document.evaluation, self.theme.palette
        if evaluation is None or row >= len(evaluation.problem.inputs):
            return []
        if self.view.document.is_hidden:
            return [("?", palette.muted)]
        outcome = None if self.outcomes is None else Outcome(self.outcomes[row])
        notes = [verdict_note(outcome, "", palette)] if outcome else []
        if evaluation.row_losses is not None and outcome is not Outcome.IGNORED:
            notes.append((typeset(evaluation.row_losses[row]), palette.text))
        return notes


class _NoNotes(RowNotes):
    def notes(self, row: int) -> list[tuple[str, QColor]]:
        return []


class _Table(Section):
    needs_curtain = False

    def __init__(self, facet: Facet, theme: Theme, key: str, name: str, title: str) -> None:
        is_model = key == PREDICTIONS
        super().__init__(
            PlainModel(facet, key),
            theme,
            "prediction" if is_model else "target",
            _RowLosses if is_model else _NoNotes,
        )
        self.name = title
        self.view.setObjectName(name)
        self.notes.setObjectName(f"{name}_notes")
        self._is_model = is_model

    def titles(self) -> tuple[str, str]:
        kind = self.document.scene.kind(self.view.table.key).plural
        evaluation = self.document.evaluation
        has_losses = evaluation is None or evaluation.row_losses is not None
        is_described = self._is_model and has_losses and not self.theme.presenting
        return self.name, tr("{kind}, and each row’s loss", kind=kind) if is_described else ""

    def refresh(self) -> None:
        super().refresh()
        self.fit(self.width(), 12, is_whole=False)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()


class ModelCard(Panel):
    needs_curtain = False

    def __init__(self, whole: Document, theme: Theme, side: int, parent: Panel) -> None:
        facet = _facet(
            whole,
            partial(side_scene, side=side),
            lambda models, own: with_side(models, side, own),
            parent,
        )
        super().__init__(facet, theme, "card")
        letter = "AB"[side]
        self.setAccessibleName(tr("Model {letter}", letter=letter))
        self._selectors = Selectors(
            facet, theme, f"model{side}_", lambda loss: len(loss.roles) == 2
        )
        table = _Table(
            facet, theme, PREDICTIONS, f"model{side}", tr("Model {letter}", letter=letter)
        )
        self._whole, self._side, self._table = whole, side, table
        self._notes = cast(_RowLosses, table.notes)
        self._buttons = [
            button(text, tip, partial(self._resize, change), "link")
            for text, tip, change in (
                (tr("+ Column"), tr("Add a column to the predictions."), 1),
                (tr("− Column"), tr("Remove the last column."), -1),
            )
        ]
        for each in reversed(self._buttons):
            table.footing.insertWidget(0, each)
        self._errors = Line("title")
        self._errors.setObjectName(f"model{side}_errors")
        self._status = StatusLine(facet, theme, offers_example=False)
        self._name = Line()
        layout = column(row(self._selectors, STRETCH), self._name, self._status)
        layout.addWidget(table, 100)
        layout.addLayout(row(LossValue(facet, theme, f"model{side}_loss_value"), STRETCH))
        layout.addWidget(self._errors)
        self.bars = RowBars(facet, theme)
        self.bars.worst_first = False
        layout.addStretch(1)
        layout.addWidget(self.bars)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0.7, 0.45, 0.4)
        for widget in (self._selectors, self._status, *self._buttons):
            widget.setHidden(self.theme.presenting)
        self._name.setVisible(self.theme.presenting)

    def refresh(self) -> None:
        scene, evaluation = self.document.scene, self.document.evaluation
        letter, name = "AB"[self._side], models_of(self._whole.scene).sides[self._side].name
        name = self.theme.metrics().elidedText(name, Qt.TextElideMode.ElideRight, self.theme.px(20))
        self._table.name = f"{letter}: {name}" if name else tr("Model {letter}", letter=letter)
        self._name.say(
            f"{scene.activation_function.title} → {scene.loss_type.title}"
            if scene.activation
            else scene.loss_type.title
        )
        outcomes = row_outcomes(evaluation) if evaluation and not self.document.is_hidden else None
        self._notes.outcomes = outcomes
        counts = None if outcomes is None else tally(outcomes)
        self._errors.say(_error_rate(counts) if counts and counts.judged else "", tone="")

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        # The same on both sides, or equal losses would get unequal bars.
        self.bars.setFixedHeight(round(self.height() * (0.16 if self.theme.presenting else 0.28)))
        # In a short window the table needs the room, and it lists the same losses.
        self.bars.setVisible(self.theme.presenting or self.window().height() >= self.theme.px(44))

    def _resize(self, change: int) -> None:
        table = self.document.scene.predictions
        if table.shape[1] + change:
            table = (
                table.extended(COLUMNS, 0)
                if change > 0
                else table.without(COLUMNS, [table.shape[1] - 1])
            )
            self.document.edit(
                tr("Change the columns"), lambda scene: scene.with_tables({PREDICTIONS: table})
            )


class ModelsPanel(Panel):
    needs_curtain = False

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme)
        self._presets = Selector(
            "models_preset", tr("Replace all three tables with a ready-made pair of models.")
        )
        self._presets.setAccessibleName(tr("Preset"))
        self._presets.setPlaceholderText(tr("Your own data"))
        self._presets.offer({name: title for name, (title, _) in model_presets().items()})
        self._presets.chosen.connect(
            lambda name: document.edit(
                tr("Open an example"), _models_edit(lambda _: model_presets()[name][1])
            )
        )
        facet = _facet(document, targets_scene, with_targets, self)
        self._targets = _Table(facet, theme, TARGETS, "model_targets", tr("Targets"))
        self._buttons = [
            button(
                text,
                tip,
                partial(document.edit, text, _models_edit(partial(with_rows, change=change))),
                "link",
            )
            for text, tip, change in (
                (tr("+ Row"), tr("Add a row to every table."), 1),
                (tr("− Row"), tr("Remove the last row."), -1),
            )
        ]
        self._shared = Card(document, theme)
        shared = row(column(self._presets, row(*self._buttons, STRETCH), STRETCH))
        shared.insertWidget(0, self._targets, 1)
        self._shared.setLayout(shared)
        self._sides = row()
        first, second = (ModelCard(document, theme, side, self) for side in (0, 1))
        for card, other in ((first, second), (second, first)):
            card.bars.peer = other.bars
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._sides.addWidget(card, 1)
        layout = column(self._shared)
        layout.addLayout(self._sides, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0, 0, 0.45)
        self._shared.pad(0.7, 0.45, 0.4)
        self._sides.setSpacing(self.theme.px(0.45))
        for widget in (self._presets, *self._buttons):
            widget.setHidden(self.theme.presenting)

    def refresh(self) -> None:
        models = models_of(self.document.scene)
        self._presets.show_choice(
            next((n for n, (_, each) in model_presets().items() if each == models), None)
        )
