"""One of two models: its loss, its table of predictions, and how it does on each row."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from lossviz.analysis.compare.models import EvaluatedModel, edit_side
from lossviz.analysis.evaluation.verdicts import Tally, tally
from lossviz.files.built_in.presets import models_of
from lossviz.losses.catalogue import can_compare
from lossviz.text.message import Message, tr
from lossviz.ui.compare.model_tables import MOST_ROWS, ModelTables, edit_models
from lossviz.ui.compare.row_bars import RowBars
from lossviz.ui.panels.guessing_note import GuessingNote
from lossviz.ui.panels.loss_value import LossValue
from lossviz.ui.panels.selectors import Selectors
from lossviz.ui.panels.status_line import StatusLine
from lossviz.ui.state.document import Edit
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import STRETCH, Line, column, row
from lossviz.ui.widgets.grid import ROW_HEIGHT
from lossviz.ui.widgets.guard import guarded

# In ems: all but the bars and the table's rows, with the controls and as presented.
_FURNITURE, _PRESENTED_FURNITURE = 19, 13.5
_LEAST_BARS, _MOST_BARS = 8, 24


class ModelCard(Panel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.4

    def __init__(self, state: ViewState, theme: Theme, side: int, model: EvaluatedModel) -> None:
        super().__init__(state, theme, "card", title=tr("Model {letter}", letter="AB"[side]))
        self._side = side
        self._selectors = Selectors(state, theme, self._edit, f"model{side}_", can_compare)
        self._model = self._other = model
        self._tables = ModelTables(state, theme, side, model, self._edit)
        view = self.main_table = self._tables.view
        self._errors = Line("title", name=f"model{side}_errors")
        self._status = StatusLine(state, theme, self._edit)
        self._name, self._value = Line(), LossValue(state, theme, f"model{side}_loss_value")
        self._guessing = GuessingNote(state, theme, f"model{side}_guessing")
        self._bars = RowBars(state, theme, f"model{side}_bars")
        self._bars.chosen.connect(lambda row: view.go_to((row, view.current[1])))
        view.moved.connect(self._show_bars)
        layout = column(
            row(self._selectors, STRETCH),
            self._name,
            self._status,
            (self._tables, 100),
            row(self._value, self._guessing, STRETCH),
            self._errors,
            STRETCH,
            self._bars,
        )
        self.setLayout(layout)

    def trimmings(self) -> Sequence[QWidget]:
        return self._selectors, self._status

    def restyle(self) -> None:
        for widget in (self._selectors, self._status):
            widget.setHidden(self.theme.presenting)
        self._name.setVisible(self.theme.presenting or self.is_plain)
        # Or the bars, which fill the spare room, would keep the window from shrinking.
        self.setMinimumHeight(self._height_without_bars(3))

    def show_model(self, model: EvaluatedModel, other: EvaluatedModel) -> None:
        scene, self._model, self._other = model.scene, model, other
        self._tables.show_model(model)
        self._selectors.show_scene(scene)
        self._value.show_value(model.evaluation)
        if not self.theme.presenting:
            self._status.show_scene(scene, model.evaluation, model.error)
        self._name.say(scene.activation_function.before(scene.loss_type.title))
        counts = None if self.state.is_hidden or model.outcomes is None else tally(model.outcomes)
        self._errors.say(_error_rate(counts) if counts and counts.judged else "", tone="")
        self._show_bars()
        self._share_room()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        px, model = self.theme.px, self._model
        room = self.width() - self._value.sizeHint().width() - px(2)
        self._guessing.show_scene(model.scene, model.evaluation, room)
        # The same on both sides, or equal losses would get unequal bars.
        rows = min(models_of(self.document.scene).targets.shape[0], MOST_ROWS)
        spare, most = (self.height() - self._height_without_bars(each) for each in (rows, 3))
        wanted = min(max(spare, min(self.height() // 3, most)), px(_MOST_BARS))
        self._bars.setFixedHeight(max(wanted, px(_LEAST_BARS)))
        # Where it is short the table needs the room, and it lists the same losses.
        self._bars.setVisible(self.theme.presenting or most >= px(_LEAST_BARS))

    def _height_without_bars(self, rows: int) -> int:
        furniture = _PRESENTED_FURNITURE if self.theme.presenting else _FURNITURE
        return self.theme.px(furniture + rows * ROW_HEIGHT)

    def _show_bars(self) -> None:
        selected = self._tables.view.current[0]
        self._bars.labels = self._model.scene.labels
        self._bars.show_losses(self._model.row_losses, selected, self._other.row_losses)

    def _edit(self, label: str, change: Edit) -> None:
        edit_models(self.document, label, lambda models: edit_side(models, self._side, change))


def _error_rate(counts: Tally) -> Message:
    message = (
        Message("Wrong or tied: {wrong} of {rows}, {rate:.0%}")
        if counts.tied
        else Message("Wrong: {wrong} of {rows}, {rate:.0%}")
    )
    return message.filled(
        wrong=counts.not_right, rows=counts.judged, rate=counts.not_right / counts.judged
    )
