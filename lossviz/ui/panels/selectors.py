"""Choosing a scene's activation, loss and reduction."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QGridLayout

from lossviz.analysis.evaluation.switching import example_instead, switch_example, switch_loss
from lossviz.losses.activations import ACTIVATIONS
from lossviz.losses.base import Loss
from lossviz.losses.options import REDUCTION, Choice
from lossviz.scene.scene import Scene
from lossviz.text.message import Message, tr
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import Offer, ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import (
    Segments,
    Selector,
    explained,
    label,
)
from lossviz.ui.widgets.loss_selector import LossSelector


class Selectors(Panel):
    """With a `prefix` for its names, it serves one of several models, which have no reduction."""

    needs_curtain = False
    padding = 0, 0, 0.1

    def __init__(
        self,
        state: ViewState,
        theme: Theme,
        edit: Callable[[str, Edit], object],
        prefix: str = "",
        offers: Callable[[type[Loss]], bool] = lambda loss: True,
    ) -> None:
        super().__init__(state, theme)
        self._edit = edit
        self._explained = LastSeen[str]()
        self._is_main, self._reduction_key = not prefix, REDUCTION.key
        self._activation = Selector(
            f"{prefix}activation", tr("A function applied to the predictions before the loss.")
        )
        self._activation.offer({each.name or "": each.title for each in ACTIVATIONS})
        self._loss = LossSelector(theme, f"{prefix}loss", offers)
        self._reduction = Segments(REDUCTION.key, REDUCTION.tip)
        self._activation.chosen.connect(self._choose_activation)
        self._loss.chosen.connect(self._choose_loss)
        self._reduction.chosen.connect(self._choose_reduction)

        grid = QGridLayout(self)
        self._reduction_parts = []
        titles = tr("Activation"), tr("Loss"), tr("Reduction")
        controls = self._activation, self._loss, self._reduction
        for place, (title, control) in enumerate(zip(titles, controls, strict=True)):
            control.setAccessibleName(title)
            caption, arrow = label(title, "caption"), label("→" if place else "", tone="muted")
            grid.addWidget(caption, 0, 2 * place + 1)
            grid.addWidget(control, 1, 2 * place + 1)
            if place:
                grid.addWidget(arrow, 1, 2 * place)
            self._reduction_parts = [caption, arrow, control]
        self._grid = grid

    def restyle(self) -> None:
        self._grid.setHorizontalSpacing(self.theme.px(0.4))

    def show_scene(self, scene: Scene) -> None:
        self._activation.show_choice(scene.activation or "")
        self._loss.show_choice(scene.loss)
        if self._explained.changes_to(scene.loss):
            self._loss.setToolTip(
                explained(tr("{loss}. Type to search for another.", loss=scene.loss_type.title))
            )
        name = self._is_main and scene.loss_type.reduction_name()
        for part in self._reduction_parts:
            part.setVisible(bool(name))
        if name and isinstance(reduction := scene.loss_type.described(name), Choice):
            self._reduction_key = reduction.key
            self._reduction.offer(reduction.choices, scene.option(name))

    def _choose_activation(self, name: str) -> None:
        self._edit(tr("Change the activation"), partial(replace, activation=name or None))

    def _choose_loss(self, name: str) -> None:
        title, document = tr("Change the loss"), self.document
        switch = partial(switch_loss, name=name)

        def keep_numbers() -> None:
            document.undo()
            document.edit(title, switch)

        document.commit()
        if self._is_main and (example := example_instead(document.scene, name)):
            with self.state.batch():
                document.load(title, example)
                self.state.set_offer(Offer(Message("Keep my numbers"), keep_numbers, look=""))
        else:
            self._edit(title, partial(switch_example, name=name) if self._is_main else switch)

    def _choose_reduction(self, reduction: str) -> None:
        key = self._reduction_key
        self._edit(tr("Change the reduction"), lambda scene: scene.with_option(key, reduction))
