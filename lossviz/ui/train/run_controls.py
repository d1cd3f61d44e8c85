"""The model, the loss and the optimiser of the selected run."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from lossviz.analysis.training.edits import with_loss, with_run
from lossviz.analysis.training.learner import can_train
from lossviz.analysis.training.network import HIDDEN_ACTIVATIONS, bad_hidden_layers, checked_network
from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.losses.activations import ACTIVATIONS, LOG
from lossviz.scene.pages import Run, Training
from lossviz.text.message import tr
from lossviz.text.numbers import plain_punctuation
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import STRETCH, Selector, column, label, number_field, row
from lossviz.ui.widgets.loss_selector import LossSelector
from lossviz.ui.widgets.playback_controls import LogarithmicControl, rate_control

_BATCH_SIZES = 1, 4, 8, 16, 32, 64, 128, 256


class RunControls(RacePanel):
    needs_curtain = False
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme, look: str = "card") -> None:
        super().__init__(state, theme, look, tr("Model and optimiser"))
        self.padding = (0.7, 0.3, 0) if look else (0, 0, 0)
        self._hidden = number_field("run_hidden", tr("Hidden layers"))
        self._hidden.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self._hidden.setPlaceholderText(tr("none"))
        self._hidden.setToolTip(tr("The number of units in each hidden layer, such as 8, 8."))
        self._hidden.editingFinished.connect(self._set_hidden)
        self.document.committing.connect(self._set_hidden)
        self._units = Selector(
            "run_hidden_activation", tr("What each hidden unit applies to its sum.")
        )
        self._units.offer({name: each.title for name, each in HIDDEN_ACTIVATIONS.items()})
        self._output = Selector(
            "run_activation", tr("What is applied to the outputs before the loss.")
        )
        self._output.offer({each.name or "": each.title for each in ACTIVATIONS if each is not LOG})
        self._loss = LossSelector(theme, "run_loss", can_train)
        self._optimiser = Selector("run_optimizer", tr("How the gradient becomes a step."))
        self._optimiser.offer({name: each.title for name, each in OPTIMISERS.items()})
        self._rate = rate_control(theme, "run_rate")
        self._batch = Selector("run_batch_size", tr("How many points each step learns from."))
        self._offer_batch_sizes(1)
        tip = tr("How hard each step pulls the weights and biases towards 0.")
        self._decay = LogarithmicControl(
            theme, "run_weight_decay", tr("Weight decay"), tip, (-5, 0)
        )
        self._decay.starts_at_zero = True

        for selector, field in (
            (self._units, "hidden_activation"),
            (self._output, "activation"),
            (self._optimiser, "optimizer"),
            (self._batch, "batch_size"),
        ):
            selector.chosen.connect(lambda value, field=field: self._set(**{field: value or None}))
        self._loss.chosen.connect(self._choose_loss)
        for control, field in ((self._rate, "rate"), (self._decay, "weight_decay")):
            control.pressed.connect(partial(self.document.begin_gesture, tr("Change the run")))
            control.chosen.connect(lambda value, field=field: self._set(**{field: value}))
            control.released.connect(self.document.end_gesture)

        def titled(title: str, control: QWidget) -> QBoxLayout:
            control.setAccessibleName(title)
            box = column(label(title, "caption"), (control, 1))
            box.setSpacing(0)
            return box

        self._model = row(
            titled(tr("Hidden layers"), self._hidden),
            titled(tr("Activation"), self._units),
            titled(tr("On the outputs"), self._output),
            titled(tr("Loss"), self._loss),
            STRETCH,
        )
        self._optimising = row(
            titled(tr("Optimiser"), self._optimiser),
            (titled(tr("Learning rate"), self._rate), 1),
            titled(tr("Batch size"), self._batch),
            (titled(tr("Weight decay"), self._decay), 1),
        )
        self._both = row(self._model, (self._optimising, 1))
        self.setLayout(self._both)
        self._shown = LastSeen[tuple[Run, int, bool]]()

    def restyle(self) -> None:
        self._shown.forget()
        self._hidden.setFixedWidth(self.theme.px(6.4))
        for layout in (self._model, self._optimising):
            layout.setSpacing(self.theme.px(0.6))
        # It may be laid out narrower than one row needs, and then takes two.
        self.setMinimumWidth(1)

    def refresh(self) -> None:
        run = self.race.training.runs[self.race.selected_run]
        if not self._shown.changes_to((run, self.width(), self._hidden.isModified())):
            return
        layers = ", ".join(map(str, run.hidden))
        if not self._hidden.isModified() and self._hidden.text() != layers:
            self._hidden.setText(layers)
        self._units.show_choice(run.hidden_activation)
        self._units.setEnabled(bool(run.hidden))
        self._output.show_choice(run.activation or "")
        self._loss.show_choice(run.loss)
        self._optimiser.show_choice(run.optimizer)
        self._rate.show_value(run.rate)
        self._decay.show_value(run.weight_decay)
        if self._batch.findData(run.batch_size or 0) < 0:
            self._offer_batch_sizes(run.batch_size or 1)
        self._batch.show_choice(run.batch_size or 0)
        self._wrap()

    def _wrap(self) -> None:
        needed = self._model.minimumSize().width() + self._optimising.minimumSize().width()
        fits, ways = needed + self.theme.px(4) <= self.width(), QBoxLayout.Direction
        self._both.setDirection(ways.LeftToRight if fits else ways.TopToBottom)
        self._both.setSpacing(self.theme.px(0.6 if fits else 0.1))

    def _edit(self, change: Callable[[Training, int], Training]) -> None:
        place = self.race.selected_run
        self.document.adjust(tr("Change the run"), training_edit(lambda t: change(t, place)))

    def _set(self, **fields: Any) -> None:
        self._edit(partial(with_run, **fields))

    def _choose_loss(self, name: str) -> None:
        self._edit(partial(with_loss, name=name, usual=self.document.scene.shared_options))

    def _set_hidden(self) -> None:
        def change(training: Training, place: int) -> Training:
            if not re.fullmatch(r"[\d\s,;、x×→>\-\[\]()]{0,40}", text) or text.startswith("-"):
                raise bad_hidden_layers()
            hidden = tuple(map(int, re.findall(r"\d+", text)))
            hidden = () if hidden == (0,) else hidden
            checked_network(1, hidden, 1, training.runs[place].hidden_activation)
            return with_run(training, place, hidden=hidden)

        if self._hidden.isModified():
            text = plain_punctuation(self._hidden.text()).strip()
            self._hidden.setModified(False)
            self._shown.forget()
            self._edit(change)
            self.mark_stale()

    def _offer_batch_sizes(self, own: int) -> None:
        sizes = sorted({*_BATCH_SIZES, own})
        self._batch.offer({0: tr("All")} | {size: size for size in sizes})
