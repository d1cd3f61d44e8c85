"""How each run of a race stands."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from lossviz.analysis.training.optimisers import OPTIMISERS
from lossviz.analysis.training.race import ranks
from lossviz.losses.catalogue import LOSSES
from lossviz.scene.pages import Run
from lossviz.text.message import tr
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel
from lossviz.ui.widgets.controls import (
    short_title,
)
from lossviz.ui.widgets.grid import LEFT, RIGHT, SMALL_TEXT, fitted


def run_title(run: Run, runs: tuple[Run, ...]) -> str:
    """What tells a run from the others."""
    parts = []
    if len({(each.loss, each.activation) for each in runs}) > 1 or len(runs) == 1:
        parts.append(short_title(LOSSES[run.loss].title))
    if len({each.optimizer for each in runs}) > 1:
        parts.append(str(OPTIMISERS[run.optimizer].title))
    if not parts or [(r.loss, r.optimizer) for r in runs].count((run.loss, run.optimizer)) > 1:
        parts.append(tr("rate {rate:g}", rate=run.rate))
    return ", ".join(parts)


class Standings(RacePanel, PaintedPanel):
    """One line for each run, at the step that is showing."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme, names_runs: bool = False) -> None:
        super().__init__(state, theme, look="", title=tr("Standings"))
        self.setObjectName("standings")
        self.setToolTip(
            tr(
                "Different losses cannot be compared, so runs are ranked by accuracy, then by the "
                "error |output − y|."
            )
        )
        self._names_runs = names_runs
        self.columns: dict[str, list[float | str]] = {}

    def refresh(self) -> None:
        training_set, results, step = self.race.training_set, self.race.results, self.race.step
        self.columns = {}
        if training_set and results:
            self.columns[tr("rank")] = [str(rank) for rank in ranks(training_set, results, step)]
            if not self._names_runs:
                self.columns[tr("loss")] = [each.fit.losses[step] for each in results]
            self.columns[tr("error")] = [each.errors[step] for each in results]
            if training_set.has_labels and len(training_set.inputs) > 1:
                self.columns[tr("accuracy")] = [
                    f"{e.accuracies[step]:.0%}".replace("nan%", "—") for e in results
                ]
            elif training_set.has_labels:
                self.columns[tr("right from")] = [
                    tr("step {step}", step=e.first_all_right)
                    if e.first_all_right is not None
                    else "—"
                    for e in results
                ]
            if any(each.neuron.has_sigmoid for each in results):
                self.columns["σ′(z)"] = [each.sigmoid_slope(step) for each in results]
        if self._names_runs:
            self.setFixedHeight(self.theme.px(1.4) * (1 + len(self.race.training.runs)))
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme, palette, runs = self.theme, self.theme.palette, self.race.training.runs
        top = theme.px(1.4)
        pitch, left = (self.height() - top) / len(runs), theme.px(16) * self._names_runs
        for place, run in enumerate(runs if self._names_runs else ()):
            painter.setFont(theme.font(bold=True))
            painter.setPen(palette.series[place])
            text = fitted(f"{LETTERS[place]}  {run_title(run, runs)}", left, painter.fontMetrics())
            painter.drawText(QRect(0, round(top + place * pitch), left, round(pitch)), LEFT, text)
        # The rank needs half the room of a number.
        width = min(round((self.width() - left) / max(len(self.columns) - 0.45, 1)), theme.px(7))
        for across, (title, values) in enumerate(self.columns.items()):
            x = round(left + (across - 0.45) * width)
            painter.setFont(theme.font(SMALL_TEXT))
            painter.setPen(palette.muted)
            painter.drawText(QRect(x, 0, width, top), RIGHT, title)
            painter.setFont(theme.font(bold=not across))
            for place, value in enumerate(values):
                painter.setPen(palette.text if across else palette.series[place])
                text = fitted("—" if value != value else value, width - 4, painter.fontMetrics())
                painter.drawText(
                    QRect(x, round(top + place * pitch), width, round(pitch)), RIGHT, text
                )
