"""What the landscape and the curves share: a heading, a note, dragging and when to refit."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.landscape.slices import Plane
from lossviz.losses.kinds import PREDICTIONS
from lossviz.text.labels import Cell
from lossviz.text.message import tr
from lossviz.ui.plots.plot import Plot
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.controls import Line, column, row


class PlotCard(Panel):
    def __init__(self, state: ViewState, theme: Theme, title: str) -> None:
        super().__init__(state, theme, "card")
        self.setAccessibleName(title)
        self.title = Line("title")
        self.title.say(title, tone="")
        self.note = Line("caption")
        self._plots: Sequence[Plot] = ()
        self._fitted_to: object = None
        self._options: object = None
        self._settled_at: object = None

    def lay_out(
        self, controls: Sequence[QWidget], plots: Sequence[Plot], body: Sequence[QWidget]
    ) -> None:
        self._plots = plots
        self.heading = row(self.title, *controls)
        self.heading.setStretch(0, 1)
        self.subheading = row(self.note)
        self.subheading.setStretch(0, 1)
        self.stack = column(self.heading, self.subheading)
        for widget in body:
            self.stack.addWidget(widget, 1)
        for plot in plots:
            plot.released.connect(self.document.end_gesture)
        self.setLayout(self.stack)

    def restyle(self) -> None:
        self.pad(0.7, 0.45, 0)
        self.heading.setSpacing(self.theme.px(0.3))
        self.title.is_optional = self.note.is_optional = self.theme.presenting
        self.note.setFixedHeight(self.theme.px(1.35))
        for plot in self._plots:
            plot.restyle()

    def is_new_subject(self, cells: Sequence[Cell]) -> bool:
        """Whether the plot now shows something else, so that its old ranges mean nothing."""
        scene, document = self.document.scene, self.document
        if not document.gesture:
            self._options = scene.options, self._targets_of(cells)
        subject = (
            self.state.fittings,
            scene.loss,
            scene.activation,
            scene.predictions.shape,
            self._options,
            cells,
        )
        is_new, self._fitted_to = subject != self._fitted_to, subject
        return is_new

    def _targets_of(self, cells: Sequence[Cell]) -> list[str]:
        """Where the frame centres on them. A table of one cell has its target on an axis."""
        scene = self.document.scene
        is_centred = scene.kind(PREDICTIONS).span is None and scene.predictions.values.size > 1
        targets = scene.tables[list(scene.roles)[1]]
        return [targets.text(cell) for cell in cells] if is_centred else []

    def has_settled_anew(self, position: object) -> bool:
        """Whether the point has come to rest somewhere else. Nothing refits during a drag."""
        if self.document.is_dragging:
            return False
        has_moved, self._settled_at = position != self._settled_at, position
        return has_moved

    def cell_title(self, cell: Cell) -> str:
        scene = self.document.scene
        kind = scene.kind(PREDICTIONS).noun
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
