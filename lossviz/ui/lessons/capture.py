"""From what is on screen to a lesson's step, and back."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from lossviz.analysis.pictures.chart import Region
from lossviz.analysis.training.backpropagation import Parameter
from lossviz.scene.lesson import Step, View
from lossviz.ui.compare.loss_chart import ChartCard
from lossviz.ui.diagnose.chart_card import DiagnosisChart
from lossviz.ui.diagnose.rows_card import WORST_FIRST, RowsCard
from lossviz.ui.explore.descent_bar import DescentBar
from lossviz.ui.explore.landscape_card import LandscapeCard
from lossviz.ui.explore.options import OptionsForm
from lossviz.ui.explore.picture_card import PictureCard
from lossviz.ui.explore.tables_panel import TablesPanel
from lossviz.ui.lessons.panel_registry import PANELS, is_plot, page_of
from lossviz.ui.lessons.slide_picture_card import SlidePictureCard
from lossviz.ui.panels.page import Page
from lossviz.ui.plots.plot import Plot
from lossviz.ui.plots.surface import SurfacePlot
from lossviz.ui.state.panel import Panel
from lossviz.ui.state.view_state import ViewState
from lossviz.ui.train.landscapes import TERRAINS, LandscapesCard
from lossviz.ui.train.learning_curves import CurveCard
from lossviz.ui.train.network_card import NetworkCard

_BY_TYPE = {getattr(kind.make, "func", kind.make): name for name, kind in PANELS.items()}
_TERRAINS = {looks: name for name, looks in TERRAINS.items()}
_CURVES = {"either": "learning", "loss": "learning_loss", "quality": "learning_quality"}
_CHARTS = {(0, 1): "losses", (0,): "loss_values", (1,): "loss_slopes"}


def captured(page: Panel) -> Step:
    """The panels that are showing, and how they are looked at. It has no words."""
    state = page.state
    state.document.commit()
    scene, panels = state.document.scene, _panels_on(page)
    view = View(state.selected_key, state.revealed, viewpoints=_viewpoints(page))
    if page_of(panels) == "train":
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
    if page_of(step.panels) == "train":
        race, waits = state.race, "playback" in step.panels and not is_played
        usual = 0 if waits else race.training.steps
        race.select_run(view.run)
        has_point = view.point is not None and view.point < race.training.points.shape[0]
        race.select_point(view.point if has_point else None)
        race.select_parameter(Parameter(*view.parameter) if view.parameter else None)
        race.go_to(usual if view.race_step is None else view.race_step)


def show_like(page: Page, step: Step) -> None:
    """Turns a whole page, which is showing, to the step's panels."""
    for name in reversed(step.panels):
        page.bring_up(name)
    restore_viewpoints(page, step.view)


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
                case OptionsForm() as options, (is_open,) if name == "options_open":
                    options.let_fold(bool(is_open))
                case DescentBar() as descent, _ if name == "descent_open":
                    descent.sliders.show()
                case RowsCard() as rows, (column, is_descending) if name == "rows_sorted":
                    rows.sort(column, bool(is_descending))
                case DiagnosisChart() as chart, (a, b, c, d) if name == f"{chart.name}_rows":
                    if not chart.state.diagnosis.filter and a <= b and c <= d:
                        chart.pick(Region((a, b), (c, d)))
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

    shown = sorted((each for each in page.findChildren(Panel) if each.isVisibleTo(page)), key=place)
    named = {panel: names for panel in shown if (names := _names(panel))}
    outer = [
        each for each in named if not any(o.isAncestorOf(each) for o in named if o is not each)
    ]
    plots = [each for each in outer if is_plot(named[each][0])]
    if len(plots) > 2:  # a slide makes the first the large one
        outer.sort(key=lambda each: each is not max(plots, key=lambda p: p.width() * p.height()))
    return tuple(dict.fromkeys(name for panel in outer for name in named[panel]))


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
    chosen = page.state.diagnosis.filter
    for widget in (each for each in page.findChildren(QWidget) if each.isVisibleTo(page)):
        match widget:
            case OptionsForm() if widget.can_fold:
                found["options_open"] = (float(widget.is_open),)
            case DiagnosisChart() if chosen and chosen[0] == widget.name:
                found[f"{widget.name}_rows"] = *chosen[1].box.x, *chosen[1].box.y
            case DescentBar() if not widget.sliders.isHidden():
                found["descent_open"] = ()
            case RowsCard() if widget.sorting != WORST_FIRST:
                found["rows_sorted"] = tuple(map(float, widget.sorting))
            case LandscapeCard() if widget.plot.wants_log:
                found["logarithmic"] = ()
            case LandscapesCard() if widget.looks[1]:
                found["random_plane"] = (widget.draws,)
            case SurfacePlot():
                found[widget.objectName()] = widget.turn, widget.tilt, widget.zoom
                widget = widget.source
        if isinstance(widget, Plot) and widget.is_zoomed:
            found[widget.objectName()] = tuple(np.ravel(widget.spans).tolist())
    return found
