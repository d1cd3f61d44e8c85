"""How each run goes, step by step: its learning curve and the size of its gradient."""

import numpy as np

from lossviz.analysis.landscape.framing import distinct, percentile_span
from lossviz.analysis.training.race import RunResult
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.text.message import tr
from lossviz.ui.plots.lines_plot import LinesPlot, Series
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel
from lossviz.ui.train.standings import run_title
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import column


class LearningCard(RacePanel):
    padding = 0.7, 0.3, 0

    def __init__(self, state: ViewState, theme: Theme, with_gradient: bool = True) -> None:
        super().__init__(state, theme, title=tr("Learning curve"))
        self._progress = LinesPlot("learning_curve", tr("Learning curve"), theme)
        self._gradient = LinesPlot("gradient_size", tr("Size of the gradient"), theme)
        self._gradient.is_log = True
        self._plots = [self._progress, self._gradient][: 1 + with_gradient]
        self.setLayout(column((self._progress, 5), (self._gradient, 6)))
        self._gradient.setHidden(not with_gradient)
        for plot in self._plots:
            plot.dragged.connect(lambda step, _: self.race.go_to(round(step)))
        self._drawn = LastSeen[tuple[list[RunResult], bool]]()
        self._heights: list[list[Array]] = []

    def restyle(self) -> None:
        self._drawn.forget()
        for plot in self._plots:
            plot.restyle()

    def refresh(self) -> None:
        results, step = self.race.results, self.race.step
        if self._drawn.changes_to((results, self.document.is_dragging)):
            self._draw(results)
        for plot, heights in zip(self._plots, self._heights, strict=False):
            plot.show_probe(step, [each[step] for each in heights])

    @quietly
    def _draw(self, results: list[RunResult]) -> None:
        training, series = self.race.training, self.theme.palette.series
        # Values of different losses cannot share an axis, but their errors can.
        is_one_loss = len({each.neuron for each in results}) == 1
        progress = [each.fit.losses if is_one_loss else each.errors for each in results]
        self._heights = [progress, [np.log10(each.gradient_sizes.clip(1e-300)) for each in results]]
        titles = [tr("loss") if is_one_loss else tr("error"), tr("gradient size")]
        steps = np.arange(training.steps + 1)
        runs = training.runs
        names = LETTERS if len(self._plots) > 1 else [run_title(run, runs) for run in runs]
        for plot, heights, title in zip(self._plots, self._heights, titles, strict=False):
            plot.set_titles(tr("step") if plot is self._plots[-1] else "", title)
            lines = [np.stack([steps, each], axis=1) for each in heights]
            plot.show_lines(list(map(Series, lines, series, names)))
            if heights and not self.document.is_dragging:
                plot.set_spans((-0.01 * steps[-1], 1.02 * steps[-1]), _span(heights, plot.is_log))


def _span(heights: list[Array], is_log: bool) -> Interval:
    """A run that blows up, or dives to 0, leaves the frame and flattens no other."""
    low, high = percentile_span(np.concatenate(heights), 0)
    first = np.nan_to_num(max(each[0] for each in heights))
    if is_log:
        low, high = max(low, first - 6), min(high, first + 2)
    else:
        low, high = min(low, 0), min(high, first + 1.5 * abs(first - low))
    low, high = distinct(*sorted((low, high)))
    return low - 0.08 * (high - low), high + 0.1 * (high - low)
