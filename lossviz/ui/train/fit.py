"""The training points as a plot, with each run's fit through them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from lossviz.analysis.landscape.framing import percentile_span
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.scene.pages import Training
from lossviz.scene.structure import ROWS
from lossviz.scene.table import Table
from lossviz.text.message import tr
from lossviz.ui.plots import painting
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.plots.plot import Plot
from lossviz.ui.state.framing import Framing
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.race_panel import LETTERS, RacePanel, setting, training_edit
from lossviz.ui.train.standings import run_title
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, column, label, row
from lossviz.ui.widgets.guard import guarded

_MOST_ROUND_POINTS, _MOST_POINTS = 100, 3000


class FitPlot(Plot):
    """A click adds a point, a drag moves one, and a right click or Delete removes one."""

    removed = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__("fit_plot", tr("Fit"), theme)
        self.box.setMouseEnabled(x=True, y=True)
        self.points = np.empty((0, 2))
        self.lines: list[Series] = []
        self.add_still(self.draw_grid)
        self.add_still(self._draw_points)

    def handles(self) -> Sequence[Array]:
        return list(self.points[:_MOST_POINTS])

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = self.handle_at(event.position())
        if event.button() == Qt.MouseButton.RightButton and place is not None:
            self.removed.emit(place)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.held is not None:
            self.removed.emit(self.held)
        else:
            super().keyPressEvent(event)

    def _draw_points(self, painter: QPainter) -> None:
        theme, palette = self.theme, self.theme.palette
        centres = self.pixels(self.points[:_MOST_POINTS])
        if len(centres) > _MOST_ROUND_POINTS:
            specks = np.tile(centres, 2) + np.array([-0.13, 0, 0.13, 0]) * theme.em
            painting.segments(painter, specks, palette.target, 0.3 * theme.em)
            return
        for centre in centres[np.isfinite(centres).all(axis=1)]:
            painting.dot(painter, centre, 0.4 * theme.em, palette.target, palette.card)

    def draw_live(self, painter: QPainter) -> None:
        captions, (low, high) = self.captions(painter), self.spans[1]
        if len(self.points) <= _MOST_ROUND_POINTS:
            for centre in self.pixels(self.points):
                captions.avoid(centre, 0.4 * self.theme.em)
        for line in self.lines:
            painting.curve(painter, self.pixels(line.points), line.colour, self.theme.line)
        for place, line in enumerate(self.lines):
            inside = line.points[(line.points[:, 1] >= low) & (line.points[:, 1] <= high)]
            if len(inside):
                at = inside[int(len(inside) * (0.88 - 0.2 * place))]
                captions.write(line.label, self.pixels(at), (0, -1), line.colour, bold=True)


class FitCard(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.3

    def __init__(self, state: ViewState, theme: Theme, names_runs: bool = False) -> None:
        super().__init__(state, theme, title=tr("The fit"))
        self.names_runs = names_runs
        self._note = Line("caption")
        self.plot = FitPlot(theme)
        self.plot.set_titles(tr("input x"), tr("output and target"))
        self.plot.grabbed.connect(lambda: self.document.begin_gesture(tr("Move a point")))
        self.plot.dragged.connect(self._dragged)
        self.plot.released.connect(self.document.end_gesture)
        self.plot.removed.connect(self._remove)
        self.plot.navigated.connect(self.refresh)
        heading = row(label(tr("The fit"), "title"), (self._note, 1))
        self.setLayout(column(heading, (self.plot, 1)))
        self._framing = Framing[None, Table](state)
        self._points = LastSeen[Table]()
        self._had_labels = False

    def restyle(self) -> None:
        self.plot.restyle()

    @quietly
    def refresh(self) -> None:
        training_set, plot, points = self.race.training_set, self.plot, self.race.training.points
        note = "" if self.theme.presenting else tr("Click to add a point, right-click to remove.")
        if (count := points.shape[0]) > _MOST_POINTS:
            note = tr("The first {limit:,} of {count:,} points.", limit=_MOST_POINTS, count=count)
        self._note.say(note)
        if self._points.changes_to(points):
            plot.points = points.grown(1, 2).values[:, :2]
            plot.redraw_still()
        if not self.document.is_dragging:
            self._had_labels = bool(training_set and training_set.has_labels)
        placed = plot.points[np.isfinite(plot.points).all(axis=1)]
        if self._framing.is_due(None, points, not len(placed) or plot.holds_all(placed)):
            y_span = (-0.15, 1.15) if self._had_labels else _padded(plot.points[:, 1])
            plot.set_spans(_padded(plot.points[:, 0]), y_span)
        xs, runs = np.linspace(*plot.spans[0], 120), self.race.training.runs
        plot.lines = []
        for place, each in enumerate(self.race.results):
            letter, colour = LETTERS[place], self.theme.palette.series[place]
            weight, bias = each.fit.path[each.reached(self.race.step)]
            outputs = training_set.outputs(each.neuron, weight * xs + bias) if training_set else xs
            name = f"{letter} {run_title(each.run, runs)}" if self.names_runs else letter
            plot.lines.append(Series(np.stack([xs, outputs], axis=1), colour, name))
        plot.redraw_live()

    def _dragged(self, x: float, y: float) -> None:
        """Labels stay labels: a point snaps to 0 or 1."""
        y, held = float(y > 0.5) if self._had_labels else y, self.plot.held

        def move(training: Training) -> Training:
            place = training.points.shape[0] if held is None else held
            points = training.points.with_cells({(place, 0): x, (place, 1): y})
            return replace(training, points=points)

        self.document.continue_gesture(training_edit(move))

    def _remove(self, place: int) -> None:
        points = self.race.training.points
        if points.shape[0] > 1:
            self.document.edit(tr("Remove a point"), setting(points=points.without(ROWS, [place])))


def _padded(values: Array) -> Interval:
    low, high = percentile_span(values, 0)
    room = 0.12 * (high - low) if len(values) > 1 else 2 * (high - low)
    return low - room, high + room
