"""What the landscape and the curves share: a heading, a note, dragging and when to refit."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.plots.plot import Plot
from lossviz.ui.state.framing import Framing
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, column, row

# The loss, the activation, the shape, the options, the cells and their targets.
_Subject = tuple[str, str | None, tuple[int, int], Mapping[str, object], Sequence[Cell], list[str]]


class PlotCard(Panel):
    padding = 0.7, 0.45, 0

    def __init__(self, state: ViewState, theme: Theme, title: str) -> None:
        super().__init__(state, theme, "card", title=title)
        self.title = Line("title")
        self.title.say(title, tone="")
        self.note = Line("caption")
        self._plots: Sequence[Plot] = ()
        self._framing = Framing[_Subject, list[float]](state)

    def lay_out(
        self, controls: Sequence[QWidget], plots: Sequence[Plot], body: Sequence[QWidget]
    ) -> None:
        self._plots = plots
        self.heading = row((self.title, 1), *controls)
        self.subheading = row((self.note, 1))
        self.stack = column(self.heading, self.subheading)
        for widget in body:
            self.stack.addWidget(widget, 1)
        for plot in plots:
            plot.released.connect(self.document.end_gesture)
        self.setLayout(self.stack)

    def trimmings(self) -> Sequence[QWidget]:
        return self.title, self.note

    def restyle(self) -> None:
        self.heading.setSpacing(self.theme.px(0.3))
        self.title.is_optional = self.note.is_optional = self.theme.presenting
        self.note.setFixedHeight(self.theme.px(1.35))
        for plot in self._plots:
            plot.restyle()

    def needs_refit(
        self, cells: Sequence[Cell], position: list[float], is_inside: bool, key: str = PREDICTIONS
    ) -> bool:
        scene = self.document.scene
        # The frame may centre on the targets. A table of one cell has its target on an axis.
        is_centred = scene.kind(key).span is None and scene.predictions.values.size > 1
        other = scene.second_key if key == PREDICTIONS else PREDICTIONS
        targets = [scene.tables[other].text(cell) for cell in cells if is_centred]
        subject = scene.loss, scene.activation, scene.predictions.shape, scene.options
        return self._framing.is_due((*subject, cells, [key, *targets]), position, is_inside)

    def cell_title(self, cell: Cell, key: str = PREDICTIONS) -> str:
        scene = self.document.scene
        kind = scene.kind(key).noun
        if key != PREDICTIONS and kind is scene.kind(PREDICTIONS).noun:
            return str(scene.labels.place(scene.roles[key].title, cell, scene.labels.columns))
        if scene.predictions.shape == (1, 1):
            return str(kind)
        if scene.predictions.shape[1] == 1:
            return tr("{kind}, {cell}", kind=kind, cell=scene.labels.cell(cell))
        return tr("{kind} of {cell}", kind=kind, cell=scene.labels.cell(cell))


def loss_title(evaluation: Evaluation) -> str:
    return tr("sum of terms") if evaluation.loss.keeps_terms else tr("loss")


def caveats(evaluation: Evaluation, plane: Plane) -> list[str]:
    """What a reader must know to read the plot rightly."""
    said = [tr("The other classes rescale to fit.")] if plane.rescales else []
    if evaluation.loss.keeps_terms:
        said.append(tr("This is the sum of the terms."))
    return said
