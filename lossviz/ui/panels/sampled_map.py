"""How a map is sampled, coloured and held still while its document changes."""

from collections.abc import Callable, Sequence

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.maps import SAMPLES, Map, survey
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.numerics import Array, Interval
from lossviz.text.labels import Cell
from lossviz.ui.plots.colour_scale import ColourScale
from lossviz.ui.plots.map_plot import MapPlot
from lossviz.ui.state.document import Document
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.progressive_job import ProgressiveJob


class SampledMap(MapPlot):
    def __init__(self, name: str, title: str, theme: Theme, document: Document) -> None:
        super().__init__(name, title, theme)
        self.document = document
        self.plane: Plane | None = None
        self.samples = SAMPLES
        # Whether the colours outlast an edit, for as long as they suit the new heights.
        self.keeps_colours = False
        self.seeks_minimum = self.wants_log = self._was_dragged = False
        self._needs_colours = self._are_colours_new = True
        self._cells = LastSeen[set[Cell]]()
        self._source = LastSeen[tuple[Evaluation | Plane, int]]()
        self._job = ProgressiveJob(self, self._show_map)
        self.navigated.connect(self._survey)

    def show_ground(
        self, source: Evaluation | Plane, plane: Callable[[], Plane], cells: Sequence[Cell] = ()
    ) -> Plane:
        """Sample the `plane` that `source` gives, if that is new. The point stands for `cells`."""
        gesture, is_dragging = self.document.gesture, self.document.is_dragging
        has_let_go = self._was_dragged and not is_dragging
        if self._cells.changes_to(set(cells)) or self._needs_colours or has_let_go:
            self._source.forget()
        elif self.plane and gesture and gesture.cells and gesture.cells <= set(cells):
            return self.plane  # moving the point changes where it stands, and not the ground
        if self._source.changes_to((source, self.samples)) or self.plane is None:
            self.plane, self._was_dragged = plane(), is_dragging
            self._survey()
        return self.plane

    def refit(self, spans: Sequence[Interval]) -> None:
        self.set_spans(*spans)
        self._needs_colours = True

    def set_log(self, wants_log: bool) -> None:
        self.wants_log, self._needs_colours = wants_log, True

    def clear_ground(self) -> None:
        if self.plane is not None:
            self._job.stop()
            self.plane = None
            self.show_point(None)

    def sampled_spans(self) -> tuple[Interval, Interval]:
        return self.spans

    def visible_heights(self, shown: Map) -> Array:
        return shown.heights

    def _survey(self) -> None:
        if self.plane is not None:
            spans = self.sampled_spans()
            self._job.start(survey(self.plane, *spans, self.samples, self.seeks_minimum))

    def _show_map(self, new: Map) -> None:
        colours = self.colours
        if self._needs_colours or not self.document.is_dragging:
            fitted = ColourScale.fitted(self.visible_heights(new), self.wants_log)
            is_finer = self.map is None or len(self.map.xs) < len(new.xs)
            may_stay = self.keeps_colours and not (
                self._needs_colours or (is_finer and self._are_colours_new)
            )
            self._are_colours_new = not (may_stay and colours.suits(fitted))
            if self._are_colours_new:
                colours, self._needs_colours = fitted, False
        self.show_map(new, colours)
