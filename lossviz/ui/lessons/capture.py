"""From what is on screen to a lesson's step, and back."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from lossviz.analysis.training.backpropagation import Parameter
from lossviz.scene.lesson import Step, View
from lossviz.ui.compare.loss_chart import ChartCard
from lossviz.ui.diagnose.chart_card import DiagnosisChart
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.lessons.panel_registry import PANELS, page_of
from lossviz.ui.lessons.slide_picture_card import SlidePictureCard
from lossviz.ui.plots.plot import Plot
from lossviz.ui.plots.surface import SurfacePlot
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.train.landscapes import LandscapesCard
from lossviz.ui.train.learning_curves import CurveCard
from lossviz.ui.train.network_card import NetworkCard

_BY_TYPE = {getattr(kind.make, "func", kind.make): name for name, kind in PANELS.items()}
_TERRAINS = {
    ("map", False): "terrains",
    ("surface", False): "terrain_surface",
    ("map", True): "random_plane",
    ("surface", True): "random_surface",
}
_CURVES = {"either": "learning", "loss": "learning_loss", "quality": "learning_quality"}
_CHARTS = {(0, 1): "losses", (0,): "loss_values", (1,): "loss_slopes"}


def captured(page: Panel) -> Step:
    """The panels that are showing, and how they are looked at. It has no words."""
    state = page.state
    state.document.commit()
    scene, panels = state.document.scene, _panels_on(page)
    view = View(state.selected_key, state.revealed, viewpoints=_viewpoints(page))
    if page_of(panels)[0] == "train":
        race = state.race
        view = replace(
            view,
            race_step=race.step,
            run=race.selected_run,
            point=race.selected_point,
            parameter=race.selected_parameter,
        )
    elif len(state.axes) == 2 and {"landscape", "surface"} & set(panels):
        scene = replace(scene, axes=state.axes)
    return Step(
        "", panels, scene, cell=state.selected, hidden=state.is_hidden, names=state.names, view=view
    )


def look_as(state: ViewState, step: Step, is_hidden: bool, is_played: bool = False) -> None:
    """With `is_played`, a race that would wait at its start shows its end."""
    view = step.view
    with state.batch():
        state.use_names(step.names)
        state.hide_results(is_hidden, view.revealed * is_hidden)
        if step.cell:
            state.select(step.cell, view.table)
    if page_of(step.panels)[0] == "train":
        race, waits = state.race, "playback" in step.panels and not is_played
        usual = 0 if waits else race.training.steps
        race.select_run(view.run)
        has_point = view.point is not None and view.point < race.training.points.shape[0]
        race.select_point(view.point if has_point else None)
        race.select_parameter(Parameter(*view.parameter) if view.parameter else None)
        race.go_to(usual if view.race_step is None else view.race_step)


def restore_viewpoints(root: QWidget, view: View) -> None:
    """Once the panels have framed their plots. Numbers that make no sense are passed over."""
    for name, numbers in view.viewpoints.items():
        for widget in root.findChildren(QWidget):
            match widget, numbers:
                case LandscapeCard() as card, _ if name == "logarithmic":
                    card.recolour(True)
                case LandscapesCard() as terrains, (draws,) if name == "random_plane":
                    terrains.draws = int(np.clip(draws, 1, 1e6))
                    terrains.mark_stale()
                case _ if widget.objectName() != name or max(map(abs, (0, *numbers))) > 1e100:
                    pass
                case SurfacePlot() as surface, (turn, tilt, zoom):
                    surface.turn, surface.tilt = turn, float(np.clip(tilt, 0, np.pi / 2))
                    surface.zoom = float(np.clip(zoom, 0.5, 4))
                    surface.follow()
                case Plot() as plot, (left, right, low, high) if left < right and low < high:
                    plot.set_spans((left, right), (low, high))
                    plot.navigated.emit()


def _panels_on(page: Panel) -> tuple[str, ...]:
    """In reading order."""

    def place(panel: Panel) -> tuple[int, int]:
        corner = panel.mapTo(page, QPoint())
        return (corner.y() // page.theme.px(3), corner.x())

    shown = sorted((each for each in page.findChildren(Panel) if each.isVisible()), key=place)
    return tuple(dict.fromkeys(name for panel in shown for name in _names(panel)))


def _names(panel: Panel) -> tuple[str, ...]:
    match panel:
        case TablesPanel():
            return "tables", *panel.extras
        case SlidePictureCard() | DiagnosisChart():
            return (panel.name,)
        case PictureCard():
            return ("bars" if panel.as_distributions else "picture",)
        case LandscapeCard():
            return ("landscape" if panel.view == "map" else panel.view,)
        case LandscapesCard():
            return (_TERRAINS[panel.looks],)
        case NetworkCard():
            return ("network" if panel.shows_gradients else "network_weights",)
        case CurveCard():
            return (_CURVES[panel.measure],)
        case ChartCard():
            return (_CHARTS[tuple(panel.shown_plots)],)
    return (_BY_TYPE[type(panel)],) if type(panel) in _BY_TYPE else ()


def _viewpoints(page: Panel) -> dict[str, tuple[float, ...]]:
    found: dict[str, tuple[float, ...]] = {}
    for widget in filter(QWidget.isVisible, page.findChildren(QWidget)):
        match widget:
            case LandscapeCard() if widget.plot.wants_log:
                found["logarithmic"] = ()
            case LandscapesCard() if widget.looks[1]:
                found["random_plane"] = (widget.draws,)
            case SurfacePlot():
                found[widget.objectName()] = widget.turn, widget.tilt, widget.zoom
            case Plot() if widget.is_zoomed:
                found[widget.objectName()] = tuple(np.ravel(widget.spans).tolist())
    return found
