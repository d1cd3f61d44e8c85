"""How each run goes, step by step: its loss, and its accuracy or error."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from lossviz.analysis.landscape.framing import distinct, percentile_span
from lossviz.analysis.training.race import LETTERS, RunResult
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.message import tr
from lossviz.text.numbers import brief
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.progress_plot import ProgressPlot, StepCurve
from lossviz.ui.train.race_panel import RacePanel
from lossviz.ui.train.standings import amount, percent
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Legend, Line, column, label, row

# The last is the loss if all the runs have the same one, and otherwise what they can share.
Measure = Literal["loss", "quality", "either"]


class CurveCard(RacePanel):
    padding = 0.7, 0.4, 0

    def __init__(self, state: ViewState, theme: Theme, measure: Measure = "either") -> None:
        super().__init__(state, theme, title=tr("Learning curve"))
        self.measure = measure
        name = "quality_curve" if measure == "quality" else "learning_curve"
        self._title, self._reading = label(look="title"), Line("caption", f"{name}_reading")
        self.plot = ProgressPlot(name, theme)
        self.plot.set_titles(tr("step"), "")
        self.plot.dragged.connect(lambda step, _: self.race.go_to(round(step)))
        self._heading = row(self._title, (self._reading, 1))
        self._legend = Legend(f"{name}_legend")
        self._legend.hide()
        self.setLayout(column(self._heading, self._legend, (self.plot, 1)))
        self._drawn = LastSeen[tuple[list[RunResult], bool]]()
        self._shows_loss = True

    def trimmings(self) -> Sequence[QWidget]:
        return self._title, self._reading

    def make_plain(self) -> None:
        super().make_plain()
        self._legend.show()
        self.plot.is_plain = True

    def restyle(self) -> None:
        self._heading.setSpacing(self.theme.px(0.7))
        self._reading.is_optional = True
        self._drawn.forget()
        self.plot.restyle()

    def refresh(self) -> None:
        results, step = self.race.results, self.race.step
        if self._drawn.changes_to((results, self.document.is_dragging)):
            self._draw(results)
        self.plot.show_step(step)
        self._reading.say(self._read(results[0], step) if len(results) == 1 else self._key(results))

    def _key(self, results: list[RunResult]) -> str:
        return tr("Dashed: validation.") if results and results[0].learner.held_out else ""

    def _read(self, result: RunResult, step: int) -> str:
        both = (result.losses, result.held_losses)
        both = both if self._shows_loss else (result.qualities, result.held_qualities)
        is_share = result.learner.data.classes and not self._shows_loss
        own, held = (
            "—" if np.isnan(value) else percent(value) if is_share else _brief(value)
            for value in (result.at(each, step) for each in both)
        )
        if result.learner.held_out:
            return tr("― training {own}   ╌ validation {held}", own=own, held=held)
        return str(own)

    def _name_curves(self, results: list[RunResult], colours: Sequence[QColor]) -> None:
        names = list(zip(self.run_names(), colours, strict=False)) * (len(results) > 1)
        if results and results[0].learner.held_out:
            text, second = self.theme.palette.text, self.theme.palette.series[1]
            names += [(tr("― training"), text), (tr("╌ validation"), text if names else second)]
        self._legend.show_names(names)

    @quietly
    def _draw(self, results: list[RunResult]) -> None:
        palette, steps = self.theme.palette, self.race.training.steps
        data = results[0].learner.data if results else self.race.data
        kinds = [
            (each.learner.run.loss, each.learner.run.activation, each.learner.run.options)
            for each in results
        ]
        is_one_loss = all(kind == kinds[0] for kind in kinds)
        self._shows_loss = self.measure == "loss" or (self.measure == "either" and is_one_loss)
        title, level = tr("Accuracy") if data and data.classes else tr("Mean error"), np.nan
        pairs = [(each.qualities, each.held_qualities) for each in results]
        if self._shows_loss:
            # Values of different losses cannot share an axis.
            title = tr("Loss") if is_one_loss else tr("Loss ÷ starting loss")
            units = [1 if is_one_loss else abs(each.losses[0]) or 1 for each in results]
            pairs = [(e.losses / u, e.held_losses / u) for e, u in zip(results, units, strict=True)]
            level = results[0].learner.guessing_loss if results and is_one_loss else np.nan
        elif data and results:
            level = data.guess
        self._title.setText(title)
        level = level if data and len(data.order) > 1 and not self.is_plain else np.nan
        colours = palette.series if len(results) > 1 else [palette.text]
        # A slide's one run has a colour to spare for its validation.
        has_one_run = self.is_plain and len(results) == 1
        if self.is_plain:
            self.plot.set_titles(tr("step"), title)
            self._name_curves(results, colours)
        step_curves = [
            StepCurve(
                values,
                palette.series[1] if is_held and has_one_run else colours[place],
                bool(is_held),
                LETTERS[place] * (len(results) > 1 and not is_held and not self.is_plain),
            )
            for place, pair in enumerate(pairs)
            for is_held, values in enumerate(pair)
            if np.isfinite(values).any()
        ]
        is_share = bool(data and data.classes) and not self._shows_loss
        text = str(percent(level)) if is_share else _brief(level)
        self.plot.moments = (
            _moments(results, step_curves) if self.is_plain and self._shows_loss else ()
        )
        self.plot.show_curves(step_curves, level, tr("guessing: {value}", value=text))
        if not self.document.is_dragging:
            heights = _span([each.values for each in step_curves], level, is_share)
            self.plot.set_spans(
                (-0.01 * steps, (1.02 if len(results) < 2 or self.is_plain else 1.12) * steps),
                heights,
            )


def _moments(results: list[RunResult], curves: list[StepCurve]) -> list[tuple[int, int, str]]:
    """Where one run's validation loss is least, or where each run gets its one point right."""
    if len(results) == 1 and curves and curves[-1].is_dashed:
        step = int(np.nanargmin(curves[-1].values))
        return [(len(curves) - 1, step, tr("lowest at step {step}", step=step))]
    if len(curves) != len(results) or any(len(e.learner.data.targets) > 1 for e in results):
        return []
    firsts = ((place, each.first_all_right) for place, each in enumerate(results))
    return [
        (place, step, tr("correct at step {step}", step=step)) for place, step in firsts if step
    ]


def _brief(value: float) -> str:
    return text if isinstance(text := amount(value), str) else brief(value)


def _span(heights: list[Array], level: float, is_share: bool) -> Interval:
    """A run that blows up leaves the frame, and flattens no other."""
    low, high = percentile_span(np.concatenate([*heights, [level]]), 0)
    if is_share:
        low, high = min(low, 0.8), 1
    elif heights:
        low, first = min(low, 0), float(np.nanmax([level, *(each[0] for each in heights), low]))
        high = min(high, first + 1.5 * abs(first - low))
    low, high = distinct(*sorted((low, high)))
    return low - 0.08 * (high - low), high + 0.12 * (high - low)
