"""A bar for each row's loss. Clicking one takes the whole window to that row."""

from lossviz.text.message import Message, tr
from lossviz.text.numbers import typeset
from lossviz.ui.panels.row_bars import RowBars
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, column, row, toggle

# With fewer rows than this, the tables show them all at a glance.
LEAST_ROWS = 6


class RowsCard(Panel):
    padding = 0.7, 0.35, 0.2

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, "card", title=tr("Loss by row"))
        self._title = Line("title")
        self._bars = RowBars(state, theme)
        self._bars.chosen.connect(state.go_to_row)
        order = toggle(
            tr("Worst first"),
            tr(
                "Show the worst rows first. Otherwise rows are in order, and a bar is the worst "
                "of its neighbours."
            ),
            self._set_order,
            "worst_first",
        )
        order.setChecked(True)
        heading = row((self._title, 1), order)
        self.setLayout(column(heading, (self._bars, 1)))

    def restyle(self) -> None:
        self.setFixedHeight(self.theme.px(8.2))

    def refresh(self) -> None:
        evaluation, number = self.document.evaluation, self.state.selected[0]
        labels = self._bars.labels = self.document.scene.labels
        self._bars.show_losses(evaluation.row_losses if evaluation else None, number)
        title = tr("Loss by row")
        if evaluation and evaluation.row_losses is not None:
            message = (
                Message("Loss of row {row}: {value}")
                if evaluation.loss.per_row or evaluation.problem.inputs.shape[1] == 1
                else Message("Row {row}’s losses sum to {value}")
            )
            value = typeset(evaluation.row_losses[number])
            title = str(message.filled(row=labels.short_row(number), value=value))
        self._title.say(title, tone="")

    def _set_order(self, worst_first: bool) -> None:
        self._bars.worst_first = worst_first
        self.refresh()
