"""What each run predicts, with the points to add, drag, relabel and remove."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from lossviz.analysis.pictures.marks import grid_columns
from lossviz.analysis.training.edits import with_cells, with_next_class, with_point, without_points
from lossviz.analysis.training.points import TrainingSet, class_count, column_names
from lossviz.analysis.training.race import RunResult
from lossviz.analysis.training.regions import (
    InputGrid,
    costliest_rows,
    plot_spans,
    plotted_columns,
    regions,
)
from lossviz.losses.numerics import Array, Interval, quietly
from lossviz.scene.pages import Training
from lossviz.scene.table import Table
from lossviz.text.labels import Labels
from lossviz.text.message import tr
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.plots.lines_plot import Series
from lossviz.ui.state.framing import Framing
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.train.point_looks import MOST_DRAWN, field_colours, points_of, region_colours
from lossviz.ui.train.points_plot import PointsPlot
from lossviz.ui.train.predictions_footer import PredictionsFooter
from lossviz.ui.train.race_panel import RacePanel, training_edit
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import Line, column

_MOST_LIT = 300
_Columns = tuple[int, int]
_Spans = tuple[Interval, Interval]
# The results, the step, the plot's spans, columns and frame, and whether the results are stale.
_Subject = tuple[list[RunResult], int, _Spans, _Columns, QRectF, bool]


class _Tile(QWidget):
    def __init__(self, theme: Theme, place: int) -> None:
        super().__init__()
        self.title, self.plot = Line("title"), PointsPlot(f"fit{place}", theme)
        self.plot.restyle()
        layout = column(self.title, (self.plot, 1))
        layout.setSpacing(0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.drawn = LastSeen[tuple[_Subject, int]]()


class PredictionsCard(RacePanel):
    needs_curtain = False
    padding = 0.7, 0.45, 0.1
    refreshes_on_resize = True

    def __init__(self, state: ViewState, theme: Theme) -> None:
        super().__init__(state, theme, title=tr("What it predicts"))
        self._title, self._note = Line("title"), Line("caption", "fit_note")
        self._title.say(tr("What does it predict?"), tone="")
        self._grid, self._footer = QGridLayout(), PredictionsFooter(state, theme)
        self._grid.setSpacing(0)
        self.setLayout(column(self._title, self._note, (self._grid, 1), self._footer))
        self._tiles: list[_Tile] = []
        self._arranged_for = LastSeen[tuple[int, int, bool]]()
        self._framing = Framing[tuple[tuple[int, int], int], Table](state)
        self._spans: tuple[Interval, Interval] = (0, 1), (0, 1)
        self._points = LastSeen[tuple[Table, tuple[int, int], TrainingSet | None, int]]()
        self._gridded_for = LastSeen[tuple[TrainingSet, _Columns, _Spans, int]]()
        self._samples: InputGrid | None = None
        # These hold through a drag.
        self._classes, self._colours = 0, ColourScale()

    def trimmings(self) -> Sequence[QWidget]:
        return self._title, self._note

    def make_plain(self) -> None:
        super().make_plain()
        self._footer.make_plain()

    def restyle(self) -> None:
        self._note.is_optional = self.theme.presenting
        self._note.setFixedHeight(self.theme.px(1.35))
        self._points.forget()
        self._arranged_for.forget()
        for tile in self._tiles:
            tile.plot.restyle()
            tile.drawn.forget()

    @quietly
    def refresh(self) -> None:
        training, results = self.race.training, self.race.results
        columns, values = plotted_columns(training), training.points.grown(1, 2).values
        if not self.document.is_dragging:
            self._classes = class_count(training)
        # Curves share one plot, and regions have one each.
        has_curves = columns[1] == values.shape[1] - 1 and self._classes <= 2
        tiles = self._arrange(1 if has_curves else len(training.runs))
        if self._points.changes_to((training.points, columns, self.race.data, len(tiles))):
            self._show_points(training, tiles)
        placed = tiles[0].plot.points
        is_inside = not placed or not len(placed.rows) or tiles[0].plot.holds_all(placed.positions)
        if self._framing.is_due((columns, self._classes), training.points, is_inside):
            self._spans = plot_spans(training)
        titles = self.run_names()
        for place, tile in enumerate(tiles):
            tile.plot.set_spans(*self._spans)
            tile.title.say(titles[place], tone="")
            own = results if has_curves else results[place : place + 1]
            subject = own, self.race.step, self._spans, columns, tile.plot.frame, self.race.is_stale
            if tile.drawn.changes_to((subject, self.race.selected_run)):
                self._show_results(tile.plot, own, titles if has_curves else None)
            row = self.race.selected_point
            tile.plot.selected = values[np.s_[:0] if row is None else np.s_[row : row + 1], columns]
            tile.plot.redraw_live()
        self._note.say(self._advice(training))

    def _advice(self, training: Training) -> str:
        width = training.points.shape[1]
        said, count = [], training.points.shape[0]
        if width > 3 - (plotted_columns(training)[1] == width - 1):
            said.append(tr("Other inputs are at their means."))
        if count > MOST_DRAWN:
            said.append(
                tr(
                    "At most {limit:,} of the {count:,} points are drawn.",
                    limit=MOST_DRAWN,
                    count=count,
                )
            )
        if said:
            return " ".join(said)
        if self._classes:
            return tr("Click to add a point, double-click to relabel, right-click to remove.")
        return tr("Click to add a point, right-click to remove.")

    def _arrange(self, count: int) -> list[_Tile]:
        for place in range(len(self._tiles), count):
            self._tiles.append(tile := _Tile(self.theme, place))
            tile.plot.fullness *= 1 + 0.4 * self.is_plain
            tile.plot.grabbed.connect(partial(self._grabbed, place))
            tile.plot.dragged.connect(partial(self._dragged, tile.plot))
            tile.plot.released.connect(self.document.end_gesture)
            tile.plot.removed.connect(self._remove)
            tile.plot.relabelled.connect(self._relabel)
            tile.plot.navigated.connect(partial(self._zoomed, tile.plot))
            tile.plot.box.sigResized.connect(self.mark_stale)
        across = grid_columns(count, 1.1, (self.width(), self.height() - self.theme.px(5)))
        # Axes would take most of a small tile.
        has_axes = count <= 2 or self.height() > self.theme.px(34)
        has_axes = has_axes and not (self.is_plain and self.race.training.recipe and self._classes)
        if self._arranged_for.changes_to((count, across, has_axes)):
            for place, tile in enumerate(self._tiles):
                self._grid.removeWidget(tile)
                self._grid.addWidget(tile, *divmod(min(place, count - 1), across))
            # Only now: showing one can resize the card, whose refresh comes here again.
            for place, tile in enumerate(self._tiles):
                for axis in tile.plot.axes:
                    axis.setVisible(has_axes)
                tile.title.setVisible(count > 1)
                tile.title.setStyleSheet(f"color: {self.theme.palette.series[place].name()}")
                tile.setVisible(place < count)
        return self._tiles[:count]

    def _show_points(self, training: Training, tiles: list[_Tile]) -> None:
        columns, names = plotted_columns(training), (*column_names(training), "")
        is_target_up = columns[1] == len(names) - 2
        if not self.document.is_dragging:
            self._colours = ColourScale.fitted(training.points.values[:, -1:], log=False)
        points = points_of(training, self._classes, self._colours, self.theme.palette)
        labels = Labels(self._classes, True, training.class_names)
        ticks = [(float(c), labels.column(c)) for c in range(self._classes)]
        for tile in tiles:
            has_names = is_target_up and training.class_names
            if tile.plot.fixed_ticks != (wanted := [None, ticks if has_names else None]):
                tile.plot.fixed_ticks = wanted
                tile.plot.restyle()
            tile.plot.set_titles(names[columns[0]], names[columns[1]])
            if self.is_plain and len(points.rows) > 1 and not np.ptp(points.positions[:, 0]):
                tile.plot.axes[0].hide()  # it says nothing about these points
            tile.plot.show_points(points)

    def _show_results(
        self, plot: PointsPlot, results: list[RunResult], titles: list[str] | None
    ) -> None:
        step, palette = self.race.step, self.theme.palette
        plot.lines, plot.ringed, plot.lit = [], np.empty((0, 2)), np.empty((0, 2))
        if titles or not results:
            plot.show_ground(None)
        if not results:
            return
        data, columns = results[0].learner.data, plotted_columns(self.race.training)
        side = 200 if columns[1] == data.width else 96 if len(self.race.results) == 1 else 64
        if self._gridded_for.changes_to((data, columns, self._spans, side)) or not self._samples:
            self._samples = InputGrid(data, columns, self._spans, side)
        grid, lines = self._samples, []
        for place, result in enumerate(results):
            learner, parameters = result.learner, result.path[result.reached(step)]
            if data.classes and not titles:
                found = regions(grid, learner, parameters)
                plot.show_ground(region_colours(found, data.classes, palette), found.boundary)
                continue
            outputs = learner.predictions(grid.signals(learner, parameters)[-1])[-1]
            if titles:
                colour = palette.series[place] if len(results) > 1 else palette.prediction
                title = titles[place] * (len(results) > 1)
                lines.append(Series(np.stack([grid.xs, outputs], axis=1), colour, title))
            else:
                plot.show_ground(field_colours(outputs.reshape(grid.shape), self._colours, palette))
        plot.lines, plot.has_threshold = lines, bool(titles and data.classes)
        if not self.race.is_stale:
            self._mark_points(plot, results[self.race.selected_run if titles else 0], columns)

    def _mark_points(self, plot: PointsPlot, result: RunResult, columns: tuple[int, int]) -> None:
        step, values = self.race.step, self.race.training.points.values
        drawn = plot.points.rows if plot.points else np.arange(0)
        rows = costliest_rows(result.learner, result.path[result.reached(step)], drawn)
        plot.ringed = values[rows[: 0 if self.is_plain else None]][:, columns]
        if (batch := result.batch(step)) is not None:
            plot.lit = values[batch[np.isin(batch, drawn)][:_MOST_LIT]][:, columns]

    def _zoomed(self, plot: PointsPlot) -> None:
        self._spans = plot.spans
        self.refresh()

    def _grabbed(self, place: int) -> None:
        row = self._tiles[place].plot.held_row
        if row is None and self.is_plain:  # on a slide, a click beside a point has only missed it
            return
        if self._tiles[place].title.isVisible():
            self.race.select_run(place)
        self.race.select_point(self.race.training.points.shape[0] if row is None else row)
        self.document.begin_gesture(tr("Add a point") if row is None else tr("Move a point"))

    def _dragged(self, plot: PointsPlot, x: float, y: float) -> None:
        row, label = plot.held_row, self._footer.chosen_class

        def move(training: Training) -> Training:
            (across, up), target = plotted_columns(training), training.points.shape[1] - 1
            is_label = up == target and self._classes
            cells = {
                across: x,
                up: float(np.clip(round(y), 0, self._classes - 1)) if is_label else y,
            }
            if row is not None:
                return with_cells(training, row, cells)
            point = _typical(training.points.values)
            point[target] = label if self._classes else point[target]
            return with_cells(with_point(training, point), training.points.shape[0], cells)

        self.document.continue_gesture(training_edit(move))

    def _remove(self, row: int) -> None:
        self.race.select_point(None)
        self.document.edit(tr("Remove a point"), training_edit(partial(without_points, rows=[row])))

    def _relabel(self, row: int) -> None:
        self.document.edit(tr("Relabel a point"), training_edit(partial(with_next_class, row=row)))


def _typical(values: Array) -> Array:
    """Each column's mean, with few digits."""
    known = np.isfinite(values)
    means = np.where(known, values, 0).sum(axis=0) / known.sum(axis=0).clip(1)
    return np.array([float(f"{mean:.4g}") for mean in means])
