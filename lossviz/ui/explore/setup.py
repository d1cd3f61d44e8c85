"""The bar across the top: what is computed, its formula and its value."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from lossviz.analysis.evaluation.switching import switch_loss
from lossviz.losses.activations import ACTIVATIONS
from lossviz.losses.base import Loss
from lossviz.losses.options import REDUCTION, Choice
from lossviz.text.message import tr
from lossviz.text.numbers import fixed
from lossviz.ui.explore.formula import FormulaView
from lossviz.ui.explore.status import StatusLine
from lossviz.ui.state.document import Document
from lossviz.ui.state.panel import Panel
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import (
    Segments,
    Selector,
    column,
    explained,
    label,
    row,
    short_title,
)
from lossviz.ui.widgets.guard import guarded
from lossviz.ui.widgets.loss_selector import LossSelector


class Selectors(Panel):
    """With a `prefix` for its names, it serves one of several models, which have no reduction."""

    needs_curtain = False

    def __init__(
        self,
        document: Document,
        theme: Theme,
        prefix: str = "",
        offers: Callable[[type[Loss]], bool] = lambda loss: True,
    ) -> None:
        super().__init__(document, theme)
        self._explained = ""
        self._has_reduction = not prefix
        self._activation = Selector(
            f"{prefix}activation", tr("A function applied to the predictions before the loss.")
        )
        self._activation.offer({each.name or "": each.title for each in ACTIVATIONS})
        self._loss = LossSelector(theme, f"{prefix}loss", offers)
        self._reduction = Segments("reduction", REDUCTION.tip)
        self._activation.chosen.connect(self._choose_activation)
        self._loss.chosen.connect(self._choose_loss)
        self._reduction.chosen.connect(self._choose_reduction)

        grid = QGridLayout(self)
        self._reduction_parts = []
        for place, (title, control) in enumerate(
            [
                (tr("Activation"), self._activation),
                (tr("Loss"), self._loss),
                (tr("Reduction"), self._reduction),
            ]
        ):
            control.setAccessibleName(title)
            caption, arrow = label(title, "caption"), label("→" if place else "", tone="muted")
            grid.addWidget(caption, 0, 2 * place + 1)
            grid.addWidget(control, 1, 2 * place + 1)
            if place:
                grid.addWidget(arrow, 1, 2 * place)
            self._reduction_parts = [caption, arrow, control]
        self._grid = grid

    def restyle(self) -> None:
        self.pad(0, 0, 0.1)
        self._grid.setHorizontalSpacing(self.theme.px(0.4))

    def refresh(self) -> None:
        scene = self.document.scene
        self._activation.show_choice(scene.activation or "")
        self._loss.show_choice(scene.loss)
        if self._explained != scene.loss:
            self._explained = scene.loss
            self._loss.setToolTip(
                explained(tr("{loss}. Type to search for another.", loss=scene.loss_type.title))
            )
        reduction = scene.loss_type.options().get("reduction") if self._has_reduction else None
        for part in self._reduction_parts:
            part.setVisible(reduction is not None)
        if isinstance(reduction, Choice):
            self._reduction.offer(reduction.choices, scene.option("reduction"))

    def _choose_activation(self, name: str) -> None:
        self.document.edit(tr("Change the activation"), partial(replace, activation=name or None))

    def _choose_loss(self, name: str) -> None:
        self.document.edit(tr("Change the loss"), partial(switch_loss, name=name))

    def _choose_reduction(self, reduction: str) -> None:
        key = self.document.scene.loss_type.described("reduction").key
        self.document.edit(tr("Change the reduction"), lambda s: s.with_option(key, reduction))


class LossValue(Panel):
    needs_curtain = False

    def __init__(self, document: Document, theme: Theme, name: str = "loss_value") -> None:
        super().__init__(document, theme)
        self._caption = label(tone="muted")
        self._value = label(look="value")
        self._value.setObjectName(name)
        self._value.setAccessibleDescription(tr("The loss"))
        self._value.setToolTip(tr("The loss L for the numbers in the tables."))
        self._value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(row(self._caption, self._value))

    def restyle(self) -> None:
        self.pad(0, 0, 0.5)

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        text = "?" if self.document.is_hidden else fixed(evaluation.value) if evaluation else "—"
        self._caption.setText(
            tr("Sum") if evaluation and evaluation.loss.keeps_terms else tr("Loss")
        )
        # A fixed size spares the window a new layout for each new number.
        width = self.theme.metrics(2.9, bold=True).horizontalAdvance("0" * max(len(text), 6))
        if self.document.gesture:
            width = max(width, self._value.width())
        self._value.setFixedSize(width, self.theme.px(3.3))
        self._value.setText(text)


class SetupBar(Panel):
    needs_curtain = False

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, "card")
        self.setAccessibleName(tr("Formula and loss"))
        self._formula, self._selectors = FormulaView(document, theme), Selectors(document, theme)
        self._result = QWidget()
        self._result.setLayout(result := row(self._formula, LossValue(document, theme)))
        result.setStretch(0, 1)
        self._top = row()
        self._top.addWidget(self._selectors, 0, Qt.AlignmentFlag.AlignLeft)
        self._top.addWidget(self._result, 1)
        self.setLayout(column(self._top, StatusLine(document, theme)))

    def restyle(self) -> None:
        self.pad(0.8, 0.35, 0.1)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        """A formula that would have to shrink too far goes under the selectors."""
        self._formula.catch_up()
        room = self.width() - self._selectors.sizeHint().width() - self.theme.px(19)
        fits = room >= 0.72 * self._formula.usual_size().width()
        direction = QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        spacing = self.theme.px(0.8 if fits else 0.1)
        if (direction, spacing) != (self._top.direction(), self._top.spacing()):
            self._top.setDirection(direction)
            self._top.setSpacing(spacing)


class ValueBar(Panel):
    """What is computed and its value, with nothing to choose."""

    needs_curtain = False

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__(document, theme, "card")
        self.setAccessibleName(tr("Formula and loss"))
        self._name = label(look="title")
        self._formula = FormulaView(document, theme)
        layout = row(self._name, self._formula, LossValue(document, theme))
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def restyle(self) -> None:
        self.pad(0.8, 0.3, 0.8)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        scene = self.document.scene
        name = short_title(scene.loss_type.title)
        self._name.setText(
            f"{scene.activation_function.title} → {name}" if scene.activation else name
        )
        self._name.setToolTip(explained(self._name.text(), with_text=False))
        # A formula too small for the back row is left out.
        self._formula.catch_up()
        room = self.width() - self._name.sizeHint().width() - self.theme.px(20)
        self._formula.is_blank = room < 0.75 * self._formula.usual_size().width()
        self._formula.update()
