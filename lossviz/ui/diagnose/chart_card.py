"""One chart of a diagnosis. A click or a drag on it picks the rows to list."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from lossviz.analysis.diagnosis.temperature import Tempering
from lossviz.analysis.evaluation.evaluation import Evaluation
from lossviz.analysis.pictures.chart import Chart, Region
from lossviz.analysis.pictures.charts import charts_of
from lossviz.analysis.pictures.marks import Area, Mark, Stroke, rectangle
from lossviz.losses.numerics import quietly
from lossviz.text.message import Message, tr
from lossviz.ui.diagnose.card import DiagnosisCard
from lossviz.ui.plots.picture_pane import BLANK_PANE, PicturePane
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.style.palette import translucent
from lossviz.ui.style.theme import Theme
from lossviz.ui.widgets.change import LastSeen
from lossviz.ui.widgets.controls import column
from lossviz.ui.widgets.guard import guarded

CHART_TITLES = {
    "concentration": Message("Where the loss is"),
    "class_losses": Message("Loss by class"),
    "scatter": Message("Predicted against target"),
    "residuals": Message("Residuals"),
    "confusion": Message("Confusion"),
    "calibration": Message("Calibration"),
}


class ChartPlot(PicturePane):
    # With a `Region`.
    picked = Signal(object)

    def __init__(self, name: str, theme: Theme) -> None:
        super().__init__(name, theme)
        self.setAccessibleName(str(CHART_TITLES[name]))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # Within the frame, while the button is down.
        self._band: QRectF | None = None

    def draw_live(self, painter: QPainter) -> None:
        super().draw_live(painter)
        if self._band is not None:
            colour = translucent(self.theme.palette.prediction, 0.25)
            painter.fillRect(self._band.normalized().adjusted(-1, -1, 1, 1) & self.frame, colour)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._band = QRectF(at := event.position() - self.box.scenePos(), at)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        if self._band is not None:
            self._band.setBottomRight(event.position() - self.box.scenePos())
            self.redraw_live()

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._band is not None:
            band, self._band = self._band.normalized(), None
            (left, low), (right, high) = map(self._point_at, (band.bottomLeft(), band.topRight()))
            self.redraw_live()
            self.picked.emit(Region((left, right), (low, high)))

    def _point_at(self, position: QPointF) -> tuple[float, float]:
        (left, _), (_, top) = self.spans
        return left + position.x() / self.scale[0], top + position.y() / self.scale[1]


class DiagnosisChart(DiagnosisCard):
    def __init__(self, state: ViewState, theme: Theme, name: str) -> None:
        super().__init__(state, theme, str(CHART_TITLES[name]), name)
        self.name = name
        self._plot = ChartPlot(name, theme)
        self._plot.picked.connect(self.pick)
        self.setLayout(column(self.title, self.hint, (self._plot, 1)))
        self._chart: Chart | None = None
        self._made_from = LastSeen[tuple[Evaluation | None, Tempering | None]]()

    def restyle(self) -> None:
        super().restyle()
        self._plot.restyle()

    def refresh(self) -> None:
        found, chosen = self.state.diagnosis.current(), self.state.diagnosis.filter
        best = found.tempering if found and self.name == "calibration" else None
        if self._made_from.changes_to((found.evaluation if found else None, best)):
            make = found and charts_of(found.evaluation, found.readout, best).get(self.name)
            self._chart = make() if make else None
        chart = self._chart
        self.title.say(chart.title if chart else CHART_TITLES[self.name], tone="")
        lack = tr("The chart returns when the input is fixed.") if self.document.error else ""
        self.hint.say(
            chart.hint if chart else tr("This loss has no such chart.") if found else lack
        )
        lit: list[Mark] = []
        if chosen and chosen[0] == self.name:
            (left, right), (low, high) = chosen[1].box
            corners = rectangle(left, low, right, high)
            lit = [Area(corners, "prediction", 0.2), Stroke(corners, "prediction", 0.6)]
        self._plot.show_pane(chart.pane._replace(marks=lit) if chart else BLANK_PANE, "", (0, 0), 1)

    @quietly
    def pick(self, box: Region) -> None:
        """Picking the same again lists every row."""
        picked, old = self._chart and self._chart.pick(box), self.state.diagnosis.filter
        is_new = picked and not (old and (old[0], old[1].box) == (self.name, picked.box))
        self.state.diagnosis.set_filter((self.name, picked) if picked and is_new else None)
