"""The card across the top of Train: the selected run's settings, the playback and the loss."""

import math

from PySide6.QtCore import Qt

from lossviz.analysis.training.backpropagation import short
from lossviz.text.message import tr
from lossviz.text.numbers import fixed
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_bar import RaceBar
from lossviz.ui.train.race_panel import RacePanel
from lossviz.ui.train.run_controls import RunControls
from lossviz.ui.train.run_options import RunOptions
from lossviz.ui.train.standings import Standings
from lossviz.ui.widgets.controls import STRETCH, column, label, row, set_tone


class SetupCard(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.35, 0.2

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme)
        self._standings = Standings(state, theme)
        self._caption, self._value = label(tone="muted"), label(look="value", name="training_loss")
        self._value.setToolTip(tr("The loss on all the training points, at this step."))
        for each in (self._caption, self._value):
            each.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        playing = column(RunOptions(state, theme), RaceBar(state, theme, look=""))
        value = column(STRETCH, self._caption, self._value)
        value.setSpacing(0)
        playing.setSpacing(2)
        self._lower = row((playing, 1), value)
        self.setLayout(column(RunControls(state, theme, look=""), self._lower, self._standings))

    def restyle(self) -> None:
        self._lower.setSpacing(self.theme.px(1))
        width = self.theme.metrics(2.9, bold=True).horizontalAdvance("000.0000")
        self._value.setFixedSize(width, self.theme.px(3.3))

    def refresh(self) -> None:
        race, is_race = self.race, len(self.race.training.runs) > 1
        self._standings.setVisible(is_race)
        result = race.selected_result
        loss = result.at(result.losses, race.step) if result else math.nan
        text = "?" if self.state.is_hidden else "—" if math.isnan(loss) else fixed(loss)
        # Wider numbers have fewer decimals, since the label holds its size.
        self._value.setText(text if len(text) <= 8 else short(loss))
        set_tone(self._value, "muted" if race.is_stale else "")
        caption = tr("Loss, in standard units") if result and result.learner.scales_targets else ""
        self._caption.setText(caption or tr("Loss"))
        for each in (self._caption, self._value):
            each.setVisible(not is_race)
