"""How each run of a race stands."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QMouseEvent, QPainter

from lossviz.analysis.training.race import RunResult
from lossviz.text.message import tr
from lossviz.text.numbers import with_signs
from lossviz.ui.state.panel import PaintedPanel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import RacePanel
from lossviz.ui.widgets.grid import LEFT, RIGHT, SMALL_TEXT, fitted
from lossviz.ui.widgets.guard import guarded

# In ems.
_LINE, _COLUMN, _LEAST_TITLE = 1.4, 7.5, 13


def percent(share: float) -> float | str:
    """Only a perfect score reads 100%."""
    return share if math.isnan(share) else f"{min(share, 1 if share == 1 else 0.99):.0%}"


def amount(value: float) -> float | str:
    """Large ones have no use for decimals."""
    return with_signs(f"{value:,.0f}") if 1000 <= abs(value) < 1e9 else value


class Standings(RacePanel, PaintedPanel):
    """One line for each run, at the step that is showing. A click selects the run."""

    needs_curtain = False

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, look="", title=tr("Results"))
        self.setObjectName("standings")
        self.setToolTip(
            tr(
                "Different losses cannot be compared by their values, but accuracy and error can. "
                "The error is the mean of |output − y|."
            )
        )
        self.columns: dict[str, list[float | str]] = {}

    def refresh(self) -> None:
        results, step = self.race.results, self.race.step
        measures = _measures(results, step) if results else {}
        self.columns = {title: list(map(measure, results)) for title, measure in measures.items()}
        self.setFixedHeight(self.theme.px(_LINE) * (1 + len(self.race.training.runs)))
        self.update()

    def paint(self, painter: QPainter) -> None:
        theme, palette, race = self.theme, self.theme.palette, self.race
        line, width, runs = theme.px(_LINE), theme.px(_COLUMN), race.training.runs
        # Where there is no room for all, the last columns are the least needed.
        columns = list(self.columns.items())[: (self.width() - theme.px(_LEAST_TITLE)) // width]
        left = min(self.width() - len(columns) * width, theme.px(30))
        if len(runs) > 1:
            selected = QRect(0, line * (1 + race.selected_run), left + len(columns) * width, line)
            painter.fillRect(selected.adjusted(0, 0, theme.px(0.3), 0), palette.selection)
        painter.setFont(theme.font(bold=True))
        for place, title in enumerate(self.run_names()):
            painter.setPen(palette.series[place])
            text = fitted(f" {title}", left, theme.metrics(bold=True))
            painter.drawText(QRect(0, line * (1 + place), left, line), LEFT, text)
        for across, (title, values) in enumerate(columns):
            x = left + across * width
            painter.setFont(theme.font(SMALL_TEXT))
            painter.setPen(palette.muted)
            title = fitted(title, width, theme.metrics(SMALL_TEXT))
            painter.drawText(QRect(x, 0, width, line), RIGHT, title)
            painter.setFont(theme.font())
            painter.setPen(palette.disabled if race.is_stale else palette.text)
            for place, value in enumerate(values):
                text = fitted("—" if value != value else value, width - 4, theme.metrics())
                painter.drawText(QRect(x, line * (1 + place), width, line), RIGHT, text)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := int(event.position().y() // self.theme.px(_LINE)) - 1) >= 0:
            self.race.select_run(place)


def _measures(
    results: Sequence[RunResult], step: int
) -> dict[str, Callable[[RunResult], float | str]]:
    data = results[0].learner.data
    shown = percent if data.classes else amount
    measures: dict[str, Callable[[RunResult], float | str]] = {}
    if data.classes and len(data.targets) == 1:
        measures[tr("correct at")] = _right_from
    else:
        title = tr("accuracy") if data.classes else tr("error")
        measures[title] = lambda each: shown(each.at(each.qualities, step))
    if len(data.held):
        measures[tr("validation")] = lambda each: shown(each.at(each.held_qualities, step))
    if (rare := data.rare_class) is not None:
        title = tr("{name} recall", name=data.labels.column(rare))
        measures[title] = lambda each: percent(each.recall(rare, step))
    measures[tr("status")] = lambda each: _progress(each, step)
    measures[tr("own loss")] = lambda each: amount(each.at(each.losses, step))
    if any(each.learner.has_sigmoid and not each.run.hidden for each in results):
        measures["σ′(z)"] = lambda each: each.sigmoid_slope(step)
    return measures


def _right_from(result: RunResult) -> str:
    return "—" if (step := result.first_all_right) is None else tr("step {step}", step=step)


def _progress(result: RunResult, step: int) -> str:
    if result.stopped and step >= len(result.path) - 1:
        return tr("stopped")
    if not step:
        return tr("at the start")
    if result.is_moving(step):
        return tr("still changing")
    return {-1: tr("converged"), 0: tr("≈ guessing"), 1: tr("stuck")}[result.against_guessing(step)]
